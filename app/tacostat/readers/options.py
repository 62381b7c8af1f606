"""What a user can say about how files are read."""

from typing import Literal, get_args

from pydantic import Field, field_validator

from tacostat.readers.containers.options import FileOptions
from tacostat.readers.plan import Role


class ReadOptions(FileOptions):
    """A column is named by its header, in any letter case, or by its letter."""

    name: str | None = Field(
        None, max_length=200, title="Algorithm name", description="The algorithm's name, for an upload that has none."
    )
    layout: Literal["auto", "algorithms-in-rows", "problems-in-rows", "runs-in-columns", "long"] = Field(
        "auto",
        description="algorithms-in-rows has a column per problem, as Tacolab; problems-in-rows, a column per "
        "algorithm; runs-in-columns, a column per run; long, one value in each row.",
    )
    algorithm_column: tuple[str, ...] = Field((), description="The columns that together name the algorithm.")
    problem_column: tuple[str, ...] = Field((), description="The columns that together name the problem.")
    value_column: tuple[str, ...] = Field((), description="The columns that hold results; the others are left out.")
    run_column: tuple[str, ...] = Field((), description="The columns that label independent runs.")
    fold_column: str | None = Field(None, description="The column of cross-validation folds.")
    metric_column: str | None = Field(None, description="The column that names the metric.")
    dimension_column: str | None = Field(None, description="The column of dimensions.")
    milestone_column: str | None = Field(None, description="The column of milestones.")
    status_column: str | None = Field(None, description="The column that says whether a run succeeded.")
    reference_column: str | None = Field(None, description="The column of best-known values.")
    ignore_column: tuple[str, ...] = Field((), description="Columns to leave out.")
    failed_status: tuple[str, ...] = Field((), description="The statuses that mean that a run failed.")
    role: tuple[str, ...] = Field(
        (), description="The role of a column, header row, sheet, folder level or batch, as in folder:2=algorithm."
    )
    read_table: tuple[str, ...] = Field((), description="Read only these tables, by their names in the plan.")
    leave_out: tuple[str, ...] = Field(
        (), description="Labels to leave out: headers, sheets, files, algorithms, problems or metrics."
    )
    keep: tuple[str, ...] = Field((), description="Labels to compare that would be left out, such as a row Mean.")
    bad_cells: Literal["ask", "failed", "missing"] = Field(
        "ask", description="What text among the results stands for: runs that failed, or runs that were not made."
    )
    percent: tuple[str, ...] = Field(
        (), description="Algorithms whose scores are in per cent, while the others' are fractions of 1."
    )
    rename: tuple[str, ...] = Field(
        (), description="New names for algorithms, each as old=new. Algorithms that get one name become one."
    )
    rename_problem: tuple[str, ...] = Field((), description="New names for problems, each as old=new.")
    rename_metric: tuple[str, ...] = Field((), description="New names for metrics, each as old=new.")

    @field_validator("rename", "rename_problem", "rename_metric")
    @classmethod
    def _pairs(cls, renames: tuple[str, ...]) -> tuple[str, ...]:
        if any("=" not in pair[1:-1] for pair in renames):
            raise ValueError("write it as old=new")
        return renames

    @field_validator("role")
    @classmethod
    def _roles(cls, settings: tuple[str, ...]) -> tuple[str, ...]:
        roles = [role for role in get_args(Role) if role != "unknown"]
        if any("=" not in setting[1:] or setting.rpartition("=")[2].strip() not in roles for setting in settings):
            raise ValueError(f"write it as key=role, where the role is one of {', '.join(roles)}")
        return settings
