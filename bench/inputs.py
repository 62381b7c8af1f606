"""Fresh random results, written in each container and layout."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlwt
from numpy.typing import NDArray
from propcache.api import cached_property

USUAL = (8, 29, 51)
LARGE = (50, 300, 10)


@dataclass
class Experiment:
    """Algorithms × problems × runs. With ties, a third of the runs reach 0 and the rest keep two digits."""

    shape: tuple[int, int, int]
    ties: bool
    seed: int
    folder: Path

    @property
    def label(self) -> str:
        return "×".join(map(str, self.shape)) + (", ties" if self.ties else "")

    @cached_property
    def values(self) -> NDArray[np.float64]:
        rng = np.random.default_rng([self.seed, *self.shape])
        algorithms, problems, _ = self.shape
        skill = rng.normal(0, 0.4, (algorithms, 1, 1)) + rng.normal(0, 0.4, (algorithms, problems, 1))
        errors = np.exp(rng.normal(size=self.shape) + skill + rng.normal(0, 3, (problems, 1)))
        if not self.ties:
            return errors
        return np.where(errors < np.quantile(errors, 1 / 3), 0, np.char.mod("%.1e", errors).astype(float))

    @property
    def accuracies(self) -> pd.DataFrame:
        """Problems × algorithms, to three decimals. They have ties, and autorank often finds them normal."""
        rng, (algorithms, problems, _) = np.random.default_rng([self.seed, *self.shape]), self.shape
        scores = rng.uniform(0.5, 0.8, (problems, 1)) + rng.normal(
            np.linspace(0, 0.07, algorithms), 0.02, (problems, algorithms)
        )
        index = pd.Index([f"set{i + 1}" for i in range(problems)], name="dataset")
        return pd.DataFrame(scores.round(3), index, [f"A{i + 1}" for i in range(algorithms)])

    def file(self, kind: str) -> Path:
        """`kind` is a layout and an ending, such as `wide.xlsx`."""
        path = self.folder / f"{self.shape[0]}-{int(self.ties)}-{kind}"
        if not path.exists():
            layout, ending = kind.split(".")
            if ending == "zip":
                path.write_bytes(self._logs())
            else:
                _write(getattr(self, f"_{layout}")(), path)
        return path

    def _wide(self, values: NDArray[np.float64] | None = None) -> pd.DataFrame:
        values = self.values if values is None else values
        algorithms, problems, runs = values.shape
        table = pd.DataFrame(values.transpose(0, 2, 1).reshape(-1, problems))
        table.columns = pd.Index([f"F{i + 1}" for i in range(problems)])
        table.insert(0, "alg", np.repeat([f"A{i + 1}" for i in range(algorithms)], runs))
        return table

    def _means(self) -> pd.DataFrame:
        return self._wide(self.values.mean(axis=2, keepdims=True))

    def _pair(self) -> pd.DataFrame:
        return self._means().head(2)

    def _transposed(self) -> pd.DataFrame:
        return self._means().set_index("alg").T.reset_index(names="problem")

    def _long(self) -> pd.DataFrame:
        table = self._wide()
        table.insert(1, "run", table.groupby("alg").cumcount())
        return table.melt(["alg", "run"], var_name="problem")

    def _metrics(self) -> pd.DataFrame:
        table = self._long().query("run < 3")
        return table.assign(metric=table.pop("run").map({0: "error", 1: "time", 2: "loss"}))

    def _milestones(self) -> pd.DataFrame:
        return pd.concat([self._wide(self.values * 100 / at).assign(milestone=at) for at in (10, 50, 100)])

    def _logs(self) -> bytes:
        packed = io.BytesIO()
        step = self.shape[0] * self.shape[1] // 3_000 + 1  # Several functions to a file, to stay within the limits.
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for algorithm, problems in enumerate(self.values.tolist()):
                for start in range(0, len(problems), step):
                    lines = "".join(_log_lines(problems[start : start + step], start))
                    archive.writestr(
                        f"results_A{algorithm}/results_{start + 1}_10.txt", f"funcid,dim,milestone,error\n{lines}"
                    )
        return packed.getvalue()


def _log_lines(problems: Sequence[Iterable[float]], start: int) -> Iterator[str]:
    for number, runs in enumerate(problems, start + 1):
        yield from (f"{number},10,100,{error:e}\n" for error in runs)


def _write(table: pd.DataFrame, path: Path) -> None:
    if path.suffix in (".xlsx", ".ods"):
        table.to_excel(path, index=False)
    elif path.suffix == ".xls":
        # The old format stops at 256 columns, so problems go down the rows.
        rows: list[Any] = [list(table.columns), *table.to_numpy().tolist()]
        book = xlwt.Workbook()
        sheet = book.add_sheet("Sheet1")
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, cell)
        book.save(path)
    else:
        table.to_csv(path, index=False, sep={".csv": ",", ".tsv": "\t", ".txt": " "}[path.suffix])
