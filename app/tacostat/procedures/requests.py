"""The inputs and options that tests share. The schema, the form, the flags and the docs all come from these fields."""

from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidateAs, model_validator

from tacostat.analyses.options import Whole
from tacostat.errors import InputError
from tacostat.stats import friedman, tails
from tacostat.stats.adjust import Adjustment
from tacostat.stats.ties import Floats, difference, rounded

MAX_VALUES = 1_000_000
MAX_COLUMNS = 500
MAX_COUNT = 10**9

Shape = Literal["list", "rows", "groups"]
"""How an input lies in a file: one column; several, read across; several, each a list of its own."""


def data(shape: Shape, title: str, description: str) -> Any:
    """Mark a field as an input, which may come from the columns of a file. Every other field is an option."""
    return Field(title=title, description=description, json_schema_extra={"shape": shape})


def _array(values: list[Any]) -> Floats:
    return np.array(values, dtype=np.float64)


def _rectangle(rows: list[list[Any]]) -> Floats:
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"its rows must be equally long, but row 1 has {len(rows[0])} and row {index + 1} has {len(row)}"
            )
    return _array(rows)


_Count = Annotated[int, Field(ge=0, le=MAX_COUNT), Whole]
_SOME = Field(min_length=1, max_length=MAX_VALUES, fail_fast=True)
_SEVERAL = Field(min_length=2, max_length=MAX_VALUES, fail_fast=True)
_ROW = Field(min_length=2, max_length=MAX_COLUMNS, fail_fast=True)

Numbers = Annotated[Floats, ValidateAs(Annotated[list[float], _SOME], _array)]
Counts = Annotated[Floats, ValidateAs(Annotated[list[_Count], _SOME], _array)]
Probabilities = Annotated[Floats, ValidateAs(Annotated[list[Annotated[float, Field(ge=0, le=1)]], _SOME], _array)]
Rows = Annotated[Floats, ValidateAs(Annotated[list[Annotated[list[float], _ROW]], _SOME], _rectangle)]
_Matrix = Annotated[Floats, ValidateAs(Annotated[list[Annotated[list[float], _ROW]], _SEVERAL], _rectangle)]
_Gapped = Annotated[Floats, ValidateAs(Annotated[list[Annotated[list[float | None], _ROW]], _SEVERAL], _rectangle)]
_Table = Annotated[Floats, ValidateAs(Annotated[list[Annotated[list[_Count], _ROW]], _SEVERAL], _rectangle)]

