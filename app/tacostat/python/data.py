"""`read`, and the data that every function takes."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, cast

import numpy as np
from propcache.api import cached_property

from tacostat.errors import InputError, unknown_name
from tacostat.python.arrays import is_bare, meet_by_labels
from tacostat.python.calls import answers_as_keywords, current_context, with_keywords
from tacostat.python.keywords import DataKeywords
from tacostat.readers import Upload
from tacostat.readers.containers.grid import Grid
from tacostat.readers.paths import uploads_from
from tacostat.results.long_table import label_columns
from tacostat.service.context import Context
from tacostat.service.fields import Fields, require_known, to_fields
from tacostat.service.gathering import Gathered, gather
from tacostat.service.inspection import Inspection, inspect
from tacostat.service.requests import DataRequest, data_options

if TYPE_CHECKING:
    import pandas as pd

_Item: TypeAlias = "pd.DataFrame | pd.Series[Any] | Mapping[Any, Any] | str | os.PathLike[str]"
DataLike: TypeAlias = "_Item | Iterable[_Item] | Data"

_VALUES_AS_PROBLEMS = 'Each value of the arrays was taken as one problem. For runs on one problem, set axes="run".'
_ROWS_AS_PROBLEMS = (
    'Each row was taken as one problem. If the rows are folds or runs, name the index: rename_axis("fold") or "run".'
)


class Data:
    """Results as they were read. Give it to `compare` as often as needed: the files are not read again.

    Examples
    --------
    >>> data = tacostat.read("examples/three-algorithms.csv")
    >>> data.algorithms
    ['A1', 'A2', 'A3']
    """

    def __init__(self, given: "Given", request: DataRequest, gathered: Gathered) -> None:
        self._given, self._request, self._gathered = given, request, gathered

    @property
    def algorithms(self) -> list[str]:
        """The algorithms' names."""
        return list(self._gathered.results.algorithms)

    @property
    def problems(self) -> list[str]:
        """The problems' names."""
        return list(self._gathered.results.problems)

    @property
    def metrics(self) -> list[str]:
        """The metrics' names; empty if the data names none."""
        return self._gathered.results.metrics

    @property
    def notes(self) -> list[str]:
        """Whatever was skipped, repaired or assumed."""
        return list(self._gathered.results.notes)

    def to_frame(self) -> "pd.DataFrame":
        """Give the results as a long DataFrame, with one row for each value.

        Returns
        -------
        pandas.DataFrame
            The columns are `algorithm`, `problem` and `value`. Between them come those that the data has of `metric`,
            `dimension`, `milestone`, `run` (or `fold` or `resample`) and `status`.

        Examples
        --------
        >>> tacostat.read("examples/three-algorithms.csv").to_frame().head(2)
          algorithm problem  value
        0        A1     F01   30.0
        1        A1     F02    2.5
        """
        import pandas as pd

        results = self._gathered.results
        columns = {
            name: pd.Index(list[Any](labels)).take(codes) for name, (labels, codes) in label_columns(results).items()
        }
        frame = pd.DataFrame({**columns, "value": results.values})
        is_blank = np.isnan(results.values) & (frame["status"].eq("") if "status" in frame else True)
        return frame[~is_blank].reset_index(drop=True)

    def to_dict(self) -> dict[str, Any]:
        """Describe how the data was read, as the API's `/inspect` does.

        Examples
        --------
        >>> tacostat.read("examples/classifiers.csv").to_dict()["folds"]
        10
        """
        return self._inspection.model_dump(mode="json")

    @cached_property
    def _inspection(self) -> Inspection:
        return inspect(self._gathered.results, self._request)

    def __repr__(self) -> str:
        return "\n".join(self._inspection.lines())


@with_keywords(DataKeywords)
def read(data: "DataLike | None" = None, *, axes: Sequence[str] = (), **options: Unpack[DataKeywords]) -> Data:
    """Read results, to look at them or to compare them several times.

    Parameters
    ----------
    data : DataFrame, dict, path or list of these
        As for `compare`.
    axes : list of str
        As for `compare`.

    Returns
    -------
    Data

    Raises
    ------
    InputError
        If the data cannot be read without a guess. Its `questions` offer the answers.

    Examples
    --------
    >>> tacostat.read("examples/optimisers.csv").to_frame().shape
    (12000, 5)
    """
    with answers_as_keywords():
        given = Given.of(data, axes, options)
        require_known(given.fields, [option.name for option in data_options()])
        request = DataRequest.from_fields(given.fields, given.uploads)
        return Data(given, request, given.gathered_for(request))


