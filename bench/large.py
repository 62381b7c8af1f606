"""The largest uploads, beside pandas reading them. Each job runs in a fresh process, so that its peak is its own."""

import io
import multiprocessing
import re
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from bench import large_inputs
from bench.tables import duration, heading, row, times

Job = Callable[[Path], object]

_INPUTS = large_inputs.LARGEST | {
    "The 15,300 logs with gaps": partial(large_inputs.logs, (10, 30, 51, 1_000), improving=0.05, gaps=True),
    "The 15,300 logs as 300 matrices": partial(large_inputs.matrices, (10, 30, 51, 1_000)),
}


def _tacostat() -> Job:
    from tacostat.readers import Upload
    from tacostat.service.context import Context
    from tacostat.service.reporting import download_report
    from tacostat.service.requests import ReportRequest

    def report(name: str, data: bytes) -> object:
        return download_report(ReportRequest.parse("mean", {}, [Upload(name, data)]), Context())

    report("warm-up.csv", b"alg,F1,F2\nA,1,2\nB,2,1\n")
    return lambda path: report(path.name, path.read_bytes())


def _pandas() -> Job:
    import pandas as pd

    def read(path: Path) -> object:
        if path.suffix != ".zip":
            return pd.read_csv(path)
        options = {"sep": " ", "header": None} if path.stem == "matrices" else {}
        with zipfile.ZipFile(path) as archive:
            return [pd.read_csv(io.BytesIO(archive.read(name)), **options) for name in archive.namelist()]

    return read


def _measure(prepare: Callable[[], Job], path: Path) -> tuple[float, float]:
    """Give the job's CPU seconds after its imports, and the process's peak in megabytes."""
    job, start = prepare(), time.process_time()
    job(path)
    seconds = time.process_time() - start
    return seconds, int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def uploads(folder: Path, seed: int, only: str) -> None:
    heading(
        "The largest uploads, in CPU time", "Input", "File", "`mean`", "Memory", "pandas reads it", "Memory", "Ratio"
    )
    for label, make in _INPUTS.items():
        if only in label:
            name, data = make(seed)
            (path := folder / name).write_bytes(data)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
                ours, theirs = pool.map(_measure, (_tacostat, _pandas), (path, path))
            cells = [cell for seconds, peak in (ours, theirs) for cell in (duration(seconds), f"{peak:,.0f} MB")]
            row(label, f"{path.stat().st_size / 1e6:.0f} MB", *cells, times(ours[0] / theirs[0]))
