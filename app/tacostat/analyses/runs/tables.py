"""Tables, figures and sentences of the tests on each problem's runs."""

from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.decisions import WITHHELD_SIGN
from tacostat.analyses.marks import best_marks
from tacostat.analyses.phrases import NAMES_LISTED, marks_text, span_text
from tacostat.analyses.runs.tests import ControlTests, RunTests
from tacostat.analyses.slugs import unique_slugs
from tacostat.document import Figure, Style, Table
from tacostat.document.figure import Boxes
from tacostat.document.prose import counted, listing
from tacostat.stats.effect_sizes import A12_LIMITS
from tacostat.stats.ties import Floats

OUTCOMES = ("+", "-", "~")
_SIGNS = np.array(["-", "~", "+", None], dtype=object)
_OPPOSITES: dict[Any, Any] = {"+": "-", "-": "+", "better": "worse", "worse": "better"}
_OPPOSITES |= {"weakly-better": "weakly-worse", "weakly-worse": "weakly-better"}

CellFormat = Literal["auto", "mean-std", "mean-brackets", "median-iqr"]
Plus = Literal["proposal", "rival"]
"""Whose win a plus is."""


def in_format(comparison: Comparison, cell_format: CellFormat) -> tuple[Comparison, Floats, CellFormat]:
    """Give the comparison whose values the cells show, their spreads as [problem, algorithm], and the format taken."""
    if cell_format == "auto":
        cell_format = "mean-std" if comparison.aggregate == "mean" else "median-iqr"
    by_median, cube = cell_format == "median-iqr", comparison.cube
    if by_median != (comparison.aggregate == "median"):
        comparison = replace(comparison, aggregate="median" if by_median else "mean")
    return comparison, (cube.interquartile_ranges if by_median else cube.deviations).T[comparison.kept], cell_format


def said_of(plus: Plus, rows: list[list[Any]]) -> list[list[Any]]:
    """Turn signs or marks that are said of the control into those of the chosen convention."""
    return rows if plus == "proposal" else [[_OPPOSITES.get(cell, cell) for cell in row] for row in rows]


def runs_table(tests: ControlTests, cell_format: CellFormat = "auto", plus: Plus = "proposal") -> Table:
    """Tabulate mean ± deviation with +, − and ~, and the tally under it."""
    comparison, spread, cell_format = in_format(tests.comparison, cell_format)
    title = {
        "mean-std": "Mean ± standard deviation",
        "mean-brackets": "Mean (standard deviation)",
        "median-iqr": "Median (interquartile range)",
    }[cell_format]
    unmarked = np.zeros((len(OUTCOMES), len(comparison.algorithms)), dtype=bool)
    blank = np.full(unmarked.shape, None).tolist()
    return Table(
        id="runs",
        title=f"{tests.control_name} against each rival on each problem",
        caption=f"{title} of {_runs_text(tests)}; the best of each row is marked. {_signs_text(tests, plus)} "
        "The last rows count the signs.",
        guide="A sign compares a rival with the control on one problem. It comes from all the runs, so it can "
        "disagree with the means. For a verdict over all problems, use the post-hoc tests.",
        scope=comparison.scope,
        index=[*comparison.problems, *OUTCOMES],
        columns=comparison.algorithms,
        data=[*comparison.values.tolist(), *_by_algorithm(tests, _tally(tests, plus)).tolist()],
        style=comparison.style,
        footer=[Style.COUNT] * len(OUTCOMES),
        marks=best_marks(np.vstack([comparison.best, unmarked])),
        spread=[*spread.tolist(), *blank],
        spread_in_brackets=cell_format != "mean-std",
        signs=[*said_of(plus, run_signs(tests).tolist()), *blank],
        proposal=tests.control,
    )


def run_signs(tests: ControlTests) -> NDArray[np.object_]:
    """Give the sign of each test, said of the control, as [problem, algorithm]."""
    signs = _SIGNS[np.nan_to_num(tests.outcomes + 1, nan=3).astype(np.intp)]
    return _by_algorithm(tests, np.where(tests.decisions.leads, WITHHELD_SIGN, signs))


def tally_table(tests: ControlTests, plus: Plus = "proposal") -> Table:
    return Table(
        id="tally",
        title=f"Tally of {tests.control_name} against each rival",
        caption=f"The number of problems with each outcome. {_signs_text(tests, plus)}",
        guide="The counts describe these problems. They are not a test of which algorithm is better overall.",
        scope=tests.comparison.scope,
        index=OUTCOMES,
        columns=_others(tests),
        data=_by_rival_column(tests, _tally(tests, plus)),
        style=Style.COUNT,
    )


