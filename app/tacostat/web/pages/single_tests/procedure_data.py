"""The data of the Tests page as columns to pick from: the example, files, stored results, or a typed table."""

import re
from collections.abc import Sequence
from typing import Any

from tacostat.errors import InputError
from tacostat.procedures.declaration import Procedure
from tacostat.readers import Upload
from tacostat.readers.vocabulary import role_of
from tacostat.service.columns import Sheet
from tacostat.service.testing import sheet_for
from tacostat.service.testing_requests import SingleTestRequest
from tacostat.service.typed_table import Block, has_header, has_words
from tacostat.web.pages.choosing.names import LAYOUT_OPTIONS, applicable_renames
from tacostat.web.pages.choosing.scopes import TYPED_BOXES, chosen_source
from tacostat.web.pages.choosing.state import Values
from tacostat.web.pages.data.post import Post
from tacostat.web.pages.data.sources import Sources

_PLAIN = {"columns": ["plain"]}


class ProcedureData(Sources):
    def __init__(self, test: Procedure[Any], post: Post) -> None:
        super().__init__(post)
        self._test, self._source = test, chosen_source(post.choices.state)
        self.boxes = dict(zip(test.request.inputs(), TYPED_BOXES, strict=False))
        """The box for typed numbers of each input."""
        self.table_box = ""
        """The box that holds a whole table, if one does."""
        self.typed_results = False
        self.block: Block | None = None
        self.arrangement = ""

    def sheet(self) -> Sheet | None:
        """Read the columns. Return None if there is no file yet, or if each box holds one input."""
        if self._source == "example":
            return Sheet(self._test.example.columns)
        if self._source == "typed":
            return self._typed_sheet()
        if self.is_empty:
            return None
        return self._joined_sheet() if self.rivals or self._ticked_saved else self._file_sheet()

    def _joined_sheet(self) -> Sheet:
        """Take the columns from the results that a report would compare."""
        self.gather()
        sheet = self._selected_part((), self._read((), {}), {})
        if self.rivals and sheet.source and (dimension := sheet.source.part.dimension) is not None:
            # A test takes one dimension, and the page must say who lacks it.
            self.rivals.implied_dimensions = [dimension]
        return sheet

    def _file_sheet(self) -> Sheet:
        sheet = self.watch.read(lambda: self._read(self.uploads, {}), _names_in)
        self.watch.check_sources(_names_in(sheet)["metrics"])
        renames = applicable_renames(self.choices.active, _names_in(sheet))
        return self._selected_part(self.uploads, self._read(self.uploads, renames) if renames else sheet, renames)

    def _selected_part(self, uploads: Sequence[Upload], sheet: Sheet, fields: Values) -> Sheet:
        """Read again for the chosen problem, metric or dimension. One that is not on offer waits until it is."""
        chosen = {
            name: self.choices[name] for name, names in sheet.choices.items() if self.choices.first(name) in names
        }
        return self._read(uploads, fields | chosen) if chosen else sheet

    def _read(self, uploads: Sequence[Upload], fields: Values) -> Sheet:
        fields = {name: self.choices[name] for name in ("columns", "paired", *LAYOUT_OPTIONS)} | fields
        if gathered := self.gathered:
            return sheet_for(SingleTestRequest.parse(self._test, fields), self._context, lambda _: gathered)
        try:
            return sheet_for(SingleTestRequest.parse(self._test, fields, uploads), self._context)
        except InputError as error:
            # Where one file leaves its metric or dimension unnamed, these choices are the answer.
            naming = {name: self.choices[name] for name in ("metric", "dimension") if self.choices[name]}
            if not (error.questions and naming):
                raise
            return sheet_for(SingleTestRequest.parse(self._test, fields | naming, uploads), self._context)

    def _typed_sheet(self) -> Sheet | None:
        """Read the typed numbers as a table if they are one: a block in the only box that is filled."""
        filled = [name for name, box in self.boxes.items() if self.choices[box]]
        for name in filled:
            box = self.boxes[name]
            text = self.choices.first(box)
            if has_header(text):
                self.table_box = box
                # A header over nothing but numbers names the samples. With labels too, it is a table of results.
                self.typed_results = _has_labels(text)
                uploads, fields = [Upload("Typed numbers", text.encode())], {} if self.typed_results else _PLAIN
                return self._selected_part(uploads, self._read(uploads, fields), fields)
            block = Block.of(text, name, self._test.request.inputs()[name])
            if block and (block.has_tabs or len(filled) == 1):
                self.block, self.arrangement = block, block.arrangement(self.choices.first("samples_in"))
                if self.arrangement != "one":
                    self.table_box = box
                    return block.sheet(self.arrangement)
        return None


def _has_labels(table: str) -> bool:
    """Say whether a table has words below its header, or a column such as `run` whose numbers are labels."""
    header, _, rows = table.strip().partition("\n")
    first = re.split(r"[\t,;]" if re.search(r"[\t,;]", header) else r"\s", header)[0]
    return has_words(rows) or role_of(first) in ("run", "fold", "resample", "problem")


def _names_in(sheet: Sheet) -> Values:
    metrics = sheet.choices.get("metric") or filter(None, [sheet.metric])
    return {"algorithms": [*sheet.columns], "problems": [*sheet.choices.get("problem", ())], "metrics": [*metrics]}
