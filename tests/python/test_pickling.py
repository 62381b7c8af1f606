"""What the Python interface returns or raises can cross to another process."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

import tacostat
from tacostat.procedures import procedures
from tacostat.procedures.inputs import example_request
from tacostat.python.calls import current_context
from tacostat.reports import report_ids

_CELLS = pd.MultiIndex.from_product(
    [["A", "B", "C"], [f"F{number}" for number in range(1, 7)], [10, 50, 100], range(1, 6)],
    names=["algorithm", "problem", "milestone", "run"],
)
RUNS = pd.DataFrame(np.random.default_rng(0).random((len(_CELLS), 2)), _CELLS, ["error", "time"]).reset_index()
OPTIONS = {
    "ablation": {"control": "A"},
    "centre-bias": {"shifted": RUNS},
    "targets": {"target": 0.5, "metric": "error"},
}
STORED = {"benchmark": "cec2017", "dimension": 10, "stored": ["DE", "PSO"]}


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", report_ids())
def test_a_report_keeps_its_tables_and_figures(name):
    report = tacostat.compare(
        None if name == "score" else RUNS, name, **STORED if name == "score" else OPTIONS.get(name, {})
    )
    assert copied(copied(report)).to_dict() == report.to_dict()


@pytest.mark.parametrize("declared", procedures(), ids=lambda declared: declared.id)
def test_a_tests_result_keeps_its_numbers_and_tables(declared):
    result = tacostat.run_test(declared.id, **example_request(declared))
    copy = copied(result)
    assert (copy.to_dict(), str(copy)) == (result.to_dict(), str(result))


def test_data_reports_and_questions_cross_between_processes(tmp_path):
    data = tacostat.read(RUNS)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        report = pool.submit(tacostat.compare, data, "paper", metric="error").result()
        error = pool.submit(tacostat.compare, {"A": [3, 400], "B": [5, 600]}, "mean").exception()
    here = tacostat.compare(data, "paper", metric="error")
    assert report.save(tmp_path / "there.zip").read_bytes() == here.save(tmp_path / "here.zip").read_bytes()
    assert isinstance(error, tacostat.InputError)
    assert len(error.questions[0].choices) == 2


def test_a_forked_process_opens_the_database_for_itself(monkeypatch):
    parents = current_context()
    assert current_context() is parents
    monkeypatch.setattr("os.getpid", lambda: -1)
    assert current_context() is not parents
