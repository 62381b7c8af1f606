"""Checks a single test's conclusion against the reports', so that the two never contradict each other in silence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.differences import tied_runs
from tacostat.analyses.doubts import DOUBT_CAUSES, DOUBT_CHOICES, DOUBT_REMEDIES
from tacostat.analyses.marks import is_significant
from tacostat.analyses.omnibus import omnibus_finding, omnibus_of, rejects
from tacostat.analyses.pairs.signed_ranks import signed_ranks_of
from tacostat.analyses.runs.tests import has_runs, run_tests_of
from tacostat.document import Claim, Withheld
from tacostat.document.claim import Doubt
from tacostat.document.prose import listing, p_equals
from tacostat.errors import Choice
from tacostat.procedures.answer import Answer
from tacostat.procedures.claims import claims_of
from tacostat.procedures.from_results import Selection
from tacostat.procedures.spreads import spread_doubts
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.pairs import pairs_of, square
from tacostat.stats.ranks import midranks
from tacostat.stats.tails import RankMethod
from tacostat.stats.ties import Floats

_PAIRS_NAMED = 6
_CHOICES = DOUBT_CHOICES | {"spreads": (Choice("Use this test alone, as most papers do", {"method": "classic"}),)}


@dataclass(frozen=True)
class _ReportTests:
    """The reports' tests of the same algorithms. Matrices are said of the row against the column."""

    name: str
    p_values: Floats
    """Unadjusted, and 1 where the row is not ahead."""
    checks: dict[Doubt, Floats]
    """The same under each doubt in turn."""

    @classmethod
    def of(cls, selection: Selection, alpha: float, rho: float | None, method: RankMethod) -> Self:
        comparison = selection.comparison
        size = len(comparison.algorithms)
        if selection.source.problem is None:
            (ranks,) = signed_ranks_of([comparison], "auto")
            name = f"signed-rank test of {comparison.scale} differences"
            advantage, plain, checks = ranks.effects, ranks.p_values, ranks.checks
        else:
            name = "corrected t test" if selection.shares_runs else "Mann-Whitney test"
            (advantage, plain), checks = np.zeros((2, size, size)), {}
            for row, control in enumerate(comparison.algorithms):
                if has_runs(comparison, row):
                    (tests,) = run_tests_of(
                        selection.study,
                        [comparison],
                        control,
                        named=True,
                        alpha=alpha,
                        adjust="none",
                        test_share=rho,
                        method=method,
                    )
                    advantage[row, tests.rivals], plain[row, tests.rivals] = tests.advantage[0], tests.p_values[0]
                    for doubt, p_values in tests.checks.items():
                        checks.setdefault(doubt, np.zeros((size, size)))[row, tests.rivals] = p_values[0]
        ahead = advantage > 0
        return cls(name, np.where(ahead, plain, 1), {doubt: np.where(ahead, p, 1) for doubt, p in checks.items()})

    @property
    def strictest(self) -> Floats:
        return [self.p_values, *self.checks.values()][-1]

    def adjusted(self, control: int | None) -> Floats:
        """Adjust the cautious p-values as the reports do: by Holm, over all pairs or over a named control's."""
        size = len(self.p_values)
        pairs = pairs_of(size, control)
        found = adjusted_p_values(np.fmin(self.strictest, self.strictest.T)[tuple(pairs.T)])
        return np.where(self.strictest < 1, square(size, pairs, found, found), 1)


