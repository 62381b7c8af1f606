"""Tables as particular programs and papers write them."""

import pytest

from tests.readers.files import answered, noted, reading, refusal, runs_of, xlsx, zipped

RUNS = {"DE|F01": [1.5, 1.25], "PSO|F01": [2.5, 2.25], "DE|F02": [3.5, 3.25], "PSO|F02": [4.5, 4.25]}
SAME_RUNS = {
    "algorithms under problems": ",F1,,F2,\nRun,DE,PSO,DE,PSO\n1,1.5,2.5,3.5,4.5\n2,1.25,2.25,3.25,4.25",
    "problems under algorithms": "DE,DE,PSO,PSO\nF1,F2,F1,F2\n1.5,3.5,2.5,4.5\n1.25,3.25,2.25,4.25",
    "both in one header": "seed,DE_F1,DE_F2,PSO_F1,PSO_F2\n7,1.5,3.5,2.5,4.5\n8,1.25,3.25,2.25,4.25",
    "runs in the problem's name": "problem,DE,PSO\nF1_run1,1.5,2.5\nF1_run2,1.25,2.25\nF2_run1,3.5,4.5\n"
    "F2_run2,3.25,4.25",
}


@pytest.mark.parametrize("kind", SAME_RUNS)
def test_runs_are_not_taken_for_problems_or_algorithms(kind):
    assert runs_of(reading(SAME_RUNS[kind])) == RUNS


def test_a_bare_matrix_is_read_once_its_layout_is_stated():
    for head, first, second in (("", "", ""), (",0,1,2\n", "0,", "1,")):
        files = dict.fromkeys(("DE.csv", "PSO.csv"), f"{head}{first}1.5,2.5,3.5\n{second}4.5,5.5,6.5")
        assert "layout" in refusal(files)
        by_row, by_column = (runs_of(reading(files, layout=way)) for way in ("runs-in-columns", "algorithms-in-rows"))
        assert list(by_row.values()) == [[1.5, 2.5, 3.5], [4.5, 5.5, 6.5]] * 2
        assert list(by_column.values()) == [[1.5, 4.5], [2.5, 5.5], [3.5, 6.5]] * 2


def test_an_average_with_no_label_is_no_run():
    runs = "F1,F2\n1,2\n2,3\n6,7\n\n"
    assert runs_of(reading({"DE.csv": runs + "3,4\n2.6,2.6"})) == {"DE|F01": [1, 2, 6], "DE|F02": [2, 3, 7]}
    assert runs_of(reading({"DE.csv": runs + "3,5"}))["DE|F02"] == [2, 3, 7, 5]


def test_a_column_that_counts_in_every_cell_numbers_the_runs():
    rows = (f"{name},{k},{100 + k},{90 + 2 * k}" for name in ("ta01", "ta02") for k in (1, 2, 3))
    results = answered("instance,Exp,ILS,TS\n" + "\n".join(rows), "Runs: 1, 2, 3")
    assert (results.algorithms, runs_of(results)["TS|ta02"]) == (("ILS", "TS"), [92, 94, 96])


def test_a_grid_search_compares_its_settings_on_shared_folds():
    results = reading(
        ",mean_fit_time,param_kernel,params,split0_test_score,split1_test_score,mean_test_score,rank_test_score\n"
        "0,0.1,rbf,{'kernel': 'rbf'},0.5,0.75,0.625,1\n1,0.2,linear,{'kernel': 'linear'},0.25,0.5,0.375,2"
    )
    assert list(runs_of(results).values()) == [[0.5, 0.75], [0.25, 0.5]]
    assert (len(results.problems), results.design, results.metrics) == (1, "folds", ["test_score"])


def test_keels_partitions_are_folds_and_its_training_results_stay_apart():
    results = answered(",C45,,SVM,\nDataset,Tra,Tst,Tra,Tst\niris-10-1tst,9,1,8,2\niris-10-2tst,7,3,9,4", "All")
    assert (results.design, results.metrics) == ("folds", ["Tra", "Tst"])
    assert runs_of(results)["SVM|iris|Tst"] == [2, 4]


def test_wekas_experimenter():
    rows = (f"iris,1,{fold},{name},{90 + fold}" for name in ("J48", "ZeroR") for fold in (1, 2))
    results = reading("Key_Dataset,Key_Run,Key_Fold,Key_Scheme,Percent_correct\n" + "\n".join(rows))
    assert (runs_of(results)["ZeroR|iris|Percent_correct"], results.design) == ([91, 92], "folds")


