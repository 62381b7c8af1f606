"""Tables whose first reading would be wrong: each is read rightly, or asked about."""

import math

import pandas as pd
import pytest

import tacostat
from tacostat.analyses.direction import directions_of
from tests.readers.files import answered, question, reading, refusal, runs_of, xlsx

COSTS = "instance,A,B\nu,10.1,20.7\nv,30.4,41.2\nw,55.3,72.9\n"


@pytest.mark.parametrize("total", ["Ensemble,95.8,134.8", "Snitt,31.9,44.9", "Avg. rank (Friedman),1.2,1.8"])
def test_a_last_row_that_may_sum_up_is_asked_about(total):
    assert answered(COSTS + total, "Leave out").problems == ("u", "v", "w")
    assert len(answered(COSTS + total, "Yes").problems) == 4


def test_a_last_row_near_the_mean_is_a_problem():
    assert reading(COSTS + "x,31.7,44.9").problems == ("u", "v", "w", "x")


def test_subtotals_are_left_out():
    data = COSTS + "Avg. small,31.9,44.9\nx,100,200\ny,300,400\nz,800,900\nAvg. large,400,500"
    assert reading(data).problems == ("u", "v", "w", "x", "y", "z")


def test_unlabelled_statistics_under_runs():
    runs = "F1,F2\n1.5,7.25\n2.25,3.5\n4.5,9.75\n8.5,1.25\n"
    read = runs_of(reading({"A.csv": runs + "1.5,1.25\n4.1875,5.4375\n3.1,3.8", "B.csv": runs + "4.2,5.4"}))
    assert read["A|F01"] == [1.5, 2.25, 4.5, 8.5]
    assert len(read["B|F01"]) == 5


def test_small_unlabelled_rows_may_be_deviations():
    data = "problem,A,B\nu,10,20\n,1,2\nv,30,40\n,3,4"
    assert runs_of(answered(data, "only row 1"))["B|v"] == [40]
    assert runs_of(answered(data, "More runs"))["B|v"] == [40, 4]


def test_a_ratio_of_two_columns_is_asked_about():
    data = "problem,A,B,C\nu,1.5,3.3,2.2\nv,2.5,4,1.6\nw,4.1,2.3,0.56\nx,0.8,3.1,3.88"
    assert answered(data, "Leave out").algorithms == ("A", "B")
    assert reading(data.replace("3.88", "3.1")).algorithms == ("A", "B", "C")


def test_best_known_values_among_the_algorithms():
    data = "algorithm,problem,cost\nA,u,3\nB,u,4\nbest known,u,1"
    assert answered(data, "Leave out").algorithms == ("A", "B")


def test_a_lone_minus_one_may_mark_a_failure():
    data = COSTS + "x,-1,8"
    failed = answered(data, "failed")
    assert failed.failed.sum() == 1
    assert math.isnan(failed.values[failed.failed][0])
    assert runs_of(answered(data, "It is a result"))["A|x"] == [-1]
    assert runs_of(reading(data + "\ny,-3,2"))["A|x"] == [-1]


def test_a_status_is_known_by_its_labels():
    data = "solver,instance,answer,time\nA,u,sat,1\nB,u,timeout,9\nA,v,unsat,3\nB,v,unsat,2"
    assert reading(data).failed.tolist() == [False, True, False, False]


def test_blocks_side_by_side_repeat_their_labels():
    runs = "A,,,,B,,\nRun,F1,F2,,Run,F1,F2\n1,5,6,,1,7,8\n2,4,3,,2,9,2"
    assert runs_of(reading(runs)) == {"A|F01": [5, 4], "A|F02": [6, 3], "B|F01": [7, 9], "B|F02": [8, 2]}
    named = "A,,,B,,\nInstance,Cost,Time,Instance,Cost,Time\nu,5,6,u,7,8\nv,4,3,v,9,2"
    assert runs_of(reading(named))["B|v|Cost"] == [9]


