"""A file as the columns that a single test can pick from."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from tacostat.analyses.runs.resampling import CAUTIOUS_SHARE
from tacostat.document import Scope
from tacostat.document.prose import listing
from tacostat.errors import Choice, InputError, Question, TooLargeError, unknown_name
from tacostat.procedures.examples import Columns
from tacostat.procedures.from_results import ResultsSource
from tacostat.readers.columns import numbers_rows
from tacostat.results import Cube, Results, Slice, problem_name

ALL_PROBLEMS = "all"
_PLAIN = Choice("Take the columns as they stand", {"columns": "plain"})

Name = TypeVar("Name", str, int)


class ColumnOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    columns: Literal["auto", "algorithms", "plain"] = Field(
        "auto",
        title="Read the file as",
        description="algorithms reads a file of results, in any layout; plain takes the columns as they stand.",
    )
    problem: str | None = Field(
        None, description=f"Test this problem's runs; or, with {ALL_PROBLEMS}, each problem's mean."
    )
    metric: str | None = Field(None, description="By default, the file's first.")
    dimension: int | None = Field(None, description="By default, the file's highest.")


@dataclass(frozen=True)
class Sheet:
    columns: Columns
    notes: Sequence[str] = ()
    implied: Mapping[str, str] = field(default_factory=dict)
    """What the file says of a test's options, such as the direction of its metric."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What each of the `ColumnOptions` could be for this file."""
    source: ResultsSource | None = None
    """None for columns that were taken as they stand."""

    @property
    def metric(self) -> str | None:
        return self.source.part.metric if self.source else None

    @property
    def labels(self) -> list[str]:
        """The plain columns that only number the rows, such as `seed`. A test takes them only if they are picked."""
        return [] if self.source else [name for name, values in self.columns.items() if numbers_rows(name, values)]


def read_sheet(
    options: ColumnOptions,
    as_results: Callable[[], Results],
    as_table: Callable[[], Columns] | None,
    *,
    wants_runs: bool,
    names_winners: bool = False,
    picked: Collection[str] = (),
) -> Sheet:
    """Give a column for each algorithm of a file of results, and any other file's columns as they stand.

    A file whose own columns are `picked` is taken as it stands too. Several files or stored algorithms have no
    `as_table`, and can only be results.
    """
    if as_table is None and options.columns == "plain":
        raise InputError("columns=plain needs one table. Keep one file, and leave out any benchmark.")
    if as_table is None or options.columns == "algorithms":
        return _by_algorithm(as_results(), options, wants_runs)
    table = cache(as_table)

    def picks_headings() -> bool:
        return bool(picked) and set(picked) <= table().keys()

    results = _results(as_results, picks_headings) if options.columns == "auto" else None
    if results is not None and _is_comparison(results):
        if set(picked) <= set(results.algorithms) or not picks_headings():
            return _by_algorithm(results, options, wants_runs)
    elif results is not None and names_winners and not picked and len(results.algorithms) == 1:
        _require_no_problems(table(), results)
    unused = [name for name, value in options if name != "columns" and value is not None]
    return Sheet(table(), [f"The option {name} was ignored: the columns were taken as they stand." for name in unused])


def _results(as_results: Callable[[], Results], picks_headings: Callable[[], bool]) -> Results | None:
    """Read the file as results, if it can be.

    A question on how to read it is passed on, with the plain columns as one more answer, unless those are picked.
    """
    try:
        return as_results()
    except TooLargeError:
        raise
    except InputError as error:
        if not error.questions or picks_headings():
            return None
        first, *others = error.questions
        message = f"{error} Or set columns to plain, to test the columns as they stand."
        raise InputError(message, [replace(first, choices=[*first.choices, _PLAIN]), *others]) from None


def _is_comparison(results: Results) -> bool:
    """Tell whether there are several algorithms, with several values each."""
    return len(results.algorithms) > 1 and len(results.values) > len(results.algorithms) * len(results.slices)


def _require_no_problems(columns: Columns, results: Results) -> None:
    """Ask before one algorithm's problems are compared as if they were algorithms."""
    if len(problems := [name for name in columns if problem_name(name) in results.problems]) > 1:
        text = f"Are {listing(problems, limit=2)} the samples to compare?"
        raise InputError(
            "The file seems to hold one algorithm's results, with a column for each problem. Add another algorithm's "
            "file, or set columns to plain to compare the columns as they stand.",
            [Question(text, [_PLAIN])],
        )


def _by_algorithm(results: Results, options: ColumnOptions, wants_runs: bool) -> Sheet:
    part = _chosen_slice(results, options)
    cube = Cube.of(results, part)
    has_runs, several = cube.values.shape[2] > 1, len(cube.problems) > 1
    asked = options.problem and (options.problem if options.problem == ALL_PROBLEMS else problem_name(options.problem))
    default = cube.problems[0] if has_runs and (wants_runs or not several) else ALL_PROBLEMS
    problem = _chosen("problem", asked, [ALL_PROBLEMS, *cube.problems], default)
    implied, notes = {}, list(results.notes)
    if problem == ALL_PROBLEMS:
        values, rows = cube.means, "a row for each problem" + (", the mean of its runs" if has_runs else "")
        implied["paired"] = "true"
    else:
        values = cube.values[:, cube.problems.index(problem)]
        rows = f"a row for each run{f' on {problem}' if several else ''}"
        if results.design == "resamples":
            implied["rho"] = str(CAUTIOUS_SHARE)
        elif results.folds:
            implied["rho"] = repr(1 / results.folds)
    source = ResultsSource(results, part, None if problem == ALL_PROBLEMS else problem)
    if direction := source.direction():
        implied["direction"] = direction
    scope = Scope(part.metric, part.dimension, part.milestone, results.milestone_unit).label
    what = "The benchmark's results were taken" if results.benchmark else "The file was read as results"
    reading = f"{what}{f' ({scope})' if scope else ''}: a column for each algorithm, and {rows}."
    choices = {
        "problem": [ALL_PROBLEMS, *cube.problems] if has_runs and several else [],
        "metric": results.metrics,
        "dimension": list(map(str, results.dimensions)),
    }
    offered = {name: names for name, names in choices.items() if names[1:]}
    return Sheet(dict(zip(cube.algorithms, values, strict=True)), [reading, *notes], implied, offered, source)


def _chosen_slice(results: Results, options: ColumnOptions) -> Slice:
    """Find the chosen metric and dimension, at the last milestone."""
    parts = list(results.measured_slices)
    if results.metrics:
        metric = _chosen("metric", options.metric, results.metrics, results.metrics[0])
        parts = [part for part in parts if part.metric == metric]
    if dimensions := [part.dimension for part in parts if part.dimension is not None]:
        dimension = _chosen("dimension", options.dimension, dimensions, dimensions[-1])
        parts = [part for part in parts if part.dimension == dimension]
    return parts[-1]


def _chosen(kind: str, asked: Name | None, known: Sequence[Name], default: Name) -> Name:
    if asked is not None and asked not in known:
        raise InputError(unknown_name(kind, str(asked), dict.fromkeys(map(str, known))))
    return default if asked is None else asked
