"""A figure: the data of a plot, never its drawing."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, Literal

from tacostat.document.scope import Scope
from tacostat.document.table import Mark

Scale = Literal["linear", "log", "auto"]
"""`auto` is logarithmic where the values span orders of magnitude. Zeros stay visible either way."""


@dataclass(frozen=True, kw_only=True)
class CriticalDifference:
    kind: ClassVar[str] = "critical-difference"
    mean_ranks: Mapping[str, float]
    cliques: Sequence[Sequence[str]]
    """The bars, each with its algorithms in rank order."""
    critical_difference: float | None = None
    proposal: str | None = None
    """The algorithm whose name stands out."""


@dataclass(frozen=True, kw_only=True)
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    lower: Sequence[float] | None = None
    upper: Sequence[float] | None = None


@dataclass(frozen=True, kw_only=True)
class Lines:
    kind: ClassVar[str] = "lines"
    series: Sequence[Series]
    x_label: str
    y_label: str
    x_scale: Scale = "linear"
    y_scale: Scale = "linear"
    joined: Literal["line", "smooth", "step", "points"] = "line"
    """`line` has markers and `smooth` has none; a `step` holds each y until the next x."""
    diagonal: bool = False
    level: float | None = None
    """A horizontal reference line."""
    span: tuple[float, float] | None = None
    """A shaded range of x, such as a rope; of no width, a vertical line."""
    proposal: str | None = None


@dataclass(frozen=True, kw_only=True)
class Boxes:
    """Whiskers reach the extremes."""

    kind: ClassVar[str] = "boxes"
    names: Sequence[str]
    minimum: Sequence[float]
    lower_quartile: Sequence[float]
    median: Sequence[float]
    upper_quartile: Sequence[float]
    maximum: Sequence[float]
    label: str
    scale: Scale = "auto"
    proposal: str | None = None


@dataclass(frozen=True, slots=True)
class Panel:
    title: str
    plot: Lines | Boxes


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Panels of one kind, with the same algorithms and axis labels."""

    kind: ClassVar[str] = "grid"
    panels: Sequence[Panel]


@dataclass(frozen=True, kw_only=True)
class HeatMap:
    """Each matrix is said of the row against the column."""

    kind: ClassVar[str] = "heat-map"
    names: Sequence[str]
    wins: Sequence[Sequence[int]]
    ties: Sequence[Sequence[int]]
    losses: Sequence[Sequence[int]]
    marks: Sequence[Sequence[Mark | None]]


@dataclass(frozen=True, kw_only=True)
class Simplex:
    """Everything is in the order left corner, top (the rope), right corner."""

    kind: ClassVar[str] = "simplex"
    corners: tuple[str, str, str]
    probabilities: tuple[float, float, float]
    points: Sequence[Sequence[float]]


@dataclass(frozen=True, kw_only=True)
class Intervals:
    kind: ClassVar[str] = "intervals"
    names: Sequence[str]
    estimate: Sequence[float]
    lower: Sequence[float] | None = None
    upper: Sequence[float] | None = None
    label: str
    scale: Scale = "linear"
    reference: float | None = None


Plot = CriticalDifference | Lines | Boxes | Grid | HeatMap | Simplex | Intervals


@dataclass(frozen=True, kw_only=True)
class Figure:
    id: str
    title: str
    caption: str
    guide: str = ""
    scope: Scope = field(default_factory=Scope)
    plot: Callable[[], Plot]
    """Called only when the figure is wanted: 300 functions do not mean 300 plots."""
    series: str | None = None
    """The title shared by figures that differ only in their problem or pair; shown as one chooser."""

    @property
    def key(self) -> str:
        return self.scope.key(self.id)

    def __getstate__(self) -> dict[str, object]:
        """Pickle the plot's data, since the function that gives it is a closure."""
        return {**vars(self), "plot": partial(copy, self.plot())}
