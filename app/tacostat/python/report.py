"""What `compare` returns."""

import json
from dataclasses import replace
from typing import Any

from tacostat import document
from tacostat.python.calls import current_context
from tacostat.python.display import Displayed
from tacostat.render import Download, OutputOptions
from tacostat.service.gathering import Gathered
from tacostat.service.reporting import export_report
from tacostat.service.requests import ReportRequest


class Report(Displayed):
    """A verdict with its tables and figures. It shows itself in a notebook, and `print` gives it as text.

    Examples
    --------
    >>> report = tacostat.compare("examples/three-algorithms.csv", "nonparametric")
    >>> report.tables, report.claims
    (['wilcoxon', 'omnibus'], [])
    """

    def __init__(self, report: document.Report, request: ReportRequest, gathered: Gathered) -> None:
        self._report, self._request, self._gathered, self._output = report, request, gathered, request.output

    @property
    def findings(self) -> list[str]:
        """The verdict in plain sentences. The first says whether lower or higher is better."""
        return [finding.sentence for finding in self._report.findings]

    @property
    def claims(self) -> list[dict[str, Any]]:
        """Each "significantly better", with the keys `better`, `worse`, `p_value`, `slice` and `problem`."""
        return [claim.to_dict() for claim in self._report.claims]

    @property
    def withheld(self) -> list[dict[str, Any]]:
        """The leads that are not claimed: a claim's keys, `depends_on`, and the `choices` of options that settle it."""
        return [lead.to_dict() for lead in self._report.withheld]

    @property
    def notes(self) -> list[str]:
        """Whatever was skipped, repaired or assumed."""
        return list(self._report.notes)

    def to_dict(self) -> dict[str, Any]:
        """Give the whole report as the API's JSON has it.

        Examples
        --------
        >>> tacostat.compare("examples/three-algorithms.csv", "mean").to_dict()["direction"]
        'min'
        """
        content: dict[str, Any] = json.loads(self._download(OutputOptions(format="json")).content)
        return content

    def _download(self, output: OutputOptions) -> Download:
        return export_report(replace(self._request, output=output), self._gathered, self._report, current_context())