def test_columns_of_iterations_are_milestones():
    results = reading("Optimizer,objfname,ExecutionTime,Iter1,Iter2\nPSO,F1,0.3,9,5\nGWO,F1,0.4,8,4")
    assert runs_of(results) == {"PSO|F01|m1": [9], "PSO|F01|m2": [5], "GWO|F01|m1": [8], "GWO|F01|m2": [4]}
    assert results.milestone_unit == "iterations"


def test_rows_of_a_convergence_curve_are_no_runs():
    curve = "trial_1,trial_2\n9,8\n7,8\n5,6\n5,3\n2,1"
    results = reading({"h.zip": zipped({f"{a}/{p}.csv": curve for a in ("DE", "PSO") for p in ("F1", "F2")})})
    assert runs_of(results)["PSO|F02|m5"] == [2, 1]
    assert noted(results, "iterations")


def test_jmetals_folders_of_indicators():
    names = [f"data/{a}/{p}/{m}" for a in ("NSGAII", "SMPSO") for p in ("ZDT1", "ZDT2") for m in ("HV", "EP")]
    results = reading({"study.zip": zipped({name: f"0.{n + 1}\n0.95" for n, name in enumerate(names)})})
    assert runs_of(results)["SMPSO|ZDT1|EP"] == [0.6, 0.95]


def test_a_column_of_runs_for_each_algorithm():
    assert runs_of(answered({"DE.txt": "1\n3", "PSO.txt": "2\n4"}, "Runs")) == {
        "DE|results": [1, 3],
        "PSO|results": [2, 4],
    }


def test_a_time_beside_the_statistics_is_a_second_metric():
    results = reading({"DE.csv": "Function,Best,Mean,Std,Time\nF1,0,1.5,9,7\nF2,0,3.5,9,8"})
    assert runs_of(results) == {"DE|F01|Mean": [1.5], "DE|F01|Time": [7], "DE|F02|Mean": [3.5], "DE|F02|Time": [8]}


def test_measures_under_each_problem_are_not_pooled():
    results = answered(
        {"BL.csv": ",Iris,,Wine,\nFold,%_clas,T,%_clas,T\n1,90,2,80,3\n2,91,4,81,5"}, "Problems: Iris, Wine", "All"
    )
    assert (results.problems, runs_of(results)["BL|Wine|T"]) == (("Iris", "Wine"), [3, 5])


def test_an_algorithms_own_setting_makes_no_new_problem():
    rows = (f"{name},{size},F1,{run},{size + run}.5" for name in ("DE", "PSO") for size in (50, 99) for run in (1, 2))
    results = reading("algorithm,pop_size,function,run,value\n" + "\n".join(rows))
    assert (results.problems, runs_of(results)["DE pop_size=99|F01"]) == (("F01",), [100.5, 101.5])


@pytest.mark.parametrize(
    "table", ["dataset,SVM,RF\niris,91%,92\nwine,81%,88", "alg,problem,value\nA,x,91%\nA,y,90%\nB,x,91\nB,y,80"]
)
def test_percentages_with_and_without_their_sign_are_refused(table):
    assert "no % sign" in refusal(table)


def test_percentages_beside_another_measure_or_file():
    assert runs_of(reading("alg,problem,metric,value\nA,x,acc,91%\nA,x,time,9"))["A|x|time"] == [9]
    files = {"a.csv": "dataset,accuracy\niris,91%\nwine,81%", "b.csv": "dataset,accuracy\niris,92\nwine,80"}
    assert runs_of(answered(files, "Yes"))["b|iris|accuracy"] == [0.92]
    assert runs_of(answered(files, "No"))["b|iris|accuracy"] == [92]
    assert reading({name: text.replace("accuracy", "time") for name, text in files.items()}).values.max() == 92


def test_dimensions_in_the_problems_names_are_not_pooled():
    runs = runs_of(reading("problem,DE,PSO\nF1_D10,1,2\nF1_D30,3,4\nF2_D10,5,6\nF2_D30,7,8"))
    assert (runs["DE|F01|d30"], runs["PSO|F02|d10"]) == ([3], [6])


def test_numbered_columns_on_a_problems_sheet_are_runs():
    sheets = dict.fromkeys(("F1", "F2"), ",1,2,3\nDE,1.5,2.5,3.5\nPSO,4.5,5.5,6.5")
    assert runs_of(reading({"t.xlsx": xlsx(sheets)}))["PSO|F02"] == [4.5, 5.5, 6.5]


def test_a_populations_mean_does_not_replace_the_runs_best():
    assert runs_of(answered("alg,problem,run,best,mean,std\nDE,F1,1,1,5,9\nDE,F1,2,2,6,8", "best"))["DE|F01|best"] == [
        1,
        2,
    ]