def test_one_answer_chooses_among_blocks_with_the_same_headers():
    data = "problem,A,B,,A,B\nu,0.5,0.7,,2,1\nv,0.9,0.8,,1,2"
    assert runs_of(answered(data, "Columns B, C"))["B|v"] == [0.8]


def test_corners_name_stacked_tables():
    data = "u,cost,time\nA,1,2\nB,3,4\n\nv,cost,time\nA,5,6\nB,7,8"
    assert runs_of(answered(data, "Algorithms: A, B"))["B|v|cost"] == [7]


def test_words_in_the_corner_name_the_header_rows():
    data = "Model,A,A,B,B\nMetric,MSE,MAE,MSE,MAE\nu,1,2,3,4\nv,5,6,7,8"
    assert runs_of(answered(data, "Algorithms: A, B"))["B|v|MSE"] == [7]


def test_both_parts_of_a_files_name_may_have_several_words():
    files = {f"{a}_{p}.csv": "run,cost\n1,3\n2,4" for a in ("ga", "tabu_search") for p in ("u", "big_v")}
    assert set(answered(files, "Algorithms: ga").problems) == {"u", "big_v"}


@pytest.mark.parametrize("header", ["oldTime,newTime,size", "old_time,new_time,speedup"])
def test_compound_headers_beside_a_plain_one(header):
    choices = question(f"map,{header}\nu,1,2,5\nv,3,4,7").choices
    assert any(choice.label.startswith("Algorithms: old, new") for choice in choices)


def test_two_algorithms_named_like_statistics_are_both_kept():
    assert answered("dataset,mean,max,attention\nu,1,2,7\nv,3,4,9", "Yes").algorithms == ("mean", "max", "attention")


def test_two_columns_with_one_role_may_hold_the_other():
    data = "model,method,loss\nu,A,1\nu,B,2\nv,A,3\nv,B,4"
    assert question(data).text == "Which are your algorithms?"
    assert answered(data, 'Algorithms: A, B (column "method") · Problems').problems == ("u", "v")
    assert answered(data, "and A, B").algorithms == ("u A", "u B", "v A", "v B")
    sizes = "function,size,time\nA,10,1\nB,10,2\nA,20,3\nB,20,5"
    assert answered(sizes, 'Algorithms: A, B (column "function") · Problems').algorithms == ("A", "B")


def test_printed_scalars_are_numbers():
    assert runs_of(reading("problem,A,B\nu,tensor(0.5),np.float64(2)")) == {"A|u": [0.5], "B|u": [2]}


def test_a_merged_size_holds_for_its_block():
    data = "problem,n,GA,SA\nu,3,1,2\n,,1.1,2.1\n,5,3,4\n,,3.1,4.1\nv,3,5,6\n,,5.1,6.1\n,5,7,8\n,,7.1,8.1"
    assert runs_of(answered(data, "More runs"))["SA|v n=5"] == [8, 8.1]


def test_an_unread_table_with_another_algorithm_is_asked_about():
    book = xlsx({"One": COSTS, "Two": "instance,A,C,kind\nu,1,2,x\nu,3,4,y"})
    assert any("Leave out" in choice.label for choice in question({"t.xlsx": book}).choices)
    joined = "instance,size,A,{}\nu,3,1,{}\nu,5,3,4\nv,3,5,6\nv,5,7,8"
    book = xlsx({"One": joined.format("B", 2), "Two": joined.format("C", "oops")})
    assert question({"t.xlsx": book}).text.startswith("What does the text")


def test_the_plans_options_keep_a_metric_that_the_file_names():
    assert reading({"times.csv": COSTS}).metrics == reading({"times.csv": COSTS}, role=["file=metric"]).metrics


def test_a_point_may_separate_thousands_beside_whole_hundreds():
    data = "problem;A;B\nu;900;1.100\nv;977;1.111"
    assert runs_of(answered(data, "thousands"))["B|u"] == [1100]
    assert runs_of(reading(data.replace("1.111", "1.11")))["B|u"] == [1.1]


