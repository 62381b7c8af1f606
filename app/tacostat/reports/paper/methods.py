"""The paragraphs that say which tests were made, and only those."""

import numpy as np

from tacostat import __version__
from tacostat.analyses.pairs.effects import MOST_FOR_HODGES_LEHMANN
from tacostat.analyses.phrases import percent_text
from tacostat.analyses.runs.resampling import overlap_of
from tacostat.document import Section
from tacostat.document.prose import listing
from tacostat.document.report import Formula
from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.experiment import experiment
from tacostat.reports.paper.phrases import Parts, level_text, named, spelt
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.references import Library, cite
from tacostat.reports.paper.setting import Setting
from tacostat.stats.friedman import Omnibus


def methods_section(plan: Plan, library: Library, exhibits: Exhibits) -> Section:
    closing = f"The analysis was made with Tacostat {__version__}"
    closing += "; tables numbered with an S are in the supplementary material." if exhibits.supplement else "."
    drafts = [list(experiment(plan, library, exhibits)), list(_tests(plan)), list(_sizes_and_checks(plan))]
    *paragraphs, last = filter(None, drafts)
    return Section(title="Statistical methods", paragraphs=[*paragraphs, [*last, closing]])


def _across(plan: Plan) -> list[Setting]:
    return [] if plan.goes_by_problem else [s for s in (*plan.settings, *plan.pools) if s.basis != "runs"]


def _tests(plan: Plan) -> Parts:
    across, within = _across(plan), [setting for setting in plan.settings if setting.basis == "runs"]
    if not (across or within):
        yield "One value on one problem allows no test. "
        return
    yield "The tests follow from the design of the experiment alone"
    if plan.design == "independent":
        yield from (", as the guidelines advise ", cite("derrac2011", "latorre2021"))
    elif across:
        yield from (", as the guidelines advise ", cite("demsar2006"))
    yield ". "
    if across:
        yield from _across_problems(plan, across)
    if within:
        yield from _within_problems(plan, within, throughout=not across)
    yield from _level(plan)


def _across_problems(plan: Plan, settings: list[Setting]) -> Parts:
    exact = np.concatenate([s.ranks.exact[s.proposal, list(s.rivals.values())] for s in settings])
    kind = "exact " if exact.all() else "" if exact.any() else "asymptotic "
    rivals = "Each rival is" if len(plan.rivals) > 1 else f"{plan.rivals[0]} is"
    yield f"{rivals} compared with {plan.proposal} across the problems by the {kind}two-sided Wilcoxon "
    yield "signed-rank test "
    yield from (cite("wilcoxon1945"), ", dropping ties")
    if exact.any() and not exact.all():
        yield "; it is exact on the smaller samples and asymptotic on the others"
    yield ". "
    if relative := [setting for setting in settings if setting.comparison.relative]:
        metrics = dict.fromkeys(str(setting.scope.metric) for setting in relative)
        is_mixed = len(relative) < len(settings)
        yield f"For {named(metrics)} it" if is_mixed and len(metrics) < len(plan.headlines) else "It"
        yield from (" ranks the relative differences, ", Formula.of("2(x − y)/(|x| + |y|)", "2(x-y)/(|x|+|y|)"))
        yield ", so that no problem's unit affects the outcome"
        has_failures = any(np.isinf(setting.comparison.values).any() for setting in relative)
        yield "; a failure against a finished run gives the largest, ±2. " if has_failures else ". "
    if plan.pools:
        yield (
            "For the overall verdict, a function's differences and ranks are averaged over its dimensions, so that it "
            "counts as one problem. "
        )
    if any(setting.verdicts.tests > 1 for setting in settings):
        yield from _holm("the rivals" if plan.options.control else "all pairs of algorithms")


def _within_problems(plan: Plan, settings: list[Setting], *, throughout: bool) -> Parts:
    noun = plan.run_noun
    if not throughout:
        yield "Where the problems are too few for that test to reach significance, the conclusions rest on"
    elif all(len(setting.comparison.problems) == 1 for setting in settings):
        yield "The conclusions rest on"
    else:
        yield "The problems are too few for a test across them to reach significance, so the conclusions rest on"
    yield f" the {noun}s, compared by "
    yield from _run_test(plan, settings)
    yield ". "
    if any(setting.run_tests and "spreads" in setting.run_tests.checks for setting in settings):
        yield "Where unequal spreads raise the variance of that test, a lead must also hold with the larger variance "
        yield from ("or in Welch's test ", cite("welch1947"), ". ")
    sizes = np.max([setting.run_tests.family_p_values.shape for setting in settings if setting.run_tests], axis=0)
    axes = ("problems", "rivals" if plan.options.control else "pairs of algorithms")
    if family := [axis for axis, size in zip(axes, sizes, strict=True) if size > 1]:
        yield from _holm(f"all {listing(family)}")


