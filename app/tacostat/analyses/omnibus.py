"""Whether the algorithms differ at all: the table and the sentences."""

from dataclasses import dataclass, replace

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import is_best, is_significant
from tacostat.analyses.pairs.signed_ranks import SignedRanks
from tacostat.analyses.phrases import holders_text, values_text
from tacostat.analyses.pooled import Pooled
from tacostat.document import Cell, Style, Table
from tacostat.document.prose import counted, fixed_text, p_equals
from tacostat.stats.friedman import Omnibus, Ranking, friedman, omnibus
from tacostat.stats.skillings_mack import SkillingsMack, skillings_mack
from tacostat.stats.ties import Floats

APPROXIMATIONS = {"friedman": "Iman-Davenport", "aligned-ranks": "Friedman aligned ranks", "quade": "Quade"}
RANK_NAMES = {"friedman": "mean rank", "aligned-ranks": "mean aligned rank", "quade": "Quade-weighted mean rank"}


@dataclass(frozen=True, slots=True)
class WithHoles:
    """The overall test of a table in which some algorithm lacks a problem."""

    test: SkillingsMack
    mean_ranks: Floats
    ranking: Ranking = "friedman"

    @property
    def p_value(self) -> float:
        return self.test.p_value


Overall = Omnibus | WithHoles


def omnibus_of(comparison: Comparison) -> Overall:
    """Run Friedman's test or, on a table with holes, that of Skillings and Mack."""
    if comparison.has_holes:
        return WithHoles(skillings_mack(comparison.ranks_present), comparison.mean_ranks)
    return omnibus(comparison.ranks)


def complete_omnibus(comparison: Comparison, ranking: Ranking = "friedman") -> Omnibus:
    """Run the overall test of a comparison without holes. With one problem, all rankings are the same."""
    if ranking == "friedman" or len(comparison.problems) == 1:
        return omnibus(comparison.ranks, ranking)
    return friedman(comparison.sign * comparison.weighable_values, ranking=ranking)


def rejects(test: Overall, alpha: float) -> bool:
    return bool(is_significant(test.p_value, alpha))


def overall_caveat(comparison: Comparison, alpha: float) -> str:
    """Qualify an overall test that rejects, with a leading space, if gaps or unequal runs could explain it.

    They could not if some pair is claimed to differ, or if algorithms with no gaps and equally many runs do.
    """
    if not (comparison.doubts_gaps or np.count_nonzero(comparison.fewer_runs)):
        return ""
    comparison = replace(comparison, pairwise=True)
    ranked = comparison.by_rank if isinstance(comparison, Pooled) else comparison
    runs = comparison.usual_runs * comparison.fewer_runs.any(axis=1)
    alike = ~comparison.doubted & np.isin(runs, [0, int(np.bincount(runs).argmax())])
    if alike.sum() > 1:
        rest = ranked.select(alike, np.ones_like(ranked.complete))
        if rest.problems and rejects(omnibus_of(rest), alpha):
            return ""
    if SignedRanks.of(comparison, "auto").verdicts(alpha).differs.any():
        return ""
    causes = ["the gaps"] * comparison.doubts_gaps + ["the unequal numbers of runs"] * bool(runs.any())
    return f" That is not claimed, since {' or '.join(causes)} could explain it."


def holes_text(comparison: Comparison) -> str:
    """Say how holes enter the mean ranks, with a leading space; nothing where there are none."""
    return comparison.has_holes * (
        " Each mean is over the problems that the algorithm has; where others lack one, its ranks are stretched to "
        "the full range."
    )


def omnibus_table(comparison: Comparison, test: Overall) -> Table:
    if isinstance(test, WithHoles):
        rows: dict[str, list[Cell]] = {}
        caption = (
            f"Skillings and Mack's test of {values_text(comparison)}, which allows for the holes in the table and for "
            f"ties; asymptotic, χ² with {counted(test.test.df, 'degree')} of freedom."
        )
        complete = replace(comparison, pairwise=False)
        if len(complete.problems) > 1:
            rows = _friedman_rows(omnibus(complete.ranks))[0]
            caption += f" Conclusions rest on it; the others use only the {len(complete.problems):,} complete problems."
        rows["Skillings-Mack"] = [test.test.statistic, test.p_value]
    else:
        rows, methods = _friedman_rows(test)
        caption = f"Tests of {values_text(comparison)}, corrected for ties. {' '.join(methods)}"
        if comparison.relative and test.ranking != "friedman":
            caption += " Each problem's values were divided by their mean size, so that no unit matters."
    return Table(
        id="omnibus",
        title="Overall tests",
        caption=caption,
        guide="A small p-value says that at least one algorithm differs from the "
        "rest, but not which. A large one does not show that they are equal.",
        scope=comparison.scope,
        stub="Test",
        index=list(rows),
        columns=["Statistic", "p-value"],
        data=list(rows.values()),
        style=[Style.FIXED, Style.P_VALUE],
    )