@pytest.mark.parametrize(("up", "down"), [("↑", "↓"), ("(AUC)", "(RMSE)")])
def test_problems_with_measures_of_their_own_are_kept_apart(up, down):
    results = reading(f"dataset,A,B\nu {up},0.9,0.8\nv {down},3,4\nw {up},0.7,0.6")
    assert results.problems == ("u", "v", "w") and len(results.metrics) == 2


def test_a_setting_behind_the_results_is_not_pooled():
    cells = [(a, p, wobble) for a in "AB" for p in "uv" for wobble in (0.1, 0.5)]
    data = "algorithm,problem,cost,wobble\n" + "\n".join(
        f"{a},{p},{n * 5 % 8},{w}" for n, (a, p, w) in enumerate(cells)
    )
    assert len(answered(data, "Part of the algorithm").algorithms) == 4


def test_a_setting_that_is_named_like_a_measure_is_not_compared():
    rows = (f"{a},p{n},{n * 7 + ord(a)},{0.1 * (a == 'A' and n % 2)}" for a in "AB" for n in range(8))
    assert reading("\n".join(["algorithm,problem,cost,epsilon", *rows])).metrics == ["cost"]


def test_folds_with_two_numbers_are_repeated_folds():
    data = "split,A,B\nFold 1-1,1,2\nFold 1-2,4,3\nFold 2-1,5,7\nFold 2-2,9,8"
    assert reading(data, layout="problems-in-rows").folds == 2


def test_a_setting_that_only_one_algorithm_has_is_not_pooled():
    cells = [(a, p, wobble) for p in "uvw" for a, wobble in (("A", 0.1), ("A", 0.5), ("A", 0.9), ("B", 0))]
    data = "algorithm,problem,cost,wobble\n" + "\n".join(
        f"{a},{p},{n * 5 % 13},{w}" for n, (a, p, w) in enumerate(cells)
    )
    assert len(reading(data).algorithms) == 4


@pytest.mark.parametrize("code", ["0", "-999"])
def test_a_code_among_large_costs_may_mark_a_failure(code):
    assert answered(f"instance,A,B\nu,810,790\nv,5400,5610\nw,{code},1300", "failed").failed.sum() == 1


def test_the_best_of_the_other_columns_is_asked_about():
    data = "problem,A,B,C\nu,1.5,3.3,1.5\nv,4.5,4,4\nw,4.1,2.3,2.3\nx,0.8,3.1,0.8"
    assert answered(data, "Leave out").algorithms == ("A", "B")


def test_a_row_or_column_that_describes_the_others_is_asked_about():
    data = "method,iris,wine,glass,ecoli\nA,81.5,72.5,90.1,77\nB,83.1,70.2,88.4,79.3\nC,80,75.5,91,78.1"
    assert answered(data + "\nLift,1.2,0.4,2.2,0.9", "Leave out").algorithms == ("A", "B", "C")
    assert answered(data.replace("iris", "FLOPs"), "Leave out").problems == ("wine", "glass", "ecoli")


def test_the_ends_of_an_interval_are_no_measures():
    data = "model,dataset,acc,acc_lower,acc_upper\nA,u,0.5,0.4,0.6\nB,u,0.75,0.7,0.8"
    assert reading(data).metrics == ["acc"]


def test_a_run_with_an_error_message_may_have_failed():
    data = "algorithm,problem,cost,error\nA,u,0,KeyError x\nB,u,5,"
    assert answered(data, "Failed").failed.tolist() == [True, False]


@pytest.mark.parametrize(
    ("header", "sign", "known"), [("mse", "", True), ("mse", "-", False), ("gap_closed", "", False)]
)
def test_a_name_that_the_values_or_another_word_contradict_gives_no_direction(header, sign, known):
    results = reading(f"model,dataset,{header}\nA,u,{sign}2.5\nB,u,{sign}3.5")
    assert (directions_of(results)[header] is not None) == known


