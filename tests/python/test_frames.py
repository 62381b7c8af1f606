"""DataFrames and dicts in every layout give the values that they hold."""

import numpy as np
import pandas as pd
import pytest

import tacostat

ALGORITHMS, PROBLEMS = ["Forest", "k-NN", "NA"], ["iris", "wine", "glass", "sonar", "yeast"]
RUNS = np.random.default_rng(4).uniform(0.5, 1, (3, 5, 4))
LONG = pd.DataFrame(
    [
        (a, p, run, RUNS[i, j, run])
        for i, a in enumerate(ALGORITHMS)
        for j, p in enumerate(PROBLEMS)
        for run in range(4)
    ],
    columns=["algorithm", "dataset", "seed", "accuracy"],
)
MEANS = pd.DataFrame(RUNS.mean(axis=2).T, PROBLEMS, ALGORITHMS)


def means_of(data, **options):
    return tacostat.compare(data, "mean", direction="max", **options).table("mean").drop("Best")


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(LONG, id="long"),
        pytest.param(LONG.sample(frac=1, random_state=0), id="shuffled"),
        pytest.param(LONG.convert_dtypes(), id="nullable"),
        pytest.param(LONG.astype({"algorithm": "category", "dataset": "category"}), id="categorical"),
        pytest.param(LONG.assign(params=[{"depth": 3}] * len(LONG)), id="unhashable column"),
        pytest.param(LONG.set_index(["algorithm", "dataset", "seed"]), id="labels in the index"),
        pytest.param(LONG.set_index(["algorithm", "dataset", "seed"])["accuracy"], id="Series"),
        pytest.param(LONG.pivot_table("accuracy", "dataset", "algorithm"), id="pivoted"),
        pytest.param(LONG.pivot_table("accuracy", "algorithm", "dataset"), id="pivoted the other way"),
        pytest.param(LONG.pivot_table(["accuracy"], ["dataset", "seed"], "algorithm"), id="two column levels"),
        pytest.param(MEANS, id="as autorank"),
        pytest.param(MEANS.rename_axis("dataset").reset_index(), id="label column"),
        pytest.param([LONG[LONG.algorithm == "Forest"], LONG[LONG.algorithm != "Forest"]], id="list"),
        pytest.param(dict(list(LONG.groupby("algorithm"))), id="groups"),
        pytest.param({name: MEANS[name].sample(frac=1, random_state=len(name)) for name in MEANS}, id="dict of Series"),
        pytest.param(MEANS.to_dict(), id="dict of dicts"),
        pytest.param({a: dict(zip(PROBLEMS, RUNS[i], strict=True)) for i, a in enumerate(ALGORITHMS)}, id="of runs"),
        pytest.param({a: pd.DataFrame(RUNS[i].T, columns=PROBLEMS) for i, a in enumerate(ALGORITHMS)}, id="of frames"),
    ],
)
def test_every_layout_gives_the_same_means(data):
    found = means_of(data)
    assert found.shape == MEANS.shape
    assert found.loc[PROBLEMS, ALGORITHMS].to_numpy() == pytest.approx(MEANS.to_numpy(), rel=1e-12)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (MEANS.reset_index(drop=True), {}),
        (MEANS.set_axis([7, 7, 3, 3, 0]), {}),
        (MEANS.to_dict("list"), {"axes": "problem"}),
        (dict(zip(ALGORITHMS, RUNS, strict=True)), {"axes": ["problem", "run"]}),
        (dict(zip(ALGORITHMS, RUNS.transpose(0, 2, 1), strict=True)), {"axes": ["run", "problem"]}),
    ],
)
def test_unlabelled_rows_are_problems_in_their_order(data, options):
    assert means_of(data, **options)[ALGORITHMS].to_numpy() == pytest.approx(MEANS.to_numpy(), rel=1e-12)


def test_a_matrix_is_never_turned_on_a_guess():
    with pytest.raises(tacostat.InputError, match="which axis") as caught:
        tacostat.read(dict(zip(ALGORITHMS, RUNS, strict=True)))
    answers = [choice.options for choice in caught.value.questions[0].choices]
    assert [len(tacostat.read(dict(zip(ALGORITHMS, RUNS, strict=True)), **a).problems) for a in answers] == [4, 5]


def test_an_axis_of_unequal_lengths_is_the_runs():
    assert len(tacostat.read({"A": RUNS[0], "B": RUNS[1, :, :3]}).problems) == 5
    assert tacostat.read({"A": [1.0, 2, 3], "B": [2.0, 3, 4, 5]}).to_dict()["runs"] == {"min": 3, "max": 4}


