"""Test data, and the tools that a test may lack."""

import csv
import json
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from tacostat.analyses.direction import directions_of
from tacostat.reports import report_type
from tacostat.results import Results, Slice, merge, problem_name

ROOT = Path(__file__).parent.parent
HARD_CASES = ROOT / "tests" / "data" / "hard-cases"
SHARED = ROOT.parent / "shared"

EXAMPLE_CSV = (ROOT / "examples" / "three-algorithms.csv").read_bytes()

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="other people's data, ../shared, is not here")
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")


@cache
def reference_cases():
    return json.loads((ROOT / "tests" / "data" / "cases.json").read_text(encoding="utf-8"))


def table_results(text):
    """Results from a clean table of `alg` and problems, without the readers."""
    header, *rows = csv.reader(text.splitlines())
    problems = [problem_name(name) for name in header[1:]]
    parts = [Results.from_array([float(v or "nan") for v in row[1:]], row[:1], problems) for row in rows]
    return replace(merge(parts), tacolab_layout=True)


def hard_case(name):
    return table_results((HARD_CASES / f"{name}.csv").read_text(encoding="utf-8"))


def random_results(algorithms=4, problems=12, runs=10, slices=None, step=0.3, seed=0):
    """Log-normal errors; each algorithm is `step` standard deviations worse than the one before."""
    rng, slices = np.random.default_rng(seed), slices or [Slice()]
    noise = rng.normal(size=(len(slices), algorithms, problems, runs))
    values = np.exp(noise + step * np.arange(algorithms)[:, None, None] + rng.normal(0, 3, (problems, 1)))
    names = [f"A{i + 1}" for i in range(algorithms)]
    return Results.from_array(values, names, [f"F{i + 1:02d}" for i in range(problems)], slices)


def report_of(report_id, results, **options):
    """Lower is better where nothing says otherwise, unless `direction` is given."""
    declared = report_type(report_id)
    if "direction" not in options:
        undecided = [metric for metric, decision in directions_of(results).items() if decision is None]
        options["direction"] = [f"{metric}=min" if metric else "min" for metric in undecided]
    return declared.run(results, declared.options(**options))


def table_of(report, table_id):
    """The last table with this id, which is the final milestone's."""
    return [table for table in report.tables if table.id == table_id][-1]


def compile_latex(folder, name="main"):
    """Run pdflatex once and return its log; fail on an error."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", f"{name}.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300, check=False)
    log = (folder / f"{name}.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0, log[-3000:]
    return log


def with_statuses(results, statuses):
    """Set the statuses, from one for each entry."""
    names, codes = np.unique(np.asarray(statuses, dtype=str), return_inverse=True)
    return replace(results, statuses=tuple(names.tolist()), status_codes=codes.astype(np.int32))
