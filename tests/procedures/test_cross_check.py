"""A single test and a report on the same file never contradict each other in silence."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tacostat.errors import InputError
from tacostat.procedures import procedure, procedures
from tacostat.procedures.from_results import ResultsSource
from tacostat.procedures.inputs import example_request
from tacostat.readers import Upload
from tacostat.results import Results
from tacostat.service.columns import Sheet
from tacostat.service.testing import answer_file, answer_sheet
from tacostat.service.testing_requests import SingleTestRequest
from tests.procedures.asking import CONTEXT
from tests.support import ROOT


def on_file(test, content, **fields):
    data = (ROOT / "tests/data/verdicts" / content).read_bytes() if content.endswith(".csv") else content.encode()
    request = SingleTestRequest.parse(procedure(test), {k: [v] for k, v in fields.items()}, [Upload("data.csv", data)])
    return answer_file(request, CONTEXT)


def winners(found):
    return [claim.better for claim in found.claims]


def long_table(values, row="problem", metric="error"):
    cells = (f"{name},{row[0]}{i},{value}" for name, column in values.items() for i, value in enumerate(column))
    return "\n".join([f"algorithm,{row},{metric}", *cells])


@pytest.mark.parametrize(
    ("test", "file", "doubt", "settled", "winner"),
    [
        ("wilcoxon-signed-rank", "units-a.csv", "units", {"differences": "absolute"}, "A"),
        ("wilcoxon-signed-rank", "units-b.csv", "units", {"differences": "absolute"}, "B"),
        ("wilcoxon-signed-rank", "failed-problems.csv", "gaps", {"missing": "skip"}, "New"),
        ("sign", "failed-problems.csv", "gaps", {"missing": "skip"}, "New"),
        ("wilcoxon-signed-rank", "failed-problems.csv", "gaps", {"missing": "worst"}, "Old"),
        ("mann-whitney", "failed-runs.csv", "gaps", {"missing": "skip"}, "New"),
        ("dunn", "failed-runs.csv", "gaps", {"missing": "skip"}, "New"),
        ("mann-whitney", "printed-digits.csv", "digits", {"tolerance": "0", "method": "classic"}, "A"),
    ],
)
def test_a_claim_in_doubt_is_withheld_until_the_user_settles_it(test, file, doubt, settled, winner):
    found = on_file(test, file, direction="min")
    assert (winners(found), [each.depends_on for each in found.withheld]) == ([], [doubt])
    assert found.conclusion.startswith("No claim is made that")
    assert winners(on_file(test, file, direction="min", **settled)) == [winner]


def test_the_reports_opposite_verdict_is_stated():
    found = on_file("wilcoxon-signed-rank", "small-wins-large-losses.csv", direction="min")
    assert winners(found) == []
    assert found.conclusion.endswith("relative differences finds that B is better than A (p = 0.012).")
    assert "Old is better than New" in on_file("nemenyi", "rival-with-gaps.csv", direction="min").conclusion


def test_three_by_three_shows_no_evidence():
    found = on_file("iman-davenport", "three-by-three.csv")
    assert (found.values["significant"], "reports" in found.conclusion) == (False, False)


def test_an_overall_test_says_when_the_reports_use_the_problems_that_it_left_out():
    table = long_table({"A": range(1, 31), "B": range(2, 32), "C": [0, 9, 3.5]})
    found = on_file("friedman", table)
    assert not found.values["significant"]
    assert "The reports decide otherwise" in found.conclusion


def test_a_test_that_knows_no_unit_keeps_its_claim_and_says_that_the_reports_differ():
    found = on_file(
        "sign", long_table({"A": [*np.linspace(99, 99.9, 15), *[900] * 5], "B": [100] * 20}), direction="min"
    )
    assert winners(found) == ["A"]
    assert "does not show that A is better than B" in found.conclusion


def test_failed_runs_are_the_worst_in_a_test_of_ranks_and_stop_a_test_of_means():
    old = [5, 6, 7, 8, 9, 10, 11]
    new = [1, 2, "", "", "", "", 3]
    table = long_table({"New": new, "Old": old}, row="run")
    expected = stats.mannwhitneyu([np.inf if value == "" else value for value in new], old).statistic
    assert on_file("mann-whitney", table, missing="worst", direction="min").values["statistic"] == expected
    with pytest.raises(InputError, match="use a test of ranks"):
        on_file("welch-t", table, missing="worst", direction="min")


def test_only_the_correlated_test_makes_a_claim_on_folds():
    plain = on_file("paired-t", "fold-and-seed.csv", problem="alder")
    assert (plain.values["significant"], winners(plain)) == (True, [])
    assert plain.conclusion.startswith("No claim is made. The runs are folds")
    correlated = on_file("bayesian-correlated-t", "fold-and-seed.csv", problem="alder")
    assert [(claim.better, claim.problem) for claim in correlated.claims] == [("Heron", "alder")]
    assert not any("share data" in note for note in correlated.notes)


def test_a_hundred_folds_may_be_repeats():
    values = np.random.default_rng(0).uniform(0.8, 0.9, (2, 1, 100))
    results = replace(Results.from_array(values, ["A", "B"], ["iris"]), design="folds")
    sheet = Sheet(dict(zip("AB", values[:, 0], strict=True)), source=ResultsSource(results, results.slices[0], "iris"))
    with pytest.raises(InputError) as refusal:
        answer_sheet(SingleTestRequest.parse(procedure("bayesian-correlated-t"), {}), sheet)
    chosen = {name: [value] for name, value in refusal.value.questions[0].choices[0].options.items()}
    assert answer_sheet(SingleTestRequest.parse(procedure("bayesian-correlated-t"), chosen), sheet).request.rho == 0.1


def test_a_post_hoc_test_asks_for_an_unknown_direction_and_takes_the_answer():
    table = long_table({"A": range(1, 9), "B": range(11, 19), "C": range(21, 29)}, metric="score")
    with pytest.raises(InputError) as refusal:
        on_file("nemenyi", table)
    higher = refusal.value.questions[0].choices[0]
    assert winners(on_file("nemenyi", table, direction=higher.options["direction"][0])) == ["C"]
    assert on_file("sign", table).claims is None


@pytest.mark.parametrize("declared", [each for each in procedures() if each.request.inputs()], ids=lambda each: each.id)
@pytest.mark.parametrize("file", ["rival-with-gaps.csv", "failed-runs.csv"])
def test_every_test_answers_or_refuses_an_awkward_file(declared, file):
    options = {"value": "1"} if "value" in example_request(declared) else {}
    options |= {"samples": "1000"} if "samples" in declared.request.model_fields else {}
    try:
        found = on_file(declared.id, file, direction="min", **options)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert "nan" not in found.conclusion.replace(")", " ").split()


@pytest.mark.parametrize(
    ("test", "file"),
    [("nemenyi", "failed-problems.csv"), ("friedman-post-hoc", "failed-problems.csv"), ("dunn", "failed-runs.csv")],
)
def test_a_withheld_pair_has_no_mark_and_shares_a_bar(test, file):
    for missing, marked, bars in (("auto", False, 1), ("skip", True, 0)):
        found = on_file(test, file, direction="min", missing=missing)
        (table,) = (table for table in found.result.tables() if table.id == "pairs")
        assert (bool(found.claims), bool(table.marks[0][2]), table.signs is None) == (marked, marked, marked)
        assert all(len(figure.plot().cliques) == bars for figure in found.result.figures)


def test_a_crash_is_the_worst_result():
    table = "instance,solver,runtime,status\n" + "".join(f"i{i},A,{50 + i},ok\ni{i},B,1,crash\n" for i in range(6))
    found = on_file("sign", table)
    assert (winners(found), found.values["p_value"]) == (["A"], 2 * 0.5**6)


def test_one_value_that_may_be_a_mean_wins_no_claim_against_runs():
    table = long_table({"Lone": [1], "Many": range(2, 53)}, row="run")
    found = on_file("mann-whitney", table, direction="min", tolerance="0")
    assert (found.values["p_value"], winners(found)) == (pytest.approx(2 / 52), [])
    assert found.conclusion.startswith("No claim is made. One value, as of Lone, may be a mean")
