"""Labels that are easily missed or mistaken: steps, sizes, blocks of columns and numbered folders."""

import json
import random

import pytest

from tests.readers.files import answered, question, reading, runs_of, xlsx, zipped


def table(header, rows):
    """Each `{}` in a row becomes a number of its own."""
    draw = random.Random(0).uniform
    return "\n".join([header, *(row.format(*(round(draw(1, 9), 3) for _ in range(9))) for row in rows)])


def log(step):
    rows = (
        f"{a},{p},{seed},{100 * n},{(seed + ord(a) + ord(p)) / n}"
        for a in "AB"
        for p in "uv"
        for seed in (1, 2)
        for n in range(1, 13)
    )
    return table(f"algorithm,problem,seed,{step},error", rows)


@pytest.mark.parametrize("step", ["step_count", "func_evals", "evaluations used", "Generation No."])
def test_a_count_of_steps_holds_milestones(step):
    results = reading(log(step))
    assert (results.problems, len(results.slices)) == (("u", "v"), 12)


def test_a_count_with_many_values_in_each_run_is_asked_about():
    assert answered(log("n_queries"), "Steps of one run").problems == ("u", "v")


def test_final_results_are_not_stacked_on_their_curves():
    finals = (f"{a},{p},{seed},{(seed + ord(a) + ord(p)) / 12}" for a in "AB" for p in "uv" for seed in (1, 2))
    files = {"curves.csv": log("step"), "finals.csv": table("algorithm,problem,seed,error", finals)}
    assert runs_of(reading({"r.zip": zipped(files)})) == runs_of(reading(log("step")))


def test_a_count_that_each_run_found_names_no_problem():
    found = {"A": (7, 5, 6, 7, 4, 6, 5, 6, 6), "B": (6, 6, 4, 5, 7, 5, 6, 7, 5)}
    files = {f"{a}.csv": table("cost,n_routes", (f"{{}},{n}" for n in counts)) for a, counts in found.items()}
    assert len(answered(files, "Not used: 7, 5").problems) == 1


def test_a_size_that_only_some_problems_vary_is_not_pooled():
    cases = [(p, 1) for p in "klmnopqrstuvwxyz"] + [("u", 2), ("v", 2), ("v", 4)]
    rows = (f"{p},{n},{a},{{}}" for a in "AB" for p, n in cases for _ in range(3))
    assert len(reading(table("instance,n,algorithm,cost", rows)).problems) == len(cases)


def test_sheets_of_different_shapes_may_be_the_algorithms():
    runs = [f"{run},{{}},{{}},{{}}" for run in range(1, 5)]
    sheets = {
        "Swap": table("run,north,south,east", runs),
        "Shift": table("run,north,south,west,harbour", (f"{row},{{}}" for row in runs)),
    }
    results = answered({"t.xlsx": xlsx(sheets)}, "only one in this table")
    assert (results.algorithms, len(results.problems)) == (("Swap", "Shift"), 5)


@pytest.mark.parametrize("header", ["\n,cost,time,cost,time", ",cost,time,cost2,time2", ",cost,time,cost.1,time.1"])
def test_names_above_repeated_blocks_are_part_of_the_header(header):
    sheet = f"instance,Tabu,,Greedy,\n{header}\nu,1.5,2.5,3.5,4.5\nv,5.5,6.5,7.5,8.5"
    assert runs_of(reading({"t.xlsx": xlsx({"Sheet1": sheet})}))["Greedy|v|time"] == [8.5]


def test_numbered_names_under_a_title_keep_their_numbers():
    data = table("Costs,,,,\ninstance,NSGA,SPEA,NSGA2,SPEA2", (f"{p},{{}},{{}},{{}},{{}}" for p in "uvw"))
    assert reading(data).algorithms == ("NSGA", "SPEA", "NSGA2", "SPEA2")


def test_remarks_on_some_headers_do_not_hide_their_parts():
    header = "instance,Local_Search_cost (old),Tabu_cost (new),Local_Search_time,Tabu_time"
    results = reading(table(header, (f"{p},{{}},{{}},{{}},{{}}" for p in "uvw")))
    assert (results.algorithms, results.metrics) == (("Local_Search", "Tabu"), ["cost", "time"])


