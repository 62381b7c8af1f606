"""An infinite result that the direction makes the best is asked about, whatever its measure is called."""

import numpy as np
import pandas as pd
import pytest

import tacostat
from tacostat.readers import Upload
from tacostat.service.context import Context
from tacostat.service.gathering import gather
from tacostat.service.requests import DataRequest
from tacostat.service.saving import save

PROBLEMS = [f"level {letter}" for letter in "abcdefgh"]


def scores(odd):
    """B is ahead on every problem, unless A's odd value on the first counts as a result."""
    a = np.arange(8) * 130.0 + 250
    return pd.DataFrame({"A": [odd, *a[1:]], "B": a + np.arange(8) + 9}, index=pd.Index(PROBLEMS, name="problem"))


def wins_of_b(data, **options):
    return (
        tacostat.compare(data, "posthoc", control="B", **options)
        .table("standing")
        .loc["A", ["Wins", "Losses"]]
        .tolist()
    )


@pytest.mark.parametrize("read_first", [False, True])
def test_an_infinite_score_is_asked_about_once_higher_is_better(read_first):
    data = tacostat.read(scores(np.inf)) if read_first else scores(np.inf)
    with pytest.raises(tacostat.InputError, match="A: inf on level a would beat every other result") as caught:
        wins_of_b(data, direction="max")
    failed, missing, kept = (choice.options for choice in caught.value.questions[0].choices)
    assert wins_of_b(data, direction="max", **failed) == [8, 0]
    assert wins_of_b(data, direction="max", **missing) == [7, 0]
    assert wins_of_b(data, direction="max", **kept) == [7, 1]


def test_the_same_value_is_only_the_worst_cost():
    assert wins_of_b(scores(np.inf), direction="min") == [1, 7]
    assert wins_of_b(scores(np.inf), direction="min", bad_cells="missing") == [1, 7]


def test_the_answer_is_noted():
    report = tacostat.compare(scores(np.inf), "mean", direction="max", bad_cells="failed")
    assert "Results of inf were taken for failed runs: those of A." in report.notes


def test_a_value_that_is_not_compared_is_not_asked_about():
    assert wins_of_b(scores(np.inf), direction="max", exclude="level a") == [7, 0]


def test_a_single_test_asks_too():
    with pytest.raises(tacostat.InputError, match="would beat every other result"):
        tacostat.run_test("wilcoxon-signed-rank", scores(np.inf), direction="max")


def test_one_infinite_step_of_a_long_log_is_found(tmp_path):
    steps, paths = np.arange(1, 3001), []
    for name in "AB":
        for run in range(3):
            values = 500 + steps * (2.0 + run) + np.sin(steps)
            values[1234] = np.inf if (name, run) == ("A", 1) else values[1234]
            log = pd.DataFrame({"algorithm": name, "problem": "maze", "run": run, "step": steps, "score": values})
            log.to_csv(path := tmp_path / f"{name}{run}.csv", index=False)
            paths.append(path)
    with pytest.raises(tacostat.InputError, match="A: inf on maze"):
        tacostat.compare(paths, "mean", direction="max")
    report = tacostat.compare(paths, "mean", direction="max", bad_cells="missing", milestone="last")
    assert report.table("mean").loc["maze", "A"] == pytest.approx(500 + 3000 * 3 + np.sin(3000))


def test_a_single_test_of_ranks_takes_an_infinite_cost_as_the_reports_do():
    # B loses seven problems by a little, and wins the one with the top rank, 8: 25 of the 256 sums are at most 8.
    found = tacostat.run_test("wilcoxon-signed-rank", scores(np.inf), direction="min")
    assert found.p_value == pytest.approx(2 * 25 / 256)
    with pytest.raises(tacostat.InputError, match="use a test of ranks"):
        tacostat.run_test("paired-t", scores(np.inf), direction="min")


def test_a_single_test_follows_the_answer():
    options = {"direction": "max", "x": "A", "y": "B"}
    assert tacostat.run_test("sign", scores(np.inf), bad_cells="failed", **options).p_value == pytest.approx(2 / 256)
    assert tacostat.run_test("sign", scores(np.inf), bad_cells="missing", **options).p_value == pytest.approx(2 / 128)


def test_a_single_test_asks_only_about_the_algorithms_that_it_takes():
    three = scores(np.inf).assign(C=lambda frame: frame["B"] + 1)
    assert tacostat.run_test("sign", three, x="B", y="C", direction="max").p_value == pytest.approx(2 / 256)


def test_a_test_with_no_direction_of_its_own_can_be_told_where_failures_rank():
    runs = pd.DataFrame(
        {"algorithm": [*"AAABBB"], "problem": "maze", "run": [1, 2, 3] * 2, "payoff": [np.inf, 700, 800, 400, 500, 600]}
    )
    assert tacostat.run_test("vargha-delaney", runs).estimate == 1
    assert tacostat.run_test("vargha-delaney", runs, direction="max", bad_cells="failed").estimate == pytest.approx(
        2 / 3
    )


def test_the_answer_is_saved_with_the_results():
    context = Context()
    account, upload = (
        context.store.accounts.create("ana", "not a hash"),
        Upload("a.csv", scores(np.inf).to_csv().encode()),
    )
    fields = {"name": ["Mine"], "direction": ["max"], "layout": ["problems-in-rows"]}
    with pytest.raises(tacostat.InputError, match="would beat every other result"):
        save(context, account.id, [upload], fields)
    saved = save(context, account.id, [upload], {**fields, "bad_cells": ["failed"]})
    results = gather(DataRequest.from_fields({"saved": [saved.id]}, [], account.id), context).results
    assert (results.failed.sum(), np.isinf(results.values).sum()) == (1, 0)
