from itertools import combinations

import numpy as np
import pytest

import tacostat
from tacostat.errors import InputError
from tests.reports.reading import cell, column, figure_of, findings, mark, matrix, results_of, table_ids
from tests.support import hard_case, random_results, reference_cases, report_of, table_of


def bars(report):
    return figure_of(report, "cd").plot().cliques


def cases_of(test):
    cases = [case for case in reference_cases() if case["test"] == test and not case.get("expected_error")]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["id"])


def report_for(request, **options):
    given = {name: value for name, value in request.items() if name not in ("matrix", "control")}
    if request.get("control") is not None:
        given["control"] = f"A{request['control'] + 1}"
    return report_of("posthoc", results_of(np.transpose(request["matrix"])), differences="absolute", **given, **options)


@cases_of("friedman-post-hoc")
def test_mean_rank_tests_give_the_reference_values(case):
    report, expected = report_for(case["request"], test="mean-ranks"), case["expected"]
    if case["request"].get("standard_error") == "published" and case["request"]["ranking"] != "friedman":
        adjusted = matrix(table_of(report, "published"))[:, -1]
        assert findings(report) == findings(
            report_for(case["request"] | {"standard_error": "null-variance"}, test="mean-ranks")
        )
    elif case["request"].get("control") is None:
        adjusted = matrix(table_of(report, "pairs"))[tuple(np.transpose(expected["pairs"]))]
    else:
        adjusted = matrix(table_of(report, "control"))[:, -1]
    assert adjusted == pytest.approx(expected["adjusted"])
    assert matrix(table_of(report, "mean-ranks"))[:, 0] == pytest.approx(expected["mean_ranks"])


@cases_of("nemenyi")
def test_nemenyi_gives_the_reference_values(case):
    report, expected = report_for(case["request"], test="nemenyi"), case["expected"]
    assert matrix(table_of(report, "pairs"))[tuple(np.transpose(expected["pairs"]))] == pytest.approx(
        expected["adjusted"]
    )
    assert figure_of(report, "cd").plot().critical_difference == pytest.approx(expected["critical_difference"])


@cases_of("bonferroni-dunn")
def test_bonferroni_dunns_intervals_agree_with_its_p_values(case):
    report = report_for(case["request"] | {"control": 0}, test="bonferroni-dunn")
    plot, table = figure_of(report, "bonferroni-dunn").plot(), table_of(report, "control")
    assert plot.upper[0] - plot.estimate[0] == pytest.approx(case["expected"]["critical_difference"])
    apart = {
        n for n, low, high in zip(plot.names, plot.lower, plot.upper, strict=True) if not low < plot.reference < high
    }
    assert apart == {name for name in table.index if mark(table, name, "Bonferroni") in ("better", "worse")}