Share = Annotated[float, Field(gt=0, lt=1)]
Confidence = Annotated[Share, Field(description="The least chance that the interval holds the true value.")]
Alternative = Annotated[tails.Alternative, Field(description="The hypothesis that the p-value speaks for.")]
Method = Annotated[tails.Method, Field(description="auto is exact within the test's limit, and asymptotic beyond it.")]
RankMethod = Annotated[
    tails.RankMethod,
    Field(
        description="auto is exact wherever it matters; classic gives the p-values of R and Tacolab, with no check for "
        "unequal spreads."
    ),
]
SpreadCheck = Annotated[
    Literal["auto", "classic"],
    Field(description="auto withholds a lead that unequal spreads could explain; classic makes no such check."),
]
Direction = Annotated[friedman.Direction, Field(description="Whether the lowest or the highest value ranks first.")]
Better = Annotated[
    friedman.Direction | None,
    Field(description="Whether lower (min) or higher (max) is better. Given it, the conclusion says which is better."),
]
Adjust = Annotated[Adjustment, Field(title="Adjustment", description="How p-values are adjusted for their number.")]
Index = Annotated[int, Field(ge=0, json_schema_extra={"picks": "algorithms"}), Whole]
"""A column or group, from 0. A form or a flag may give its name instead."""


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True)

    aligned: ClassVar[bool] = True
    """Whether the inputs' values belong together row by row."""
    takes_gaps: ClassVar[bool] = False
    of_one_problem: ClassVar[bool] = False
    """Whether a file of results should give it one problem's runs, though its inputs are aligned."""

    @classmethod
    def inputs(cls) -> dict[str, Shape]:
        extras: dict[str, Any] = {name: field.json_schema_extra or {} for name, field in cls.model_fields.items()}
        return {name: extra["shape"] for name, extra in extras.items() if "shape" in extra}

    @classmethod
    def is_aligned(cls, paired: object = None) -> bool:
        """Tell whether rows belong together, given the option `paired` of a test that has it."""
        return bool(paired) if "paired" in cls.model_fields else cls.aligned

    @classmethod
    def takes_correlated_runs(cls) -> bool:
        return "rho" in cls.model_fields

    @property
    def side(self) -> tails.Alternative:
        """The chosen alternative; two-sided for a test that has no such option."""
        return getattr(self, "alternative", "two-sided")

    @property
    def better(self) -> friedman.Direction | None:
        """The chosen direction; None also for a test that has no such option."""
        return getattr(self, "direction", None)

    @property
    def options(self) -> dict[str, object]:
        inputs = self.inputs()
        return {name: v.tolist() if isinstance(v, np.ndarray) else v for name, v in self if name not in inputs}

    @property
    def arrays(self) -> list[Floats]:
        given = [value for name in self.inputs() if (value := getattr(self, name)) is not None]
        return [array for value in given for array in (value if isinstance(value, list) else [value])]

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        arrays = self.arrays
        if sum(array.size for array in arrays) > MAX_VALUES:
            raise ValueError(f"A test takes at most {MAX_VALUES:,} values")
        if self.is_aligned(getattr(self, "paired", None)) and len({array.shape for array in arrays}) > 1:
            sizes = (" × ".join(map(str, array.shape)) for array in arrays)
            each = ", ".join(f"{name} has {size}" for name, size in zip(self.inputs(), sizes, strict=False))
            raise ValueError(f"These values are paired, so each input needs as many: {each}")
        return self


class OneSample(Request):
    of_one_problem = True

    x: Annotated[Numbers, data("list", "x", "The values.")]


class Ordered(Request):
    of_one_problem = True

    x: Annotated[Numbers, data("list", "x", "The values, in their order.")]
    alternative: Alternative = "two-sided"
    method: Method = "auto"


class Differences(Request):
    x: Annotated[Numbers, data("list", "x", "The first value of each pair, or the differences themselves.")]
    y: Annotated[Numbers | None, data("list", "y", "The second value of each pair.")] = None

    @property
    def differences(self) -> Floats:
        gaps = rounded(self.x) if self.y is None else difference(self.x, self.y)
        if not np.isfinite(gaps).all():
            raise InputError("A difference is too large for a computer's numbers. Divide the values by a power of ten.")
        return gaps


class SidedDifferences(Differences):
    alternative: Alternative = "two-sided"
    direction: Better = None


class TwoSamples(Request):
    aligned = False

    x: Annotated[Numbers, data("list", "x", "The first sample.")]
    y: Annotated[Numbers, data("list", "y", "The second sample.")]


class TwoSamplesSided(TwoSamples):
    alternative: Alternative = "two-sided"


class TwoLocations(TwoSamplesSided):
    direction: Better = None


class Groups(Request):
    aligned = False

    groups: Annotated[list[Numbers], _ROW, data("groups", "Groups", "One list of values for each group.")]


class Matrix(Request):
    matrix: Annotated[_Matrix, data("rows", "Matrix", "One row for each problem, one column for each algorithm.")]


class RankedMatrix(Matrix):
    direction: Direction = "min"


class GappedMatrix(Request):
    takes_gaps = True

    matrix: Annotated[_Gapped, data("rows", "Matrix", "One row for each problem; null or - marks an absent cell.")]


class CountTable(Request):
    table: Annotated[_Table, data("rows", "Table", "Counts, row by row.")]