def _holm(family: str) -> Parts:
    yield from ("The p-values are adjusted over ", family, " by Holm's procedure ", cite("holm1979"), ". ")


def _level(plan: Plan) -> Parts:
    yield f"The significance level is α = {plan.options.alpha:g}"
    if plan.shares > 1:
        overall = plan.shares - len(plan.settings)
        sharers = f"the {spelt(len(plan.settings))} {plan.setting_noun}s"
        if overall:
            sharers += " and the overall verdict" if overall == 1 else f" and the {spelt(overall)} overall verdicts"
        yield (
            f", shared equally {'between' if plan.shares == 2 else 'among'} {sharers}: a difference is significant at "
            f"p ≤ {level_text(plan)}, and the chance of any false claim about {plan.proposal} is at most α"
        )
    yield ". "


def _run_test(plan: Plan, settings: list[Setting]) -> Parts:
    if plan.design == "independent":
        yield from ("the two-sided Mann-Whitney test ", cite("mann1947"))
        return
    overlaps = dict.fromkeys(overlap_of(plan.study, s.comparison, plan.options.test_share).text for s in settings)
    yield from ("the two-sided corrected resampled t test ", cite("nadeau2003"))
    yield f", which allows for the correlation between them ({'; '.join(overlaps)})"
    if any(np.isinf(setting.comparison.runs).any() for setting in settings):
        yield " and takes only the signs of the differences where a run failed"


def _sizes_and_checks(plan: Plan) -> Parts:
    confidence, noun = percent_text(1 - plan.options.alpha), plan.run_noun
    if across := _across(plan):
        yield from _effects(plan, across, confidence)
    if any(setting.basis == "runs" for setting in plan.settings):
        opening = f"For the {noun}s, the effects" if across else "The effects"
        if plan.design == "independent":
            yield from (f"{opening} are A12 ", cite("vargha2000"))
            yield f", the chance that a run of {plan.proposal} beats a run of the rival, and the "
            yield from ("Hodges-Lehmann difference ", cite("hodges1963"))
        else:
            yield f"{opening} are the share of the {noun}s that {plan.proposal} wins and its mean gain"
        yield f", which is positive where {plan.proposal} is better and has an unadjusted {confidence} confidence "
        yield "interval (CI). "
    tested = [setting for setting in across if setting.basis == "problems"]
    if several := [setting for setting in tested if len(setting.rivals) > 1]:
        yield from _all_together(plan, several)
    if with_runs := [setting for setting in tested if setting.run_tests]:
        yield f"The signs in the tables by problem compare the {noun}s by "
        yield from _run_test(plan, with_runs)
        yield f", at α = {plan.options.alpha:g}"
        if any(setting.run_tests and setting.run_tests.tests > 1 for setting in with_runs):
            yield " with Holm's adjustment within each problem"
        yield "; no conclusion rests on them. "


def _effects(plan: Plan, settings: list[Setting], confidence: str) -> Parts:
    scales = {setting.comparison.relative for setting in settings}
    sizes = {len(setting.comparison.cube.problems) > MOST_FOR_HODGES_LEHMANN for setting in settings}
    yield "The effect is the "
    if False in sizes:
        yield from ("Hodges-Lehmann estimate ", cite("hodges1963"))
    if True in sizes:
        yield f" or, past {MOST_FOR_HODGES_LEHMANN:,} problems, the median" if False in sizes else "median"
    ratio = f"the factor by which {plan.proposal} is better"
    what = ratio if scales == {True} else f"the gain of {plan.proposal}"
    yield f" of {what} on the problems that are not tied, with an unadjusted {confidence} confidence interval (CI)"
    yield f"; where the differences are relative, it is {ratio}. " if len(scales) > 1 else ". "


def _all_together(plan: Plan, settings: list[Setting]) -> Parts:
    tests = [setting.omnibus for setting in settings if setting in plan.tabled or setting.is_pooled]
    permuted = {bool(test.permutation) for test in tests if isinstance(test, Omnibus)}
    yield from ("All algorithms are compared at once by Friedman's test ", cite("friedman1937"))
    if False in permuted:
        yield from (" in the form of Iman and Davenport ", cite("iman1980"))
    if True in permuted:
        yield ", by permutation" + " where the table is small" * (False in permuted)
    if any(setting.comparison.has_holes for setting in settings):
        yield from (", which Skillings and Mack ", cite("skillings1981"), " extend to missing results")
        yield ", with the ranks on an incomplete problem stretched to the full range"
    yield from ("; the pairwise tests do not depend on it. In the critical-difference diagram ", cite("demsar2006"))
    yield from (", two rivals are compared by the same signed-rank test ", cite("benavoli2016"))
    yield ", adjusted over all pairs. " if plan.options.control else ". "
