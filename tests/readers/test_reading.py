"""Several tables as one comparison: who is who, and what may be put together."""

import re

import pytest

from tacostat.errors import TooLargeError
from tacostat.readers.templates import TEMPLATES
from tacostat.render import OutputOptions, render
from tacostat.resources import resource_folder
from tacostat.results import Slice
from tacostat.settings import Settings
from tests.readers.files import answered, noted, reading, refusal, runs_of, xlsx, zipped
from tests.support import ROOT, random_results, report_of

ONE, TWO = "F1\n1", "F1\n2"
FIRST, SECOND = "alg,F1\nA,1\nB,2", "alg,F1\nA,3\nB,4"
APART = {"DE|F01": [1], "PSO|F01": [2]}


def log(function, dimension, error):
    return f"funcid,dim,milestone,error\n{function},{dimension},100,{error}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"t.xlsx": xlsx({"DE": ONE, "PSO": TWO})},
        {"DE.csv": ONE, "PSO.csv": TWO},
        {"w/DE.csv": ONE, "w/PSO.csv": TWO, "w/.DS_Store": b"\0", "w/run.py": "alg,F1\nx,1", "w/README": "alg,F1\nx,1"},
        {f"DE/{'7' * 60}x.csv": ONE, f"PSO/{'7' * 60}x.csv": TWO},
        {"DE.xlsx": xlsx({"Sheet1": ONE}), "PSO.xlsx": xlsx({"Hoja1": TWO})},
        {"DE.xlsx": xlsx({"Fitness table": ONE}), "PSO.xlsx": xlsx({"Fitness table": TWO})},
        {"DE.xlsx": xlsx({"Sheet1": ONE}), "other.xlsx": xlsx({"PSO": TWO})},
        {"work/results_DE/best.csv": ONE, "work\\results_PSO\\best.csv": TWO},
        {"DE.zip": zipped({"results.csv": ONE}), "PSO.zip": zipped({"results.csv": TWO})},
        {"t.csv": f"DE\n{ONE}\n\nPSO\n{TWO}"},
        {"t.xlsx": xlsx({"Mean": "alg,F1\nDE,1\nPSO,2", "Std": "alg,F1\nDE,8\nPSO,9"})},
        {"t.xlsx": xlsx({"DE": ONE, "PSO": TWO, "Settings": "parameter,value\npopulation,50\nstrategy,rand"})},
    ],
)
def test_the_name_comes_from_whatever_tells_the_algorithms_apart(files):
    assert runs_of(reading(files)) == APART


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"t.xlsx": xlsx({"Sheet1": ONE, "Sheet2": TWO})}, {"Sheet1|F01": [1], "Sheet2|F01": [2]}),
        ([("results.csv", ONE), ("results.csv", TWO)], {"results|F01": [1], "results (2)|F01": [2]}),
        ({"DE/run1.csv": ONE, "DE/run2.csv": ONE, "PSO/run1.csv": TWO}, {"DE|F01": [1, 1], "PSO|F01": [2]}),
        ({"DE/1.csv": ONE, "DE/2.csv": ONE, "PSO/1.csv": TWO}, {"DE|F01": [1, 1], "PSO|F01": [2]}),
        ({"t.xlsx": xlsx({"DE_10D": ONE, "DE_30D": TWO})}, {"DE|F01|d10": [1], "DE|F01|d30": [2]}),
        ({"DE_10.csv": "dim,F1\n10,1", "DE_30.csv": "dim,F1\n30,2"}, {"DE|F01|d10": [1], "DE|F01|d30": [2]}),
        (
            {"t.xlsx": xlsx({"F1": "Foo,Bar\n1,2\n3,4", "F2": "Foo,Bar\n5,6"})},
            {"Foo|F01": [1, 3], "Bar|F01": [2, 4], "Foo|F02": [5], "Bar|F02": [6]},
        ),
        ({"t.csv": "alg,graph,value\nA,u,1\nA,v,2"}, {"A|u": [1], "A|v": [2]}),
        ({"u.csv": "alg,run,error\nA,1,1", "v.csv": "alg,run,error\nA,1,2"}, {"A|u|error": [1], "A|v|error": [2]}),
        (
            {"a.csv": "alg,problem,Accuracy\nA,p,1", "b.csv": "alg,problem,accuracy\nB,p,0"},
            {"A|p|Accuracy": [1], "B|p|Accuracy": [0]},
        ),
        ({"a.csv": "alg,x,y\nA,1,2", "b.csv": ",B\nx,3\ny,4"}, {"A|x": [1], "A|y": [2], "B|x": [3], "B|y": [4]}),
    ],
)
def test_names_say_the_run_dimension_problem_or_metric(files, expected):
    assert runs_of(reading(files)) == expected