def test_a_sheet_of_another_shape_beside_the_problems_sheets_is_no_problem():
    sheets = dict.fromkeys("uv", "method,cost,time\nA,1,2\nB,3,4") | {"Overview": "A,7.5\nB,9.5"}
    assert reading({"t.xlsx": xlsx(sheets)}, role=["sheet@t.xlsx, sheet u=problem"]).problems == ("u", "v")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("success_rate.csv", "{}"),
        ("t.csv", "Average reward over ten episodes\n{}"),
        ("t.csv", "{}\n\nHigher is better"),
    ],
)
def test_gains_on_test_functions_are_not_minimised(name, text):
    results = reading({name: text.format("function,A,B\nF1,0,120\nF2,300,4")})
    assert [decision.direction for decision in directions_of(results).values()] == ["max"]


@pytest.mark.parametrize(("header", "first"), [("acc_se", 0.01), ("error_margin", 0.01), ("time", 1_700_000_000)])
def test_a_column_that_only_sounds_like_a_measure_is_not_compared(header, first):
    assert reading(f"model,dataset,acc,{header}\nA,u,0.5,{first}\nB,u,0.75,{first + 7}").metrics == ["acc"]


def test_a_setting_with_the_name_of_a_measure_is_not_pooled():
    cells = [(a, p, bits) for a in "AB" for p in "uvw" for bits in (16, 32)]
    data = "model,dataset,precision,latency\n" + "\n".join(
        f"{a},{p},{b},{n * 5 % 13}" for n, (a, p, b) in enumerate(cells)
    )
    assert answered(data, "Part of the algorithm").metrics == ["latency"]


def test_the_checkpoint_that_each_result_came_from_is_no_milestone():
    data = "model,dataset,checkpoint,acc\nA,u,100,0.5\nB,u,700,0.6\nA,v,300,0.7\nB,v,200,0.8"
    assert runs_of(reading(data))["B|v|acc"] == [0.8]


def test_a_header_without_the_others_measure_is_asked_about():
    data = "dataset,Base,A_acc,B_acc\nu,0.5,0.6,0.7\nv,0.55,0.4,0.8"
    assert runs_of(answered(data, "Yes"))["Base|v|acc"] == [0.55]
    assert answered(data, "Leave out").algorithms == ("A", "B")


def _scores(header, rows):
    """Add to each row an accuracy that follows no order."""
    return "\n".join([header, *(row.format(0.6 + n * 37 % 101 / 300) for n, row in enumerate(rows))])


@pytest.mark.parametrize("costs", [(1, 10, 1, 100), (3.17, 0.52, 8.61, 1.93)])
def test_a_setting_that_stays_put_over_the_runs_is_no_metric(costs):
    cells = zip(("A,u", "A,v", "B,u", "B,v"), costs, strict=True)
    rows = [(cell, fold, cost) for cell, cost in cells for fold in (1, 2, 3)]
    behind = _scores("model,dataset,fold,accuracy,cost", (f"{cell},{n},{{}},{cost}" for cell, n, cost in rows))
    assert reading(behind).metrics == ["accuracy"]
    assert reading(behind, keep=["cost"]).metrics == ["accuracy", "cost"]
    ahead = _scores("model,dataset,fold,cost,accuracy", (f"{cell},{n},{cost},{{}}" for cell, n, cost in rows))
    assert question(ahead).text == "Which measure do you want to compare?"


@pytest.mark.parametrize("name", ["wobble", "cost"])
def test_a_setting_with_uneven_runs_is_not_pooled(name):
    settings = {"A,u": (0.1, 0.1, 0.5), "A,v": (0.5, 0.9, 0.9, 0.9), "B,u": (0.1, 0.1), "B,v": (0.1, 0.1, 0.1)}
    data = _scores(f"model,dataset,accuracy,{name}", (f"{c},{{}},{x}" for c, own in settings.items() for x in own))
    assert len(answered(data, "Part of the algorithm").algorithms) == 4


@pytest.mark.parametrize(("name", "few"), [("errors", (0, 1, 7)), ("recall", (0.25, 0.75, 1))])
def test_small_counts_and_coarse_scores_beside_a_result_are_outcomes(name, few):
    rows = (f"{cell},{{}},{few[n % 3]}" for n, cell in enumerate(["A,u", "B,u", "B,v", "A,v"] * 2 + ["A,u"]))
    assert reading(_scores(f"model,dataset,accuracy,{name}", rows)).metrics == ["accuracy", name]


