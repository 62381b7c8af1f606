import pytest

from tacostat.results import Results, Slice
from tests.support import hard_case, report_of, table_of, table_results, with_statuses


def test_shares_within_a_factor_of_the_best():
    # Ratios: A 1, 1, 10, infinite; B 2, 1, 1, 1.
    report = report_of("profiles", table_results("alg,P,Q,R,S\nA,1,0,30,1\nB,2,0,3,0"))
    table = table_of(report, "profile")
    assert dict(zip(table.index, table.data, strict=True)) == {
        "1": [50, 75],
        "1.1": [50, 75],
        "2": [50, 100],
        "10": [75, 100],
        "100": [75, 100],
        "10000": [75, 100],
    }
    curve = report.figures[0].plot().series[1]
    assert (curve.x, curve.y) == ([1, 2, 10], [75, 100, 100])


def test_a_gain_is_measured_from_the_highest():
    table = table_of(report_of("profiles", table_results("alg,P\nA,0.9\nB,0.6"), direction="max"), "profile")
    assert [row[1] for row in table.data] == [0, 0, 0, 0, 100, 100]


def test_error_targets_by_milestone():
    # Five targets an order of magnitude from 100 down: an error of 1 reaches 11, and 1e-8 all 51.
    values = [[[1e3, 1], [1, 1]], [[1e-8, 0], [1, 1e-3]]]
    results = Results.from_array(values, "AB", ["P"], [Slice(milestone=10), Slice(milestone=100)])
    shares = table_of(report_of("profiles", results), "targets").data
    assert shares == [pytest.approx([550 / 51, 1100 / 51]), pytest.approx([100, 1850 / 51])]


def test_negative_values_have_targets_but_no_ratio():
    report = report_of("profiles", table_results("alg,P\nA,-10\nB,-9\nC,0"))
    assert [table.id for table in report.tables] == ["targets"]
    assert report.tables[0].data[0] == pytest.approx([100, 1100 / 51, 100 / 51])
    assert "no performance profile" in report.notes[0]


def test_all_tied():
    assert table_of(report_of("profiles", hard_case("all-tied")), "profile").data[0] == [100, 100, 100]


def test_costs_far_from_zero_get_targets_from_their_own_range():
    tours = Results.from_array([[7542, 21282], [7800, 22000]], ["Short", "Long"], ["berlin52", "kroA100"])
    assert table_of(report_of("profiles", tours), "targets").data == [pytest.approx([100, 100 / 51])]


def test_a_time_out_is_within_no_factor_and_seconds_get_no_targets():
    seconds = Results.from_array([[1, 600, 600, 5], [2, 400, 600, 600]], "AB", "PQRS", [Slice("runtime")])
    with_status = with_statuses(seconds, ["timeout" * int(value == 600) for value in seconds.values])
    for report in (
        report_of("profiles", with_status),
        report_of("profiles", seconds),
        report_of("profiles", seconds.reslice(lambda _: Slice()), cutoff=500),
    ):
        (table,) = report.tables
        assert (table.data[0], table.data[-1]) == ([50, 25], [50, 50])


def test_values_within_the_tolerance_are_all_best():
    results = table_results("alg,P,Q\nA,0,1\nB,1e-9,3")
    assert table_of(report_of("mean", results, tolerance=1e-8), "mean").data[-1] == [2, 1]
    assert table_of(report_of("profiles", results, tolerance=1e-8), "profile").data[0] == [100, 50]
