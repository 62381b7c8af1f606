"""The table of statistics that competitions require."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks
from tacostat.analyses.options import ReportOptions
from tacostat.analyses.phrases import span_text
from tacostat.analyses.slugs import unique_slugs
from tacostat.analyses.study import Study
from tacostat.document import Body, Finding, Style, Table
from tacostat.document.prose import counted, listing
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import RUNS
from tacostat.stats.ties import Floats

_STATISTICS = ("Best", "Worst", "Median", "Mean", "Std")


def build(study: Study, options: ReportOptions) -> Body:
    """Mean ± standard deviation side by side, then each algorithm's best, worst, median, mean and deviation.

    An algorithm with one value on each problem has no runs to summarise, and appears in the first table only.
    """
    body = Body()
    slugs = dict(zip(study.results.algorithms, unique_slugs(study.results.algorithms), strict=True))
    without_runs: dict[str, None] = {}
    for comparison in study.comparisons(algorithms=1, problems=0):
        has_runs = comparison.cube.counts.max(axis=1) > 1
        body.tables.append(_side_by_side(comparison, bool(has_runs.any())))
        statistics = _statistics(comparison)
        for index, name in enumerate(comparison.algorithms):
            if has_runs[index]:
                body.tables.append(_own_table(comparison, index, statistics[index], f"summary-{slugs[name]}"))
            else:
                without_runs[name] = None
        body.findings.append(Finding(_finding(comparison, has_runs.tolist()), comparison.scope))
    if without_runs:
        body.notes.append(
            f"There is only one value on each problem for {listing(without_runs, limit=10)}, such as a mean. "
            "It is shown as it is: a best, worst, median and standard deviation need the runs."
        )
    return body


def _statistics(comparison: Comparison) -> Floats:
    """Give the statistics as [algorithm, problem, statistic]."""
    cube = comparison.cube
    best, worst = (cube.quantile(0), cube.quantile(1))[:: comparison.sign]
    return np.stack([best, worst, cube.medians, cube.means, cube.deviations], axis=2)


def _side_by_side(comparison: Comparison, any_runs: bool) -> Table:
    cube = comparison.cube
    what = "Mean ± sample standard deviation of the runs" if any_runs else "The one value"
    extreme = "lowest" if comparison.direction == "min" else "highest"
    deviations = [[None if math.isnan(value) else value for value in row] for row in cube.deviations.T.tolist()]
    compared = len(cube.algorithms) > 1
    by_means, best = replace(comparison, aggregate="mean"), np.zeros(cube.means.T.shape, dtype=bool)
    best[by_means.kept] = by_means.best
    return Table(
        id="summary",
        title="Mean and standard deviation" if any_runs else "Results",
        caption=f"{what} on each problem." + (f" The {extreme} of each row is marked." if compared else ""),
        guide="A deviation that is large beside its mean says that a few runs went astray: see the median.",
        scope=comparison.scope,
        index=cube.problems,
        columns=cube.algorithms,
        data=cube.means.T.tolist(),
        spread=deviations if any_runs else None,
        style=comparison.style,
        marks=best_marks(best) if compared else None,
    )


def _own_table(comparison: Comparison, index: int, statistics: Floats, table_id: str) -> Table:
    counts = comparison.cube.counts[index]
    rows = np.flatnonzero(counts)
    counts, data = counts[rows], statistics[rows].tolist()
    uneven = counts.min() < counts.max()
    if uneven:
        data = [[*row, count] for row, count in zip(data, counts.tolist(), strict=True)]
    return Table(
        id=table_id,
        title=f"Summary of {comparison.algorithms[index]}",
        caption=f"Best, worst, median, mean and sample standard deviation of {'the' if uneven else counts[0]} runs "
        "on each problem.",
        guide="This is the table that competitions ask each entry for.",
        scope=comparison.scope,
        index=[comparison.cube.problems[row] for row in rows.tolist()],
        columns=[*_STATISTICS, *["Runs"] * int(uneven)],
        data=data,
        style=[*[comparison.style] * len(_STATISTICS), *[Style.COUNT] * int(uneven)],
    )


def _finding(comparison: Comparison, has_runs: Sequence[bool]) -> str:
    cube = comparison.cube
    if not any(has_runs):
        return "The data holds one value for each algorithm and problem, so there are no runs to summarise."
    counts = cube.counts[np.array(has_runs)]
    names = [name for name, kept in zip(cube.algorithms, has_runs, strict=True) if kept]
    runs = span_text(counts[counts > 0], "run")
    return (
        f"{listing(names, limit=10)} {'is' if len(names) == 1 else 'are'} summarised over {runs} on "
        f"{counted(len(cube.problems), 'problem')}. The summary describes; it does not test."
    )


REPORT = ReportType(
    id="summary",
    title="Summary statistics",
    question="What are the best, worst, median, mean and deviation of each algorithm's runs?",
    group="Benchmarks and budgets",
    order=210,
    options=ReportOptions,
    build=build,
    needs=(RUNS,),
)
