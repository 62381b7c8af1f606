from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import tacostat
from tacostat.errors import InputError
from tacostat.results import Curves, Results, Slice, from_curves, merge
from tests.reports.awkward_results import AWKWARD, every_awkward_case, sound_report
from tests.reports.reading import cell, column, figure_of, findings, matrix, results_of
from tests.support import SHARED, needs_shared, random_results, report_of, table_of, with_statuses


def logs(name, runs, problem="F01", metric="error", *, best_so_far=True):
    """From a list of (steps, values, length)."""
    steps, values, lengths = zip(*runs, strict=True)
    plain = Results.from_array(np.zeros(len(runs)), [name], [problem], [Slice(metric)])
    curves = Curves.of(steps, values, lengths, best_so_far=best_so_far)
    return from_curves(replace(plain, milestone_unit="evaluations"), curves)


def at_milestones(name, steps, values, problems=("walk",), metric="reward"):
    """From values[step, problem, run]."""
    return Results.from_array(values, [name], problems, [Slice(metric, None, step) for step in steps])


def times(values, statuses=None, metric="time"):
    results = results_of(values).reslice(lambda _: Slice(metric))
    return with_statuses(results, np.ravel(statuses)) if statuses else results


def claims(report):
    return {(claim.better, claim.worse) for claim in report.claims}


def test_ert_charges_a_failed_run_its_own_length():
    runs = [([1, 40], [5, 1e-9], 100), ([1, 10], [5, 1e-3], 70), ([1, 20], [5, 1e-8], 20)]
    report = report_of("targets", logs("A", runs), target=[1e-8, 1e-2, 1e-12])
    assert [table_of(report, name).data for name in ("ert", "ert-2", "ert-3")] == [[[65]], [[70 / 3]], [[np.inf]]]
    assert cell(table_of(report, "success"), "F01", "A") == pytest.approx(200 / 3)


def test_all_measures_agree_with_a_walk_through_every_evaluation():
    rng, targets = np.random.default_rng(0), np.logspace(2, -8, 51)
    best = np.minimum.accumulate(10 ** rng.normal(2 - np.arange(300) / 40, 1.5, (2, 3, 5, 300)), axis=-1)
    parts = [
        logs(name, [(new + 1, run[new], 300) for run in runs if len(new := np.flatnonzero(np.diff(run, prepend=0)))], f)
        for name, own in zip("AB", best, strict=True)
        for f, runs in zip(["F01", "F02", "F03"], own, strict=True)
    ]
    report = report_of("targets", merge(parts))
    spent, solved = np.minimum((best > 1e-8).sum(axis=-1) + 1, 300), (best[..., -1] <= 1e-8).sum(axis=-1)
    assert 0 < solved.sum() < 30
    with np.errstate(divide="ignore"):
        np.testing.assert_allclose(matrix(table_of(report, "ert")), (spent.sum(axis=-1) / solved).T)
    heights = 1 - np.clip((np.log10(best) + 8) / 16, 0, 1)
    areas = (heights[..., 0] + heights[..., :-1].sum(axis=-1)) / 300
    np.testing.assert_allclose(matrix(table_of(report, "aocc"))[:3], areas.mean(axis=-1).T)
    shares, table = 100 * (best[..., None] <= targets).mean(axis=(1, 2, 4)), table_of(report, "targets")
    np.testing.assert_allclose(matrix(table), shares[:, [int(step) - 1 for step in table.index]].T)
    curve = figure_of(report, "target-curves").plot().series[1]
    np.testing.assert_allclose(curve.y, shares[1, np.array(curve.x, dtype=int) - 1])


def test_a_quick_algorithm_that_often_fails_loses():
    quick = [([1, 5 + run], [9, 0], 1000) for run in range(3)] + [([1], [9], 1000)] * 7
    sure = [([1, 500 + run], [9, 0], 1000) for run in range(10)]
    parts = [logs(name, runs, f"F{f}") for name, runs in (("Quick", quick), ("Sure", sure)) for f in range(8)]
    report = report_of("targets", merge(parts))
    assert claims(report) == {("Sure", "Quick")}
    assert "changes once: Quick from 5 evaluations; Sure from 503 evaluations" in findings(report)


def test_a_larger_budget_wins_no_claim():
    parts = [
        logs(name, [([1, 90, 900][:points], [9, 1, 0][:points], length)] * 5, f"F{f}")
        for name, points, length in (("Long", 3, 1000), ("Short", 2, 100))
        for f in range(8)
    ]
    report = report_of("targets", merge(parts))
    assert table_of(report, "ert").data[0] == [900, np.inf]
    assert not report.claims
    assert any("budgets differ" in note for note in report.notes)