def _friedman_rows(test: Omnibus) -> tuple[dict[str, list[Cell]], list[str]]:
    """Give the rows of the table, and the sentences that name their methods."""
    rows: dict[str, list[Cell]] = {}
    methods = []
    if test.ranking != "quade":
        name = "Friedman" if test.ranking == "friedman" else APPROXIMATIONS[test.ranking]
        rows[name] = [test.chi_square, test.chi_square_p_value]
        methods.append(f"{name}: asymptotic, χ² with {counted(test.df, 'degree')} of freedom.")
    if test.ranking != "aligned-ranks":
        name = APPROXIMATIONS[test.ranking]
        rows[name] = [test.f if test.df2 else None, test.f_p_value]
        methods.append(f"{name}: {_f_method(test)}.")
    if test.permutation:
        methods.append(
            f"These are rough on a table like this, so conclusions rest on the {permutation_name(test)}: "
            f"{p_equals(test.p_value)}."
        )
    return rows, methods


def omnibus_finding(test: Overall, alpha: float, precision: int | None) -> str:
    count = len(test.mean_ranks)
    if isinstance(test, WithHoles):
        problems, evidence = test.test.problems, f"Skillings-Mack test, {p_equals(test.p_value, precision, alpha)}"
    else:
        problems = test.problems
        evidence = f"{APPROXIMATIONS[test.ranking]} test, {p_equals(test.approximate_p_value, precision, alpha)}"
        # A sampled p-value cannot go below 1e-4, so it is quoted only where it overrules the approximation.
        overruled = rejects(test, alpha) != is_significant(test.approximate_p_value, alpha)
        if test.permutation and (test.permutation.exact or overruled):
            evidence = f"{permutation_name(test)}, {p_equals(test.p_value, precision, alpha)}"
    over = f"over {counted(problems, 'problem')}"
    if rejects(test, alpha):
        return f"The {count} algorithms do not all rank alike {over} ({evidence})."
    return f"Taken together, the {count} algorithms show no evidence of a difference {over} ({evidence})."


def permutation_name(test: Omnibus) -> str:
    """Name the test that decides on a small table, such as "exact Friedman test"."""
    name = "Friedman" if test.ranking == "friedman" else APPROXIMATIONS[test.ranking]
    return f"exact {name} test" if test.permutation and test.permutation.exact else f"{name} permutation test"


def overall_findings(comparison: Comparison, test: Overall, alpha: float, precision: int | None) -> list[str]:
    """Say whether the algorithms differ, and which leads. Two algorithms are judged by the test of their pair."""
    overall = []
    if len(test.mean_ranks) > 2:
        caveat = overall_caveat(comparison, alpha) if rejects(test, alpha) else ""
        overall.append(omnibus_finding(test, alpha, precision) + caveat)
    return [*overall, leader_finding(comparison, test, precision)]


def leader_finding(comparison: Comparison, test: Overall, precision: int | None) -> str:
    leads, rank = is_best(test.mean_ranks), fixed_text(test.mean_ranks.min(), 3 if precision is None else precision)
    if leads.all():
        return f"All algorithms have the same {RANK_NAMES[test.ranking]}, {rank}."
    ranked = int(comparison.shared.diagonal()[leads].min())
    where = f", on {ranked:,} of the {len(comparison.complete):,} problems" * (ranked < len(comparison.complete))
    return f"{holders_text(comparison.algorithms, leads)} the best {RANK_NAMES[test.ranking]}, {rank}{where}."


def _f_method(test: Omnibus) -> str:
    if not test.df2:
        return "undefined on one problem"
    if np.isinf(test.f):
        return "every problem gives the same order, so F is infinite, and p is the exact chance of such agreement"
    return f"asymptotic, F with {test.df} and {test.df2:,} degrees of freedom"
