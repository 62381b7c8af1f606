"""The results that a page's choices name: its files, the ticked saved results and the ticked stored algorithms."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from propcache.api import cached_property

from tacostat.errors import UnavailableError
from tacostat.readers import ReadOptions, UnclearError, read, rename
from tacostat.results import Results
from tacostat.service.fields import parse
from tacostat.service.gathering import Gathered, gather
from tacostat.service.requests import DataRequest, SourceOptions
from tacostat.service.saved import list_saved
from tacostat.store import SavedResult
from tacostat.web.pages.choosing.names import LAYOUT_OPTIONS, applicable_renames, names_in
from tacostat.web.pages.choosing.state import Values
from tacostat.web.pages.data.data_changes import DataChanges
from tacostat.web.pages.data.examples import example_upload
from tacostat.web.pages.data.post import Post
from tacostat.web.pages.data.rivals import Rivals
from tacostat.web.pages.data.snapshots import take_snapshot
from tacostat.work_budget import OverdueError

Step = Literal["reading", "joining", "options", "report"]

SLICES = ("metric", "dimension", "milestone")
"""They pick among the results, and also name what one of the sources leaves unnamed."""


class Sources:
    """Gathers the results step by step and keeps each step's result, so the page can show all before an error."""

    def __init__(self, post: Post) -> None:
        self._snapshot, self._context, self._account_id = post.snapshot, post.context, post.account_id
        self._read_with: tuple[Values, str] | None = None
        self.inputs = post.inputs
        self.choices = choices = post.choices
        self.rivals = Rivals.open(choices, post.context) if choices.uses("benchmark") else None
        self.uploads = post.inputs.uploads(choices.first("cells"))
        if self.uploads:
            choices["example"] = []
        elif example := choices.first("example"):
            self.uploads = [example_upload(example)]
        self.watch = DataChanges(choices, self.uploads)
        self.complaints: dict[str, str] = {}
        """What is wrong with each option that cannot be used."""
        self.step: Step = "reading"
        self.as_read: Results | None = None
        """The uploads alone, with nothing renamed."""
        self.data: DataRequest | None = None
        self.gathered: Gathered | None = None

    @property
    def results(self) -> Results | None:
        return self.gathered.results if self.gathered else None

    @property
    def is_empty(self) -> bool:
        return not (self.uploads or self._ticked_saved or (self.rivals and self.rivals.compared))

    @cached_property
    def saved(self) -> list[SavedResult] | None:
        """The visitor's results that suit this page; None while the database is away."""
        try:
            results = list_saved(self._context, self._account_id)
        except UnavailableError:
            return None
        return [r for r in results if self.rivals is None or r.benchmark in (None, self.rivals.benchmark.id)]

    @property
    def saved_out_of_reach(self) -> list[str]:
        """The ticked saved results that were deleted, need a sign-in, or belong to another benchmark."""
        return [saved_id for saved_id in self.choices["saved"] if saved_id not in self._ticked_saved]

    def gather(self) -> Gathered:
        """Read the uploads, and join them with all that is ticked."""
        if self.uploads:
            self.as_read = self.watch.read(self._read_uploads, names_in)
            if self.rivals:
                self.rivals.implied_dimensions = self.as_read.dimensions
        stored = [f"stored {self.rivals.benchmark.id}"] if self.rivals and self.rivals.compared else []
        self.watch.check_sources(names_in(self.as_read)["metrics"], [*self._ticked_saved, *stored])
        self.step = "joining"
        self.data = DataRequest.from_fields(self._source_fields(), self.uploads, self._account_id)
        self.gathered = gather(self.data, self._context, self.as_read and rename(self.as_read, self.data.reading))
        return self.gathered

    def new_snapshot(self) -> bytes | None:
        """Pack the files' results for the tab, if they have just been read."""
        if self._snapshot or self.as_read is None or self._read_with is None:
            return None
        # The page is ready, and is worth more than the snapshot.
        with suppress(UnavailableError, OverdueError):
            return take_snapshot(self.inputs.files.uploads, *self._read_with, self.as_read, self._context.settings)
        return None

    @property
    def _ticked_saved(self) -> list[str]:
        ticked = self.choices["saved"]
        if not ticked or self.saved is None:
            return ticked
        return [saved_id for saved_id in ticked if any(result.id == saved_id for result in self.saved)]

    def _read_uploads(self) -> Results:
        fields = self._chosen(LAYOUT_OPTIONS)
        self._read_with = fields, self.choices.first("cells")
        if self._snapshot:
            return self._snapshot.results(*self._read_with)
        options, settings = parse(ReadOptions, fields), self._context.settings
        try:
            return read(self.uploads, options, settings)
        except UnclearError:
            if not (metrics := self._chosen(["metric"]).get("metric")):
                raise
        # The fault may lie in another metric. What is read then holds for this choice only, so it is no snapshot.
        self._read_with = None
        return read(self.uploads, options, settings, metrics)

    def _source_fields(self) -> Values:
        """Collect the options that say what is compared."""
        fields = self._chosen([*LAYOUT_OPTIONS, *SourceOptions.model_fields, *SLICES])
        fields |= applicable_renames(self.choices.active, names_in(self.as_read))
        fields |= {"saved": self._ticked_saved, "stored": self.rivals.compared if self.rivals else []}
        return {name: values for name, values in fields.items() if values}

    def _chosen(self, names: Iterable[str]) -> Values:
        return {name: self.choices[name] for name in names if self.choices[name] and name not in self.complaints}