@dataclass(frozen=True)
class Given:
    """A call's data and keywords, as the service takes them."""

    uploads: Sequence[Upload]
    fields: Fields
    notes: Sequence[str] = ()
    """What was assumed in laying the data out."""
    earlier: Data | None = None

    @classmethod
    def of(cls, data: "DataLike | None", axes: Sequence[str], options: Mapping[str, object]) -> "Given":
        if "axis" in options:
            raise InputError(unknown_name("option", "axis", ["axes"]))
        fields = to_fields(options)
        if isinstance(data, Data):
            if axes:
                raise InputError("These data are laid out already. Give axes to read instead.")
            return replace(data._given, fields={**data._given.fields, **fields}, earlier=data)
        return cls(uploads_of(data, axes), fields, [] if axes else _assumptions(data, fields))

    def gathered_for(self, request: DataRequest, context: Context | None = None) -> Gathered:
        """Gather the results, unless `read` has done so with the same options."""
        if self.earlier is not None and self.earlier._request.gathers_as(request):
            return self.earlier._gathered
        gathered = gather(request, context or current_context())
        return replace(gathered, results=gathered.results.with_notes(*self.notes)) if self.notes else gathered


def _assumptions(data: object, fields: Fields) -> list[str]:
    """Note where values with no labels are taken for problems."""
    if isinstance(data, Mapping):
        from tacostat.python.dicts import has_a_value_per_problem

        return [_VALUES_AS_PROBLEMS] if has_a_value_per_problem(data) else []
    if hasattr(data, "columns") and not any(name.endswith(("layout", "role", "_column")) for name in fields):
        from tacostat.python.frames import has_problems_in_rows

        frame = cast("pd.DataFrame", data)
        if is_bare(frame.index) and has_problems_in_rows(frame):
            return [_ROWS_AS_PROBLEMS]
    return []


def uploads_of(data: "DataLike | None", axes: Sequence[str] = ()) -> list[Upload]:
    """Load the paths, and lay out what is in memory as tables."""
    if isinstance(data, Data):
        return list(data._request.uploads)
    if isinstance(data, set | frozenset):
        data = sorted(data, key=str)
    # An open file is an iterator too, but its lines are no paths.
    is_several = isinstance(data, list | tuple | Iterator | ValuesView) and not hasattr(data, "read")
    items: list[Any] = [] if data is None else list(cast("Iterable[Any]", data)) if is_several else [data]
    paths = [str(Path(item).expanduser()) for item in items if isinstance(item, str | os.PathLike)]
    tables = [item for item in items if not isinstance(item, str | os.PathLike)]
    if axes and paths and not tables:
        raise InputError("axes describes arrays. For a file, set layout or name its columns' roles.")
    grids = _grids(tables, [axes] if isinstance(axes, str) else axes) if tables else []
    files = uploads_from(paths, current_context().settings) if paths else []
    return [*(Upload(grid.origin.path, b"", grid=grid) for grid in grids), *files]


def _grids(tables: Sequence[Any], axes: Sequence[str]) -> list[Grid]:
    import pandas as pd

    from tacostat.python.dicts import frame_of
    from tacostat.python.frames import grid_of, has_problems_in_rows
    from tacostat.python.list_cells import with_a_row_per_item

    if len(tables) > 1 and all(map(_is_record, tables)):
        tables = [pd.DataFrame(tables)]
    frames, cell_axes = [], () if any(isinstance(table, Mapping) for table in tables) else axes
    for table in tables:
        if isinstance(table, pd.Series):
            table = table.to_frame("value" if table.name is None else table.name)
        if isinstance(table, Mapping):
            frames.append(frame_of(table, axes))
        elif isinstance(table, pd.DataFrame):
            frames.append(with_a_row_per_item(table, cell_axes))
        else:
            raise InputError(
                f"The data is of the type {type(table).__name__}. Give a pandas DataFrame, a dict from each "
                "algorithm's name to its results, a path, or a list of DataFrames, dicts and paths."
            )
    if len(frames) == 1:
        return [grid_of(frames[0], "data")]
    unlabelled = all(is_bare(frame.index) and has_problems_in_rows(frame) for frame in frames)
    by_labels = unlabelled and meet_by_labels([frame.index for frame in frames])
    return [grid_of(frame, f"data {number}", by_labels=by_labels) for number, frame in enumerate(frames, 1)]


def _is_record(item: object) -> bool:
    """Tell whether an item of a list is one row, as `to_dict("records")` gives, and not a table."""
    return isinstance(item, Mapping) and any(map(np.isscalar, item.values()))
