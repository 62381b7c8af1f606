"""What a user can say about a comparison on a benchmark."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class UploadOptions(BaseModel):
    """The options that settle what a file of results may leave open."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    numbering: Literal["auto", "1-30", "1-29"] = Field(
        "auto",
        description="How your CEC2017 functions are numbered: 1-30 as in the competition, or 1-29 as in the "
        "revision that dropped F2. Needed for a file with F1 to F29.",
    )
    reported: Literal["auto", "error", "fitness"] = Field(
        "auto",
        title="Values are",
        description="Whether your values are errors, or raw fitness from which each optimum is to be subtracted. "
        "Needed where they look like fitness.",
    )
    milestone_unit: Literal["auto", "percent", "fraction", "evaluations", "iterations"] = Field(
        "auto",
        description="What your milestones count. Needed where 1 could be 1% or the whole budget, and for "
        "iterations, the last of which is then taken to end the budget.",
    )


class BenchmarkOptions(UploadOptions):
    benchmark: str | None = Field(None, description="The benchmark whose protocol applies, such as cec2017.")
    stored: tuple[str, ...] = Field(
        (),
        description="Stored algorithms to compare with, by name; or official for the competition's entries, or all. "
        "With no file either, the official entries, or all if none is imported.",
    )
    group: tuple[str, ...] = Field((), description="Only these groups of the benchmark's functions.")
    withdrawn: bool = Field(
        False, title="Include withdrawn functions", description="Keep withdrawn functions, such as CEC2017's F2."
    )