@pytest.mark.parametrize(
    ("names", "slices"),
    [
        (("D10", "D30"), ("d10", "d30")),
        (("50%", "100%"), ("m50", "m100")),
        (("Accuracy", "Time"), ("Accuracy", "Time")),
    ],
)
def test_named_sheets_of_the_same_algorithms_are_never_pooled(names, slices):
    runs = runs_of(reading({"t.xlsx": xlsx(dict(zip(names, (FIRST, SECOND), strict=True)))}))
    assert [runs[f"A|F01|{part}"] for part in slices] == [[1], [3]]


@pytest.mark.parametrize(
    ("files", "answer", "cell", "runs"),
    [
        ({"t.xlsx": xlsx({"10": FIRST, "30": SECOND})}, "Dimensions", "A|F01|d30", [3]),
        ({"t.xlsx": xlsx({"small": FIRST, "large": SECOND})}, "Measures", "A|F01|large", [3]),
        ({"a.csv": FIRST, "b.csv": SECOND}, "Runs", "A|F01", [1, 3]),
        ({"A.csv": "name,value\nu,1\nv,2", "B.csv": "name,value\nu,3\nv,4"}, "Algorithms: A, B", "B|u", [3]),
        ({"A/u.txt": "1\n5", "A/v.txt": "2", "B/u.txt": "3", "B/v.txt": "4"}, "(folders) · Problems: u", "A|u", [1, 5]),
    ],
)
def test_names_that_say_nothing_are_asked_about(files, answer, cell, runs):
    assert runs_of(answered(files, answer))[cell] == runs


def test_the_accuracy_of_an_optimiser_is_not_taken_for_a_gain():
    assert reading({"accuracy.csv": "alg,p,q\nA,0.9,0.8"}).metrics == ["accuracy"]
    assert reading("Solution accuracy\nalg,p,q\nA,1e-8,4500").metrics == []


@pytest.mark.parametrize(
    "second", [("a.csv", FIRST), ("copy.xlsx", xlsx({"Sheet1": FIRST})), ("b.csv", "alg,F1\nA,1\nC,7")]
)
def test_copies_count_once(second):
    results = reading([("a.csv", FIRST), second])
    assert runs_of(results)["A|F01"] == [1]
    assert noted(results, second[0], "once")


def test_a_typed_name_goes_to_the_one_algorithm_that_has_none():
    assert reading({"x.xlsx": xlsx({"Foo": ONE})}, name="Mine").algorithms == ("Mine",)
    assert reading({"x.csv": ONE, "a.csv": FIRST}, name="Mine").algorithms == ("Mine", "A", "B")
    assert reading({"x.csv": ONE, "y.xlsx": xlsx({"DE": TWO})}, name="Mine").algorithms == ("Mine", "DE")
    logs = {f"results_{f}_{d}.txt": log(f, d, 1) for f in (1, 2) for d in (10, 30)}
    assert reading(logs, name="Mine").algorithms == ("Mine",)
    assert reading(FIRST, name="Mine").notes == ()
    assert noted(reading({"x.csv": ONE, "y.csv": TWO}, name="Mine"), "Mine", "not used")


def test_renaming():
    table = "alg,F1\nF=0.5,1\nB,2"
    assert reading(table, rename=("F=0.5=DE", "B = PSO")).algorithms == ("DE", "PSO")
    joined = reading(table, rename=("F=0.5=B",))
    assert runs_of(joined) == {"B|F01": [1, 2]} and noted(joined, "put together")
    assert 'no algorithm "C"' in refusal(table, rename=("C=D",))


@pytest.mark.parametrize("slip", ["IRIS", "iris.", "ｉｒｉｓ"])
def test_a_misspelt_name_joins_the_usual_one(slip):
    results = reading(f"alg,problem,value\nA,{slip},1\nA,iris,2\nB,iris,3\nB,iris,4")
    assert runs_of(results) == {"A|iris": [1, 2], "B|iris": [3, 4]}
    assert noted(results, slip)


def test_two_algorithms_may_differ_in_letter_case_alone():
    results = reading("alg,F1,F2\nSaDE,1,2\nSADE,3,4")
    assert results.algorithms == ("SaDE", "SADE") and noted(results, "kept apart")