def test_numbers_as_headers_are_names():
    read = tacostat.read(MEANS.reset_index(drop=True).set_axis([0.1, 0.5, 0.9], axis=1))
    assert (read.algorithms, len(read.problems)) == (["0.1", "0.5", "0.9"], 5)


def test_a_column_of_folds_is_a_label():
    folds = pd.DataFrame({"fold": [1, 2, 3, 4], "Forest": RUNS[0, 0], "Tree": RUNS[1, 0]})
    read = tacostat.read(folds).to_dict()
    assert (read["algorithms"], len(read["problems"]), read["folds"]) == (["Forest", "Tree"], 1, 4)


def test_columns_of_functions_are_problems():
    assert tacostat.read(MEANS.T.set_axis(["F1", "F2", "F3", "F4", "F5"], axis=1)).algorithms == ALGORITHMS


def test_durations_are_seconds():
    times = pd.DataFrame({"A": pd.to_timedelta([1.5, 90], "s"), "B": pd.to_timedelta([2, 3], "min")})
    assert sorted(tacostat.read(times).to_frame()["value"]) == [1.5, 90, 120, 180]


def test_to_frame_has_a_row_for_each_value_and_reads_back():
    frame = tacostat.read(LONG.assign(accuracy=LONG.accuracy.mask(LONG.index == 3))).to_frame()
    assert sorted(frame["value"]) == sorted(LONG.accuracy.drop(3))
    pd.testing.assert_frame_equal(tacostat.read(frame).to_frame(), frame)


def test_the_callers_frame_is_not_changed():
    before = LONG.copy()
    tacostat.compare(LONG, "ranking", rename={"NA": "Bayes"})
    pd.testing.assert_frame_equal(LONG, before)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (RUNS[0], "type ndarray"),
        (MEANS.iloc[:0], "is empty"),
        ({}, "is empty"),
        ({"A": "a.csv", "B": "b.csv"}, "results of A are not"),
        ({"A": MEANS["Forest"], "B": RUNS[0, 0]}, "mixes"),
        ("absent.csv", "absent.csv"),
        ({1: [1.0], "1": [2.0]}, "written alike"),
        ({("A", "iris"): [1.0], ("B", "iris"): [2.0]}, "tuples"),
        ({"A": pd.date_range("2020", periods=2)}, "results of A are not"),
        ({"A": {"iris": RUNS[0]}}, "2 axes"),
    ],
)
def test_bad_data(data, message):
    with pytest.raises(tacostat.InputError, match=message):
        tacostat.read(data)


def values_of(data, **options):
    frame = tacostat.read(data, **options).to_frame()
    return frame.set_index(["algorithm", "problem"])["value"].to_dict()


TASKS = pd.DataFrame({"A": [0.1, 0.2, 0.3, 0.4], "B": [0.5, 0.6, 0.7, 0.8]}, [3, 6, 11, 12])


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(TASKS, id="frame"),
        pytest.param({"A": TASKS.A, "B": TASKS.B[::-1]}, id="dict of Series"),
        pytest.param([TASKS[["A"]], TASKS[["B"]][::-1]], id="list of frames"),
        pytest.param(TASKS.stack().iloc[[0, 7, 2, 5, 4, 3, 6, 1]], id="stacked"),
        pytest.param(TASKS.astype(np.float32), id="float32"),
        pytest.param({"A": TASKS.A.astype(np.float32), "B": TASKS.B}, id="float32 beside float64"),
        pytest.param(TASKS.rename_axis("task").reset_index().to_dict("list"), id="dict of columns"),
        pytest.param(TASKS.rename_axis("task").reset_index().to_dict("records"), id="records"),
    ],
)
def test_numbers_that_label_problems_stay_with_their_values(data):
    assert values_of(data) == {(name, str(task)): TASKS[name][task] for name in TASKS for task in TASKS.index}


def test_numbered_rows_say_nothing_of_the_direction():
    with pytest.raises(tacostat.InputError, match="direction"):
        tacostat.compare(TASKS, "mean")


def test_a_series_that_lost_a_row_has_a_gap_there():
    plain = TASKS.reset_index(drop=True)
    found = values_of({"A": plain.A, "B": plain.B.drop(1)})
    assert (found["A", "2"], found["B", "2"], ("B", "1") in found) == (0.3, 0.7, False)


def test_slices_of_one_long_frame_meet_in_order():
    long = TASKS.melt()
    assert values_of({name: rows.value for name, rows in long.groupby("variable")}, axes="problem")["B", "1"] == 0.5


