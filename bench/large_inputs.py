"""The largest uploads that people bring. `make bench` and `make soak` both use them."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

File = tuple[str, bytes]
"""A name and its content."""


def _numbered(*counts: int) -> Iterator[tuple[int, ...]]:
    return product(*(range(1, count + 1) for count in counts))


def _best_errors(rng: np.random.Generator, rows: int, improving: float) -> NDArray[np.float64]:
    """Draw a best-so-far error that improves at this share of its rows."""
    gains = rng.exponential(rng.uniform(5, 15) / (rows * improving), rows) * (rng.random(rows) < improving)
    return 100 * np.exp(-gains.cumsum())


def _zipped(name: str, members: Iterable[tuple[str, str]]) -> File:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, text in members:
            archive.writestr(path, text)
    return name, packed.getvalue()


def logs(
    shape: tuple[int, int, int, int], seed: int = 0, *, improving: float = 0.1, digits: int = 5, gaps: bool = False
) -> File:
    """Zip logs such as `Alg1/F1/run1.csv`. The shape is algorithms × functions × runs × rows."""
    rng, (*counts, rows) = np.random.default_rng(seed), shape
    template = "evaluations,error\n" + "".join(f"{100 * step},%.{digits}g\n" for step in range(1, rows + 1))

    def text() -> str:
        errors = _best_errors(rng, rows, improving)
        errors[rng.integers(rows - 1, size=5 * gaps)] = np.nan
        return (template % tuple(errors.tolist())).replace("nan", "")

    return _zipped("logs.zip", (("Alg{}/F{}/run{}.csv".format(*labels), text()) for labels in _numbered(*counts)))


def matrices(shape: tuple[int, int, int, int], seed: int = 0) -> File:
    """Zip matrices such as `AlgA_1_30.txt`, with a row for each checkpoint and a column for each run."""
    rng, (algorithms, functions, runs, rows) = np.random.default_rng(seed), shape
    template = (" ".join(["%.4e"] * runs) + "\n") * rows

    def member(algorithm: int, function: int) -> tuple[str, str]:
        name, errors = f"Alg{chr(64 + algorithm)}", np.column_stack([_best_errors(rng, rows, 0.1) for _ in range(runs)])
        return f"{name}/{name}_{function}_30.txt", template % tuple(errors.ravel().tolist())

    return _zipped("matrices.zip", (member(*labels) for labels in _numbered(algorithms, functions)))


def iterations(shape: tuple[int, int, int, int], seed: int = 0) -> File:
    """Make one table with a row for each iteration of each run."""
    rng, (*counts, rows) = np.random.default_rng(seed), shape
    template = "".join(f"@,{step},%.8g\n" for step in range(1, rows + 1))
    runs = (
        template.replace("@", "Alg{},F{},{}".format(*labels)) % tuple(_best_errors(rng, rows, 0.3).tolist())
        for labels in _numbered(*counts)
    )
    return "log.csv", "".join(["algorithm,problem,run,iteration,error\n", *runs]).encode()


def long_table(shape: tuple[int, int, int], seed: int = 0) -> File:
    """Make one table with a row for each run."""
    rng, (*counts, runs) = np.random.default_rng(seed), shape
    template = "".join(f"@,{run},%.4g\n" for run in range(1, runs + 1))
    cells = (
        template.replace("@", f"A{algorithm},F{function}") % tuple(rng.lognormal(algorithm / 50, size=runs).tolist())
        for algorithm, function in _numbered(*counts)
    )
    return "runs.csv", "".join(["algorithm,problem,run,error\n", *cells]).encode()


def tables(files: int, values: int) -> File:
    """Zip a table of 100 problems for each algorithm and dimension."""
    rng, header = np.random.default_rng(0), ",".join(f"F{problem + 1}" for problem in range(100))
    text = (header + ("\n" + ",".join(["%.4g"] * 100)) * (values // 100)) % tuple(rng.lognormal(size=values).tolist())
    return _zipped("tables.zip", ((f"Alg{file // 10}/D{file % 10 + 1}0.csv", text) for file in range(files)))


def workbook(algorithms: int, problems: int, runs: int) -> File:
    from xlsxwriter import Workbook

    rng, packed = np.random.default_rng(0), io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["alg", *(f"F{problem + 1}" for problem in range(problems))])
        for row in range(algorithms * runs):
            sheet.write_row(row + 1, 0, [f"A{row // runs}", *rng.lognormal(size=problems).tolist()])
    return "results.xlsx", packed.getvalue()


LARGEST: dict[str, Callable[[int], File]] = {
    "1,200 logs of 2,000 rows": partial(logs, (4, 10, 30, 2_000), improving=0.3, digits=17),
    "150 runs of 5,000 iterations": partial(iterations, (3, 5, 10, 5_000)),
    "One CSV of 4.5 million rows": partial(long_table, (30, 300, 500)),
    "15,300 logs of 1,000 rows": partial(logs, (10, 30, 51, 1_000), improving=0.05),
}
"""Each takes a seed."""
