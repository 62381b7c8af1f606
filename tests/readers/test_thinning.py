"""Many long logs are read from thinned rows. That must give what reading all their rows gives."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tacostat.errors import InputError, TooLargeError
from tacostat.readers import ReadOptions, Upload, logs, read, stacks, thinning
from tacostat.readers.containers import numeric
from tacostat.results import Cube
from tacostat.settings import Settings

ROWS = 240
ARRAYS = ("algorithm_codes", "problem_codes", "slice_codes", "run_codes", "values", "curve_codes")


def falling(rng, rows):
    return 100 * np.exp(-rng.exponential(0.05, rows).cumsum())


def steps(rows=ROWS):
    return 50 * np.arange(1, rows + 1)


def with_cell(column, row, cell):
    return [cell if at == row else own for at, own in enumerate(column)]


def uneven(rng, name):
    rows = int(rng.integers(ROWS // 2, 2 * ROWS))
    return {"evaluations": rng.integers(1, 90, rows).cumsum(), "error": falling(rng, rows)}


THINNED = {
    "plain": lambda rng, name: {"evaluations": steps(), "error": falling(rng, ROWS)},
    "checkpoints": lambda rng, name: {"checkpoint": steps(), "error": falling(rng, ROWS)},
    "uneven": uneven,
    "no steps": lambda rng, name: {"error": falling(rng, ROWS)},
    "noisy": lambda rng, name: {"step": steps(), "reward": rng.normal(np.arange(ROWS) / 20)},
    "one rise": lambda rng, name: {"evaluations": steps(), "error": with_cell(falling(rng, ROWS), 101, 500.5)},
    "two metrics": lambda rng, name: {"epoch": steps(), "loss": falling(rng, ROWS), "accuracy": rng.random(ROWS)},
    "named": lambda rng, name: {"algorithm": [name] * ROWS, "evaluations": steps(), "error": falling(rng, ROWS)},
    "last twice": lambda rng, name: {"evaluations": [*steps(), 50 * ROWS], "error": falling(rng, ROWS + 1)},
    "plateaus": lambda rng, name: {"evaluations": steps(), "error": falling(rng, ROWS // 8).repeat(8)},
    "two runs": lambda rng, name: {"evaluations": [*steps()] * 2, "error": [*falling(rng, ROWS), *falling(rng, ROWS)]},
    "two seeds": lambda rng, name: {"seed": np.repeat([7, 9], ROWS), "step": [*steps()] * 2, "loss": rng.random(480)},
    "a hidden restart": lambda rng, name: {"step": with_cell(steps(480), 301, 7), "error": falling(rng, 480)},
    "a gap": lambda rng, name: {"evaluations": steps(), "error": with_cell(falling(rng, ROWS), 101, "NaN")},
    "a gap at the end": lambda rng, name: {"evaluations": steps(), "error": [*falling(rng, ROWS - 3), "", "", ""]},
    "a sparse metric": lambda rng, name: {
        "step": steps(),
        "loss": falling(rng, ROWS),
        "accuracy": [rng.random() if row % 50 == 13 else "" for row in range(ROWS)],
    },
    "a question": lambda rng, name: {"step": steps(), "alpha1": falling(rng, ROWS), "beta2": rng.random(ROWS)},
}
STACKED = {
    "a hidden -1": lambda rng, name: {"evaluations": steps(), "error": with_cell(falling(rng, ROWS), 101, -1)},
    "a hidden -999": lambda rng, name: {"step": steps(), "error": with_cell(falling(rng, ROWS), 101, -999)},
    "a hidden gap in the steps": lambda rng, name: {"step": with_cell(steps(), 101, ""), "error": falling(rng, ROWS)},
    "runs in turn": lambda rng, name: {"step": steps().repeat(2), "seed": [1, 2] * ROWS, "loss": rng.random(2 * ROWS)},
    "a hidden label": lambda rng, name: {
        "dimension": with_cell([10] * ROWS, 101, 30),
        "evaluations": steps(),
        "error": falling(rng, ROWS),
    },
    "a word": lambda rng, name: {"evaluations": steps(), "error": with_cell(falling(rng, ROWS), 101, "oops")},
    "only runs": lambda rng, name: {"error": rng.lognormal(size=ROWS)},
}


def uploads_of(columns_of):
    rng, uploads = np.random.default_rng(4), []
    for name, function, run in product(("DE", "PSO", "GA"), (2, 1), (1, 2, 3)):
        columns = columns_of(rng, name)
        lines = [",".join(map(str, row)) for row in (columns, *zip(*columns.values(), strict=True))]
        uploads.append(Upload(f"logs/{name}/F{function}/run{run}.csv", "\n".join(lines).encode()))
    return uploads


def outcome(uploads, **options):
    try:
        results = read(uploads, ReadOptions(**options), Settings())
    except InputError as error:
        # The order of the unlikely choices depends on the values that were seen.
        return str(error), [(question.text, question.choices[:4]) for question in error.questions]
    curves = results.curves and {name: np.asarray(array).tolist() for name, array in vars(results.curves).items()}
    arrays = [np.asarray(getattr(results, name)).tobytes() for name in ARRAYS]
    names = results.algorithms, results.problems, results.slices, results.run_labels
    facets = [replace(facet, count=0) for facet in results.plan.tables[0].facets]
    return names, arrays, curves, results.notes, results.milestone_unit, facets, results.plan.tables[0].preview


@pytest.fixture
def thin(monkeypatch):
    """Thin even these few logs from the call on. Returns the drafts whose curves were taken from whole logs."""

    def start():
        drafts, whole_curves = [], logs._whole_curves
        monkeypatch.setattr(thinning, "_FEWEST_ROWS", 0)
        monkeypatch.setattr(thinning, "_ROWS_KEPT", 0)
        monkeypatch.setattr(logs, "_whole_curves", lambda d, *rest: drafts.append(d) or whole_curves(d, *rest))
        return drafts

    return start


@pytest.mark.parametrize("kind", [*THINNED, *STACKED])
def test_thinned_logs_are_read_as_whole_ones(kind, thin):
    uploads = uploads_of((THINNED | STACKED)[kind])
    expected = outcome(uploads)
    drafts = thin()
    assert outcome(uploads) == expected
    assert len(drafts) == (kind in THINNED and kind != "a question")


def test_one_table_of_all_runs_is_thinned_too(thin):
    rng, lines = np.random.default_rng(2), ["algorithm,problem,run,iteration,error"]
    for labels in product(("DE", "GA"), ("F1", "F2"), "123"):
        lines += [",".join([*labels, str(step), str(error)]) for step, error in enumerate(falling(rng, ROWS), 1)]
    uploads = [Upload("log.csv", "\n".join(lines).encode())]
    expected = outcome(uploads)
    drafts = thin()
    assert outcome(uploads) == expected
    assert [len(draft.stack.logs) for draft in drafts] == [12]


def test_a_log_can_be_left_out(thin):
    uploads = uploads_of(THINNED["plain"])
    expected = outcome(uploads, leave_out=[uploads[3].name])
    thin()
    assert outcome(uploads, leave_out=[uploads[3].name]) == expected != outcome(uploads)


@pytest.mark.parametrize("kind", ["plain", "checkpoints", "last twice"])
def test_each_log_is_one_run_that_ends_at_its_last_row(kind, thin):
    uploads = uploads_of(THINNED[kind])
    thin()
    results = read(uploads, ReadOptions(), Settings())
    finals = [float(upload.data.rpartition(b",")[2]) for upload in uploads]
    assert Cube.of(results, results.measured_slices[-1]).values[:, ::-1].ravel().tolist() == finals
    assert [facet.count for facet in results.plan.tables[0].facets if facet.role == "milestone"] == [ROWS]


def test_long_matrices_are_curves():
    rng = np.random.default_rng(1)
    matrices = {(name, f): np.array([falling(rng, 300) for _ in range(4)]).T for name in ("DE", "GA") for f in (1, 2)}
    uploads = [
        Upload(f"{name}_{function}_30.txt", "\n".join(" ".join(map(str, row)) for row in matrix).encode())
        for (name, function), matrix in matrices.items()
    ]
    results = read(uploads, ReadOptions(), Settings(max_slices=20))
    assert results.curves.values.tolist() == [value for matrix in matrices.values() for value in matrix.T.ravel()]
    for part in results.slices:
        expected = [matrix[int(part.milestone) - 1].tolist() for matrix in matrices.values()]
        assert Cube.of(results, part).values.reshape(4, 4).tolist() == expected
    assert results.milestones[-1] == 300


def test_the_setting_that_a_refusal_names_lifts_it():
    uploads = uploads_of(THINNED["plain"])
    with pytest.raises(TooLargeError, match="raise TACOSTAT_MAX_VALUES"):
        read(uploads, ReadOptions(), Settings(max_values=1_000))
    assert len(read(uploads, ReadOptions(), Settings(max_values=2_000)).curves) == len(uploads)


@pytest.mark.parametrize("gap", ["", "NaN", "nan", "inf", "Na", "1e999"])
@pytest.mark.parametrize("rows", [[0], [101, 102, 103], [ROWS - 1]], ids=["first", "inner", "last"])
def test_logs_with_gaps_are_read_as_the_general_reader_reads_each(gap, rows, monkeypatch):
    def columns(rng, name):
        errors = [gap if row in rows and name != "PSO" else cell for row, cell in enumerate(falling(rng, ROWS))]
        return {"evaluations": steps(), "error": errors, "time": with_cell(rng.random(ROWS), 101, "")}

    uploads = uploads_of(columns)
    found = outcome(uploads)
    monkeypatch.setattr(numeric, "read", lambda *_: None)
    monkeypatch.setattr(stacks, "_body_like", lambda *_: None)
    # The general reader keeps the spelling of the first rows, which the preview shows.
    assert found[:-1] == outcome(uploads)[:-1]
