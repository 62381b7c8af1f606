"""The competitions' scores."""

from dataclasses import replace

import numpy as np
import pytest

from tacostat.benchmarks.comparing import side_by_side
from tacostat.benchmarks.options import BenchmarkOptions
from tacostat.benchmarks.suites import shipped
from tacostat.benchmarks.uploads import conform
from tacostat.errors import InputError
from tacostat.results import EVALUATIONS, Curves, Results, Slice, from_curves, merge
from tests.benchmarks.comparing import compared, upload
from tests.benchmarks.mirror import official_entries, rows_of
from tests.support import needs_shared, random_results, report_of, with_statuses

COLUMNS = {
    "SE": "SE",
    "SR": "SR",
    "score1": "Score 1",
    "score2": "Score 2",
    "score": "Score",
    "rank": "Place",
    "u_d10": "D10",
    "u_d20": "D20",
    "u_total": "Score",
    "mean_accuracy": "Mean accuracy",
    "mean_rank": "Score",
}


def with_official(benchmark_id, own=None, without=(), **options):
    protocol, chosen = shipped()[benchmark_id].protocol, BenchmarkOptions(**options)
    stored = merge([results for name, results in official_entries(benchmark_id).items() if name not in without])
    return side_by_side(protocol, own and conform(own, protocol, chosen), stored, chosen)


def cell(table, algorithm, column):
    return table.data[list(table.index).index(algorithm)][list(table.columns).index(column)]


def column(table, name):
    return [cell(table, algorithm, name) for algorithm in table.index]


def said(report):
    return " ".join([*(finding.text for finding in report.findings), *report.notes])


def as_upload(results, name):
    return replace(results.rename_algorithms({results.algorithms[0]: name}), sources={}, notes=())


@needs_shared
@pytest.mark.parametrize("benchmark_id", ["cec2017", "cec2022", "ucr", "uea"])
def test_every_score_is_reproduced_and_the_published_ones_are_quoted(benchmark_id):
    report = report_of("score", with_official(benchmark_id, withdrawn=True))
    (table,) = report.tables
    rows = [r for r in rows_of("expected/scores.csv") if r["benchmark"] == benchmark_id and r["measure"] in COLUMNS]
    assert set(table.index) == {row["algorithm"] for row in rows}
    for row in rows:
        name = COLUMNS[row["measure"]]
        assert cell(table, row["algorithm"], name) == pytest.approx(float(row["recomputed"]), rel=1e-9), row
        if row["published"]:
            quoted = "Published place" if name == "Place" else f"Published {name}"
            assert cell(table, row["algorithm"], quoted) == float(row["published"]), row
    assert table.columns[-1] == "Score"
    assert "not the official score" not in said(report)


@needs_shared
def test_formula_one_points_are_reproduced_at_each_milestone():
    report = report_of("score", with_official("cec2013-lsgo"), milestone="all")
    ours = {
        (algorithm, f"f1_points_{table.scope.milestone:.0f}"): cell(table, algorithm, "Score")
        for table in report.tables
        for algorithm in table.index
    }
    rows = [row for row in rows_of("expected/scores.csv") if row["benchmark"] == "cec2013-lsgo"]
    assert ours == {(row["algorithm"], row["measure"]): float(row["recomputed"]) for row in rows}
    assert all(sum(row[:5]) == row[-1] for row in report.tables[-1].data)
    assert "not the official score" not in said(report)


@needs_shared
@pytest.mark.parametrize(
    ("benchmark_id", "entry", "score"), [("cec2017", "jSO", 92.7054655), ("cec2022", "NL-SHADE-LBC", 180514)]
)
def test_an_entrys_results_uploaded_in_its_place_earn_its_score(benchmark_id, entry, score):
    own = as_upload(official_entries(benchmark_id)[entry], entry)
    (table,) = report_of("score", with_official(benchmark_id, own, without=(entry, "MOS-CEC2012"))).tables
    assert cell(table, entry, "Score") == pytest.approx(score, rel=1e-9)
    assert np.isnan(cell(table, entry, "Published Score"))


@needs_shared
def test_an_upload_under_an_entrys_name_leaves_the_published_score_with_the_entry():
    report = report_of("score", with_official("cec2022", as_upload(official_entries("cec2022")["OMCSOMA"], "ZOCMAES")))
    assert cell(report.tables[0], "ZOCMAES (stored)", "Published Score") == 107714
    assert "other field" in said(report)
    assert "ZOCMAES takes place" in said(report)


def constant(name, value, **shape):
    return upload(name, value=lambda *_: value, **shape)


def test_missing_dimensions_and_functions_are_said_plainly():
    shape = {"functions": [1, 3], "dimensions": [10, 50]}
    report = report_of("score", compared(merge([constant("A", 1, **shape), constant("B", 4, **shape)])))
    (table,) = report.tables
    assert column(table, "SE") == pytest.approx([0.4 * 2, 0.4 * 8])
    assert column(table, "Score") == pytest.approx([100, 12.5 + 25])
    assert "it lacks dimensions 30 and 100; it lacks F04, F05" in table.caption
    assert "not the official score" in report.findings[-1].text


