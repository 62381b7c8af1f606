import numpy as np
import pytest
from scipy import stats

import tacostat
from tacostat.results import Results, Slice
from tests.reports.paper.experiments import EXPERIMENTS, column, paper_of, pasted, text_of
from tests.support import random_results, report_of, table_of


def section_of(tmp_path, lines):
    (tmp_path / "results.csv").write_text("\n".join(lines))
    report = tacostat.compare(tmp_path / "results.csv", "paper", control="A", direction="min").to_dict()
    return " ".join(text for section in report["sections"] for text in section["paragraphs"])


def test_times_with_failures_give_the_problems_solved(tmp_path):
    rows = [
        f"{name},P{n},{100 if n < lost else n + 1},{'timeout' if n < lost else 'ok'}"
        for name, lost in (("A", 2), ("B", 5), ("C", 3))
        for n in range(12)
    ]
    text = section_of(tmp_path, ["algorithm,problem,runtime,status", *rows])
    assert "A solves 10 of the 12 problems within the time limit of 100, against 9 for C, the best rival" in text


def test_best_known_values_give_the_gaps(tmp_path):
    rows = [
        f"{name},P{n},{factor * 100 * n},{100 * n}" for name, factor in (("A", 1.01), ("B", 1.25)) for n in range(1, 9)
    ]
    text = section_of(tmp_path, ["algorithm,problem,cost,best_known", *rows])
    assert "gap to the best-known values is 1.00% for A, against 25.00% for B (Table S" in text


def test_curves_give_their_area_in_the_papers_order():
    report = report_of("paper", EXPERIMENTS["dimensions"], control="A2", proposal_column="last")
    table = table_of(report, "aocc")
    reference = table_of(report_of("targets", EXPERIMENTS["dimensions"]), "aocc")
    assert (table.columns[-1], column(table, "A2")) == ("A2", column(reference, "A2"))
    assert f"averages {table.data[-1][-1]:.3f} for A2" in text_of(report, pasted(report))


def test_gains_with_runs_give_the_interquartile_mean():
    results = random_results(3, 8, 6)
    runs = results.values.reshape(3, 8, 6)
    lowest = runs.min(axis=(0, 2))[:, None]
    scores = (runs - lowest) / (runs.max(axis=(0, 2))[:, None] - lowest)
    table = table_of(report_of("paper", results, direction="max"), "overall")
    expected = stats.trim_mean(scores.reshape(3, -1), 0.25, axis=1)
    assert list(column(table, "IQM").values()) == pytest.approx(expected)
    assert np.all(np.array(list(column(table, "95% CI from").values())) < expected)


def test_final_costs_get_no_further_measure():
    report = paper_of("runs", "A1")
    assert "no test was made on" not in text_of(report, pasted(report)).lower()


def test_the_problems_solved_are_in_the_papers_order(tmp_path):
    rows = [f"{a},P{n},{n + 1 if n > 1 else 99},{'ok' if n > 1 else 'timeout'}" for a in "ABC" for n in range(9)]
    (tmp_path / "times.csv").write_text("\n".join(["algorithm,problem,runtime,status", *rows]))
    report = tacostat.compare(tmp_path / "times.csv", "paper", control="C", direction="min")
    assert list(report.table("solved").index) == ["C", "A", "B"]
    assert list(report.table("failures").columns) == ["Finished runs", "Failed runs", "Missing runs"]


def test_running_times_are_named_as_such_and_only_where_the_target_was_reached():
    values = np.random.default_rng(0).uniform(1, 2, (2, 3, 8, 3)) * np.array([10, 1])[:, None, None, None]
    values[1, 0, [2, 5]] = 0
    slices = [Slice("error", None, milestone) for milestone in (10, 100)]
    report = report_of("paper", Results.from_array(values, "ABC", [f"P{n}" for n in range(8)], slices))
    assert list(table_of(report, "ert").index) == ["P2", "P5"]
    assert "shows the expected running times" in text_of(report, pasted(report))


def test_all_that_share_the_best_iqm_are_marked():
    scores = np.random.default_rng(0).uniform(0.6, 0.9, (6, 5))
    results = Results.from_array([scores, scores, scores - 0.1], "ABC", "PQRSTU", [Slice("accuracy")])
    for report_id in ("overall", "paper"):
        assert [row[0] for row in table_of(report_of(report_id, results), "overall").marks] == ["best", "best", None]