def test_a_fault_in_one_of_many_logs_is_located():
    logs = {f"A/results_{f}_10.txt": log(f, 10, "oops" if f == 3 else 1) for f in range(1, 6)}
    assert "A/results_3_10.txt, cell D2" in refusal(logs)


@pytest.mark.parametrize(
    ("limit", "noun"),
    [
        ("max_values", "values"),
        ("max_algorithms", "algorithms"),
        ("max_problems", "problems"),
        ("max_slices", "dimensions"),
    ],
)
def test_limits_hold_over_all_files_together(limit, noun):
    files = {f"{n}.csv": f"alg,dim,F{n}\nA{n},{n},1" for n in range(1, 5)}
    assert noun in refusal(files, Settings(**{limit: 3}), TooLargeError)
    assert len(reading(files, Settings(**{limit: 4})).values) == 4


def test_every_template_is_listed_and_reads_as_a_comparison():
    folder = resource_folder("static") / "templates"
    assert {template.filename for template in TEMPLATES} == {path.name for path in folder.iterdir()}
    for path in folder.iterdir():
        results = reading({path.name: path.read_bytes()})
        assert results.algorithms[-1] == "Mine" and len(results.algorithms) > 1 and len(results.problems) > 2


def test_the_examples_in_the_docs_read_as_their_layouts():
    examples = re.findall(r"```csv\n(.*?)```", (ROOT / "docs" / "file-formats.md").read_text(encoding="utf-8"), re.S)
    layouts = ["algorithms-in-rows", "problems-in-rows", "long", "runs-in-columns", "long"]
    assert [reading(example).layout for example in examples] == layouts


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_our_own_export_of_the_means_reads_back(kind):
    slices = [Slice("IGD+", dimension, milestone) for dimension in (10, 30) for milestone in (50.0, 100.0)]
    results = random_results(3, 4, 5, slices).rename_algorithms({"A1": "=1+1", "A2": "Añil"})
    download = render(report_of("mean", results), OutputOptions(format=kind))
    back = reading({download.filename: download.content})
    assert runs_of(back) == {cell: [pytest.approx(sum(runs) / 5, 1e-14)] for cell, runs in runs_of(results).items()}


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_our_export_of_ranks_is_not_taken_for_results(kind):
    download = render(report_of("ranking", random_results()), OutputOptions(format=kind))
    assert "is a report" in refusal({download.filename: download.content})


def test_sheets_under_one_header_keep_their_own_rows_notes_and_faults():
    header, rows = "milestone,dimension,F1\n", "1,30,3\n50,30,2\n100,30,1"
    assert runs_of(reading({"t.xlsx": xlsx({"A": header + "100,10,5\n100,10,6", "B": header + "100,30,7"})})) == {
        "A|F01|d10|m100": [5, 6],
        "B|F01|d30|m100": [7],
    }
    stray = reading({"t.xlsx": xlsx({"A": header + rows, "B": header + "100,10,9\n" + rows})})
    assert stray.dimensions == [30] and noted(stray, "sheet B", "stray")
    assert "sheet B, cell B2" in refusal({"t.xlsx": xlsx({"A": header + rows, "B": header + "1,2.5,9"})})


def test_a_sheet_that_shares_nothing_with_the_results_is_skipped():
    results = reading({"t.xlsx": xlsx({"Info": "Algorithm,DE\nRuns,30", "Data": "alg,p,q\nA,1,2"})})
    assert results.algorithms == ("A",) and noted(results, "Skipped", "Info")


def test_one_folder_of_logs_is_in_numeric_order():
    logs = {f"DE/results_{f}_10.txt": f"funcid,dim,milestone,error\n{f},10,100,1.5" for f in (10, 1, 2)}
    assert reading(logs).problems == ("F01", "F02", "F10")


def test_a_lone_files_name_states_its_dimension():
    table = "F1,F2\n1.5,2.5"
    assert (reading({"DE_D30.csv": table}).dimensions, reading({"CNN_1D.csv": table}).dimensions) == ([30], [])


@pytest.mark.parametrize("fold", [lambda i: i, lambda i: i % 5], ids=["counting on", "starting again"])
def test_the_folds_are_those_of_one_repetition(fold):
    rows = (f"{name},iris,{i // 5},{fold(i)},0.{i + 50}" for name in "AB" for i in range(20))
    assert reading("algorithm,dataset,repeat,fold,accuracy\n" + "\n".join(rows)).folds == 5