def test_a_dimension_that_one_algorithm_lacks_counts_for_none():
    own = [constant(name, 1, dimensions=[10, 30]) for name in "AB"] + [constant("C", 2, dimensions=[10])]
    report = report_of("score", compared(merge(own)))
    assert column(report.tables[0], "SE") == pytest.approx([2.9, 2.9, 5.8])
    assert column(report.tables[0], "Place") == [1, 1, 3]
    assert "Dimension 30 is left out of the score: there are no results for C." in report.notes


def test_errors_of_zero_and_infinity_have_a_score():
    own = merge([constant("A", 0), constant("B", 1), constant("C", np.inf)])
    assert column(report_of("score", compared(own, dimension=10)).tables[0], "Score 1") == [50, 0, 0]


def test_places_past_the_tenth_earn_nothing_and_ties_round_down():
    own = merge([constant(f"A{i}", max(i, 1), functions=[1]) for i in range(12)])
    points = column(report_of("score", compared(own, "cec2013-lsgo")).tables[0], "Score")
    assert points == [25, 25, 15, 12, 10, 8, 6, 4, 2, 1, 0, 0]


def solver(name, first_solved, count=None, runs=30):
    milestones = [2000, 20_000, 200_000]
    trace = upload(name, [1], milestones, [10], runs, lambda f, place, run: float(place < first_solved))
    if count is None:
        return trace
    return merge([trace, Results.from_array([count] * runs, [name], ["F01"], [Slice(EVALUATIONS, 10)])])


def test_the_u_score_breaks_ties_by_speed_and_estimates_counts_that_are_not_given():
    own = merge([solver("Counted", 1, 19_000), solver("Bare", 1), solver("Rows", 2, 16), solver("Few", 0, 1500, 5)])
    report = report_of("score", compared(own, "cec2022"))
    assert column(report.tables[0], "Score") == pytest.approx([1800, 900, 0, 2700])
    assert "solved runs of Bare, Rows" in said(report)
    assert "The wins of Few were scaled" in said(report)


def test_stopping_early_is_no_advantage_to_an_unsolved_run():
    own = merge([solver("Early", 3, 500), solver("Late", 3, 200_000)])
    assert column(report_of("score", compared(own, "cec2022")).tables[0], "Score") == [450, 450]


def test_means_never_pass_for_runs_in_the_u_score():
    with pytest.raises(InputError, match="only one value on each problem for Means"):
        report_of("score", compared(merge([solver("Runs", 1), solver("Means", 1, runs=1)]), "cec2022"))


def test_a_score_needs_a_benchmark_and_its_direction():
    with pytest.raises(InputError, match="belongs to a benchmark"):
        report_of("score", random_results())
    with pytest.raises(InputError, match="fixes which is better"):
        report_of("score", compared(merge([upload("A"), upload("B")]), dimension=10), direction="max")


@pytest.mark.parametrize(("benchmark_id", "dimension"), [("cec2022", 10), ("cec2024", 30)])
def test_gaps_that_are_failures_lose_their_meetings(benchmark_id, dimension):
    def scores(lost, **options):
        patchy = upload("Patchy", [1, 3], runs=5, value=lambda f, _, run: lost if f == 1 and run else 1.0)
        own = merge([patchy, upload("Steady", [1, 3], runs=5, value=lambda *_: 2.0)])
        return column(report_of("score", compared(own, benchmark_id, dimension), **options).tables[0], "Score")

    assert scores(np.nan, missing="worst") == scores(np.inf) != scores(np.nan)


def test_a_run_that_is_lost_costs_the_others_none_of_their_records():
    steps = np.arange(300, 300_001, 300)
    curves = Curves.of([steps] * 3, [1 / steps] * 3, best_so_far=True)
    runs = Results.from_array(np.ones(6), ["A", "B"], ["F30"]).take(np.array([0, 1, 3]))
    whole = from_curves(replace(runs, milestone_unit="evaluations"), curves)
    own = merge([whole, whole.rename_problems({"F30": "F01"}).rename_algorithms({"A": "B", "B": "A"})])
    assert "records of each run" not in said(report_of("score", compared(own, "cec2024"), missing="worst"))


@pytest.mark.parametrize("options", [{}, {"tolerance": 0.5}])
def test_the_mean_rank_is_that_of_the_ranking_report(options):
    values = [[[1, 1], [1, 1]], [[1.1, 1.1], [1, 1]], [[5, 5], [1, 1]]]
    results = Results.from_array(values, ["A", "B", "C"], ["F01", "F02"])
    statuses = np.where(np.isin(np.arange(12), [2, 3, 6]), "crashed", "")
    results = replace(with_statuses(results, statuses), benchmark="course", direction="min")
    ranking = report_of("ranking", results, **options).tables[0]
    assert column(report_of("score", results, **options).tables[0], "Score") == ranking.data[-1]