def test_unnamed_values_that_rise_along_the_milestones_are_not_taken_for_costs():
    rising = "alg,milestone,F1,F2\nA,{0},3,200\nA,{1},7,950\nB,{0},2,150\nB,{1},5,800"
    assert directions_of(reading(rising.format(50, 100)))[None] is None
    assert directions_of(reading(rising.format(100, 50)))[None].direction == "min"


def test_corners_above_the_column_of_names_name_stacked_tables():
    block = "{},u,,v,\nmethod,cost,time,cost,time\nA,1,2,3,{}\nB,5,6,7,8\n"
    data = block.format("easy", 4) + "\n" + block.format("hard", 9)
    read = answered(data, "Part of the problem")
    assert runs_of(read)["A|v hard|time"] == [9]


@pytest.mark.parametrize("line", ["Values", "Exported on Monday\nBy the lab"])
def test_a_line_above_one_of_the_logs_names_nothing(line):
    log = "FUNCID,DIM,MILESTONE,ERROR\n1,10,50,{}\n1,10,100,2"
    read = reading({"A/f1.csv": f"{line}\n{log.format(7)}", "B/f1.csv": log.format(9)})
    assert (read.algorithms, read.metrics) == (("A", "B"), [])


@pytest.mark.parametrize("line", ["```json", "// results"])
def test_json_under_a_foreign_line_is_not_read_as_a_log(line):
    text = line + '\n{\n "A": {\n  "u": [\n   1.5,\n   2.5\n  ]\n }\n}'
    assert "not valid JSON at line 1" in refusal({"t.json": text})


def test_an_algorithm_that_is_far_ahead_is_not_doubted():
    data = "instance,A,B,{}\nu,10.5,11.2,1.5\nv,22.7,24.1,2.7\nw,33.3,36.4,3.3\nx,91.1,83.3,9.1"
    assert reading(data.format("Ours")).algorithms == ("A", "B", "Ours")
    assert question(data.format("Prep")).text == 'Is "Prep" one of your algorithms?'


def test_a_count_of_iterations_beside_a_time_raises_no_question():
    assert reading("solver,instance,time,iterations\nA,u,1.5,70\nB,u,2.5,40").metrics == ["time"]


def test_the_log_that_a_row_came_from_is_no_part_of_a_name():
    rows = (f"logs/{a}{p}.txt,{a},{p},{{}}" for a in "ABC" for p in "uvw" for _ in range(4))
    assert reading(_scores("source,model,dataset,accuracy", rows)).algorithms == ("A", "B", "C")


@pytest.mark.parametrize("settings", [(1, 2, 2, 2, 3), (0.9, 0.9, 0.95, 0.99)])
def test_a_column_that_runs_through_its_values_in_order_is_a_setting(settings):
    rows = (f"{a},{p},{{}},{x}" for a in "AB" for n, p in enumerate("uvwx") for x in settings[n % 2 :])
    assert len(answered(_scores("model,dataset,accuracy,k", rows), "Part of the algorithm").algorithms) == 6


@pytest.mark.parametrize("settings", [("flip", "crop", "none"), (0.1, 1, 10)])
def test_runs_that_are_numbered_on_through_a_setting_are_not_pooled(settings):
    rows = (f"{a},{p},{run},{{}},{settings[run // 2]}" for a in "AB" for p in "uvw" for run in range(6))
    data = _scores("model,dataset,run,accuracy,extra", rows)
    assert len(answered(data, "Part of the algorithm").algorithms) == 6


def test_other_names_for_the_repetitions_and_folds_add_nothing():
    rows = (f"{a},{p},{r},{f},{'xyz'[r]},{'mn'[f]},{{}}" for a in "AB" for p in "uv" for r in range(3) for f in (0, 1))
    assert reading(_scores("model,dataset,repeat,fold,shuffle,part,accuracy", rows)).algorithms == ("A", "B")


