"""Where the file does not say, reading asks; and each answer does what its label says."""

import pytest

from tacostat.readers import UnclearError
from tacostat.results import MISSING, Reference
from tests.readers.files import answered, noted, question, reading, refusal, runs_of, with_answer, xlsx


def table(header, row, count=6):
    return "\n".join([header, *(row(i) for i in range(1, count + 1))])


def test_unnamed_axes_are_asked_about_in_the_users_own_labels():
    asked = question(",x,y\nu,1,2\nv,3,4")
    assert asked.text == "Which are your algorithms?"
    assert runs_of(answered(",x,y\nu,1,2\nv,3,4", "Algorithms: u, v (column A) · Problems"))["u|y"] == [2]
    assert runs_of(answered(",x,y\nu,1,2\nv,3,4", "Algorithms: x, y"))["y|u"] == [2]


def test_familiar_names_only_put_the_likely_answer_first():
    assert question(",SVM,KNN\nu,1,2\nv,3,4").choices[0].label.startswith("Algorithms: SVM, KNN")
    assert question(",u,v\nSVM,1,2\nKNN,3,4").choices[0].label.startswith("Algorithms: SVM, KNN")


def test_bare_rows_may_be_problems_or_runs():
    assert answered("Foo,Bar\n1,2\n4,3", "Algorithms: Foo, Bar (columns) · Problems").problems == ("1", "2")
    assert runs_of(answered("Foo,Bar\n1,2\n4,3", "Algorithms: Foo, Bar (columns) · Runs"))["Bar|t"] == [2, 3]


def test_a_word_in_the_corner_that_the_names_contradict():
    assert answered("dataset,iris,wine\nSVM,1,2\nKNN,3,4", "Algorithms: SVM, KNN").problems == ("iris", "wine")


def test_a_column_that_splits_the_results_is_never_pooled_in_silence():
    rows = [
        f"{a},{p},{v},{n}" for n, (a, p, v) in enumerate((a, p, v) for a in "AB" for p in "uv" for v in ("on", "off"))
    ]
    data = "\n".join(["algorithm,problem,elitism,cost", *rows])
    assert answered(data, "Part of the algorithm").algorithms == ("A on", "A off", "B on", "B off")
    assert answered(data, "Part of the problem").problems == ("u on", "u off", "v on", "v off")


def test_untitled_tables_of_one_sheet_are_never_pooled_in_silence():
    data = "problem,A,B\nu,1,2\nv,3,4\n\nproblem,A,B\nu,5,6\nv,7,8"
    assert runs_of(answered(data, "Runs"))["B|v"] == [4, 8]


def test_a_time_stamp_is_part_of_no_name():
    cells = [(a, p, r) for a in "ABC" for p in "uvw" for r in (0, 1)]
    rows = [f"{a},{p},at {n // 2 + n % 2 * 50}h,{n * 7 % 19}" for n, (a, p, _) in enumerate(cells)]
    results = reading("\n".join(["algorithm,problem,began,cost", *rows]))
    assert (results.algorithms, results.problems) == (("A", "B", "C"), ("u", "v", "w"))


def test_whole_numbers_do_not_make_a_solver_a_description():
    data = table("instance,Exact,Foo,Bar", lambda i: f"i{i},{100 * i},{101 * i}.5,{102 * i}.25")
    assert reading(data).algorithms == ("Exact", "Foo", "Bar")


@pytest.mark.parametrize(
    ("header", "row", "odd"),
    [
        ("instance,customers,Foo,Bar", lambda i: f"i{i},{10 * i},{i}.5,{i}.25", "customers"),
        ("instance,Foo,Bar,Diff", lambda i: f"i{i},{i}.5,{i}.25,{i}.75", "Diff"),
        ("instance,Foo,Bar,MAE", lambda i: f"i{i},{i}.5,{i}.25,{i}.75", "MAE"),
        ("instance,Foo,Foox,Bar,Barx", lambda i: f"i{i},{i}.5,0.1,{i}.25,0.2", "Foox"),
    ],
)
def test_a_column_unlike_the_algorithms_is_asked_about(header, row, odd):
    data, options = table(header, row), {"layout": "problems-in-rows"}
    assert answered(data, "Leave out", **options).algorithms == ("Foo", "Bar")
    assert odd in answered(data, "Yes", **options).algorithms


