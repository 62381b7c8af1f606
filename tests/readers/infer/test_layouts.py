"""Each kind of table that people have, and its right reading."""

import pytest

from tests.readers.files import noted, reading, refusal, runs_of, xlsx

MEANS = {"DE|F01": [1.5], "PSO|F01": [2.5], "DE|F02": [3.5], "PSO|F02": [4.5]}
WIDE = "alg,F1,F2\nDE,1.5,3.5\nPSO,2.5,4.5"

SAME_MEANS = {
    "titles and gaps": "Our results\n\n,alg,F1,,F2\n,DE,1.5,,3.5\n\n,PSO,2.5,,4.5\n\nSource: the cluster, 30 runs",
    "details above": "Runs,30\nAuthor,Ana\n" + WIDE,
    "groups and units": "Details,Values,\nalg,F1,F2\n,(s),(s)\nDE,1.5,3.5\nPSO,2.5,4.5",
    "index and remarks": ",ALG ,f1,F02,Remarks\n0,DE,1.5,3.5,ok\n1,PSO,2.5,4.5,slow",
    "seed and time": "F2,F1,seed,time,algoritmo\n3.5,1.5,42,9.1,DE\n4.5,2.5,42,9.7,PSO",
    "summaries both ways": "alg,F1,F2,Mean\nDE,1.5,3.5,2.5\nPSO,2.5,4.5,3.5\nMean,2,4,3\nTotal,4,8,6",
    "a download": ",DE,PSO\nBest,2,0\nF01,1.5,2.5\nF02,3.5,4.5",
    "a split corner": "Problem\\Algorithm,DE,PSO\nF1,1.5,2.5\nF2,3.5,4.5\nAvg. rank,1,2",
    "sections": "problem,DE,PSO\nUnimodal\nF1,1.5,2.5\nMultimodal\nF2,3.5,4.5",
    "signs and a tally": "Var1,Var2,Var3\n,DE,PSO\nF1,1.5 (0.1),2.5 (0.2) +\nF2,3.5 (0.1),4.5 (0.2) -\n,,1/1/0",
    "mean under a merged name": "Function,DE,,PSO,\n,Mean,Std,Mean,Std\nF1,1.5,9,2.5,9\nF2,3.5,9,4.5,9",
    "pandas' two levels": "algorithm,DE,DE,PSO,PSO\n,std,mean,std,mean\nproblem,,,,\nF1,9,1.5,9,2.5\nF2,9,3.5,9,4.5",
    "suffixes": "dataset,DE_mean,DE_std,PSO (mean),PSO (std)\nF1,1.5,9,2.5,9\nF2,3.5,9,4.5,9",
    "statistic rows": "Function,,DE,PSO\nF1,Best,0,0\n,Mean,1.5,2.5\n,Std,9,9\nF2,Best,0,0\n,Mean,3.5,4.5\n,Std,9,9",
    "parameters": "No.,instance,n,BKS,DE,PSO\n1,F1,100,0.5,1.5,2.5\n2,F2,200,0.7,3.5,4.5",
    "long, with deviations": "method,function,mean,std\nDE,1,1.5,9\nDE,2,3.5,9\nPSO,1,2.5,9\nPSO,2,4.5,9",
    "long, merged cells": "algorithm,problem,value\nDE,F1,1.5\n,F2,3.5\nPSO,F1,2.5\n,F2,4.5",
    "long, no header": "DE,F1,1.5\nDE,F2,3.5\nPSO,F1,2.5\nPSO,F2,4.5",
    "long, with ids": "model,dataset_id,dataset,value\nDE,7,F1,1.5\nDE,8,F2,3.5\nPSO,7,F1,2.5\nPSO,8,F2,4.5",
    "a repeated header": "alg,F1,F2\nDE,1.5,3.5\nalg,F1,F2\nPSO,2.5,4.5",
    "pandas' describe": "alg,problem,count,mean,std,25%,50%\nDE,F1,9,1.5,9,9,9\nDE,F2,9,3.5,9,9,9\n"
    "PSO,F1,9,2.5,9,9,9\nPSO,F2,9,4.5,9,9,9",
    "a pandas series": ",,0\nDE,F1,1.5\nDE,F2,3.5\nPSO,F1,2.5\nPSO,F2,4.5",
    "a series' index reset": "level_0,level_1,0\nDE,F1,1.5\nDE,F2,3.5\nPSO,F1,2.5\nPSO,F2,4.5",
    "a pivot's margins": "problem,DE,PSO,All\nF1,1.5,2.5,2\nF2,3.5,4.5,4\nAll,2.5,3.5,3",
    "repeated headers renamed": "problem,DE,std,PSO,std.1\nF1,1.5,9,2.5,9\nF2,3.5,9,4.5,9",
    "numbered functions, two levels": ",DE,,PSO,\nFunction,Mean,Std,Mean,Std\n1,1.5,9,2.5,9\n2,3.5,9,4.5,9",
    "deviations underneath": "problem,DE,PSO\nF1,1.5,2.5\n,(0.1),(0.2)\nF2,3.5,4.5\n,±0.1,±0.2",
    "statistics in the labels": "problem,DE,PSO\nF1 mean,1.5,2.5\nF1 std,9,9\nF2 mean,3.5,4.5\nF2 std,9,9",
    "closing rows": "problem,DE,PSO\nF1,1.5,2.5\nF2,3.5,4.5\nGeomean,9,9\nDesv. típica,9,9\nTotal time,9,9\nLoss,0,2",
    "a row of bare units": "alg,F1,F2\n,$,ms\nDE,1.5,3.5\nPSO,2.5,4.5",
    "a total with no label": "alg,F1,F2\nDE,1.5,3.5\nPSO,2.5,4.5\n,4,8",
    "scratch cells": "alg,F1,F2,,\nDE,1.5,3.5,,0.7\nPSO,2.5,4.5,,check\n,,,,9",
    "side by side": "problem,DE,,problem,PSO\nF1,1.5,,F2,4.5\nF2,3.5,,F1,2.5",
    "a label amid its block": "algorithm,problem,stat,value\n,F1,std,9\nDE,F1,mean,1.5\n,F2,mean,3.5\n,F1,std,9\n"
    "PSO,F1,mean,2.5\n,F2,mean,4.5",
    "marked for LaTeX": "problem,DE,PSO\nF1,\\textbf{1.5},2.5+0.1\nF2,\\cellcolor{red!20}3.5,4.5",
    "progress in a cell": "algorithm,problem,value\nDE,F1,[9 7 4 2 1.5]\nDE,F2,[3.5]\nPSO,F1,[3 2.5]\nPSO,F2,4.5",
    "a function never run": "alg,F1,F2,F3\nDE,1.5,3.5,\nCMA,,,\nPSO,2.5,4.5,",
}


