"""Convergence plots and mean ranks by milestone."""

from dataclasses import replace

import numpy as np
import pytest

from tacostat.errors import InputError
from tacostat.results import Cube, Results, Slice, Source, merge
from tests.benchmarks.comparing import compared, upload
from tests.support import random_results, report_of, table_of

SLICES = [Slice(None, None, milestone) for milestone in (10, 20, 30)]


def plot_of(report, figure_id):
    return next(figure for figure in report.figures if figure.id == figure_id).plot()


def trace(name, values, slices=SLICES):
    return Results.from_array(values, [name], ["F01"], slices)


@pytest.mark.parametrize(("aggregate", "centre"), [("mean", np.mean), ("median", np.median)])
def test_lines_and_bands_are_those_of_numpy(aggregate, centre):
    results = random_results(algorithms=2, problems=3, runs=7, slices=SLICES)
    runs = results.values.reshape(3, 2, 3, 7)[:, 1, 2]
    series = plot_of(report_of("convergence", results, aggregate=aggregate), "convergence-F03").series[1]
    assert (series.name, series.x) == ("A2", [10, 20, 30])
    expected = [centre(runs, axis=1), *np.quantile(runs, [0.25, 0.75], axis=1)]
    np.testing.assert_allclose([series.y, series.lower, series.upper], expected, 1e-12)


def test_no_band_is_computed_until_a_figure_is_wanted(monkeypatch):
    monkeypatch.delattr(Cube, "quantile")
    assert len(report_of("convergence", random_results(slices=SLICES)).figures) == 13


def test_a_change_of_leader_is_told():
    report = report_of("convergence", merge([trace("Quick", [5, 4, 4]), trace("Slow", [9, 3, 1])]))
    assert table_of(report, "ranking-by-milestone").data == [[1, 2], [2, 1], [2, 1]]
    assert report.findings[1].text == (
        "The lead in mean rank changes once: Quick from milestone 10; Slow from milestone 20. "
        "At the end, Slow has the best, 1.000."
    )


def test_means_get_no_band_and_final_results_no_curve_or_rank():
    results = merge([trace("Runs", [6, 8, 4, 5, 1, 2]), trace("Means", [9, 8, 7]), trace("Final", [0], SLICES[2:])])
    report = report_of("convergence", results)
    assert [(s.name, s.lower) for s in plot_of(report, "convergence-F01").series] == [
        ("Runs", [6.5, 4.25, 1.25]),
        ("Means", None),
    ]
    assert table_of(report, "ranking-by-milestone").data == [[1, 2]] * 3
    assert "Left out for having results at one milestone only: Final." in report.notes


def test_ranks_are_followed_only_where_every_algorithm_is_ranked():
    report = report_of("convergence", merge([trace("A", [3, 2, 1]), trace("B", [1, 0], SLICES[::2])]))
    assert list(table_of(report, "ranking-by-milestone").index) == ["10", "30"]
    assert [series.x for series in plot_of(report, "convergence-F01").series] == [[10, 20, 30], [10, 30]]


def test_one_algorithm_gets_its_values_in_place_of_ranks():
    (table,) = report_of("convergence", trace("A", [3, 2, 1])).tables
    assert (table.id, table.data) == ("progress", [[3], [2], [1]])


def test_final_results_alone_are_refused():
    with pytest.raises(InputError, match="two or more milestones"):
        report_of("convergence", random_results())


def test_only_official_traces_are_plotted_as_their_best_so_far():
    rising = [upload(n, [1], [200, 2000, 200_000], [10], 2, lambda f, place, run: [5, 9, 2][place]) for n in "AB"]
    results = replace(compared(merge(rising), "cec2022"), sources={"A": Source("official")})
    report = report_of("convergence", results)
    plot = plot_of(report, "convergence-F01")
    assert [series.y for series in plot.series] == [[5, 5, 2], [5, 9, 2]]
    assert (plot.x_scale, plot.y_label) == ("log", "Error")
    assert any("errors of A rise" in note for note in report.notes)
    (figure,) = report_of("paper", results, control="A").figures
    assert [series.y for series in figure.plot().panels[0].plot.series] == [[5, 5, 2], [5, 9, 2]]
    assert "errors of A rise" in figure.caption


def test_a_problem_is_plotted_up_to_its_own_budget():
    short = Results.from_array([3, 2], "A", ["F02"], SLICES[:2])
    report = report_of("convergence", merge([trace("A", [3, 2, 1]), short]))
    assert [plot_of(report, f"convergence-{name}").series[0].x for name in ("F01", "F02")] == [[10, 20, 30], [10, 20]]
