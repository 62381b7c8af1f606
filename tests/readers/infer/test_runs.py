"""Rows and columns with no label are taken for runs only if they behave like runs."""

import random

import pytest

from tests.readers.files import answered, question, reading, runs_of


def blocks(order, merged):
    """Three rows for each of four problems."""
    rng, lines = random.Random(1), ["problem,A,B"]
    for problem in "uvwx":
        columns = [order([round(rng.uniform(5, 9), 3) for _ in range(3)]) for _ in "AB"]
        lines += [f"{'' if merged and n else problem},{a},{b}" for n, (a, b) in enumerate(zip(*columns, strict=True))]
    return "\n".join(lines)


@pytest.mark.parametrize("merged", [True, False])
def test_best_median_and_worst_are_asked_about(merged):
    data = blocks(sorted, merged)
    runs = runs_of(answered(data, "More runs"))
    assert "row 2" in question(data).choices[0].label
    assert runs_of(answered(data, "row 2")) == {cell: own[1:2] for cell, own in runs.items()}
    assert len(runs_of(reading(blocks(list, merged)))["B|x"]) == 3


def test_unheaded_columns_in_one_order_are_asked_about():
    files = {f"{name}.txt": "\n".join(f"F{n} {n}.5 {n + 1}.25 {n + 4}.75" for n in range(1, 5)) for name in "AB"}
    assert runs_of(answered(files, "Runs", "column 2"))["B|F03"] == [4.25]


def test_the_extremes_under_runs_are_no_runs():
    runs = "F1,F2\n3.5,7.25\n2.25,3.5\n4.5,9.75\n8.5,4.25\n6.5,1.25\n"
    read = runs_of(reading({"A.csv": runs + "2.25,1.25\n4.5,4.25\n8.5,9.75", "B.csv": runs}))
    assert read["A|F01"] == read["B|F01"] == [3.5, 2.25, 4.5, 8.5, 6.5]


@pytest.mark.parametrize("numbered", [True, False])
def test_rows_that_were_appended_again_are_asked_about(numbered):
    rows = [f"{a},u,{f'{n},' * numbered}{cost}\n" for a in "AB" for n, cost in enumerate((4.5, 1.5, 3.25))]
    data = f"algorithm,problem,{'run,' * numbered}cost\n" + "".join(rows) * 5
    assert runs_of(answered(data, "Copies"))["B|u|cost"] == [4.5, 1.5, 3.25]
    assert len(runs_of(answered(data, "Separate runs"))["B|u|cost"]) == 15


def test_a_deterministic_algorithm_repeats_its_result():
    assert runs_of(reading("algorithm,problem,cost\n" + "A,u,1\nB,u,2\n" * 3))["B|u|cost"] == [2, 2, 2]


@pytest.mark.parametrize("label", ["", "-1"])
def test_a_mean_among_the_folds_is_left_out(label):
    rng, lines = random.Random(2), ["model,dataset,fold,accuracy"]
    for cell in ("A,u", "A,v", "B,u", "B,v"):
        folds = [round(rng.uniform(0.5, 1), 3) for _ in range(5)]
        lines += [f"{cell},{n},{value}" for n, value in (*enumerate(folds), (label, round(sum(folds) / 5, 4)))]
    assert runs_of(reading("\n".join(lines)))["B|v|accuracy"] == folds