@pytest.mark.parametrize("kind", SAME_MEANS)
def test_one_table_in_many_shapes(kind):
    for files in ({"t.csv": SAME_MEANS[kind]}, {"t.xlsx": xlsx({"Sheet1": SAME_MEANS[kind]})}):
        results = reading(files)
        assert runs_of(results) == MEANS
        assert (results.algorithms, sorted(results.problems)) == (("DE", "PSO"), ["F01", "F02"])


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("titles and gaps", ["skipped", "Our results"]),
        ("index and remarks", ["left out", "Remarks"]),
        ("a download", ["sum up", "Best"]),
        ("suffixes", ["only the mean", "std"]),
        ("parameters", ["left out", '"n"']),
        ("long, merged cells", ["label above"]),
        ("a function never run", ["no value", "F03"]),
    ],
)
def test_what_is_skipped_is_noted(kind, words):
    assert noted(reading(SAME_MEANS[kind]), *words)


def test_a_clean_table_has_no_notes():
    assert reading(WIDE).notes == ()


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "Size,Foo,Bar\n100,1,2\n100,3,4\n200,5,6",
            {"Foo|Size=100": [1, 3], "Bar|Size=100": [2, 4], "Foo|Size=200": [5], "Bar|Size=200": [6]},
        ),
        ("Problem,M,D,Foo\nDTLZ1,3,7,1.5\n,5,9,2.5", {"Foo|DTLZ1 M=3": [1.5], "Foo|DTLZ1 M=5": [2.5]}),
        ("Function,Dim,Foo\nF1,30,1\nF14,2,2\nF15,4,3", {"Foo|F01": [1], "Foo|F14": [2], "Foo|F15": [3]}),
        ("Function,D,Foo\nF1,10,1\nF1,30,2", {"Foo|F01|d10": [1], "Foo|F01|d30": [2]}),
        (",F1\nRun 1,1\nRun 2,2\nMean,1.5", {"t|F01": [1, 2]}),
        ("F,Foo\n1,5\n2,6", {"Foo|F01": [5], "Foo|F02": [6]}),
        ("alg,problem,foo_acc,bar_acc\nA,p,1,2", {"A|p|foo_acc": [1], "A|p|bar_acc": [2]}),
        ("dataset,Model,Base\np,10,20", {"Model|p": [10], "Base|p": [20]}),
        (
            "problem,NA,None,X\np,1,2,3\nq,4,5,6",
            {f"{a}|{p}": [n + 3 * (p == "q")] for n, a in enumerate(["NA", "None", "X"], 1) for p in "pq"},
        ),
        ("problem,A,std,B,std\np,1,9,2,9", {"A|p": [1], "B|p": [2]}),
        (
            "Problem,A,,,B,,\n,Best,Mean,Time,Best,Mean,Time\np,1,2,3,4,5,6",
            {"A|p|Mean": [2], "B|p|Mean": [5], "A|p|Time": [3], "B|p|Time": [6]},
        ),
        ("alg,config,problem,value\nA,x,p,1\nA,x,p,2\nA,y,p,3\nB,x,p,4", {"A x|p": [1, 2], "A y|p": [3], "B x|p": [4]}),
        ("dataset,C,D\np,1,2", {"C|p": [1], "D|p": [2]}),
        ("problem,DE_best,DE_rand\np,1,2", {"DE_best|p": [1], "DE_rand|p": [2]}),
        ("run,DE,PSO\n1,1,2\n2,3,4\nMean,2,3", {"DE|t": [1, 3], "PSO|t": [2, 4]}),
        ("alg,1,2,3\nA,1.5,2.5,3.5", {"A|1": [1.5], "A|2": [2.5], "A|3": [3.5]}),
        ("Function,Best,Worst,Median,Mean,Std\n1,1,5,2,2.5,9", {"t|F01": [2.5]}),
        ("alg,problem,1000,2000\nA,p,9,8", {"A|p|m1000": [9], "A|p|m2000": [8]}),
        ("model,dataset,f1,auc\nA,p,0.1,0.2", {"A|p|f1": [0.1], "A|p|auc": [0.2]}),
        (
            "model,dataset,split,acc\nA,p,train,1\nA,p,test,0.5\nA,q,train,1\nA,q,test,0",
            {"A|p|train acc": [1], "A|p|test acc": [0.5], "A|q|train acc": [1], "A|q|test acc": [0]},
        ),
        (
            "dataset,a_acc,b_acc,a_time,b_time\np,1,2,3,4",
            {"a|p|acc": [1], "b|p|acc": [2], "a|p|time": [3], "b|p|time": [4]},
        ),
        (
            ",D=10,,D=30,\nFunction,A,B,A,B\nF1,1,2,3,4",
            {"A|F01|d10": [1], "B|F01|d10": [2], "A|F01|d30": [3], "B|F01|d30": [4]},
        ),
        ("problem,A\n10D\nF1,1\n30D\nF1,2", {"A|F01|d10": [1], "A|F01|d30": [2]}),
        ("D=10\nalg,F1\nA,1\n\nD=30\nalg,F1\nA,2", {"A|F01|d10": [1], "A|F01|d30": [2]}),
        ("alg,problem,size,cost\nA,p,10,1\nA,p,20,2", {"A|p size=10|cost": [1], "A|p size=20|cost": [2]}),
        (
            "alg,problem,run,evals,error\nA,p,1,100,4\nA,p,1,200,3\nA,p,2,100,2\nA,p,2,200,1",
            {"A|p|error|m100": [4, 2], "A|p|error|m200": [3, 1]},
        ),
        ("alg,problem,run,evals,error\nA,p,1,170,4\nA,p,2,130,3", {"A|p|error": [4, 3]}),
        ("alg,problem,iteration,error\nA,p,1,4\nA,p,2,9\nA,p,3,1\nA,p,4,7\nA,p,5,2", {"A|p|error": [4, 9, 1, 7, 2]}),
        (
            "milestone,dimension,F1\n100,10,7\n1,30,3\n50,30,2\n100,30,1",
            {"t|F01|d30|m1": [3], "t|F01|d30|m50": [2], "t|F01|d30|m100": [1]},
        ),
    ],
)
def test_nothing_is_mistaken_or_pooled(table, expected):
    assert runs_of(reading(table)) == expected