@cases_of("contrast-estimation")
def test_contrast_estimation_gives_the_reference_values(case):
    estimates = matrix(table_of(report_for(case["request"]), "contrast"))
    np.testing.assert_allclose(estimates, case["expected"]["estimates"], rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize(("ranking", "test"), [("aligned-ranks", "friedman-aligned-ranks"), ("quade", "quade")])
def test_other_rankings_have_their_own_overall_test(ranking, test):
    case = next(case for case in reference_cases() if case["id"] == f"{test}/ties")
    (row,) = table_of(report_for(case["request"], ranking=ranking), "omnibus").data
    assert row == pytest.approx([case["expected"]["statistic"], case["expected"]["p_value"]])


def test_a_bar_never_covers_a_pair_that_differs():
    report = report_of("posthoc", hard_case("cd-inner-pair"), differences="absolute")
    adjusted = matrix(table_of(report, "pairs"))
    assert adjusted[[0, 0, 1], [1, 2, 2]] == pytest.approx([0.000732422, 0.49707, 0.636353], rel=1e-5)
    assert bars(report) == [["B", "C"]]
    assert "No bar can be drawn for 1 pair" in figure_of(report, "cd").caption
    assert "A vs C" in figure_of(report, "cd").caption
    assert bars(report_of("posthoc", hard_case("cd-inner-pair"), test="nemenyi")) == [["A", "B", "C"]]


def test_the_bars_of_the_hard_cases():
    assert [len(bar) for bar in bars(report_of("posthoc", hard_case("all-tied")))] == [3]
    assert bars(report_of("posthoc", hard_case("same-order"))) == []
    assert ["Boost", "Forest"] in bars(report_of("posthoc", hard_case("higher-is-better"), direction="max"))
    assert bars(report_of("posthoc", hard_case("infinite"), test="nemenyi")) == [["A", "B"], ["B", "C"]]


def test_thirty_algorithms_on_eight_problems():
    wilcoxon, nemenyi = (report_of("posthoc", hard_case("many-algorithms"), test=t) for t in ("wilcoxon", "nemenyi"))
    assert [len(bar) for bar in bars(wilcoxon)] == [30]
    assert "too small" in findings(wilcoxon)
    assert len(bars(nemenyi)) == 7
    assert "v01" in bars(nemenyi)[0][0]
    assert "v21" in bars(nemenyi)[0][-1]
    assert figure_of(nemenyi, "cd").plot().critical_difference == pytest.approx(16.50, abs=0.005)


def test_wins_and_effects_are_said_of_the_row():
    results = results_of([[9, 8, 7, 1, 5], [1, 2, 3, 2, 5]])
    report = report_of("posthoc", results, direction="max")
    plot = figure_of(report, "heat-map").plot()
    assert (plot.wins[0][1], plot.ties[0][1], plot.losses[0][1]) == (3, 1, 1)
    assert cell(table_of(report, "effect-sizes"), "A1", "A2") == (9 - 1) / 10
    assert list(table_of(report, "standing").data[0]) == pytest.approx([3, 1, 1, 7 / 3, 0.8, 0.25])
    absolute = report_of("posthoc", results, direction="max", differences="absolute")
    assert cell(table_of(absolute, "standing"), "A2", "Median gain") == 4


def test_a_pairs_raw_p_value_ignores_the_other_algorithms():
    results = random_results(5)
    together = table_of(report_of("posthoc", results, adjust="none"), "pairs")
    for pair in combinations(results.algorithms, 2):
        assert cell(table_of(report_of("posthoc", results, algorithm=pair), "pairs"), *pair) == cell(together, *pair)


def test_unadjusted_p_values_are_never_called_significant():
    text = findings(report_of("posthoc", random_results(4, 20, step=1), adjust="none"))
    assert "A1 appears better" in text
    assert "significantly" not in text


@pytest.mark.parametrize("adjust", ["shaffer", "bergmann-hommel"])
def test_all_pairs_adjustments_leave_holms_for_the_control(adjust):
    table = table_of(report_of("posthoc", random_results(5), adjust=adjust), "control")
    assert table.columns == ["Original", "Holm", f"{adjust.title()} (all pairs)"]
    assert min(column(table, "Holm")) == 4 * min(column(table, "Original"))


def test_bergmann_hommel_is_refused_past_its_limit():
    with pytest.raises(InputError, match="at most 14"):
        report_of("posthoc", random_results(15), adjust="bergmann-hommel")


@pytest.mark.parametrize("test", ["wilcoxon", "mean-ranks", "nemenyi", "bonferroni-dunn"])
@pytest.mark.parametrize("ranking", ["friedman", "aligned-ranks", "quade"])
def test_one_problem_is_too_few_for_any_test(test, ranking):
    report = report_of("posthoc", random_results(3, 1), test=test, ranking=ranking)
    assert "too small" in findings(report)
    assert "contrast" not in table_ids(report)


@pytest.mark.parametrize(
    ("options", "columns"),
    [
        ({"adjust": "none"}, ["Original"]),
        ({"adjust": "li", "control": "A1"}, ["Original", "Li"]),
        ({"test": "nemenyi"}, ["Original", "Nemenyi (all pairs)"]),
        ({"test": "bonferroni-dunn"}, ["Original", "Bonferroni", "Bonferroni (all pairs)"]),
    ],
)
def test_the_control_table_marks_only_the_column_that_claims_rest_on(options, columns):
    table = table_of(report_of("posthoc", random_results(4, 20, step=1), **options), "control")
    assert table.columns == columns
    assert table.marks[-1] == [None] * (len(columns) - 1) + ["better"]


@pytest.mark.parametrize("name", ["nemenyi", "bonferroni-dunn"])
def test_a_test_with_its_own_adjustment_may_be_named_as_the_adjustment(name):
    results = random_results(4, 20, step=1)
    expected = matrix(table_of(report_of("posthoc", results, test=name), "pairs"))
    for test in ("wilcoxon", "mean-ranks"):
        report = report_of("posthoc", results, test=test, adjust=name)
        np.testing.assert_array_equal(matrix(table_of(report, "pairs")), expected)
        assert any("no pair had a Wilcoxon test" in note for note in report.notes) == (test == "wilcoxon")


def test_a_named_controls_claims_are_not_contradicted_by_all_pairs():
    text = findings(report_of("posthoc", random_results(5, 8, step=3), control="A1"))
    assert "A1 is significantly better than A2, A3, A4 and A5" in text
    assert "over all 10 pairs, a stricter standard than for the control. The problems are too few" in text
    assert "name a control" not in text


def test_a_printed_p_value_stays_on_its_side_of_the_chosen_level():
    # Winning all eight problems gives p = 2/256 = 0.0078125, which three decimals would lift above this level.
    scores = {"A": np.arange(8) + 1.0, "B": np.arange(8) * 1.5 + 2}
    report = tacostat.compare(scores, "posthoc", axes="problem", direction="min", alpha=0.0079)
    assert report.claims
    assert "0.0078" in report._repr_html_().partition("All pairs")[2].partition("</table>")[0]
