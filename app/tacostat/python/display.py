"""What a report and a test's result share: tables as DataFrames, figures, files and a view in notebooks."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Unpack

from tacostat import document
from tacostat.document.prose import listing
from tacostat.errors import InputError, unknown_name
from tacostat.python.calls import with_keywords
from tacostat.python.keywords import OutputKeywords
from tacostat.render import Download, OutputOptions, render
from tacostat.render.options import FORMATS, format_of
from tacostat.render.selection import named_items
from tacostat.service.fields import parse, require_known, to_fields

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd

Item = TypeVar("Item", document.Table, document.Figure)
Part = Literal["data", "spread", "marks", "signs"]


class Displayed(ABC):
    """Tables and figures that can be taken out, saved and shown."""

    _report: document.Report
    _output = OutputOptions()

    @abstractmethod
    def _download(self, output: OutputOptions) -> Download: ...

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return list(dict.fromkeys(table.id for table in self._report.tables))

    @property
    def figures(self) -> list[str]:
        """The names that `figure` takes."""
        return list(dict.fromkeys(figure.id for figure in self._report.figures))

    def table(
        self,
        name: str,
        *,
        metric: str | None = None,
        dimension: int | None = None,
        milestone: float | None = None,
        part: Part = "data",
    ) -> "pd.DataFrame":
        """Give a table as a DataFrame, with every digit.

        Parameters
        ----------
        name : str
            One of `tables`.
        metric, dimension, milestone : optional
            Which one to give, where there is a table for each. Otherwise they are stacked, with these in the index.
        part : {"data", "spread", "marks", "signs"}, default "data"
            The values; what is shown after ±; which cells are best, better or worse; or the signs +, - and ~.

        Examples
        --------
        >>> tacostat.compare("examples/three-algorithms.csv", "mean").table("mean").loc["F01"].tolist()
        [30.0, 5.0, 12.0]
        """
        import pandas as pd

        tables = _chosen("table", name, self._report.tables, metric=metric, dimension=dimension, milestone=milestone)
        frames = [_frame(table, part) for table in tables]
        if len(frames) == 1:
            return frames[0]
        scopes = pd.DataFrame([table.scope.axes for table in tables])
        varying = scopes.loc[:, scopes.nunique(dropna=False) > 1]
        return pd.concat(frames, keys=list(varying.itertuples(index=False, name=None)), names=list(varying))

    def figure(
        self, name: str, *, metric: str | None = None, dimension: int | None = None, milestone: float | None = None
    ) -> "matplotlib.figure.Figure":
        """Draw a figure as a new matplotlib Figure, whose one Axes holds its texts, lines and patches.

        Parameters
        ----------
        name : str
            One of `figures`.
        metric, dimension, milestone : optional
            Which one to draw, where there is a figure for each. Otherwise they are drawn one under another.

        Examples
        --------
        >>> figure = tacostat.compare("examples/classifiers.csv", "posthoc").figure("cd")
        >>> for text in figure.axes[0].texts:
        ...     text.set_fontfamily("serif")
        >>> figure.savefig("cd.png", dpi=300)
        """
        from tacostat.render.figures import drawing_of
        from tacostat.render.figures.artists import editable_figure

        found = _chosen("figure", name, self._report.figures, metric=metric, dimension=dimension, milestone=milestone)
        return editable_figure(drawing_of(found, self._report))

    @with_keywords(OutputKeywords)
    def save(self, path: str | os.PathLike[str], **options: Unpack[OutputKeywords]) -> Path:
        """Write a file, and return its path.

        Parameters
        ----------
        path : str or path
            Its ending chooses the format: .html, .xlsx, .docx, .tex, .md, .csv, .json or .txt; .zip for a LaTeX
            project with the data; .pdf, .svg or .png for a figure.

        Examples
        --------
        >>> report = tacostat.compare("examples/classifiers.csv", "posthoc")
        >>> report.save("pairs.tex", table="pairs").name
        'pairs.tex'
        >>> report.save("cd.pdf", figure="cd").name
        'cd.pdf'
        """
        target = Path(path).expanduser()
        fields = to_fields({**self._output.model_dump(exclude_unset=True), "format": format_of(target), **options})
        require_known(fields, OutputOptions.model_fields)
        if "format" not in fields:
            endings = listing((f".{known.extension}" for known in FORMATS.values()), word="or")
            raise InputError(f"The name {target} does not say which format to write. End it with {endings}.")
        content = self._download(parse(OutputOptions, fields)).content
        try:
            target.write_bytes(content)
        except OSError as error:
            raise InputError(f"{target} cannot be written: {error.strerror}.") from None
        return target

    def __str__(self) -> str:
        return render(self._report, OutputOptions(format="text")).content.decode()

    def __repr__(self) -> str:
        report = self._report
        parts = {"Tables": self.tables, "Figures": self.figures}
        return "\n".join(
            [
                report.title,
                *(finding.sentence for finding in report.findings),
                *(f"Note: {note}" for note in report.notes),
                *(f"{title}: {listing(names, limit=12)}." for title, names in parts.items() if names),
            ]
        )

    def _repr_html_(self) -> str:
        from tacostat.render.notebook import notebook_html

        return notebook_html(self._report)


def _chosen(kind: str, name: str, items: Sequence[Item], **wanted: str | float | None) -> list[Item]:
    found = named_items(kind, name, items)
    for axis, value in wanted.items():
        if value is None:
            continue
        known = dict.fromkeys(str(item.scope.axes[axis]) for item in found if axis in item.scope.axes)
        found = [item for item in found if item.scope.axes.get(axis) == value]
        if not found:
            raise InputError(unknown_name(f"{kind} {name} at the {axis}", str(value), known))
    return found


def _frame(table: document.Table, part: Part) -> "pd.DataFrame":
    import pandas as pd

    parts: dict[str, Any] = {"data": table.data, "spread": table.spread, "marks": table.marks, "signs": table.signs}
    if parts.get(part) is None:
        known = [name for name, rows in parts.items() if rows is not None]
        raise InputError(unknown_name(f"part of the table {table.id} named", part, known))
    frame = pd.DataFrame(list(parts[part]), pd.Index(table.index, name=table.stub or None), list(table.columns))
    frame.attrs.update(title=table.title, caption=table.caption)
    return frame
