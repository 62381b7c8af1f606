"""The options that reports share. Forms, flags, the schema and the docs all come from these fields."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_serializer, field_validator

from tacostat.analyses.direction import split_setting

Repeatable = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given or ())
]
Missing = Annotated[
    Literal["auto", "skip", "worst"],
    Field(
        description="What a gap in the results is: skip, a run that was never made; worst, one that failed. By default "
        "gaps are left out, but a claim must also hold with its winner's gaps as the worst results.",
    ),
]
Tolerance = Annotated[
    float | None,
    Field(
        ge=0,
        description="Values this close tie, in the data's units. By default, in tests, those that differ only because "
        "one algorithm was printed to fewer digits.",
    ),
]


def checked_directions(settings: tuple[str, ...]) -> tuple[str, ...]:
    """Check the values of an option `direction`."""
    pairs = [split_setting(setting) for setting in settings]
    if any(direction not in ("auto", "min", "max") for _, direction in pairs):
        raise ValueError("it should be auto, min or max, or METRIC=min or METRIC=max")
    if {(None, "min"), (None, "max")} <= set(pairs):
        raise ValueError("it should not be both min and max; name a metric, as in METRIC=max")
    return settings


class ReportOptions(BaseModel):
    """What every report takes. `picks` names the part of the data from which a form offers choices."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    precision: int = Field(
        3,
        ge=0,
        le=15,
        description="Decimals shown. Unless you give it, digits follow the data, except in Tacolab's tables.",
    )
    direction: Repeatable = Field(
        (),
        description="Whether lower or higher is better: min, max or auto, or METRIC=min or METRIC=max for one metric. "
        "A bare min or max leaves out those of several metrics whose names say otherwise. "
        "By default it follows from the benchmark, the format or the metric's name; otherwise you are asked.",
    )
    aggregate: Literal["mean", "median"] = Field("mean", description="How the runs of a cell become one value.")
    metric: Repeatable = Field(
        (), description="Only these metrics; by default each in turn.", json_schema_extra={"picks": "metrics"}
    )
    dimension: int | None = Field(
        None,
        description="Only this dimension; by default each in turn.",
        json_schema_extra={"picks": "dimensions"},
    )
    milestone: str = Field(
        "last", description="all, last, or one of the milestones.", json_schema_extra={"picks": "milestones"}
    )
    algorithm: tuple[str, ...] = Field(
        (), description="Keep only these algorithms.", json_schema_extra={"picks": "algorithms"}
    )
    exclude: tuple[str, ...] = Field(
        (), description="Leave out these problems.", json_schema_extra={"picks": "problems"}
    )
    missing: Missing = "auto"
    tolerance: Tolerance = None

    @property
    def given_precision(self) -> int | None:
        """None lets the digits follow the data."""
        return self.precision if "precision" in self.model_fields_set else None

    _check_direction = field_validator("direction")(checked_directions)

    @field_serializer("direction")
    def _show_direction(self, settings: tuple[str, ...]) -> str | tuple[str, ...]:
        """Give one value as text, and only several as a list."""
        return settings if len(settings) > 1 else next(iter(settings), "auto")

    @field_serializer("metric")
    def _show_metric(self, metrics: tuple[str, ...]) -> str | tuple[str, ...] | None:
        return metrics if len(metrics) > 1 else next(iter(metrics), None)


class EveryMilestoneOptions(ReportOptions):
    milestone: str = Field(
        "all", description="all, last, or one of the milestones.", json_schema_extra={"picks": "milestones"}
    )


Alpha = Annotated[float, Field(gt=0, lt=1, title="Significance level", description="The significance level α.")]
Method = Annotated[
    Literal["auto", "classic"],
    Field(
        description="auto gives exact p-values wherever they matter; classic gives those of R and Tacolab, "
        "with no check for unequal spreads."
    ),
]
Differences = Annotated[
    Literal["auto", "absolute", "relative"],
    Field(
        description="The scale of the differences across problems. By default absolute for a score with fixed bounds, "
        "such as accuracy, and otherwise relative, so that no problem's unit matters."
    ),
]
Control = Annotated[
    str | None,
    Field(
        description="The algorithm that the others are compared with; by default the one that ranks best.",
        json_schema_extra={"picks": "algorithms"},
    ),
]
Proposal = Annotated[
    str | None,
    Field(
        title="Your algorithm",
        description="The algorithm that the others are compared with; by default the first one uploaded. Unless you "
        "name it, p-values are adjusted over all pairs.",
        json_schema_extra={"picks": "algorithms", "proposal": True},
    ),
]
Folds = Annotated[
    int | None,
    Field(
        ge=2,
        le=1_000_000,
        description="The runs are the folds of a cross-validation with this many; by default, as a fold column says.",
    ),
]
Whole = BeforeValidator(lambda value: int(value) if isinstance(value, float) and value.is_integer() else value)
"""Lets an integer be written as a float: JSON does not tell 2.0 from 2, and R writes 100000 as 1e+05."""
Samples = Annotated[int, Field(ge=1_000, le=1_000_000, description="How many samples to draw."), Whole]
Seed = Annotated[int, Field(description="The seed of the sampling."), Whole]


class TestingOptions(ReportOptions):
    alpha: Alpha = 0.05
    method: Method = "auto"


class AcrossProblemsOptions(TestingOptions):
    differences: Differences = "auto"
