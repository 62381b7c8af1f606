from itertools import product

import numpy as np
import pytest
from scipy import stats

from tacostat.errors import InputError
from tests.reports.reading import cell, column, findings, mark, matrix, results_of, table_ids
from tests.support import hard_case, random_results, report_of, table_of


def conclusions(results, control, **options):
    """Each conclusion by its label, from a post-hoc report that is run afresh."""
    report = report_of("posthoc", results, control=control, **options)
    ranks, pairs, standing = (table_of(report, name) for name in ("mean-ranks", "pairs", "standing"))
    found = {"Best mean rank": [name for name in ranks.index if mark(ranks, name, "Mean rank")]}
    if control:
        marks = {f"{control} vs {name}": mark(standing, name, "Adjusted p") for name in standing.index}
    else:
        marks = {f"{a} vs {b}": mark(pairs, a, b) for a, b in product(pairs.index, repeat=2)}
    return found | {label: m if m in ("better", "worse") else "no evidence" for label, m in marks.items()}


@pytest.mark.parametrize("control", [None, "A2"])
@pytest.mark.parametrize("seed", range(4))
def test_each_count_equals_rerunning_the_tests(seed, control):
    runs = np.random.default_rng(seed).integers(6, size=(4, 12, 3)) + np.array([0, 0, 1, 2])[:, None, None]
    results = results_of(runs)
    table = table_of(report_of("robustness", results, control=control, samples=1000), "robustness")
    whole, medians = conclusions(results, control), conclusions(results, control, aggregate="median")
    by_problem = [conclusions(results, control, exclude=[name]) for name in results.problems]
    by_rival = {
        name: conclusions(
            results, control and (control if name != control else None), algorithm=set(results.algorithms) - {name}
        )
        for name in results.algorithms
    }
    for label in table.index:
        involved = whole[label] if label == "Best mean rank" else label.split(" vs ")
        problems = sum(other[label] != whole[label] for other in by_problem)
        rivals = sum(other[label] != whole[label] for name, other in by_rival.items() if name not in involved)
        changes = medians[label] != whole[label]
        assert [cell(table, label, name) for name in ("Problems", "Rivals", "Medians", "Verdict")] == [
            problems,
            rivals,
            "changes" if changes else "holds",
            "fragile" if problems or rivals or changes else "robust",
        ]
        assert label == "Best mean rank" or cell(table, label, "Conclusion") == whole[label]


def test_a_clear_order_is_robust():
    report = report_of("robustness", hard_case("same-order"))
    assert "Every conclusion survives" in findings(report)
    assert "fragile" not in table_ids(report)
    assert sorted(table_of(report, "bootstrap").data) == [[1, 1, 1, 1], [2, 2, 2, 0], [3, 3, 3, 0]]


def test_a_win_on_just_enough_problems_is_fragile():
    text = findings(report_of("robustness", results_of([[1] * 6, [2] * 6])))
    assert "A1 is significantly better than A2 is fragile: it changes if any one of 6 problems" in text
    assert "With one problem fewer" in text


def test_the_bootstrap_approaches_the_enumeration_of_resamples():
    ranks = np.array([[1, 2, 3], [1, 3, 2], [2, 1, 3], [3, 1.5, 1.5], [1, 2, 3]])
    means = ranks[list(product(range(5), repeat=5))].mean(axis=1)
    leads = np.isclose(means, means.min(axis=1, keepdims=True))
    table = table_of(report_of("robustness", results_of(ranks.T)), "bootstrap")
    assert column(table, "P(first)") == pytest.approx((leads / leads.sum(axis=1, keepdims=True)).mean(axis=0), abs=0.01)
    np.testing.assert_allclose(matrix(table)[:, 1:3], np.quantile(means, [0.025, 0.975], axis=0).T, atol=0.11)


def test_the_seed_alone_decides_the_resamples():
    first, again, other = (
        table_of(report_of("robustness", random_results(), samples=1000, seed=seed), "bootstrap").data
        for seed in (0, 0, 1)
    )
    assert first == again != other


def test_one_problem_leaves_nothing_to_leave_out():
    with pytest.raises(InputError, match="2 problems"):
        report_of("robustness", random_results(problems=1))


def test_changes_that_cannot_be_made_have_no_column():
    table = table_of(report_of("robustness", random_results(2, 8, 1), samples=1000), "robustness")
    assert table.columns == ["Conclusion", "Adjusted p", "Problems", "Verdict"]
    assert "rivals" not in table.caption


def test_no_conclusion_survives_on_what_rounding_could_explain():
    """All 7 wins are needed to outweigh the 2 ties, which may be losses that were rounded away."""
    rival = 2 + np.arange(9) / 7 + 0.001234
    own = rival.round(2) - np.append(np.linspace(0.1, 0.7, 7), [0, 0]).round(2)
    assert stats.wilcoxon([1, 2, *range(-8, -2)]).pvalue > 0.035 > stats.wilcoxon(range(-8, -2)).pvalue
    results = results_of(np.stack([own, rival]))
    for options, verdict in (({}, "fragile"), ({"tolerance": 0.005}, "robust")):
        row = table_of(report_of("robustness", results, alpha=0.035, **options), "robustness").data[1]
        assert (row[0], row[-1]) == ("better", verdict)
