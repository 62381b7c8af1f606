"""The one shape that every input takes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from propcache.api import cached_property

from tacostat.results.codes import Codes, Key, compact, stable_order, unite
from tacostat.results.curves import Curves, Floats
from tacostat.results.direction import Direction

Design = Literal["independent", "folds", "resamples"]
"""Whether runs are independent, or are folds or resamples that all algorithms share."""

MilestoneUnit = Literal["percent", "evaluations", "iterations"]

EVALUATIONS = "evaluations to target"
"""The metric of CEC2022's row 17. It breaks ties in that score, and is no result in its own right."""

MISSING = "missing"
"""The status of a run whose value the file itself marks as absent, as with NaN. It is a gap, and no failure."""

_ENTRY_ARRAYS = (
    "algorithm_codes",
    "problem_codes",
    "slice_codes",
    "run_codes",
    "values",
    "status_codes",
    "curve_codes",
)


@dataclass(frozen=True, slots=True)
class Slice:
    """What is never pooled. None means that the data does not say."""

    metric: str | None = None
    dimension: int | None = None
    milestone: float | None = None
    unit: MilestoneUnit | None = None
    """Set only between `merge` and `join`, where the inputs count milestones in different units."""


@dataclass(frozen=True, slots=True)
class Source:
    """Where a stored algorithm's results come from. Reports print it."""

    origin: Literal["official", "rerun", "published", "saved"]
    source: str = ""
    citation: str = ""
    stored_as: str | None = field(default=None, compare=False, repr=False)
    """The algorithm's own name, where a comparison shows it under another."""

    def credit(self) -> dict[str, str]:
        """Give what is stored with the results."""
        return {"origin": self.origin, "source": self.source, "citation": self.citation}