def test_row_numbers_that_agree_in_part_are_not_paired_on_a_guess():
    with pytest.raises(tacostat.InputError, match="agree only in part"):
        tacostat.read({"A": TASKS.A.drop(3), "B": TASKS.B.drop(12)})
    with pytest.raises(tacostat.InputError, match="agree only in part"):
        tacostat.run_test("paired-t", x=TASKS.A.drop(3), y=TASKS.B.drop(12))


def cross_validate(scores):
    return {"fit_time": scores + 3, "score_time": scores + 1, "test_accuracy": scores}


FOLDS = {"Forest": cross_validate(RUNS[0, 0]), "Tree": cross_validate(RUNS[1, 0])}
FOLD_FRAMES = {name: pd.DataFrame(scores) for name, scores in FOLDS.items()}


@pytest.mark.parametrize(
    ("data", "problems"),
    [
        (FOLDS, 1),
        (FOLD_FRAMES, 1),
        (pd.concat(FOLD_FRAMES), 1),
        (pd.concat([frame.assign(model=name) for name, frame in FOLD_FRAMES.items()], ignore_index=True), 1),
        ({name: {"iris": scores, "wine": scores} for name, scores in FOLDS.items()}, 2),
        ({name: {"iris": frame, "wine": frame} for name, frame in FOLD_FRAMES.items()}, 2),
    ],
)
def test_the_rows_of_cross_validate_are_folds(data, problems):
    read = tacostat.read(data)
    assert (read.algorithms, len(read.problems), read.to_dict()["folds"]) == (["Forest", "Tree"], problems, 4)
    assert read.metrics == ["test_accuracy"]
    scores = read.to_frame().query("algorithm == 'Tree'")["value"]
    assert scores.tolist() == RUNS[1, 0].tolist() * problems


def test_a_grid_search_is_read_as_a_dict_too():
    splits = {f"split{fold}_test_score": RUNS[:, 0, fold] for fold in range(4)}
    results = {"params": [{"C": c} for c in (1, 2, 4)], **splits, "mean_test_score": RUNS[:, 0].mean(axis=1)}
    read = tacostat.read(results)
    assert (len(read.algorithms), read.to_dict()["folds"]) == (3, 4)


def test_keys_that_name_metrics_are_no_problems():
    read = tacostat.read({"RF": {"accuracy": 0.9, "f1": 0.8}, "SVM": {"accuracy": 0.7, "f1": 0.6}})
    assert (read.metrics, len(read.problems)) == (["accuracy", "f1"], 1)


@pytest.mark.parametrize(
    "values",
    [
        np.ma.array([0.1, 999, 3], mask=[False, True, False]),
        np.float32([0.1, np.nan, 3]),
        pd.to_timedelta([100, None, 3000], "ms"),
        pd.Series([0.1, pd.NA, 3]),
        pd.Series([0.1, None, 3], dtype="Float32"),
    ],
    ids=["masked", "float32", "durations", "objects", "nullable"],
)
def test_an_array_gives_the_numbers_that_it_shows(values):
    found = values_of({"A": values, "B": iter([1, 2, 4])}, axes="problem")
    assert found == {("A", "1"): 0.1, ("A", "3"): 3, ("B", "1"): 1, ("B", "2"): 2, ("B", "3"): 4}
    assert tacostat.run_test("hodges-lehmann", x=values, y=[0]).estimate == 1.55


def test_booleans_alone_are_results():
    assert values_of(TASKS.reset_index(drop=True) > 0.35)["A", "4"] == 1


def test_paths_may_come_from_a_generator_or_a_set(tmp_path):
    for name in TASKS:
        TASKS[[name]].rename_axis("task").to_csv(tmp_path / f"{name}.csv")
    assert sorted(tacostat.read(tmp_path.glob("*.csv")).algorithms) == ["A", "B"]
    assert tacostat.read(set(tmp_path.glob("*.csv"))).algorithms == ["A", "B"]


def test_axes_are_not_ignored_for_a_table():
    with pytest.raises(tacostat.InputError, match="describes arrays"):
        tacostat.read(MEANS, axes=["run", "problem"])


def test_an_empty_sheet_among_others_is_left_out_with_a_note():
    finals = {"DE": 2.5, "PSO": 3.5}.items()
    sheets = {name: pd.DataFrame({"milestone": [1, 100], "F1": [9.5, 1.5], "F2": [8.5, last]}) for name, last in finals}
    read = tacostat.read({"Empty": pd.DataFrame(), **sheets})
    assert (read.algorithms, len(read.to_frame())) == (["DE", "PSO"], 8)
    assert any("Empty" in note for note in read.notes)


