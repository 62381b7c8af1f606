"""The list of reports, with those that suit the data first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tacostat.reports import report_types
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import Need
from tacostat.results import Results

_UNFOLDED = 4


@dataclass(frozen=True)
class ReportMenu:
    first: Sequence[ReportType[Any]]
    more: Sequence[ReportType[Any]]
    unsuited: Sequence[ReportType[Any]]
    lacking: dict[str, list[Need]]
    """What each unsuited report needs, by its id."""


def report_menu(results: Results | None) -> ReportMenu:
    """Until there are results, every report may suit."""
    reports = report_types()
    unmet = {need for need in {need for r in reports for need in r.needs} if results and not need.is_met(results)}
    lacking = {report.id: [need for need in report.needs if need in unmet] for report in reports}
    suited = [report for report in reports if not lacking[report.id]]
    unsuited = [report for report in reports if lacking[report.id]]
    # Where a main report does not suit, one that is made for data of this shape takes its place.
    first = sorted(suited, key=lambda report: 0 if report.group == "Main" else 1 if report.needs else 2)[:_UNFOLDED]
    return ReportMenu(first, [report for report in suited if report not in first], unsuited, lacking)
