from dataclasses import replace

import pytest
from scipy import stats

from tacostat.results import Slice
from tacostat.stats.power import power_paired_t, power_sign
from tests.reports.awkward_results import AWKWARD, every_awkward_case, said, sound_report
from tests.support import random_results, report_of, table_of


def rows(report, table_id="power"):
    table = table_of(report, table_id)
    return dict(zip(table.index, table.data, strict=True))


def test_the_textbook_sizes_for_a_medium_effect():
    found = rows(report_of("power", random_results(2, 29, 51)))
    power = stats.nct(28, 0.5 * 29**0.5).sf(stats.t(28).isf(0.025))
    assert found["Paired t test, problems"][:3] == pytest.approx([29, power, 34], abs=1e-5)
    assert found["Two-sample t test, runs"][::2] == [51, 64]
    assert found["Mann-Whitney test, runs"][2] == 67
    assert found["Sign test, problems"][2] == power_sign(stats.norm.cdf(0.5), power=0.8).n


def test_the_results_themselves_never_matter():
    level, apart = (report_of("power", random_results(step=step, seed=step)) for step in (0, 5))
    assert [table.data for table in level.tables] == [table.data for table in apart.tables]
    assert said(level) == said(apart)


@pytest.mark.parametrize(("control", "family"), [(None, 10), ("A3", 4)])
def test_the_adjustment_follows_the_family(control, family):
    report = report_of("power", random_results(5, 20), control=control, effect=0.8, target=0.9)
    _, power, needed, _ = rows(report, "power-adjusted")["Paired t test, problems"]
    assert power == power_paired_t(0.8, n=20, alpha=0.05 / family).power
    assert needed == power_paired_t(0.8, power=0.9, alpha=0.05 / family).n


def test_the_detectable_effect_is_the_least_that_reaches_the_target():
    effect = rows(report_of("power", random_results(2, 20)))["Paired t test, problems"][3]
    assert power_paired_t(effect - 0.01, n=20).power < 0.8 <= power_paired_t(effect, n=20).power


def test_a_sample_that_can_never_be_significant_is_said_to_be_so():
    text = said(report_of("power", random_results(2, 5, 1)))
    assert "with 5 problems, the Wilcoxon signed-rank test can never be significant" in text
    assert "with 1 run, the Mann-Whitney test can never be significant" in text


def test_repeating_a_cross_validation_has_a_ceiling():
    report = report_of("power", replace(random_results(2, 10, 30), design="folds", folds=10))
    assert rows(report)["Corrected resampled t test, runs"][2] is None
    assert "Not even 100,000 runs" in said(report)


def test_slices_of_one_size_are_answered_once():
    report = report_of("power", random_results(2, slices=[Slice(dimension=10), Slice(dimension=30)]))
    assert [table.key for table in report.tables] == ["power"]


@pytest.mark.parametrize("options", [{"effect": 1e-300}, {"effect": 100}, {"alpha": 1e-90}, {"alpha": 0.999}])
def test_extreme_options(options):
    report = sound_report("power", random_results(3), **options)
    assert all(0 <= row[1] <= 1 for row in rows(report).values())


@every_awkward_case
def test_awkward_results(case):
    assert all(0 <= row[1] <= 1 for row in rows(sound_report("power", AWKWARD[case]())).values())


@pytest.mark.parametrize(("options", "family"), [({}, 6), ({"control": "A1"}, 3)])
def test_within_a_problem_the_family_is_that_of_the_runs_report(options, family):
    results = random_results(4, 12, 10)
    caption = table_of(report_of("power", results, **options), "power-adjusted").caption
    assert f"{family} comparisons within a problem" in caption
    assert f" {family} " in table_of(report_of("runs", results, **options), "mann-whitney").caption