def runs_of(data, **options):
    frame = tacostat.read(data, **options).to_frame()
    return frame.groupby(["algorithm", "problem"]).value.apply(list).to_dict()


@pytest.mark.parametrize(
    "arrange",
    [
        lambda folds: folds,
        lambda folds: {name: pd.DataFrame(found) for name, found in without_indices(folds)},
        lambda folds: [{"model": name, **found} for name, found in without_indices(folds)],
        lambda folds: pd.DataFrame(dict(without_indices(folds))),
    ],
)
def test_fitted_models_and_indices_of_cross_validate_are_no_results(arrange):
    extras = {"estimator": [object() for _ in range(4)], "indices": {"train": [np.arange(3)] * 4, "test": [[3]] * 4}}
    data = arrange({name: {**found, **extras} for name, found in FOLDS.items()})
    assert runs_of(data) == {("Forest", "data"): [*RUNS[0, 0]], ("Tree", "data"): [*RUNS[1, 0]]}
    assert tacostat.read(data).to_dict()["design"] == "folds"


def without_indices(folds):
    return [(name, {key: each for key, each in found.items() if key != "indices"}) for name, found in folds.items()]


@pytest.mark.parametrize("arrange", [pd.Series.copy, pd.Series.unstack, pd.Series.reset_index])
def test_lists_in_cells_are_asked_about_and_then_read(arrange):
    kept = LONG.iloc[:-1]
    data = arrange(kept.groupby(["dataset", "algorithm"]).accuracy.apply(list))
    with pytest.raises(tacostat.InputError) as raised:
        tacostat.read(data)
    runs, folds, *_ = raised.value.questions[0].choices
    assert runs_of(data, **runs.options) == kept.groupby(["algorithm", "dataset"]).accuracy.apply(list).to_dict()
    assert tacostat.read(data, **folds.options).to_dict()["design"] == "folds"


def test_a_list_beside_single_results_is_a_setting():
    assert runs_of(LONG.assign(betas=[[0.9, 0.999]] * len(LONG))) == runs_of(LONG)


def test_sparse_columns_are_read():
    assert runs_of(MEANS.astype(pd.SparseDtype(float))) == runs_of(MEANS)


def test_arrays_that_may_be_folds_are_asked_about():
    tree = np.random.default_rng(0).uniform(0.8, 0.9, 10)
    lead = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 90]) / 1000
    scores = {"Forest": tree + lead, "Tree": tree}
    with pytest.raises(tacostat.InputError, match="Set axes") as caught:
        tacostat.compare(scores, direction="max")
    folds, problems, _ = (choice.options for choice in caught.value.questions[0].choices)
    # Nadeau and Bengio's t is below 2.26, the critical value on 9 degrees of freedom.
    assert lead.mean() / np.sqrt((1 / 10 + 1 / 9) * lead.var(ddof=1)) < 2.26
    assert not tacostat.compare(scores, direction="max", **folds).claims
    assert tacostat.compare(scores, direction="max", **problems).claims[0]["p_value"] == 2 / 2**10
    assert tacostat.run_test("sign", scores).p_value == pytest.approx(2 / 2**10)


def test_rows_with_no_label_are_taken_for_problems_with_a_note():
    bare = MEANS.reset_index(drop=True)
    assert "rename_axis" in tacostat.read(bare).notes[0]
    assert tacostat.read(bare.rename_axis("fold")).to_dict()["design"] == "folds"


def test_arrays_of_many_magnitudes_are_taken_for_problems_with_a_note():
    arrays = dict(zip(ALGORITHMS, RUNS[:, 0] * [1, 10, 100, 1000], strict=True))
    data = tacostat.read(arrays)
    assert "taken as one problem" in data.notes[0]
    assert data.notes[0] in tacostat.compare(data, "mean", direction="max", rename={"NA": "Mine"}).notes
    assert not tacostat.read(arrays, axes="problem").notes + tacostat.read(dict(MEANS)).notes
    with pytest.raises(tacostat.InputError, match="Give axes to read"):
        tacostat.compare(data, "mean", axes="fold")


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: tacostat.compare(MEANS, axis=0), 'Did you mean "axes"'),
        (lambda: tacostat.compare(MEANS.Forest, MEANS.NA), "names the report"),
        (lambda: tacostat.run_test("wilcoxon", MEANS), 'Did you mean "wilcoxon-signed-rank" or "wilcoxon-rank-sum"'),
    ],
)
def test_habits_from_other_libraries_get_advice(call, advice):
    with pytest.raises(tacostat.InputError, match=advice):
        call()