def test_a_row_named_mean_goes_only_if_it_is_the_mean():
    assert reading("alg,p,q\nA,1,2\nB,3,4\nMean,2,3").algorithms == ("A", "B")
    assert answered("alg,p,q\nA,1,2\nB,3,4\nMean,20,1", "Yes").algorithms == ("A", "B", "Mean")
    assert reading("alg,p,q\nA,1,2\nB,3,4\nMean,2,3", keep=["Mean"]).algorithms == ("A", "B", "Mean")


def test_a_row_that_is_the_mean_goes_in_any_language():
    data = "problem,A,B\nu,1.5,2.5\nv,2,9\nw,4,3\nx,8,7\nkeskiarvo,3.875,5.375"
    assert reading(data).problems == ("u", "v", "w", "x")


LONG = "algorithm,problem,{}\nA,u,1,2,7\nB,u,3,4,7\nA,v,5,6,8\nB,v,7,9,8"


def test_an_unknown_column_behind_a_known_measure_is_offered():
    results = reading(LONG.format("rmse,wobble,season"))
    assert results.metrics == ["rmse"] and noted(results, "not compared", "wobble", "season")
    assert reading(LONG.format("rmse,wobble,season"), keep=["wobble"]).metrics == ["rmse", "wobble"]


def test_an_unknown_column_in_front_may_be_the_main_measure():
    data = LONG.format("bins,time,season")
    assert [choice.label for choice in question(data).choices[:2]] == ["bins", "time"]
    assert runs_of(answered(data, "bins"))["B|v|bins"] == [7]


def test_choosing_a_measure_changes_nothing_else():
    rows = (f"{a},u,{step},{9 - step / 100},{step / 7}" for a in "AB" for step in (100, 200))
    data = "algorithm,problem,evaluations,cost,time\n" + "\n".join(rows)
    whole, chosen = runs_of(reading(data)), runs_of(reading(data, value_column=["cost"]))
    assert chosen == {cell: runs for cell, runs in whole.items() if "cost" in cell} and "A|u|cost|m200" in chosen


def test_choosing_a_sheet_changes_nothing_else():
    book = {"t.xlsx": xlsx({"Accuracy": "problem,A,B\nu,0.5,0.6", "Time": "problem,A,B\nu,3,4"})}
    assert runs_of(reading(book, sheet=["Time"])) == {k: v for k, v in runs_of(reading(book)).items() if "Time" in k}


BAD = "problem,A,B\nu,1,timeout\nv,oops,2\nw,3,4"


def test_all_bad_cells_are_reported_at_once():
    assert all(word in refusal(BAD) for word in ("cell C2", '"timeout"', "cell B3", '"oops"'))
    assert answered(BAD, "failed").failed.tolist() == [False, True, True, False, False, False]
    assert answered(BAD, "not made").has_status([MISSING]).tolist() == [False, True, True, False, False, False]


def test_a_bad_cell_that_is_not_compared_blocks_nothing():
    assert reading("algorithm,problem,cost,wobble\nA,u,1,x1\nB,u,2,3\nC,u,3,4").metrics == ["cost"]
    assert answered("problem,A,B,C\nu,1,2,x\nv,3,4,5", "Leave out C").algorithms == ("A", "B")


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [("status", "ok", "timeout"), ("runstatus", "ok", "memout"), ("found", "True", "False"), ("timeout", "0", "1")],
)
def test_a_status_column_marks_failed_runs(header, good, bad):
    results = reading(f"solver,instance,runtime,{header}\nA,u,50,{good}\nB,u,1,{bad}")
    assert (results.failed.tolist(), results.values.tolist()) == ([False, True], [50, 1])


def test_an_unknown_status_is_asked_about():
    data = "solver,instance,runtime,status\nA,u,50,ok\nB,u,1,wedged"
    assert answered(data, "Failed: wedged").failed.tolist() == [False, True]
    assert not answered(data, "not failures").failed.any()
    assert reading(data.replace("status", "end"), status_column="end", failed_status=["wedged"]).failed[1]


def test_missing_the_target_fails_the_time_and_not_the_value_found():
    results = reading("solver,instance,cost,time,solved\nA,u,5,60,False\nB,u,4,9,True")
    assert results.failed.tolist() == [False, True, False, False]