def run_p_values_table(tests: ControlTests, plus: Plus = "proposal") -> Table:
    return Table(
        id="corrected-t" if tests.paired else "mann-whitney",
        title=f"P-values against {tests.control_name}",
        caption=f"{tests.test} of {_runs_text(tests)}; {tests.adjustment}. "
        f"{marks_text(tests.control_name if plus == 'proposal' else 'the rival', tests.alpha)}"
        + tests.decisions.legend,
        guide="These are the p-values behind the signs. A large one does not show that two algorithms are equal.",
        scope=tests.comparison.scope,
        index=tests.comparison.problems,
        columns=_others(tests),
        data=_by_rival_column(tests, tests.adjusted),
        style=Style.P_VALUE,
        marks=said_of(plus, _by_rival_column(tests, np.array(tests.decisions.marks, dtype=object))),
        signs=tests.decisions.signs and _by_rival_column(tests, np.array(tests.decisions.signs, dtype=object)),
    )


def superiority_table(tests: RunTests) -> Table:
    name = tests.control_name
    small, medium, large = A12_LIMITS
    a12 = (
        f"Vargha-Delaney A12: the chance that a run of {name} is better than a run of the rival, ties counting half. "
        f"By convention the effect is small from {small}, medium from {medium} and large from {large}, and likewise "
        "below 0.5."
    )
    shares = f"The share of the shared folds or resamples on which {name} is better than the rival, ties counting half."
    return Table(
        id="fold-wins" if tests.paired else "a12",
        title=f"Effect sizes of {name}",
        caption=shares if tests.paired else a12,
        guide="At 0.5 neither is ahead; at 1 the control always wins, and at 0 it always loses.",
        scope=tests.comparison.scope,
        index=tests.comparison.problems,
        columns=_others(tests),
        data=_by_rival_column(tests, tests.superiority),
        style=Style.FIXED,
    )


def box_plot(
    comparison: Comparison, problem: str, algorithms: list[int], label: str, proposal: str | None = None
) -> Boxes:
    """Plot these algorithms' runs on one problem. `label` names the measure."""
    least, lower, median, upper, most = comparison.quartiles[
        :, algorithms, comparison.problem_indices[problem]
    ].tolist()
    return Boxes(
        names=[comparison.algorithms[index] for index in algorithms],
        minimum=least,
        lower_quartile=lower,
        median=median,
        upper_quartile=upper,
        maximum=most,
        label=label,
        scale="linear" if comparison.full_score else "auto",
        proposal=proposal,
    )


def box_figures(comparison: Comparison, label: str) -> list[Figure]:
    """Give a box plot for each problem."""

    def boxes(problem: str) -> Boxes:
        present = comparison.all_present[comparison.problem_indices[problem]]
        return box_plot(comparison, problem, np.flatnonzero(present).tolist(), label)

    return [
        Figure(
            id=f"box-{problem_id}",
            title=f"Runs on {problem}",
            caption="Each box spans the middle half of the runs, with a line at the median. The whiskers reach "
            "the best and the worst run.",
            guide="Boxes that barely overlap are a clear difference. A long box is an unreliable algorithm.",
            scope=comparison.scope,
            plot=partial(boxes, problem),
            series="Box plots",
        )
        for problem, problem_id in zip(comparison.problems, unique_slugs(comparison.problems), strict=True)
    ]


def tally_findings(tests: ControlTests) -> list[str]:
    """Write one sentence for each rival, or with many a summary, and explain the claims that are withheld."""
    return [*_tally_sentences(tests), *withheld_run_findings(tests)]


def withheld_run_findings(tests: ControlTests, *, advice: bool = True) -> list[str]:
    """Say on which problems a lead is not claimed, and why. Without `advice` no option is named, as in a paper."""
    sentences = []
    for leads, cause, remedy in tests.decisions.explanations():
        problems = listing(compress(tests.comparison.problems, np.abs(leads).max(axis=1)), limit=NAMES_LISTED)
        sides = {"ahead": np.count_nonzero(leads > 0), "behind": np.count_nonzero(leads < 0)}
        found = listing(f"{side} in {counted(int(count), 'test')}" for side, count in sides.items() if count)
        sentences.append(
            f"{tests.control_name} comes out {found} (on {problems}), but that is not claimed, "
            f"since {cause}.{f' {remedy}' * advice}"
        )
    return sentences