def test_numbered_folders_may_be_runs_on_one_problem():
    files = {f"{a}/batch_{n}/out.csv": f"cost,time\n{n + ord(a)}.5,{n}.25" for a in "AB" for n in range(3)}
    results = answered({"r.zip": zipped(files)}, "Algorithms: A, B (folders) · Runs")
    assert runs_of(results)[f"A|{results.problems[0]}|cost"] == [65.5, 66.5, 67.5]


def test_a_list_named_after_folds_holds_folds():
    data = json.dumps({"Tree": {"cv_scores": [0.81, 0.84, 0.8]}, "Forest": {"cv_scores": [0.9, 0.88, 0.93]}})
    results = reading({"t.json": data})
    assert (results.design, results.folds) == ("folds", 3)


def test_a_lone_r2_is_no_second_run():
    assert reading("model,dataset,r2\nA,u,0.5\nB,u,0.6\nA,v,0.7\nB,v,0.8").metrics == ["r2"]


def test_a_question_shows_where_long_names_differ():
    header = ",".join(["", *(f"experiments/spring/long_sweep/{name}" for name in ("left", "right"))])
    assert "…sweep/left, …sweep/right" in question(table(header, ["u,{},{}", "v,{},{}"])).choices[0].label


def test_the_seeds_steps_and_folds_of_blocks_side_by_side_are_no_problems():
    data = "A,,,B,,\n{0},F1,F2,{0},F1,F2\n1,5,6,{1},7,8\n2,4,3,{2},9,2"
    assert runs_of(reading(data.format("seed", 8, 9)))["B|F01"] == [7, 9]
    assert runs_of(reading(data.format("epoch", 1, 2)))["B|F01|m2"] == [9]
    for header in ("epoch", "fold"):
        assert answered(data.format(header, 8, 9), "Leave out").problems == ("F01", "F02")


@pytest.mark.parametrize("counts", [random.Random(1).choices([3, 4, 5], k=60), [14, 15] * 30])
def test_a_count_that_differs_between_runs_is_asked_about(counts):
    cells = [f"{a},{p}" for a in "AB" for p in "uvw" for _ in range(10)]
    data = table("model,dataset,n_cases,error", (f"{c},{n},{{}}" for c, n in zip(cells, counts, strict=True)))
    assert answered(data, "Not used").problems == ("u", "v", "w")


def test_only_r1_r2_r3_are_runs():
    rows = [f"{a},{p},{{}},{{}},{{}}" for a in "AB" for p in "uv"]
    assert len(runs_of(reading(table("model,dataset,R1,R2,R3", rows)))["A|u"]) == 3
    for measures in ("R1,R2,RL", "R@1,R@2,R@3"):
        assert question(table(f"model,dataset,{measures}", rows)).text == "Which measure do you want to compare?"


def test_a_word_among_numbered_folds_is_no_fold():
    rows = (f"{a},{p},{fold},{{}}" for a in "AB" for p in "uv" for fold in (1, 2, 3, "holdout"))
    assert reading(table("model,dataset,fold,error", rows)).folds == 3


def test_a_result_with_no_header_of_its_own_can_be_compared():
    data = "instance,A,{0},B,{0}\nu,10.5,1.5,20.5,2.5\nv,30.5,3.5,40.5,4.5"
    assert runs_of(reading(data.format("time")))["B|v|value"] == [40.5]
    assert runs_of(reading(data.format("gap"), value_column=["value"]))["B|v"] == [40.5]
    assert runs_of(reading(data.format("±")))["B|v"] == [40.5]


def test_a_column_beside_the_blocks_is_not_their_result():
    data = table("instance,Record,A,,B,\n,,length,time,length,time", (f"{p},{{}},{{}},{{}},{{}},{{}}" for p in "uvw"))
    assert "value" not in [
        choice.label for choice in question(data, role=["header:1=algorithm", "header:2=metric"]).choices
    ]