def test_best_known_values_are_no_algorithm():
    for results in (reading("instance,BKS,A,B\nu,9,10,11"), reading("instance,Z,A,B\nu,9,10,11", reference_column="Z")):
        assert (results.algorithms, results.references) == (("A", "B"), (Reference("u", 9),))


def test_a_question_carries_the_plan_so_far():
    with pytest.raises(UnclearError) as caught:
        reading(",x,y\nu,1,2\nv,3,4")
    assert {facet.key for facet in caught.value.plan.tables[0].facets if facet.role == "unknown"} == {
        "column:A",
        "header:1",
    }


def test_a_column_that_the_algorithms_do_not_share_names_no_problem():
    rows = [f"{a},{area},tour {a}{area} end,{n}" for n, (a, area) in enumerate((a, z) for a in "ABC" for z in "uvw")]
    assert reading("\n".join(["algorithm,area,route,cost", *rows])).problems == ("u", "v", "w")


def test_a_first_column_that_rises_by_one_step_labels_the_rows():
    results = reading(
        table("budget_x,Foo,Bar", lambda i: f"{5 * i},{i % 3}.5,{i % 4}.25", 8), layout="problems-in-rows"
    )
    assert (results.algorithms, results.problems[:2]) == (("Foo", "Bar"), ("5", "10"))


def test_a_time_stamp_in_a_files_name_tells_runs_apart():
    files = {f"{a}_2024050{r}_1{len(a)}3000.csv": f"F1,F2\n{r},{len(a)}" for a in ("Foo", "Quux") for r in (1, 2)}
    assert runs_of(reading(files))["Quux|F01"] == [1, 2]


def test_unheaded_columns_may_be_measures():
    files = {"Foo.txt": "48 0.1\n31 0.3\n77 0.2", "Bar.txt": "50 0.4\n30 0.1\n70 0.6"}
    assert runs_of(answered(files, "(files) · Problems: the rows · Measures", "1"))["Bar|3|1"] == [70]


def test_an_identifier_for_each_row_does_not_hide_the_problems():
    rows = (
        f"e{n},{a},{share},{n * 3 % 7}" for n, (a, share) in enumerate((a, s) for a in "AB" for s in (0.1, 0.2, 0.4))
    )
    data = "\n".join(["job,method,wobble,cost", *rows])
    assert (reading(data).algorithms, reading(data).problems) == (("A", "B"), ("0.1", "0.2", "0.4"))


def test_folders_may_be_the_problems_of_one_algorithm():
    files = {f"{folder}/{seed}.txt": f"{seed}.5" for folder in "uv" for seed in (1, 2, 3)}
    assert answered(files, "only one · Problems: u, v").problems == ("u", "v")


def test_a_line_of_settings_is_no_header():
    files = {f"F{n}.txt": f"name:A,size:5,rate:0.3;function:{n},budget:100\n1.5\n0.5\n2.5" for n in (1, 2)}
    assert list(runs_of(reading(files)).values()) == [[1.5, 0.5, 2.5]] * 2


def test_too_many_readings_are_narrowed_down_step_by_step():
    cells = [(a, b, c, d) for a in "AB" for b in "uv" for c in "pq" for d in "xy"]
    data = "\n".join(["k1,k2,k3,k4,cost", *(f"{','.join(cell)},{n * 7 % 16}" for n, cell in enumerate(cells))])
    choices = question(data).choices
    narrowed = with_answer({}, next(choice for choice in choices if "ask me" in choice.label))
    assert len(narrowed["role"]) == 1 and len(question(data, **narrowed).choices) < len(choices)


def test_a_text_that_two_algorithms_share_by_chance_names_no_problem():
    cells = [(a, kind, size) for a in "ABC" for kind in "uvw" for size in ("big", "small")]
    rows = (f"{a},{kind},{size},from {n % 17} up,{n}" for n, (a, kind, size) in enumerate(cells))
    assert len(answered("\n".join(["algorithm,kind,shape,range,cost", *rows]), '(column "kind") and').problems) == 6


def test_the_dates_of_folds_name_nothing():
    data = "fold,since,SVM,KNN\n1,2020-01-01,1,2\n2,2020-02-01,4,3\n3,2021-01-01,5,7"
    assert runs_of(reading(data))["KNN|t"] == [2, 3, 7]
