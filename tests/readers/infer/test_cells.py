"""Cells with units or several numbers, and columns that say how a run ended."""

import pytest

from tacostat.readers import ReadOptions, Upload, read
from tacostat.settings import Settings
from tests.readers.files import answered, question, reading, refusal, runs_of


def test_one_unit_is_kept_and_several_become_seconds():
    assert runs_of(reading("problem,A,B\nu,12 ms,13 ms")) == {"A|u": [12], "B|u": [13]}
    assert runs_of(reading("problem,A,B\nu,1100 ms,1.1 s\nv,0:12:30,2min")) == {
        "A|u": [1.1],
        "B|u": [1.1],
        "A|v": [750],
        "B|v": [120],
    }
    files = {"A.csv": "problem,time\nu,900 ms\nv,12 ms", "B.csv": "problem,time\nu,1.5 s\nv,3 s"}
    assert runs_of(reading(files))["A|u|time"] == [0.9]
    assert "cell B3: this number has no unit" in refusal("problem,A,B\nu,12 ms,1.5 s\nv,7,2 s")


def test_settings_with_a_unit_or_in_a_list_stay_names():
    rows = [f"A,{p},{setting},{n}.5 s" for n, (p, setting) in enumerate((p, s) for p in "uv" for s in ("10s", "[8 8]"))]
    data = "\n".join(["algorithm,problem,wobble,time", *rows])
    assert answered(data + "\nB,u,10s,7 s", "Part of the algorithm").algorithms == ("A 10s", "A [8 8]", "B 10s")


def test_a_list_may_hold_runs_or_folds():
    data = 'problem,A,B\nu,"[3, 1, 2]","[4, 6]"\nv,[7 9 8],5'
    assert runs_of(answered(data, "Runs")) == {"A|u": [3, 1, 2], "B|u": [4, 6], "A|v": [7, 9, 8], "B|v": [5]}
    assert answered(data, "Folds").design == "folds"


def test_a_list_may_hold_a_result_for_each_problem():
    data = "algorithm,accuracy\nA,[0.7 0.9 0.8]\nB,[0.6 0.5 0.4]"
    assert runs_of(answered(data, "each problem"))["B|3|accuracy"] == [0.4]


def test_a_pair_is_named_by_its_header_or_asked_about():
    data = "problem,A,B\nu,28.4/0.81,29.1/0.83\nv,31.5/0.9,30.2/0.88"
    assert runs_of(answered(data, "only 28.4"))["B|v"] == [30.2]
    named = runs_of(reading("PSNR/SSIM\n" + data))
    assert (named["B|v|PSNR"], named["B|v|SSIM"]) == ([30.2], [0.88])
    assert runs_of(reading("PSNR/SSIM\n" + data, role=["cell=metric"])) == named


def test_a_bad_cell_of_a_metric_that_is_not_asked_for_blocks_nothing():
    uploads = [Upload("t.csv", b"algorithm,problem,cost,time\nA,u,1,oops\nB,u,2,3\nC,u,4,5")]
    assert read(uploads, ReadOptions(), Settings(), ["cost"]).metrics == ["cost"]
    with pytest.raises(ValueError, match="cell D2"):
        read(uploads, ReadOptions(), Settings(), ["time"])


@pytest.mark.parametrize(("header", "good", "bad"), [("exit_code", "0", "139"), ("result", "SAT", "UNKNOWN")])
def test_an_exit_code_or_an_unknown_answer_is_asked_about(header, good, bad):
    data = f"solver,instance,time,{header}\nA,u,50,{good}\nB,u,1,{bad}"
    assert question(data).choices[0].label == f"Failed: {bad}"
    assert answered(data, "Failed").failed.tolist() == [False, True]


def test_aligned_columns_between_rules_and_remarks():
    data = (
        "Seed 1\n.......\nDataset   Method      Cost (m)\n.......\nu   A   1.5\nv   A   2.5\nu   B c   3.5\nv   B c   4"
    )
    assert runs_of(reading({"t.txt": data}))["B c|u|Cost (m)"] == [3.5]


def test_a_quoted_cell_of_several_lines_does_not_hide_the_commas():
    rows = (f'{a},u,"[ 1.5 2.5\n 3.5 4.5\n 5.5 {n}]",{n}' for n, a in enumerate("ABCD"))
    assert runs_of(reading("\n".join(["algorithm,problem,solution,cost", *rows])))["D|u|cost"] == [3]


def test_a_row_without_results_is_no_title():
    data = "model,metric,F1,F2\nA,MSE,1,2\n,MAE,,\nB,MSE,3,4\n,MAE,,"
    assert runs_of(reading(data)) == {"A|F01|MSE": [1], "A|F02|MSE": [2], "B|F01|MSE": [3], "B|F02|MSE": [4]}


def test_settings_between_the_words_that_all_names_share():
    files = {f"exp_env_{p}_steps_9_lr_{a}.csv": "run,cost\n1,3\n2,4" for a in ("lo", "hi") for p in ("u", "v_w")}
    assert answered(files, "Algorithms: lo, hi (part 2 of the files) · Problems").problems == ("u", "v_w")


def test_a_logs_units_are_converted_too():
    log = "Algorithm: A\nproblem: u, time: 900 ms\nproblem: v, time: 2s\nAlgorithm: B\nproblem: u, time: 1.5 s\n"
    assert runs_of(reading({"t.log": log})) == {"A|u|time": [0.9], "A|v|time": [2], "B|u|time": [1.5]}


def test_results_under_two_time_limits_are_not_pooled():
    cells = [(a, p, limit) for a in "AB" for p in "uv" for limit in (60, 600)]
    data = "solver,instance,cost,time_limit\n" + "\n".join(
        f"{a},{p},{n * 5 % 8},{t}" for n, (a, p, t) in enumerate(cells)
    )
    assert len(answered(data, "Part of the problem").problems) == 4


def test_each_algorithm_may_have_other_statistics_under_its_name():
    data = ",Ours,,Theirs,\ninstance,best,mean,min,avg\nu,1,2,3,4\nv,5,6,7,8"
    assert runs_of(reading(data)) == {"Ours|u": [2], "Theirs|u": [4], "Ours|v": [6], "Theirs|v": [8]}