def test_repeated_cross_validation_keeps_its_labels_and_its_empty_runs():
    rows = [f"A,p,{repeat},{fold},{'' if fold == 1 else 0.5}" for repeat in (1, 2) for fold in range(3)]
    results = reading("\n".join(["model,dataset,repeat,fold,accuracy", *rows]))
    assert (results.design, results.folds, results.metrics, len(results.values)) == ("folds", 3, ["accuracy"], 6)
    assert results.run_labels == ("1/0", "1/1", "1/2", "2/0", "2/1", "2/2")


@pytest.mark.parametrize(
    ("header", "design", "folds"),
    [
        ("folds:,0,1,2", "resamples", None),
        ("dataset,fold1,fold2,fold3", "folds", 3),
        ("dataset,1,2,3", "independent", None),
    ],
)
def test_runs_in_columns(header, design, folds):
    results = reading(f"{header}\nBeef,0.5,0.6,0.7\nCar,0.1,0.2,0.3")
    assert runs_of(results) == {"t|Beef": [0.5, 0.6, 0.7], "t|Car": [0.1, 0.2, 0.3]}
    assert (results.design, results.folds) == (design, folds)


@pytest.mark.parametrize(
    ("milestones", "unit"),
    [(("50", "100"), "percent"), (("7%", "14%"), "percent"), (("1.2e5", "3e6"), "evaluations"), (("7", "14"), None)],
)
def test_the_unit_of_milestones(milestones, unit):
    assert reading("alg,milestone,F1\nA,{},2\nA,{},1".format(*milestones)).milestone_unit == unit


