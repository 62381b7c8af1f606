"""Which choices a page uses, and which other pages, reports and tests share each of them."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from tacostat.analyses.options import ReportOptions
from tacostat.benchmarks.suites import shipped
from tacostat.procedures import procedure, procedures
from tacostat.procedures.declaration import Procedure
from tacostat.procedures.from_results import RuleOptions
from tacostat.readers import ReadOptions
from tacostat.reports import report_type, report_types
from tacostat.reports.declaration import ReportType
from tacostat.service.columns import ColumnOptions
from tacostat.service.fields import Option, describe
from tacostat.service.requests import SourceOptions
from tacostat.service.testing_requests import Wording, typed_options
from tacostat.web.pages.choosing.state import State

SHARED = "shared"
TESTS = "tests"
VIEW_PREFIX = "view-"
"""The prefix of choices that only pick what is on the screen, and never change a result."""
LEFT_OUT = {"algorithms": "exclude_algorithm", "problems": "exclude"}
"""The choices that list what is left out. Listing what is kept would leave out all that a later file adds."""
TYPED_BOXES = ("typed-1", "typed-2", "typed-3")
"""The boxes of a test's inputs, in order. Numbers stay in their boxes whatever the next test calls them."""
OF_RESULTS = ("file", "benchmark")
"""The sources of a test that are the other pages' data too."""


def chosen_report(state: State) -> ReportType[ReportOptions]:
    return report_type(_chosen(state, SHARED, "report") or report_types()[0].id)


def chosen_benchmark(state: State) -> str:
    return _chosen(state, SHARED, "benchmark").casefold() or next(iter(shipped()))


def chosen_test(state: State) -> Procedure[Any]:
    return procedure(_chosen(state, TESTS, "test") or procedures()[0].id)


def chosen_source(state: State) -> str:
    """Return where a test's numbers come from: example, file, benchmark or typed."""
    if (source := _chosen(state, TESTS, "source")) in ("example", *OF_RESULTS, "typed"):
        return source
    return "file" if state.files or _chosen(state, SHARED, "saved") else "example"


def scopes_of(state: State) -> Mapping[str, str]:
    """Return the scope of each choice that the state's page uses."""
    return _test_scopes(state) if state.page == "tests" else _comparison_scopes(state)


def _comparison_scopes(state: State) -> dict[str, str]:
    scopes = {option.name: _shared_scope(option) for option in describe(chosen_report(state).options)}
    shared = ("report", "saved", "cells", *LEFT_OUT.values(), *ReadOptions.model_fields, *ReportOptions.model_fields)
    scopes |= dict.fromkeys((*shared, *scopes.keys() & RuleOptions.model_fields), SHARED)
    return scopes | ({"example": "generic"} if state.page == "generic" else _benchmark_scopes(state))


def _benchmark_scopes(state: State) -> dict[str, str]:
    own = dict.fromkeys(("dimension", *SourceOptions.model_fields), f"benchmark {chosen_benchmark(state)}")
    return own | {"benchmark": SHARED, "saved": SHARED}


def _test_scopes(state: State) -> dict[str, str]:
    test, source = chosen_test(state), chosen_source(state)
    inputs = test.request.inputs()
    options = typed_options(test)
    # A test with no inputs plans an experiment, and its options are its data.
    scopes = {option.name: f"{TESTS} {_shared_scope(option) if inputs else test.id}" for option in options}
    scopes |= {option.name: _shared_scope(option) for option in describe(Wording)}
    scopes |= dict.fromkeys(("test", "source", "samples_in", *TYPED_BOXES), TESTS)
    scopes |= dict.fromkeys(ColumnOptions.model_fields, f"{TESTS} {source}")
    scopes |= {f"pick-{name}": f"{TESTS} {source} {shape}" for name, shape in inputs.items()}
    # What is said of the example or of typed numbers, such as which is better, must never reach the user's files.
    of_the_data = ("direction", *RuleOptions.model_fields, *ReadOptions.model_fields)
    scopes |= dict.fromkeys(of_the_data, SHARED if source in OF_RESULTS else f"{TESTS} {source}")
    scopes |= _benchmark_scopes(state) if source == "benchmark" else {}
    return scopes | dict.fromkeys(("precision", "cells", "saved"), SHARED)


def _shared_scope(option: Option) -> str:
    """Return a scope that all options with the same declaration share."""
    meaning = (option.name, option.title, option.type, option.choices, option.picks, option.repeatable)
    return f"{zlib.crc32(repr(meaning).encode()):08x}"


def _chosen(state: State, scope: str, name: str) -> str:
    values: Sequence[str] = state.choices.get(scope, {}).get(name, ())
    return values[-1] if values else ""
