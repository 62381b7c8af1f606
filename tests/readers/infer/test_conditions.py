"""Columns beside the results that decide whether, and which way, those can be compared."""

import pandas as pd
import pytest

import tacostat
from tacostat.analyses.direction import directions_of
from tests.readers.files import answered, noted, question, reading, runs_of


def with_budgets(header, of_a, of_b):
    return f"solver,instance,cost,{header}\nA,u,5,{of_a[0]}\nB,u,4,{of_b[0]}\nA,v,7,{of_a[1]}\nB,v,6,{of_b[1]}"


@pytest.mark.parametrize("header", ["max_evals", "time_limit", "evaluations", "nfev"])
def test_unequal_budgets_are_asked_about(header):
    data = with_budgets(header, (60, 60), (600, 600))
    fair = answered(data, "fair")
    assert fair.metrics == ["cost"] and noted(fair, header, "one budget")
    assert answered(data, "each name").algorithms == (f"A {header}=60", f"B {header}=600")
    assert "budgets" in question(data, value_column=["cost"]).text


@pytest.mark.parametrize(
    ("header", "of_a", "of_b"),
    [("max_evals", (60, 90), (60, 90)), ("max_evals", (600, 600), (610, 610)), ("evaluations", (60, 70), (600, 650))],
)
def test_equal_budgets_and_used_evaluations_are_not(header, of_a, of_b):
    assert not noted(reading(with_budgets(header, of_a, of_b)), "budget")


def test_milestones_in_evaluations_make_budgets_equal():
    rows = [f"{a},u,{step},{9 - step / 10},{most}" for a, most in (("A", 40), ("B", 80)) for step in (10, 20, 30, 40)]
    assert reading("\n".join(["solver,instance,evaluations,cost,max_evals", *rows])).milestones[-1] == 40


def test_two_units_on_one_problem_are_asked_about():
    data = "solver,instance,time,unit\nA,u,5,s\nB,u,400,ms\nA,v,7,s\nB,v,600,ms"
    assert runs_of(answered(data, "one unit"))["B|u|time"] == [400]
    assert reading("solver,instance,time,unit\nA,u,5,s\nB,u,4,s\nA,v,700,ms\nB,v,600,ms").problems == ("u", "v")


def fitness(column, labels):
    """B has the higher value on each of nine test functions."""
    rows = [(a, f"F{p}", labels[p % len(labels)], 200.5 * p + 70 * (a == "B")) for a in "AB" for p in range(1, 10)]
    return pd.DataFrame(rows, columns=["algorithm", "problem", column, "fitness"])


@pytest.mark.parametrize(
    ("column", "label", "winner"),
    [("sense", "max", "B"), ("direction", "minimize", "A"), ("maximize", True, "B"), ("minimize", False, "B")],
)
def test_a_column_states_the_direction_also_when_the_plan_is_replayed(column, label, winner):
    data = fitness(column, [label])
    for options in ({}, tacostat.read(data).to_dict()["plan"]["options"]):
        [claim] = tacostat.compare(data, **options).claims
        assert (claim["better"], claim["p_value"]) == (winner, 2 / 2**9)


def test_problems_of_both_directions_are_asked_about():
    data = fitness("sense", ["min", "max"]).to_csv(index=False)
    maximised = answered(data, "maximised")
    assert maximised.problems == ("F01", "F03", "F05", "F07", "F09")
    assert maximised.directions == {"fitness": "max"}
    assert len(answered(data, "All").problems) == len(reading(data.replace("fitness", "time")).problems) == 9


def test_training_and_test_data_are_no_folds():
    data = "model,dataset,partition,accuracy\nA,u,train,0.99\nA,u,test,0.7\nB,u,train,0.8\nB,u,test,0.75"
    assert runs_of(reading(data))["A|u|test accuracy"] == [0.7]


def test_training_sizes_are_no_problems_unasked():
    rows = [f"{size},{0.7 + size / 9000:.4f},{0.71 + size / 8000:.4f}" for size in range(100, 900, 100)]
    assert question("\n".join(["train_size,SVM,Tree", *rows])).choices


@pytest.mark.parametrize(
    ("header", "values", "known"),
    [
        ("error", (-5.1, 0.2, -4.8, -0.1), False),
        ("error", (-1e-13, 0.2, -2e-13, 0.1), True),
        ("accuracy", (-0.91, -0.7, -0.93, -0.75), False),
        ("neg_mse", (-5.1, -0.2, -4.8, -0.1), True),
        ("gap", (-5.1, 0.2, -4.8, -0.1), True),
    ],
)
def test_signs_that_a_name_does_not_allow_leave_the_direction_open(header, values, known):
    results = reading("model,dataset,{}\nA,u,{}\nB,u,{}\nA,v,{}\nB,v,{}".format(header, *values))
    assert (directions_of(results)[header] is not None) == known
