from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tacostat.errors import InputError
from tests.reports.reading import column, figure_of, findings, results_of
from tests.support import random_results, report_of, table_of


def variants(problems, runs):
    """The full algorithm, then variants that are worse, better and the same."""
    noise = np.random.default_rng(1).normal(size=(4, problems, runs))
    return noise + np.array([0, 3, -3, 0])[:, None, None]


def test_each_component_helps_hurts_or_shows_no_evidence():
    runs = variants(15, 5)
    report = report_of("ablation", results_of(runs), control="A1", differences="absolute")
    table, means = table_of(report, "ablation"), runs.mean(axis=2)
    assert column(table, "Component") == ["helps", "hurts", "no evidence"]
    assert column(table, "Adjusted p") == pytest.approx(
        [3 / 2**14, 3 / 2**14, stats.wilcoxon(means[0], means[3]).pvalue]
    )
    assert column(table, "Effect size")[:2] == [1, -1]
    assert column(table, "Median gain") == pytest.approx(np.median(means[1:] - means[0], axis=1))
    assert "missing from A2 helps" in findings(report)
    assert "missing from A3 hurts" in findings(report)
    assert figure_of(report, "component-effects").plot().names == ["A2", "A4", "A3"]


def test_the_control_and_the_direction_decide_the_verdicts():
    report = report_of("ablation", results_of(variants(15, 1)), control="A2", direction="max")
    assert column(table_of(report, "ablation"), "Component") == ["helps"] * 3


def test_with_few_problems_the_runs_decide():
    runs = variants(2, 20)
    runs[3] += np.array([3, -3])[:, None]
    report = report_of("ablation", replace(results_of(runs), algorithms=("Full", "A2", "A3", "A4")))
    assert column(table_of(report, "ablation"), "Component") == ["helps", "hurts", "mixed"]
    assert "Holm-adjusted over all 12 tests" in table_of(report, "ablation").caption
    named = report_of("ablation", results_of(runs), control="A1")
    assert "Holm-adjusted over all 6 tests" in table_of(named, "ablation").caption


def test_with_few_problems_and_no_runs_the_sample_is_too_small():
    report = report_of("ablation", results_of(variants(4, 1)), control="A1")
    assert set(column(table_of(report, "ablation"), "Component")) == {"no evidence"}
    assert "too small" in findings(report)


@pytest.mark.parametrize("problems", [4, 20])
def test_useless_components_rarely_get_a_verdict(problems):
    experiments = (random_results(5, problems, 12, step=0, seed=seed) for seed in range(200))
    reports = (report_of("ablation", results, control="A1") for results in experiments)
    claims = sum(set(column(table_of(report, "ablation"), "Component")) != {"no evidence"} for report in reports)
    assert claims <= stats.binom.ppf(0.99, 200, 0.05)


@pytest.mark.parametrize(
    "names",
    [
        ("no-archive", "Full", "no-restart"),
        ("DE-noArchive", "DE", "DE_no_restart"),
        ("Ours w/o full restart", "Ours", "Ours without archive"),
        ("V1", "Complete", "V2"),
    ],
)
def test_the_full_algorithm_is_found_by_its_name(names):
    report = report_of("ablation", replace(random_results(3, 12, 1), algorithms=names))
    assert table_of(report, "ablation").index == [names[0], names[2]]


@pytest.mark.parametrize("names", [("V1", "V2", "V3"), ("DE", "DE+archive", "DE+restart"), ("Ours", "Ours+LS", "DE")])
def test_names_that_do_not_show_it_get_a_question(names):
    with pytest.raises(InputError, match="Which is the full algorithm") as error:
        report_of("ablation", replace(random_results(3, 12, 1), algorithms=names))
    assert [choice.options["control"] for choice in error.value.questions[0].choices] == list(names)


def test_a_variant_is_counted_on_the_problems_that_it_has():
    runs = variants(3, 20)
    runs[1, 0] = np.nan
    report = report_of("ablation", results_of(runs), control="A1", missing="skip")
    assert "A2 helps: A1 is significantly better with it (better on 2 and worse on 0 of 2 problems)" in findings(report)