def cross_checked(answer: Answer, selection: Selection | None = None) -> Answer:
    """Withhold the claims that the reports doubt, or that ignore shared folds, and say where the reports differ.

    Numbers that are no `selection` of results show nothing doubtful but their spreads.
    """
    claims = claims_of(answer.result, answer.request, answer.context)
    if selection is None or len(selection.comparison.algorithms) < 2 or not selection.comparison.problems:
        return answer if claims is None else _withholding(answer, spread_doubts(answer, claims))
    if selection.shares_runs and not answer.request.takes_correlated_runs():
        shared = f"The runs are {selection.study.results.design} that share data, which this test does not allow for."
        remedy = "Use bayesian-correlated-t, or the runs report."
        if claims or answer.values.get("significant"):
            return _with_claims(_unmarked(answer, claims or []), [], before=f"No claim is made. {shared} {remedy}")
        answer = replace(answer, notes=(f"{shared} {remedy}", *answer.notes))
        return answer if claims is None else _with_claims(answer, [])
    if claims and (single := _without_runs(selection, claims)):
        reason = (
            f"One value, as of {listing(single, limit=_PAIRS_NAMED)}, may be a mean, and cannot be tested as a run."
        )
        remedy = "Give the runs, or use a test across problems."
        return _with_claims(_unmarked(answer, claims), [], before=f"No claim is made. {reason} {remedy}")
    return _overall(answer, selection) if claims is None else _of_pairs(answer, selection, claims)


def _without_runs(selection: Selection, claims: Sequence[Claim]) -> list[str]:
    """List the algorithms of these claims that the reports leave out of a problem's tests, for having one value."""
    comparison, claimed = selection.comparison, {name for claim in claims for name in (claim.better, claim.worse)}
    single = compress(comparison.algorithms, ~comparison.has_runs) if selection.source.problem else ()
    return [name for name in single if name in claimed]


def _with_claims(
    answer: Answer, claims: Sequence[Claim], withheld: Sequence[Withheld] = (), *, before: str = "", after: str = ""
) -> Answer:
    """Set an answer's claims, and word its conclusion from the test's own finding and the sentences around it."""
    direction, better = answer.request.better, ""
    if direction and claims and answer.result.claims is None:
        good = "Lower" if direction == "min" else "Higher"
        better = f"{good} is better, so {claims[0].better} is better than {claims[0].worse}."
    finding = f"Taken alone, the test says: {answer.conclusion}" if before else answer.conclusion
    answer = replace(answer, conclusion=" ".join(filter(None, (before, finding, better, after))))
    return replace(answer, claims=claims, withheld=withheld) if direction else answer


def _unmarked(answer: Answer, withheld: Sequence[Claim]) -> Answer:
    """Run a test of many pairs again, so that its table and diagram do not show the withheld claims."""
    if not withheld or answer.result.claims is None:
        return answer
    return replace(answer, result=answer.procedure.run(answer.request, replace(answer.context, withheld=withheld)))


def _withholding(answer: Answer, doubts: Mapping[Claim, Doubt | None], after: str = "") -> Answer:
    """Keep the claims that have no doubt, and open the conclusion with the others."""
    withheld = [Withheld(claim, doubt, _CHOICES[doubt]) for claim, doubt in doubts.items() if doubt]
    before = [
        f"No claim is made that {_said(answer, pairs)}, since {DOUBT_CAUSES[doubt]}. {remedy}"
        for doubt, remedy in DOUBT_REMEDIES.items()
        if (pairs := [(each.claim.better, each.claim.worse) for each in withheld if each.depends_on == doubt])
    ]
    standing = [claim for claim, doubt in doubts.items() if not doubt]
    answer = _unmarked(answer, [each.claim for each in withheld])
    return _with_claims(answer, standing, withheld, before=" ".join(before), after=after)


def _said(answer: Answer, pairs: Sequence[tuple[str, str]]) -> str:
    word = "better" if answer.request.better else "lower"
    return listing((f"{ahead} is {word} than {behind}" for ahead, behind in pairs), limit=_PAIRS_NAMED)


