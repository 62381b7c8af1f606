"""The peers' calls and the floors. It runs in their environment, and times one call for each line it is sent.

Each job starts from the file, as a request does. Tacostat is never imported here.
"""

import contextlib
import io
import json
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

SAMPLES = 50_000


def _means(table: pd.DataFrame) -> pd.DataFrame:
    return table.groupby("alg", sort=False).mean().T


def _runs(path: str) -> Any:
    table = pd.read_csv(path)
    return table.iloc[:, 1:].to_numpy().reshape(table["alg"].nunique(), -1, table.shape[1] - 1).transpose(0, 2, 1)


def _pairs(count: int) -> list[tuple[int, int]]:
    return list(zip(*np.triu_indices(count, 1), strict=True))


def read(path: str) -> None:
    pd.read_excel(path)


def read_floor(path: str) -> None:
    pd.read_excel(path, engine="calamine")


def nonparametric(path: str) -> None:
    means = _means(pd.read_excel(path)).to_numpy()
    for i, j in _pairs(means.shape[1]):
        stats.wilcoxon(means[:, i], means[:, j])
    stats.friedmanchisquare(*means.T)


def _batched_rank_tests(means: Any) -> None:
    i, j = np.triu_indices(means.shape[1], 1)
    stats.wilcoxon(means[:, i], means[:, j], axis=0)
    stats.friedmanchisquare(*means.T)


def nonparametric_floor(path: str) -> None:
    _batched_rank_tests(_means(pd.read_excel(path, engine="calamine")).to_numpy())


def runs(path: str) -> None:
    control, *rivals = _runs(path)
    for rival in rivals:
        for own, theirs in zip(control, rival, strict=True):
            stats.mannwhitneyu(own, theirs)


def runs_floor(path: str) -> None:
    values = _runs(path)
    stats.mannwhitneyu(values[:1], values[1:], axis=-1)


def posthoc(path: str) -> Any:
    from autorank import autorank

    table = pd.read_excel(path) if path.endswith(".xlsx") else pd.read_csv(path)
    return autorank(_means(table), order="ascending", force_mode="nonparametric")


def posthoc_floor(path: str) -> None:
    """With all-pairs Wilcoxon, which is Tacostat's default post-hoc test."""
    _batched_rank_tests(_means(pd.read_csv(path)).to_numpy())


def diagram(path: str) -> None:
    from autorank import plot_stats
    from matplotlib import pyplot

    plot_stats(posthoc(path), allow_insignificant=True).figure.savefig(io.BytesIO(), format="svg")
    pyplot.close("all")


def latex_report(path: str) -> None:
    import autorank
    from matplotlib import pyplot

    with tempfile.TemporaryDirectory() as folder:
        autorank.latex_report(posthoc(path), figure_path=folder)
    pyplot.close("all")


def saes_tables(path: str) -> None:
    from SAES.latex_generation.stats_table import Friedman, MeanMedian, WilcoxonPivot

    names = {"alg": "Algorithm", "problem": "Instance", "run": "ExecutionId", "value": "MetricValue"}
    data = pd.read_csv(path).rename(columns=names).assign(MetricName="err")
    metrics = pd.DataFrame({"MetricName": ["err"], "Maximize": [False]})
    with tempfile.TemporaryDirectory() as folder:
        for table in (MeanMedian, WilcoxonPivot, Friedman):
            table(data, metrics, "err").save(folder)


def bayesian_pair(path: str) -> None:
    import baycomp

    means = _means(pd.read_csv(path)).to_numpy()
    baycomp.SignedRankTest.probs(means[:, 0], means[:, 1], rope=0.01, nsamples=SAMPLES)


def bayesian_floor(path: str) -> None:
    """Dirichlet draws shared by all pairs, and two matrix products a pair, in float32."""
    means = _means(pd.read_csv(path)).to_numpy()
    weights = np.random.default_rng(0).dirichlet([0.5] + [1] * len(means), SAMPLES).astype(np.float32)
    for i, j in _pairs(means.shape[1]):
        differences = np.append(0, means[:, i] - means[:, j])
        sums = differences[:, None] + differences
        for region in (sums < -0.02, sums > 0.02):
            np.einsum("ij,ij->i", weights @ region.astype(np.float32), weights)


def ert_and_aocc(folder: str) -> None:
    """Load the logs, and tabulate the ERT and the AOCC."""
    import iohinspector
    from iohinspector import metrics

    manager = iohinspector.DataManager()
    manager.add_folders([str(path) for path in Path(folder).iterdir()])
    data, by = manager.load(monotonic=True, include_meta_data=True), ["algorithm_name", "function_id", "dimension"]
    budget = data["evals"].max()
    metrics.aggregate_running_time(data, free_vars=by, f_min=1e-8, f_max=1e2, eval_max=budget)
    metrics.get_aocc(metrics.transform_fval(data), budget, free_vars=by)


def interval_estimates(path: str) -> None:
    """Estimate only the four aggregates: the chances of improvement would take rliable longer still."""
    from rliable import library, metrics

    measures = (
        metrics.aggregate_iqm,
        metrics.aggregate_mean,
        metrics.aggregate_median,
        metrics.aggregate_optimality_gap,
    )
    scores = {str(number): own.T for number, own in enumerate(_runs(path))}
    library.get_interval_estimates(scores, lambda x: np.array([measure(x) for measure in measures]), reps=SAMPLES)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        job, argument = json.loads(line)
        with contextlib.redirect_stdout(io.StringIO()):
            start = time.perf_counter()
            globals()[job](argument)
            seconds = time.perf_counter() - start
        print(seconds, flush=True)
