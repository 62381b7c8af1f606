"""The registry. Every module of this package but two is one report, and declares it as `REPORT`."""

import copyreg
import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from tacostat.errors import NotFoundError, unknown_name
from tacostat.reports.declaration import ReportType

_SHARED = ("declaration", "needs")


@cache
def report_ids() -> tuple[str, ...]:
    """List the reports without importing any, so that one command pays for one report's libraries."""
    return tuple(m.name.replace("_", "-") for m in pkgutil.iter_modules(__path__) if m.name not in _SHARED)


def report_type(report_id: str) -> ReportType[Any]:
    if report_id not in report_ids():
        raise NotFoundError(unknown_name("report", report_id, report_ids()))
    declared: ReportType[Any] = import_module(f"{__name__}.{report_id.replace('-', '_')}").REPORT
    return declared


def report_types() -> list[ReportType[Any]]:
    """List all reports, in the order in which pages and docs offer them."""
    return sorted(map(report_type, report_ids()), key=lambda declared: declared.order)


# A declaration holds functions that cannot be pickled, so it is pickled as its id.
copyreg.pickle(ReportType, lambda declared: (report_type, (declared.id,)))