def test_stopping_at_the_target_is_not_a_smaller_budget():
    report = report_of("targets", merge([logs("A", [([1, 10], [9, 0], 10)]), logs("B", [([1, 80], [9, 0], 100)] * 2)]))
    assert "Every algorithm reaches it in 100.0% of its runs within 100 evaluations" in findings(report)


def test_recording_more_often_wins_no_claim():
    problems = [f"P{number}" for number in range(8)]
    fine, coarse = np.arange(1, 21), np.arange(5, 21, 5)
    parts = [at_milestones(n, s * 100, s.repeat(8), problems) for n, s in (("Fine", fine), ("Coarse", coarse))]
    for measure in ("time", "area"):
        report = report_of("targets", merge(parts), target=12, measure=measure)
        assert table_of(report, "ert").data[0] == [1500, 1500]
        assert not report.claims


def test_nor_does_it_where_the_samples_are_a_running_best():
    fine, coarse = np.arange(10, 210, 10), np.arange(50, 250, 50)
    parts = [logs(name, [(steps, 1 / steps, 200)] * 2) for name, steps in (("Fine", fine), ("Coarse", coarse))]
    exact = logs("Exact", [([1, 7, 110], [1, 0.1, 1 / 110], 200)])
    assert table_of(report_of("targets", merge([*parts, exact]), target=1 / 110), "ert").data == [[150] * 3]
    assert table_of(report_of("targets", exact, target=1 / 110), "ert").data == [[110]]


def test_a_learning_curve_keeps_no_credit_for_its_peak():
    steps = [0, 10, 20, 30, 40]
    parts = [at_milestones("Peak", steps, [0, 10, 0, 0, 0]), at_milestones("Steady", steps, [0, 5, 8, 8, 8])]
    report = report_of("targets", merge(parts))
    assert table_of(report, "aocc").data[0] == pytest.approx([1 / 4, (0.5 + 0.8 + 0.8) / 4])
    assert table_of(report, "ert").data == [[10, np.inf]]
    assert any("1 of the 1 runs that reach the target end short of it" in note for note in report.notes)


def test_a_failed_run_reaches_nothing():
    results = with_statuses(at_milestones("A", [1, 2], [[0, 0], [0, 0]], metric="error"), ["", "", "", "crash"])
    report = report_of("targets", results)
    assert (table_of(report, "ert").data, table_of(report, "targets").data) == ([[3]], [[50], [50]])


def test_a_milestone_cuts_the_runs_short():
    results = logs("A", [([1, 30], [9, 0], 100), ([1, 80], [9, 0], 100)])
    assert table_of(report_of("targets", results, milestone="50"), "ert").data == [[80]]


@pytest.mark.parametrize("report_id", ["mean", "ranking", "summary", "posthoc", "runs", "overall", "paper", "profiles"])
def test_a_problem_with_a_shorter_budget_counts_with_its_final_values(report_id):
    runs = np.array([0, 0.1, 0.2])
    parts = [
        at_milestones(name, steps, gain * np.array(steps)[:, None] + runs, [problem])
        for name, gain in (("Ours", 2), ("SAC", 1))
        for problem, steps in (("walk", [1, 2]), ("run", [1, 2, 3, 4]))
    ]
    finals = Results.from_array(
        np.array([4, 8, 2, 4])[:, None] + runs, ["Ours", "SAC"], ["walk", "run"], [Slice("reward", None, 4)]
    )
    report, expected = (report_of(report_id, results, milestone="last") for results in (merge(parts), finals))
    assert any("walk (2)" in note for note in report.notes)
    np.testing.assert_equal(*(each.tables[0].data for each in (report, expected)))
    assert not report.withheld


def test_solved_par_and_the_virtual_best():
    results = times([[1, 100, 40], [100, 2, 100]], [["", "timeout", ""], ["timeout", "", "timeout"]])
    report = report_of("targets", results, penalty=5)
    solved = table_of(report, "solved")
    assert column(solved, "Solved") == [2, 1]
    assert column(solved, "PAR10") == pytest.approx([1041 / 3, 2002 / 3])
    assert column(solved, "PAR5") == pytest.approx([541 / 3, 1002 / 3])
    assert cell(solved, "A1", "Shifted geometric mean") == pytest.approx(stats.gmean([11, 110, 50]) - 10)
    assert cell(table_of(report, "virtual-best"), "Virtual best", "PAR10") == pytest.approx(43 / 3)
    assert [(s.x, s.y) for s in figure_of(report, "cactus").plot().series] == [
        ([1, 2], [1, 40]),
        ([1], [2]),
        ([1, 2, 3], [1, 2, 40]),
    ]


