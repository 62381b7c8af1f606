"""Whole requests and commands, beside the peers and the floors."""

import compileall
import json
import math
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd

import tacostat
from bench.inputs import USUAL, Experiment
from bench.tables import duration, heading, row, times
from bench.timing import ROOT, TACOSTAT, Fields, RefusedError, Server, command, in_process, peer, series, side_by_side


@dataclass(frozen=True)
class Job:
    title: str
    kind: str
    requests: Sequence[tuple[str, Fields]]
    peer: str
    floor: str | None = None
    environment: str = "peers"
    usual_size_only: bool = False
    peer_does_one_pair: bool = False


_LATEX: Fields = {"format": "latex"}
JOBS = (
    Job("`inspect` from .xlsx", "wide.xlsx", [("inspect", {})], "read", "read_floor"),
    Job(
        "`nonparametric` from .xlsx",
        "wide.xlsx",
        [("reports/nonparametric", {})],
        "nonparametric",
        "nonparametric_floor",
    ),
    Job("`runs` from CSV", "wide.csv", [("reports/runs", {})], "runs", "runs_floor"),
    Job("`posthoc` from .xlsx", "wide.xlsx", [("reports/posthoc", {})], "posthoc", "nonparametric_floor"),
    Job("`posthoc` from CSV", "wide.csv", [("reports/posthoc", {})], "posthoc", "posthoc_floor"),
    Job("`posthoc` from means", "means.csv", [("reports/posthoc", {})], "posthoc", "posthoc_floor"),
    Job("`posthoc` diagram", "wide.csv", [("reports/posthoc", {"figure": "cd", "format": "svg"})], "diagram"),
    Job(
        "`paper` as LaTeX, and its diagram",
        "means.csv",
        [("reports/paper", _LATEX), ("reports/paper", {"figure": "cd", "format": "pdf"})],
        "latex_report",
    ),
    Job(
        "`mean`, `runs`, `posthoc` as LaTeX",
        "long.csv",
        [(f"reports/{report}", _LATEX) for report in ("mean", "runs", "posthoc")],
        "saes_tables",
        environment="saes",
        usual_size_only=True,
    ),
    Job("`bayesian`, one pair", "pair.csv", [("reports/bayesian", {})], "bayesian_pair", "bayesian_floor"),
    Job(
        "`bayesian`, all pairs",
        "means.csv",
        [("reports/bayesian", {})],
        "bayesian_pair",
        "bayesian_floor",
        usual_size_only=True,
        peer_does_one_pair=True,
    ),
)

_AUTORANK_SCRIPT = """
import sys, pandas, autorank
table = pandas.read_excel(sys.argv[1]) if sys.argv[1].endswith("xlsx") else pandas.read_csv(sys.argv[1])
print(autorank.autorank(table.groupby("alg").mean().T, order="ascending", force_mode="nonparametric"))
"""


def requests(server: Server, experiments: Sequence[Experiment], only: str) -> None:
    heading("Requests beside the peers", "Job", "Input", "Tacostat", "Peer", "Faster by", "Floor", "Over the floor")
    with peer("peers") as peers, peer("saes") as saes:
        for job in (job for job in JOBS if only in job.title):
            for experiment in (e for e in experiments if e.shape == USUAL or not job.usual_size_only):
                path = experiment.file(job.kind)
                calls = [server.post(f"/api/v1/{to}", {"file": path}, fields) for to, fields in job.requests]
                calls.append((saes if job.environment == "saes" else peers)(job.peer, path))
                calls += [peers(job.floor, path)] if job.floor else []
                try:
                    measured = side_by_side(calls, seconds=3)
                except RefusedError as refusal:
                    row(job.title, experiment.label, f"refused: {refusal}")
                    continue
                ours, (theirs, *floor) = sum(measured[: len(job.requests)]), measured[len(job.requests) :]
                theirs *= math.comb(experiment.shape[0], 2) if job.peer_does_one_pair else 1
                against_floor = (duration(floor[0]), times(ours / floor[0])) if floor else ("", "")
                row(job.title, experiment.label, duration(ours), duration(theirs), times(theirs / ours), *against_floor)
    for algorithms in (9, 14) if only in "Bergmann-Hommel" else ():
        p_values = np.random.default_rng(experiments[0].seed).random(math.comb(algorithms, 2)) ** 3
        body = json.dumps({"p_values": p_values.tolist(), "adjust": "bergmann-hommel"}).encode()
        call = server.send("/api/v1/tests/adjust-p-values", body, {"Content-Type": "application/json"})
        row("Bergmann-Hommel", f"{algorithms} algorithms", duration(side_by_side([call], 2)[0]), "", "", "", "")


def python(experiments: Sequence[Experiment]) -> None:
    heading("Python beside the peer", "Call", "Input", "Tacostat", "Peer", "Faster by")
    # Both run in this process, as in a notebook. Libraries that both need come from Tacostat's environment.
    sys.path += map(str, ROOT.glob(".venv-peers/lib/*/site-packages"))
    autorank = import_module("autorank").autorank
    for experiment in experiments:
        means = pd.read_csv(experiment.file("means.csv")).groupby("alg", sort=False).mean().T
        for name, frame, direction, order in (
            ("errors", means, "min", "ascending"),
            ("accuracies", experiment.accuracies, "max", "descending"),
        ):
            ours = in_process(partial(tacostat.compare, frame, "posthoc", direction=direction))
            theirs = in_process(partial(autorank, frame, order=order, force_mode="nonparametric"))
            # In a loop, as under `%timeit`, each call finds the processor's caches as it left them.
            for manner, calls in (("", [ours, theirs]), (", in a loop", [series(ours), series(theirs)])):
                with redirect_stdout(None), warnings.catch_warnings(action="ignore"):
                    seconds = side_by_side(calls, seconds=4)
                title = f"`posthoc` from a DataFrame of {name}{manner}"
                row(title, experiment.label, *map(duration, seconds), times(seconds[1] / seconds[0]))
    seconds = side_by_side([command(sys.executable, "-c", f"import {name}") for name in ("tacostat", "numpy")], 3)
    row("`import tacostat`, beside NumPy", "", *map(duration, seconds), times(seconds[1] / seconds[0]))


def commands(experiment: Experiment) -> None:
    heading("Commands beside the peer", "Command", "Tacostat", "autorank script", "Faster by", "Floor")
    # pip compiles what it installs, the peer included. A checkout has no bytecode if PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(ROOT / "app", quiet=1)
    interpreter = ROOT / ".venv-peers/bin/python"
    for kind in ("wide.csv", "wide.xlsx"):
        path = experiment.file(kind)
        calls = [
            command(TACOSTAT, "report", "nonparametric", path),
            command(interpreter, "-c", _AUTORANK_SCRIPT, path),
            command(interpreter, "-c", "import numpy, scipy.special"),
        ]
        ours, theirs, floor = side_by_side(calls, seconds=15)
        row(
            f"`report nonparametric`, {path.suffix}",
            *map(duration, (ours, theirs)),
            times(theirs / ours),
            duration(floor),
        )
    row("`--help`", duration(side_by_side([command(TACOSTAT, "--help")], 2)[0]), "", "", "")