def test_seeds_are_no_budgets():
    assert answered("model,dataset,1234,2024\nSVM,iris,0.9,0.8\nRF,iris,0.7,0.6", "Runs").milestones == []


def test_mlflows_runs_compare_its_metrics_and_mark_failed_runs():
    header = (
        "run_id,experiment_id,status,artifact_uri,start_time,metrics.rmse,params.model,params.depth,tags.mlflow.runName"
    )
    rows = ["a1,0,FINISHED,s3:/a1,t1,0.5,tree,3,shy-owl", "a2,0,FAILED,s3:/a2,t2,0.1,tree,3,red-elk"]
    results = reading("\n".join([header, *rows, "a3,0,FINISHED,s3:/a3,t3,0.7,line,,old-ram"]))
    assert runs_of(results) == {"tree|t|metrics.rmse": [0.5, 0.1], "line|t|metrics.rmse": [0.7]}
    assert results.failed.tolist() == [False, True, False]


def test_the_runs_table_of_weights_and_biases():
    rows = (
        f"run-{m}{d}{s},finished,-,ana,{s}0,{m},{d},{s},0.{s}{len(m)}"
        for m in ("cnn", "lstm")
        for d in "uv"
        for s in (1, 2)
    )
    results = reading("Name,State,Notes,User,Runtime,model,dataset,seed,val_acc\n" + "\n".join(rows))
    assert (results.metrics, runs_of(results)["lstm|v|val_acc"]) == (["val_acc"], [0.14, 0.24])


def test_carets_resamples_are_repeated_folds():
    rows = (f"Fold{f:02}.Rep{r},0.{f}{r},0.1{f},0.{r}{f},0.2{r}" for r in (1, 2) for f in (1, 2, 3))
    results = reading("Resample,rf~Accuracy,rf~Kappa,svm~Accuracy,svm~Kappa\n" + "\n".join(rows))
    assert (results.algorithms, results.metrics, results.folds) == (("rf", "svm"), ["Accuracy", "Kappa"], 3)
    assert results.run_labels[:4] == ("1/1", "1/2", "1/3", "2/1")


def test_mlrs_iterations_are_shared_resamples():
    rows = (f"iris,{name},{i},0.{i}{len(name)}" for name in ("lda", "rpart") for i in (1, 2, 3))
    assert reading("task.id,learner.id,iter,mmce\n" + "\n".join(rows)).design == "resamples"


@pytest.mark.parametrize(
    ("header", "count", "design", "folds"),
    [("fold", 10, "folds", 10), ("fold", 30, "folds", None), ("cv", 5, "folds", 5), ("split", 5, "resamples", None)],
)
def test_the_number_of_folds_is_stated_only_where_it_is_proven(header, count, design, folds):
    rows = (f"{name},iris,{i},{7 * i + len(name)},0.{i + 10}" for name in ("A", "BB") for i in range(count))
    results = reading(f"algorithm,dataset,{header},seed,accuracy\n" + "\n".join(rows))
    assert (results.design, results.folds, results.run_labels) == (design, folds, tuple(map(str, range(count))))


def test_a_name_in_the_corner_of_each_block_of_folds():
    block = "{},u,v\nFold 1,1,2\nFold 2,3,{}\n\n"
    results = answered(block.format("Foo", 4) + block.format("Bar", 5), "Algorithms: Foo, Bar (titles) · Problems")
    assert (runs_of(results)["Bar|v"], results.folds) == ([2, 5], 2)


def test_ranks_in_the_cells_give_the_direction():
    assert reading("problem,A,B,C\nu,1(0)[1],2(0)[2],3(0)[3]\nv,5(0)[2],4(0)[1],6(0)[3]").directions == {None: "min"}
    assert reading("problem,A,B,C\nu,1(0)[3],2(0)[2],3(0)[1]\nv,5(0)[2],4(0)[3],6(0)[1]").directions == {None: "max"}


def test_logs_with_steps_of_their_own_end_at_their_last_values():
    files = {
        "A/F1.csv": ",seed,step,loss\n0,1,10,9\n1,1,35,7\n2,1,50,4\n3,2,12,8\n4,2,30,6\n5,2,50,5",
        "B/F1.csv": ",seed,step,loss\n0,1,11,9\n1,1,20,3\n2,1,50,1\n3,2,14,9\n4,2,41,8\n5,2,50,2",
    }
    runs = runs_of(reading(files))
    assert (runs["A|F01|loss|m50"], runs["B|F01|loss|m50"], runs["B|F01|loss|m30"]) == ([4, 5], [1, 2], [3, 9])