def _overall(answer: Answer, selection: Selection) -> Answer:
    """Add the reports' overall verdict to a test of whether several algorithms differ, if it is another."""
    comparison, context = selection.comparison, answer.context
    is_overall = answer.procedure.tests_any_difference and selection.source.problem is None
    if not is_overall or len(comparison.algorithms) < 3:
        return answer
    test = omnibus_of(comparison)
    if rejects(test, context.alpha) == answer.values["significant"]:
        return answer
    theirs = omnibus_finding(test, context.alpha, context.precision)
    return replace(answer, conclusion=f"{answer.conclusion} The reports decide otherwise. {theirs}")


def _of_pairs(answer: Answer, selection: Selection, claims: list[Claim]) -> Answer:
    request, names, alpha = answer.request, selection.comparison.algorithms, answer.two_sided_alpha
    tests = _ReportTests.of(selection, alpha, getattr(request, "rho", None), "classic" if answer.is_classic else "auto")
    claims = [replace(claim, scope=selection.comparison.scope, problem=selection.source.problem) for claim in claims]
    control = getattr(request, "control", None)
    adjusted = tests.adjusted(None if control is None else names.index(selection.names[control]))
    theirs = [(names[a], names[b]) for a, b in np.argwhere(is_significant(adjusted, answer.context.alpha)).tolist()]
    of_spreads = spread_doubts(answer, claims, selection.columns)
    # What the reports claim has passed their own checks, which pair the rows where those are problems.
    of_spreads |= {claim: None for claim in claims if (claim.better, claim.worse) in theirs}
    doubts = {claim: _doubt(claim, answer, selection, tests) or of_spreads[claim] for claim in claims}
    ours, after = [(claim.better, claim.worse) for claim, doubt in doubts.items() if not doubt], []
    if further := [pair for pair in theirs if pair not in ours]:
        evidence = f" ({p_equals(float(adjusted.min()), answer.context.precision, answer.context.alpha)})"
        after.append(f"The reports' {tests.name} finds that {_said(answer, further)}{evidence * (len(names) == 2)}.")
    if unshared := [pair for pair in ours if pair not in theirs]:
        after.append(f"The reports' two-sided {tests.name} does not show that {_said(answer, unshared)}.")
    checked = _withholding(answer, doubts, " ".join(after))
    if ours and len(selection.source.results.algorithms) > len(names):
        note = "The reports also adjust for the file's other algorithms, so they can be more cautious."
        return replace(checked, notes=(*checked.notes, note))
    return checked


def _doubt(claim: Claim, answer: Answer, selection: Selection, tests: _ReportTests) -> Doubt | None:
    """Name the rule that stands against a claim which the reports' test, even unadjusted, does not bear out."""
    comparison, alpha = selection.comparison, answer.two_sided_alpha
    pair = comparison.algorithms.index(claim.better), comparison.algorithms.index(claim.worse)
    if is_significant(tests.p_values[pair], alpha):
        failed = next((doubt for doubt, p in tests.checks.items() if not is_significant(p[pair], alpha)), None)
        # Unequal spreads are a fault of the tests of ranks, and say nothing against another.
        return None if failed == "spreads" and not answer.procedure.checks_spreads else failed
    across = selection.source.problem is None
    if _has_widened_ties(comparison, pair, across=across):
        return "digits"
    weighs_units = answer.procedure.uses != "order" or getattr(answer.request, "ranking", "friedman") != "friedman"
    if across and weighs_units and comparison.relative:
        return "units"
    if comparison.doubted[pair[0]]:
        return "gaps"
    return "runs" if across and comparison.fewer_runs[pair] else None


def _has_widened_ties(comparison: Comparison, pair: tuple[int, int], *, across: bool) -> bool:
    """Say whether some unequal values of a pair tie, by their printed digits or by the tolerance."""
    if across:
        return bool(np.isin(comparison.close_calls[:, 1:], pair).all(axis=1).any())
    as_given, as_tied = comparison.sign * comparison.runs[list(pair)], tied_runs(comparison, np.array([pair]))
    return not np.array_equal(midranks(as_given.ravel()), midranks(as_tied.ravel()), equal_nan=True)