@pytest.mark.parametrize(("metric", "recorded"), [("time", 600), ("time", 601.7), ("PAR10", 6000)])
def test_the_limit_is_read_from_the_runs_that_met_it(metric, recorded):
    results = times([[10, recorded], [0.1, 20]], [["", "timeout"], ["crash", ""]], metric)
    assert column(table_of(report_of("targets", results), "solved"), "PAR10") == [3005, 3010]


@pytest.mark.parametrize(
    ("limit", "recorded"),
    [(86_400, (86_400, 86_400)), (43_200, (43_201.5, 43_207)), (10_800, (10_802, 10_801)), (1_015, (1_015, 1_015))],
)
def test_a_limit_keeps_its_third_digit(limit, recorded):
    results = times([[10, recorded[0]], [recorded[1], 20]], [["", "timeout"], ["timeout", ""]])
    assert column(table_of(report_of("targets", results), "solved"), "PAR10") == [5 * limit + 5, 5 * limit + 10]


@pytest.mark.parametrize(
    ("metric", "limit", "recorded"), [("PAR10", 300, 3000), ("PAR2", 250, 500), ("time", 10_800, 10_800)]
)
def test_one_time_out_with_no_status_is_asked_about_with_the_true_limit(metric, limit, recorded):
    results = times([[3.5, recorded], [40.5, 7.5]], metric=metric)
    with pytest.raises(InputError, match=f"time limit of {limit:,}") as raised:
        report_of("targets", results)
    solved = table_of(report_of("targets", results, **raised.value.questions[0].choices[0].options), "solved")
    assert column(solved, "PAR10") == [(3.5 + 10 * limit) / 2, 24]
    assert table_of(report_of("profiles", results), "profile").data[-1] == [50, 100]


@pytest.mark.parametrize(("metric", "last", "ert"), [("makespan", 55, 2), ("val_loss", 55, 2), ("loss", 1e-9, 3)])
def test_a_small_cost_has_the_target_of_errors_only_if_it_falls_like_one(metric, last, ert):
    results = at_milestones("A", [1, 2, 3], np.reshape([95.0, 58, last], (3, 1, 1)), metric=metric)
    assert table_of(report_of("targets", results), "ert").data == [[ert]]


def test_logging_first_is_no_lead():
    early, late = [([1, 50], [1, 1e-2], 100)] * 2, [([1, 50], [1e-1, 1e-4], 100), ([9, 50], [1e-1, 1e-4], 100)]
    text = findings(report_of("targets", merge([logs("Early", early), logs("Late", late)])))
    assert "Late leads in targets reached from 9 evaluations on, and is never overtaken" in text


def test_an_unknown_limit_is_asked_for():
    piled, crashed = times([[3, 600, 600], [600, 50, 7]]), times([[3, 1], [9, 50]], [["", "crash"], ["", ""]])
    with pytest.raises(InputError, match="does not say what the time limit was"):
        report_of("targets", crashed)
    with pytest.raises(InputError, match="looks like a time limit") as raised:
        report_of("targets", piled)
    solved = [
        column(table_of(report_of("targets", piled, **choice.options), "solved"), "Solved")
        for choice in raised.value.questions[0].choices
    ]
    assert solved == [[1, 2], [3, 3]]


def test_a_gap_is_not_a_solved_problem():
    results = times([[1, np.nan, np.nan], [2, 5, 8]])
    solved = {
        missing: column(table_of(report_of("targets", results, cutoff=10, missing=missing), "solved"), "Solved")
        for missing in ("auto", "worst", "skip")
    }
    assert solved == {"auto": [1, 3], "worst": [1, 3], "skip": [1, 1]}


def test_final_errors_are_refused_with_the_remedy():
    with pytest.raises(InputError, match="needs curves or times"):
        report_of("targets", random_results())


@every_awkward_case
def test_awkward_results_as_curves(case):
    results = AWKWARD[case]()
    sound_report("targets", merge([results.reslice(lambda _, m=m: Slice(milestone=m)) for m in (1, 2)]))


@needs_shared
def test_real_logs_give_the_values_of_cocopp_and_iohinspector():
    real = SHARED / "field" / "real"
    # cocopp 2.9.1: DataSet.detERT([1]) on F07 and F19 in dimension 2.
    ert = tacostat.compare(real / "coco-exdata", "targets", target=1, dimension=2).table("ert")
    np.testing.assert_allclose(ert, [[12.733333333333333, 765.1666666666666], [47.333333333333336, 1]])
    # iohinspector 0.0.8: get_aocc(transform_fval(data), 1000).
    aocc = tacostat.compare(real / "ioh-json-dat", "targets").table("aocc")
    np.testing.assert_allclose(aocc.iloc[:2], [[0.64545403728, 0.57022367413], [0.43183469019, 0.37145781221]], 1e-8)
