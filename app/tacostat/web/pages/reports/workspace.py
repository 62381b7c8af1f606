"""One post of the Generic or Benchmark page: from its choices to a report, a download or an explanation."""

from tacostat.document import Report
from tacostat.errors import InputError
from tacostat.readers import ReadOptions
from tacostat.render import Download
from tacostat.service.fields import Fields, Option, describe
from tacostat.service.reporting import export_report, run_report
from tacostat.service.requests import ReportRequest, SourceOptions
from tacostat.web.pages.choosing.names import NameRow, name_rows, names_in
from tacostat.web.pages.choosing.scopes import chosen_report
from tacostat.web.pages.choosing.state import Values
from tacostat.web.pages.choosing.validation import check_options
from tacostat.web.pages.data.post import Post
from tacostat.web.pages.data.sources import SLICES, Sources
from tacostat.web.pages.reports.report_fields import expand_choices, report_fields


class Workspace(Sources):
    """Makes a report step by step and keeps each step's result, so the page can show all that came before an error."""

    def __init__(self, post: Post) -> None:
        super().__init__(post)
        self.report_type = chosen_report(self.choices.state)
        self.complaints = check_options(self.choices, self.options)
        self.waiting: Values = {}
        self.request: ReportRequest | None = None

    @property
    def options(self) -> list[Option]:
        return [
            option for model in (self.report_type.options, SourceOptions, ReadOptions) for option in describe(model)
        ]

    def rows(self, kind: str) -> list[NameRow]:
        uploaded = names_in(self.as_read)[kind]
        return name_rows(
            kind, uploaded, names_in(self.results)[kind] if self.results else uploaded, self.choices.active
        )

    def make_report(self, output: Fields) -> Report:
        """Take every step to the report. `output` holds the options of a download."""
        results = self.gather().results
        expand_choices(self.choices, results)
        self.step = "options"
        if self.complaints:
            raise InputError(" ".join(self.complaints.values()))
        chosen = report_fields(self.choices, describe(self.report_type.options), results)
        self.waiting = chosen.waiting
        sources = {name: values for name, values in self._source_fields().items() if name not in SLICES}
        self.request = ReportRequest.parse(
            self.report_type.id,
            {**sources, **chosen.fields, **output},
            self.uploads,
            shifted=self.inputs.shifted.uploads if self.report_type.takes_shifted else (),
            account_id=self._account_id,
        )
        self.step = "report"
        return run_report(self.request, results, self._context)

    def download(self, output: Fields) -> Download:
        report = self.make_report(output)
        assert self.request is not None
        assert self.gathered is not None
        return export_report(self.request, self.gathered, report, self._context)