def test_an_open_orientation_is_asked_for():
    table = ",x,y\nu,1,2\nv,3,4"
    assert "Which are your algorithms?" in refusal(table) and "layout" in refusal(table)
    assert runs_of(reading(table, layout="algorithms-in-rows"))["u|y"] == [2]
    assert runs_of(reading(table, layout="problems-in-rows"))["y|u"] == [2]
    assert runs_of(reading(WIDE, layout="problems-in-rows"))["F2|DE"] == [3.5]


def test_the_column_options_settle_any_table():
    table = "x,y,k,w,z,other\nu,s,1,10,1.5,9\nu,s,2,10,2.5,9"
    options = {"algorithm_column": ("Y",), "problem_column": ("x",), "fold_column": "k", "dimension_column": "D"}
    results = reading(table, value_column=("z",), **options)
    assert (runs_of(results), results.folds) == ({"s|u|z|d10": [1.5, 2.5]}, 2)
    assert runs_of(reading(WIDE, ignore_column=("F2",))) == {"DE|F01": [1.5], "PSO|F01": [2.5]}
    assert 'no column "zz"' in refusal(table, value_column=("zz",), **options)
    assert "two uses" in refusal(table, value_column=("x",), **options)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("Title\n\nalg,P1,P2\nA,1,2\nB,3,timeout", ["cell C5", '"timeout"', '"P2"']),
        ("alg,x,y\nA,1,failed\nB,3,failed", ["cell C2", '"failed"']),
        ("alg,F1,F2\nA,oom,oom\nB,3,4", ["cell B2", '"oom"']),
        ("alg,F1,f01\nA,1,2", ["cell C1", "second column", "f01"]),
        ("alg,F1,F2\nA,1,2\nB,2,3\n,7,5\nC,4,4\nD,1,1", ["cell A4", "no algorithm"]),
        ("alg,F1\nA,1,5\nB,2,5", ["cell C2", "no header", "semicolons"]),
        ("alg;F1\nA;1,234\nB;2,345", ["cell B2", '"1,234"', "decimal"]),
        ("alg,F1,F2\nA,91%,90\nB,80%,85%", ["cell C2", "%"]),
        ("alg,dim,F1\nA,2.5,1", ["cell B2", "dimension"]),
        ("alg F1 F2\nA 1 2\nB 3", ["cell C3", "short"]),
        ("x,y,z\nu,s,1\nv,s,2", ["Which are your algorithms?", "role"]),
        (",1000,2000\nDE,1.25,1.5\nPSO,1.75,1.5", ["mean ranks"]),
        ("run,fitness\n1,5\n2,6", ["no algorithms and no problems"]),
        ("1,7\n3,4", ["Which are your algorithms?"]),
        ("alg,F1,F2", ["no numbers"]),
        (" \n", ["is empty"]),
    ],
)
def test_a_refusal_says_where_and_why(table, words):
    message = refusal(table)
    assert all(word in message for word in ["t.csv", *words]), message


def test_the_header_is_found_above_many_empty_runs_and_below_many_remarks():
    assert runs_of(reading("alg,F1,F2\n" + "DE,NaN,NaN\n" * 60 + WIDE.partition("\n")[2])) == MEANS
    assert runs_of(reading("".join(f"# remark {'x' * n}\n" for n in range(60)) + WIDE)) == MEANS
