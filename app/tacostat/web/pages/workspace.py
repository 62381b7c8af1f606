"""One post of the Generic or Benchmark page: from its choices to a report, a download or an explanation."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Literal

from propcache.api import cached_property

from tacostat.document import Report
from tacostat.errors import InputError, UnavailableError
from tacostat.readers import ReadOptions, UnclearError, read, rename
from tacostat.render import Download
from tacostat.results import Results
from tacostat.service.context import Context
from tacostat.service.fields import Fields, Option, describe, parse
from tacostat.service.gathering import Gathered, gather
from tacostat.service.reporting import export_report, run_report
from tacostat.service.requests import DataRequest, ReportRequest, SourceOptions
from tacostat.service.saved import list_saved
from tacostat.store import SavedResult
from tacostat.web.pages.choices import Choices
from tacostat.web.pages.data_changes import DataChanges
from tacostat.web.pages.examples import example_upload
from tacostat.web.pages.inputs import Inputs
from tacostat.web.pages.names import RENAMES, NameRow, applicable_renames, name_rows, names_in
from tacostat.web.pages.report_fields import expand_choices, report_fields
from tacostat.web.pages.rivals import Rivals
from tacostat.web.pages.scopes import chosen_report
from tacostat.web.pages.snapshots import Snapshot, take_snapshot
from tacostat.web.pages.state import Values
from tacostat.web.pages.validation import check_options
from tacostat.work_budget import OverdueError

Step = Literal["reading", "joining", "options", "report"]

_SLICES = ("metric", "dimension", "milestone")
"""They pick among the results, and also name what one of the sources leaves unnamed."""


class Workspace:
    """Makes a report step by step and keeps each step's result, so the page can show all that came before an error."""

    def __init__(
        self,
        inputs: Inputs,
        choices: Choices,
        context: Context,
        account_id: int | None,
        snapshot: Snapshot | None = None,
    ) -> None:
        self._snapshot = snapshot
        self._read_with: tuple[Values, str] | None = None
        self.inputs, self.choices, self._context, self._account_id = inputs, choices, context, account_id
        self.report_type = chosen_report(choices.state)
        self.rivals = Rivals.open(choices, context) if choices.state.page == "benchmark" else None
        self.uploads = inputs.uploads(choices.first("cells"))
        if self.uploads:
            choices["example"] = []
        elif example := choices.first("example"):
            self.uploads = [example_upload(example)]
        self.watch = DataChanges(choices, self.uploads)
        self.complaints = check_options(choices, self.options)
        self.waiting: Values = {}
        self.step: Step = "reading"
        self.as_read: Results | None = None
        """The uploads alone, with nothing renamed."""
        self.data: DataRequest | None = None
        self.gathered: Gathered | None = None
        self.request: ReportRequest | None = None

    @property
    def options(self) -> list[Option]:
        return [
            option for model in (self.report_type.options, SourceOptions, ReadOptions) for option in describe(model)
        ]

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

    def rows(self, kind: str) -> list[NameRow]:
        uploaded = names_in(self.as_read)[kind]
        return name_rows(
            kind, uploaded, names_in(self.results)[kind] if self.results else uploaded, self.choices.active
        )

    def make_report(self, output: Fields) -> Report:
        """Take every step to the report. `output` holds the options of a download."""
        if self.uploads:
            self.as_read = self.watch.read(self._read_uploads, names_in)
            if self.rivals:
                self.rivals.uploaded_dimensions = self.as_read.dimensions
        stored = [f"stored {self.rivals.benchmark.id}"] if self.rivals and self.rivals.compared else []
        self.watch.check_sources(names_in(self.as_read)["metrics"], [*self._ticked_saved, *stored])
        self.step = "joining"
        sources = self._source_fields()
        self.data = DataRequest.from_fields(sources, self.uploads, self._account_id)
        self.gathered = gather(self.data, self._context, self.as_read and rename(self.as_read, self.data.reading))
        expand_choices(self.choices, self.gathered.results)
        self.step = "options"
        if self.complaints:
            raise InputError(" ".join(self.complaints.values()))
        chosen = report_fields(self.choices, describe(self.report_type.options), self.gathered.results)
        self.waiting = chosen.waiting
        sources = {name: values for name, values in sources.items() if name not in _SLICES}
        self.request = ReportRequest.parse(
            self.report_type.id,
            {**sources, **chosen.fields, **output},
            self.uploads,
            shifted=self.inputs.shifted.uploads if self.report_type.takes_shifted else (),
            account_id=self._account_id,
        )
        self.step = "report"
        return run_report(self.request, self.gathered.results, self._context)

    def download(self, output: Fields) -> Download:
        report = self.make_report(output)
        assert self.request is not None
        assert self.gathered is not None
        return export_report(self.request, self.gathered, report, self._context)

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
        fields = self._chosen(list(ReadOptions.model_fields), but=RENAMES.values())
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
        fields = self._chosen([*ReadOptions.model_fields, *SourceOptions.model_fields, *_SLICES], RENAMES.values())
        fields |= applicable_renames(self.choices.active, names_in(self.as_read))
        fields |= {"saved": self._ticked_saved, "stored": self.rivals.compared if self.rivals else []}
        return {name: values for name, values in fields.items() if values}

    def _chosen(self, names: Iterable[str], but: Collection[str] = ()) -> Values:
        usable = (name for name in names if name not in but and name not in self.complaints)
        return {name: self.choices[name] for name in usable if self.choices[name]}