def with_one_odd_run(measure, odd):
    values = ["0.815", "0.792", odd, "0.831", "0.807", "0.816"]
    rows = (f"{'AB'[n // 3]},u,{n % 3 + 1},{value}" for n, value in enumerate(values))
    return "\n".join([f"algorithm,problem,run,{measure}", *rows])


@pytest.mark.parametrize(
    ("measure", "odd"),
    [("error", "-inf"), ("reward", "inf"), ("accuracy", "999"), ("time", "0"), ("score", "999"), ("score", "inf")],
)
def test_a_result_too_good_to_be_true_may_mark_a_failure(measure, odd):
    data = with_one_odd_run(measure, odd)
    assert answered(data, "failed").failed.tolist() == [False, False, True, False, False, False]
    assert answered(data, "like the others").values[2] == float(odd)


@pytest.mark.parametrize(("measure", "odd"), [("error", "inf"), ("reward", "-inf"), ("error", "999"), ("error", "0")])
def test_a_very_bad_result_or_a_solved_problem_is_not_asked_about(measure, odd):
    assert reading(with_one_odd_run(measure, odd)).values[2] == float(odd)


def test_a_time_that_was_rounded_to_zero_is_a_result():
    assert 0 in reading("solver,instance,time\nA,u,0.00\nB,u,0.02\nA,v,0.31\nB,v,0.32").values


@pytest.mark.parametrize("headers", ["p50,p90,p99", "F1,F2,F0.5"])
def test_percentiles_and_f_scores_are_no_problems(headers):
    first = headers.split(",")[0]
    data = f"model,{headers}\nA,0.61,0.72,0.83\nB,0.64,0.75,0.87"
    assert reading(data, keep=[first]).metrics == [first]


@pytest.mark.parametrize("name", ["{}-10-{}tst.dat", "{}-5dobscv-{}tst", "{}-10-{}tra"])
def test_keel_partitions_are_folds(name):
    rows = (f"{name.format(data, fold)},0.8{fold},0.7{fold}" for data in ("iris", "wine") for fold in (1, 2, 3))
    results = reading("\n".join(["dataset,C45,KNN", *rows]))
    assert (len(results.problems), results.design) == (2, "folds")


def test_a_code_in_a_metric_that_is_not_compared_is_not_asked_about():
    rows = [("A", "u", 0.8, 31.2), ("B", "u", 0.7, 0), ("A", "v", 0.9, 31.4), ("B", "v", 0.6, 40.5)]
    frame = pd.DataFrame(rows, columns=["algorithm", "problem", "accuracy", "time"])
    with pytest.raises(tacostat.InputError, match="may mark a failed run"):
        tacostat.compare(frame, "mean")
    assert tacostat.compare(frame, "mean", metric="accuracy").findings


@pytest.mark.parametrize(("training", "test"), [("tra", "tst"), ("TRA", "TST")])
def test_keel_training_halves_are_left_out_beside_the_test_halves(training, test):
    halves = ((training, 0.99), (test, 0.81))
    rows = (f"{data}-10-{n}{half},{x},{x - n / 50}" for data in ("iris", "wine") for n in (1, 2) for half, x in halves)
    results = reading("\n".join(["dataset,C45,KNN", *rows]))
    assert (results.problems, results.values.max()) == (("iris", "wine"), 0.81)


@pytest.mark.parametrize(
    "data",
    [
        "dataset,SVM,KNN\nD1,0.9,0.8\nD2,0.7,0.6\nD3,0.85,0.75",
        "dataset,SVM,KNN\nd2,0.9,0.8\nd3,0.7,0.6\nd5,0.85,0.75",
    ],
)
def test_numbered_data_sets_are_no_dimensions(data):
    results = reading(data)
    assert (len(results.problems), results.dimensions) == (3, [])


def test_columns_that_may_be_numbered_data_sets_are_asked_about():
    assert answered("algorithm,D1,D2,D3\nSVM,0.9,0.7,0.85\nKNN,0.8,0.6,0.75", "Problems").problems == ("D1", "D2", "D3")