@dataclass(frozen=True, slots=True)
class Reference:
    """A problem's best-known value. With no metric it is of the first one; with no dimension, of every one."""

    problem: str
    value: float
    metric: str | None = None
    dimension: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Results:
    """One entry per value, in the input's order: `values` and the `*_codes` are arrays of one length.

    The `*_codes` index the tuples of names. An empty run is kept as NaN, so that later folds keep their
    positions. A run with no label has the label "".
    """

    algorithms: tuple[str, ...]
    problems: tuple[str, ...]
    slices: tuple[Slice, ...]
    run_labels: tuple[str, ...]
    algorithm_codes: Codes
    problem_codes: Codes
    slice_codes: Codes
    run_codes: Codes
    values: NDArray[np.float64]

    statuses: tuple[str, ...] = ("",)
    """An empty one means success, `MISSING` a gap, and any other says why the run failed, such as timeout."""
    status_codes: Codes | None = None
    """None where every run succeeded. A failed run keeps the value that was measured, if any."""
    curves: Curves | None = None
    curve_codes: Codes | None = None
    """The curve that each entry was taken from, or -1. A run's entries at all milestones share one."""
    references: tuple[Reference, ...] = ()

    design: Design = "independent"
    folds: int | None = None
    direction: Direction | None = None
    """Set only where a benchmark fixes it, for every metric."""
    directions: Mapping[str | None, Direction] = field(default_factory=dict)
    """By metric, where the file's format states it. None stands for values with no name."""
    tacolab_layout: bool = False
    """Whether the values come in Tacolab's layout, where those with no name are costs."""
    milestone_unit: MilestoneUnit | None = None
    benchmark: str | None = None
    layout: str = ""
    sources: Mapping[str, Source] = field(default_factory=dict)
    """By algorithm. Uploaded algorithms have no entry."""
    notes: tuple[str, ...] = ()
    whole: "Results | None" = None
    """The results before stored ones were cut to an upload's problems, which show its gaps. It is never stored."""
    infinities: Mapping[float, Literal["ask", "failed", "missing"]] = field(default_factory=dict)
    """What the request says of inf and -inf, should they be the best results. It is never stored."""
    plan: object | None = None
    """How the uploads were read. It is never stored."""

    @classmethod
    def from_array(
        cls,
        values: ArrayLike,
        algorithms: Sequence[str],
        problems: Sequence[str],
        slices: Sequence[Slice] = (Slice(),),
        run_labels: Sequence[str] | None = None,
    ) -> Self:
        """Build results from values in the order [slice, algorithm, problem, run]. Axes of length 1 may be left out."""
        block = np.asarray(values, dtype=np.float64).reshape(len(slices), len(algorithms), len(problems), -1)
        slice_codes, algorithm_codes, problem_codes, runs = np.indices(block.shape, np.int32).reshape(4, -1)
        return cls(
            algorithms=tuple(algorithms),
            problems=tuple(problems),
            slices=tuple(slices),
            run_labels=("",) if run_labels is None else tuple(run_labels),
            algorithm_codes=algorithm_codes,
            problem_codes=problem_codes,
            slice_codes=slice_codes,
            run_codes=np.zeros_like(runs) if run_labels is None else runs,
            values=block.ravel(),
        )

    @cached_property
    def measured_slices(self) -> tuple[Slice, ...]:
        """The slices to compare: metrics as in the file, then rising dimension, then rising milestone."""
        measured = [part for part in self.slices if part.metric != EVALUATIONS]
        order = {metric: i for i, metric in enumerate(dict.fromkeys(part.metric for part in measured))}
        return tuple(sorted(measured, key=lambda s: (order[s.metric], s.dimension or 0, s.milestone or 0)))

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys(s.metric for s in self.measured_slices if s.metric is not None))

    @property
    def dimensions(self) -> list[int]:
        return sorted({s.dimension for s in self.measured_slices if s.dimension is not None})

    @property
    def milestones(self) -> list[float]:
        return sorted({s.milestone for s in self.measured_slices if s.milestone is not None})

    @cached_property
    def failed(self) -> NDArray[np.bool_]:
        """Which entries are of failed runs."""
        return self.has_status([status for status in self.statuses if status not in ("", MISSING)])

    def has_status(self, statuses: Collection[str]) -> NDArray[np.bool_]:
        if self.status_codes is None:
            return np.full(len(self.algorithm_codes), "" in statuses)
        return _among(self.statuses, statuses)[self.status_codes]

    def references_at(self, part: Slice) -> dict[str, float]:
        """Return the best-known values that apply to one slice, by problem."""
        return {
            known.problem: known.value
            for known in self.named_references
            if known.metric == part.metric and known.dimension in (None, part.dimension)
        }

    @cached_property
    def named_references(self) -> tuple[Reference, ...]:
        """The references, each with its metric filled in."""
        first = self.measured_slices[0].metric if self.references and self.measured_slices else None
        return tuple(replace(known, metric=known.metric or first) for known in self.references)

    def unit_of(self, part: Slice) -> MilestoneUnit | None:
        return part.unit or self.milestone_unit

    def coverage(self, names: Sequence[Key], codes: Codes) -> dict[str, list[Key]]:
        """List, by algorithm, the problems, slices or run labels at which it has a value or a failed run."""
        here = np.zeros((len(self.algorithms), len(names)), dtype=bool)
        filled = ~np.isnan(self.values) | self.failed
        here[self.algorithm_codes[filled], codes[filled]] = True
        return {
            algorithm: [names[i] for i in np.flatnonzero(row).tolist()]
            for algorithm, row in zip(self.algorithms, here, strict=True)
        }

    def run_counts(self, part: Slice) -> NDArray[np.intp]:
        """Count the values of each algorithm on each problem in one slice, leaving out the cells with none."""
        entries = self.entries(part)
        algorithms, problems, values = self.algorithm_codes[entries], self.problem_codes[entries], self.values[entries]
        # The runs of a cell mostly follow one another, so stretches are counted instead of values.
        changes = (algorithms[1:] != algorithms[:-1]) | (problems[1:] != problems[:-1])
        starts = np.flatnonzero(np.append(np.ones(min(len(values), 1), dtype=bool), changes))
        cells = np.multiply(algorithms[starts], len(self.problems), dtype=np.intp) + problems[starts]
        lengths = np.diff(starts, append=len(values))
        if (gaps := np.isnan(values)).any():
            lengths -= np.add.reduceat(gaps, starts, dtype=np.intp)
        counts = np.bincount(cells, lengths).astype(np.intp)
        return counts[counts > 0]

    def slices_by_algorithm(self) -> dict[str, list[Slice]]:
        return self.coverage(self.slices, self.slice_codes)

    def problems_by_algorithm(self) -> dict[str, list[str]]:
        return self.coverage(self.problems, self.problem_codes)

    def map_values(self, change: Callable[[Floats, NDArray[np.intp] | slice], Floats]) -> Self:
        """Change the values and the curves' points alike. `change` gets them, and the entry that each belongs to."""
        changed = replace(self, values=change(self.values, slice(None))).without_unused_curves()
        if changed.curves is None or changed.curve_codes is None:
            return changed
        used, firsts = np.unique(changed.curve_codes, return_index=True)
        entries = np.repeat(firsts[used >= 0], np.diff(changed.curves.starts))
        return replace(changed, curves=replace(changed.curves, values=change(changed.curves.values, entries)))

    def entries(self, part: Slice) -> NDArray[np.intp] | slice:
        """Return the indices of one slice's entries, in the input's order."""
        return slice(None) if self.slices == (part,) else self._entries_by_slice[part]

    @cached_property
    def _entries_by_slice(self) -> dict[Slice, NDArray[np.intp]]:
        order = stable_order(self.slice_codes)
        ends = np.cumsum(np.bincount(self.slice_codes, minlength=len(self.slices)))
        return dict(zip(self.slices, np.split(order, ends[:-1]), strict=True))

    def select(
        self,
        *,
        algorithms: Collection[str] | None = None,
        problems: Collection[str] | None = None,
        slices: Collection[Slice] | None = None,
    ) -> Self:
        """Keep only these, in the order that they had. Names that lose all their entries go too."""
        if algorithms is None and problems is None and slices is None:
            return self
        keep = np.ones(len(self.values), dtype=bool)
        if algorithms is not None:
            keep &= _among(self.algorithms, algorithms)[self.algorithm_codes]
        if problems is not None:
            keep &= _among(self.problems, problems)[self.problem_codes]
        if slices is not None:
            keep &= _among(self.slices, slices)[self.slice_codes]
        return self.where(keep)

    def where(self, keep: NDArray[np.bool_]) -> Self:
        """Keep the entries that `keep` marks. Names that lose all their entries go too."""
        if keep.all():
            return self
        return self.take(keep).compacted()

    def take(self, entries: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        """Take these entries, and keep every name. `compacted` drops the names that are left unused."""
        columns: dict[str, Any] = {name: getattr(self, name) for name in _ENTRY_ARRAYS}
        return replace(self, **{name: column[entries] for name, column in columns.items() if column is not None})

    def compacted(self) -> Self:
        """Drop the names, sources and reference values that no entry uses."""
        algorithms, algorithm_codes = compact(self.algorithms, self.algorithm_codes)
        problems, problem_codes = compact(self.problems, self.problem_codes)
        slices, slice_codes = compact(self.slices, self.slice_codes)
        run_labels, run_codes = compact(self.run_labels, self.run_codes)
        kept = set(problems)
        return replace(
            self,
            algorithms=algorithms,
            problems=problems,
            slices=slices,
            run_labels=run_labels,
            algorithm_codes=algorithm_codes,
            problem_codes=problem_codes,
            slice_codes=slice_codes,
            run_codes=run_codes,
            sources={name: self.sources[name] for name in algorithms if name in self.sources},
            references=tuple(known for known in self.named_references if known.problem in kept),
        )

    def without_unused_curves(self) -> Self:
        """Drop the curves of entries that are gone. `where` keeps them, since copying them is slow."""
        if self.curves is None or self.curve_codes is None:
            return self
        used = np.unique(self.curve_codes[self.curve_codes >= 0])
        if not len(used):
            return replace(self, curves=None, curve_codes=None)
        codes = np.where(self.curve_codes < 0, -1, used.searchsorted(self.curve_codes)).astype(np.int32)
        return replace(self, curves=self.curves.take(used), curve_codes=codes)

    def rename_algorithms(self, names: Mapping[str, str]) -> Self:
        """Rename algorithms. Those that get one name become one."""
        algorithms, codes = unite([([names.get(a, a) for a in self.algorithms], self.algorithm_codes)])
        sources = {names.get(name, name): source for name, source in self.sources.items()}
        return replace(self, algorithms=algorithms, algorithm_codes=codes, sources=sources)

    def rename_problems(self, names: Mapping[str, str]) -> Self:
        problems, codes = unite([([names.get(p, p) for p in self.problems], self.problem_codes)])
        references = tuple(replace(known, problem=names.get(known.problem, known.problem)) for known in self.references)
        return replace(self, problems=problems, problem_codes=codes, references=references)

    def reslice(self, change: Callable[[Slice], Slice]) -> Self:
        """Relabel each slice. Directions and reference values follow their metric and dimension."""
        changed = {part: change(part) for part in self.slices}
        slices, codes = unite([([changed[part] for part in self.slices], self.slice_codes)])
        metrics = {old.metric: new.metric for old, new in changed.items()}
        dimensions = {old.dimension: new.dimension for old, new in changed.items()} | {None: None}
        references = tuple(
            replace(known, metric=metrics[known.metric], dimension=dimensions.get(known.dimension, known.dimension))
            for known in self.named_references
            if known.metric in metrics
        )
        directions = {metrics[metric]: way for metric, way in self.directions.items() if metric in metrics}
        return replace(self, slices=slices, slice_codes=codes, directions=directions, references=references)

    def with_notes(self, *notes: str) -> Self:
        return replace(self, notes=tuple(dict.fromkeys((*self.notes, *notes))))


def _among(names: Sequence[Key], wanted: Collection[Key]) -> NDArray[np.bool_]:
    chosen = set(wanted)
    return np.array([name in chosen for name in names], dtype=bool)