def _tally_sentences(tests: ControlTests) -> list[str]:
    name, rivals, undecided = tests.control_name, tests.rival_names, tests.undecided
    better, worse, _ = tests.tally
    if len(rivals) <= NAMES_LISTED:
        counts = np.column_stack([better, worse, undecided, tests.tally.sum(axis=0)]).tolist()
        return [_against(tests, rival, *own) for rival, own in zip(rivals, counts, strict=True)]
    claim = "is significantly better" if tests.is_guarded else "appears better, with no adjustment,"
    sentences = [
        f"In {tests.tally.sum():,} tests against {len(rivals)} rivals, {name} {claim} in {better.sum():,} and worse "
        f"in {worse.sum():,}, with no evidence of a difference in {undecided.sum():,}."
    ]
    for lead, verb in (
        (better - worse, "wins more problems than it loses"),
        (worse - better, "loses more than it wins"),
    ):
        if chosen := [rivals[index] for index in np.argsort(-lead, kind="stable") if lead[index] > 0]:
            sentences.append(f"{name} {verb} against {listing(chosen, limit=NAMES_LISTED)}.")
    return sentences


def _against(tests: ControlTests, rival: str, better: int, worse: int, undecided: int, tested: int) -> str:
    name, total = tests.control_name, counted(tested, "problem")
    sides = listing(f"{word} on {count:,}" for word, count in (("better", better), ("worse", worse)) if count)
    if not tested:
        return f"Against {rival}, the data allows no test of {name}."
    if not sides and undecided < tested:
        return f"Against {rival}, no difference is claimed for {name} on any of {total}."
    if not sides:
        return f"Against {rival}, {name} shows no evidence of a difference on any problem tested."
    claim = f"is significantly {sides} of {total}" if tests.is_guarded else f"appears {sides} of {total}, unadjusted"
    rest = f", with no evidence of a difference on {undecided:,}" if undecided else ""
    return f"Against {rival}, {name} {claim}{rest}."


def too_few_runs_findings(tests: RunTests) -> list[str]:
    """Write one sentence if the runs are too few for any result to be significant."""
    if not tests.too_few:
        return []
    return [
        f"The sample is too small: with {_runs_text(tests)}, no difference can be significant at "
        f"α = {tests.alpha:g}, whatever the results. Add runs; 25 or more are usual."
    ]


def run_notes(tests: ControlTests) -> list[str]:
    """Say where the tests could not be made, or not as usual."""
    comparison, notes = tests.comparison, []
    if single := np.delete(np.array(comparison.algorithms, dtype=object), tests.tested).tolist():
        notes.append(
            f"Left out of the tests on runs: {listing(single, limit=30)}. One value per problem, whether a single "
            "run or a mean, shows nothing of how runs vary."
        )
    both = (comparison.run_counts[tests.rivals] * comparison.run_counts[tests.control] > 0).T
    if untested := list(compress(comparison.problems, (np.isnan(tests.p_values) & both).any(axis=1))):
        notes.append(
            f"Some tests on {listing(untested, limit=30)} are left blank and out of the tally: the t test needs two "
            "shared runs."
        )
    if tests.paired and (failed := np.isinf(comparison.runs[tests.tested]).any(axis=(0, 2))).any():
        problems = listing(compress(comparison.problems, np.ravel(failed)), limit=30)
        notes.append(
            f"On {problems}, a pair with a failed run is tested on the signs of its differences, since a failure has "
            "no size."
        )
    return notes


def _others(tests: ControlTests) -> list[str]:
    return [name for name in tests.comparison.algorithms if name != tests.control_name]


def _by_algorithm(tests: ControlTests, by_rival: NDArray[Any]) -> NDArray[np.object_]:
    """Give a column to each algorithm, blank for the control and for those that were not tested."""
    cells = np.full((len(by_rival), len(tests.comparison.algorithms)), None)
    cells[:, tests.rivals] = by_rival
    return cells


def _by_rival_column(tests: ControlTests, by_rival: NDArray[Any]) -> list[list[Any]]:
    return list(np.delete(_by_algorithm(tests, by_rival), tests.control, axis=1).tolist())


def _runs_text(tests: ControlTests) -> str:
    counts = tests.comparison.run_counts[tests.tested]
    return span_text(counts[counts > 0], "shared run" if tests.paired else "run")


def _tally(tests: ControlTests, plus: Plus) -> NDArray[Any]:
    return tests.tally if plus == "proposal" else tests.tally[[1, 0, 2]]


def _signs_text(tests: ControlTests, plus: Plus) -> str:
    winner, loser = (tests.control_name, "the rival")[:: 1 if plus == "proposal" else -1]
    return (
        f"+ means that {winner} is better than {loser} at α = {tests.alpha:g}, − that it is worse, and "
        f"~ no evidence of a difference. {tests.test}; {tests.adjustment}."
        + (tests.decisions.legend and f"{tests.decisions.legend} It is counted with ~.")
    )
