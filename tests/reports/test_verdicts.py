"""The inputs of tests/data/verdicts, each of which invites a false claim. Expected figures come from SciPy."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from scipy import stats

from tacostat.web.application import create_app
from tests.support import ROOT
from tests.web.accounts import save, with_token

VERDICTS = ROOT / "tests" / "data" / "verdicts"
ACROSS = ("paper", "posthoc", "nonparametric", "ablation", "robustness", "parametric", "bayesian")


@cache
def shared_client():
    """For requests that need no database."""
    return TestClient(create_app())


def answer(name, report="paper", *, client=None, status=200, **options):
    files = [("file", (path.name, path.read_bytes())) for path in sorted(VERDICTS.glob(f"{name}.*"))]
    response = (client or shared_client()).post(f"/api/v1/reports/{report}", files=files, data=options)
    assert response.status_code == status, response.text
    return response.json()


def likeliest(refusal):
    return refusal["questions"][0]["choices"][0]["options"]


def with_one_saved(uploaded, saved, **options):
    client = with_token(create_app(), uploaded)
    stored = save(client, (VERDICTS / "joined" / f"{saved}.csv").read_bytes()).json()
    return answer(f"joined/{uploaded}", client=client, saved=stored["id"], **options)


def costs(name, report="paper", **options):
    if report == "ablation":
        options["control"] = "A" if name.startswith("units") else "New"
    return answer(name, report, direction="min", **options)


def pairs(report, key="claims"):
    return {(claim["better"], claim["worse"]) for claim in report.get(key, [])}


def table(report, table_id):
    found = next(table for table in report["tables"] if table["id"] == table_id)
    return pd.DataFrame(found["data"], found["index"], found["columns"])


def said(report):
    return " ".join(report["findings"])


@pytest.mark.parametrize("report", ACROSS)
@pytest.mark.parametrize("name", ["units-a", "units-b"])
def test_units_alone_make_no_winner(name, report):
    found = costs(name, report)
    assert found["claims"] == []
    assert "is significantly" not in said(found)


@pytest.mark.parametrize(("name", "winner"), [("units-a", ("A", "B")), ("units-b", ("B", "A"))])
def test_the_customary_test_is_printed_and_its_disagreement_is_said(name, winner):
    data, report = pd.read_csv(VERDICTS / f"{name}.csv"), costs(name)
    plus = stats.wilcoxon((data.B - data.A).round(9), alternative="greater").statistic
    assert table(report, "wilcoxon").loc["B", ["R+", "R−"]].tolist() == [plus, 465 - plus]
    assert table(report, "wilcoxon").loc["B", "p-value"] == pytest.approx(0.02, abs=0.002)
    assert "disagrees" in said(report)
    assert pairs(costs(name, differences="absolute")) == {winner}


def test_tacolabs_table_keeps_its_number_but_claims_nothing():
    report = costs("units-a", "nonparametric")
    assert table(report, "wilcoxon").loc["A", "B"] == pytest.approx(0.02, abs=0.002)
    assert report["tables"][0]["marks"][0][1] is None
    assert [withheld["depends_on"] for withheld in report["withheld"]] == ["units"]


def test_large_losses_outweigh_small_wins():
    (claim,) = costs("small-wins-large-losses")["claims"]
    assert (claim["better"], claim["p_value"]) == ("B", pytest.approx(0.012, abs=0.001))
    assert table(costs("small-wins-large-losses", "posthoc"), "standing").loc["A", "Median ratio"] == pytest.approx(10)


@pytest.mark.parametrize("report", ACROSS[:-1])
def test_a_rivals_gaps_do_not_reverse_a_pair(report):
    assert pairs(costs("rival-with-gaps", report, algorithm=["New", "Old"])) == {("Old", "New")}
    assert ("Old", "New") in pairs(costs("rival-with-gaps", report))


@pytest.mark.parametrize(
    ("report", "options"),
    [("bayesian", {}), ("bayesian", {"test": "friedman"}), ("posthoc", {"test": "mean-ranks", "control": "New"})],
)
def test_nor_do_they_in_the_other_tests(report, options):
    assert ("New", "Old") not in pairs(costs("rival-with-gaps", report, **options))


def test_a_table_with_holes_gets_the_skillings_mack_test_and_all_its_ranks():
    report = costs("rival-with-gaps", "posthoc")
    assert "Skillings-Mack" in table(report, "omnibus").index
    # New is first of three 8 times, and second of two 12 times, which stretches to 2 × 4/3.
    assert table(report, "mean-ranks").iloc[:, 0].tolist() == pytest.approx([2, 1.6, 3])


@pytest.mark.parametrize("report", ACROSS)
def test_an_algorithm_that_lacks_most_problems_gets_no_claim(report):
    assert costs("failed-problems", report)["claims"] == []
    assert pairs(costs("failed-problems", report, missing="worst")) == {("Old", "New")}


def test_the_withheld_claim_gives_its_result_its_cause_and_both_answers():
    report = costs("failed-problems")
    (withheld,) = report["withheld"]
    assert (withheld["better"], withheld["p_value"], withheld["depends_on"]) == ("New", 2 / 2**6, "gaps")
    assert [choice["options"] for choice in withheld["choices"]] == [{"missing": "skip"}, {"missing": "worst"}]
    for phrase in ("6 problems", "14 of 20 problems", "missing=skip", "missing=worst"):
        assert phrase in said(report)
    assert "no evidence" not in said(report)
    assert table(report, "failures").loc["New", "Missing runs"] == 14
    assert pairs(costs("failed-problems", missing="skip")) == {("New", "Old")}


@pytest.mark.parametrize("report", [*ACROSS, "runs"])
def test_runs_that_are_missing_may_be_the_worst(report):
    assert ("New", "Old") not in pairs(costs("failed-runs", report))
    assert ("New", "Old") in pairs(costs("failed-runs", report, missing="skip"))


def test_a_run_that_crashed_is_the_worst_result():
    means = table(costs("status", "mean"), "mean")
    assert means.loc[["i1", "i2", "i3"], "B"].tolist() == ["Infinity"] * 3
    assert table(costs("status"), "failures")["Failed runs"].tolist() == [1, 3]
    ranks = table(costs("failures-are-fast", "ranking"), "ranking").loc["Mean"]
    assert all(name.startswith("Otter") for name in ranks.index[ranks == ranks.max()])


def test_a_value_printed_shorter_is_a_tie():
    report = costs("printed-digits", "runs")
    assert report["claims"] == []
    # Of 20 runs only B's two zeros differ, and both fall to one side with chance 2 × C(10, 2) / C(20, 2).
    assert table(report, "mann-whitney").iloc[0, 0] == pytest.approx(2 * 45 / 190)
    assert pairs(costs("printed-digits", "runs", tolerance=0, method="classic")) == {("A", "B")}


def test_folds_pair_by_their_label_whatever_the_seeds():
    assert table(answer("fold-and-seed", "runs"), "corrected-t").loc["alder"].item() == pytest.approx(
        1.28e-08, rel=5e-3
    )


def test_repeated_folds_are_read_from_their_labels():
    assert table(answer("repeated-cv-caret", "runs"), "corrected-t").iloc[0, 0] == pytest.approx(0.367, abs=1e-3)


@pytest.mark.parametrize("name", ["numbered", "split", "sklearn"])
def test_many_numbered_folds_are_a_question(name):
    refusal = answer(f"repeated-cv-{name}", status=422)
    assert "How many folds" in refusal["detail"]
    paper = answer(f"repeated-cv-{name}", **likeliest(refusal))
    assert (paper["claims"], "100-fold" in str(paper)) == ([], False)
    assert table(paper, "summary")["p-value"].iloc[1] == pytest.approx(0.367, abs=1e-3)
    report = answer(f"repeated-cv-{name}", "runs", **likeliest(refusal))
    assert table(report, "corrected-t").iloc[0, 0] == pytest.approx(0.367, abs=1e-3)


def test_numbered_iterations_are_shared_resamples():
    ids = [table["id"] for table in answer("resamples-iter", "runs", metric="mmce")["tables"]]
    assert "corrected-t" in ids
    assert "mann-whitney" not in ids


def test_a_rope_on_percentages_is_in_points():
    report = answer("percentages", "bayesian", direction="max", rope=0.96)
    assert pairs(report) == {("Heron", "Lynx")}
    assert "within 0.96 of each other" in said(report)


def test_three_problems_show_no_difference():
    report = costs("three-by-three", "posthoc")
    assert report["claims"] == []
    assert "no evidence of a difference over 3 problems" in said(report)
    assert np.all(table(report, "pairs").fillna(1) > 0.05)
    rows = pd.read_csv(VERDICTS / "three-by-three.csv", index_col=0).to_numpy().tolist()
    single = shared_client().post("/api/v1/tests/iman-davenport", json={"matrix": rows}).json()
    assert (single["significant"], "no evidence" in single["conclusion"].lower()) == (False, True)


@pytest.mark.parametrize("name", ["units-a", "units-b"])
def test_on_relative_differences_the_rank_sums_are_equal(name):
    assert table(costs(name), "summary").loc["B", ["Wins", "Losses", "p-value"]].tolist() == [15, 15, 1]


@pytest.mark.parametrize("name", ["units-a", "units-b"])
def test_a_rope_in_the_datas_units_lets_no_unit_make_a_winner(name):
    report = costs(name, "bayesian", rope=0.001)
    assert (report["claims"], [lead["depends_on"] for lead in report["withheld"]]) == ([], ["units"])
    assert costs(name, "bayesian", rope=0.001, differences="absolute")["claims"]


def test_a_workbook_that_was_never_calculated_is_refused():
    assert "never calculated" in costs("formulas-never-calculated", status=422)["detail"]


def test_hidden_cells_are_left_out_with_a_note_and_can_be_taken_in():
    report = costs("hidden-cells", "mean")
    assert any("OldTry" in note and "option hidden to include" in note for note in report["notes"])
    visible, whole = table(report, "mean"), table(costs("hidden-cells", "mean", hidden="include"), "mean")
    assert (list(visible), list(whole), len(whole) - len(visible)) == (["A", "B"], ["A", "B", "OldTry"], 1)


def test_a_column_shown_as_dates_is_a_question():
    refusal = costs("column-shown-as-dates", status=422)
    assert '"C"' in refusal["detail"]
    assert "C" in table(costs("column-shown-as-dates", "mean", **likeliest(refusal)), "mean")


def test_a_budget_is_printed_only_where_the_data_proves_it():
    proven = said(answer("cec2020/*", "mean", milestone="last"))
    assert "Dimension 5, 50,000 evaluations" in proven
    assert "Dimension 10, 1,000,000 evaluations" in proven
    unproven = said(answer("cec2020/*_10", "mean"))
    assert ("milestone 1:" in unproven, "milestone 16:" in unproven, "evaluations" in unproven) == (True, True, False)


def test_raw_fitness_is_seen_past_a_filler():
    options = {"client": TestClient(create_app()), "benchmark": "cec2017", "stored": "DE"}
    assert likeliest(answer("fitness-with-filler", status=422, **options)) == {"reported": "fitness"}
    assert answer("fitness-with-filler", reported="fitness", **options)["claims"] == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_saved_file_meets_an_upload_as_if_both_were_uploaded(order):
    case, err, pct = ([f"{name}-uploaded", f"{name}-saved"][::order] for name in ("case", "err", "pct"))
    assert pairs(with_one_saved(*case)) == {("New", "Old")}
    assert "Different measures are never compared" in with_one_saved(*err, status=422)["detail"]
    assert pairs(with_one_saved(*pct)) == {("Q", "P")}


def test_best_known_values_are_no_algorithm():
    gaps = table(costs("best-known", "mean"), "gap")
    assert gaps.loc["r2"].to_dict() == pytest.approx(
        {"Heron": 100 * 13.9 / 24810, "Lynx": 100 * 19.4 / 24810, "Otter": 100 * 18.9 / 24810}
    )
