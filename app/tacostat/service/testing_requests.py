"""A single test's request as a typed object, and the options that it may set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from tacostat.analyses.options import Alpha, ReportOptions
from tacostat.benchmarks.options import BenchmarkOptions
from tacostat.procedures.declaration import Names, Procedure
from tacostat.procedures.from_results import RuleOptions
from tacostat.procedures.requests import Request
from tacostat.readers import ReadOptions, Upload
from tacostat.render import OutputOptions
from tacostat.service.columns import ColumnOptions
from tacostat.service.fields import Fields, Option, describe, parse, single_value, to_fields
from tacostat.service.requests import DataRequest, SourceOptions
from tacostat.service.typed_table import TypedOptions


class Wording(BaseModel):
    """The options of an answer's wording. Neither changes a statistic or a p-value."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    alpha: Alpha = 0.05
    precision: int = Field(3, ge=0, le=15, description="Decimals shown.")


class _Pairing(BaseModel):
    paired: bool | None = None


@dataclass(frozen=True, kw_only=True)
class SingleTestRequest:
    test: Procedure[Any]
    inputs: Names
    """For each input, the headings of its columns, or its typed numbers."""
    options: Mapping[str, str]
    """The test's own, as typed. Its model checks them with the numbers, since some name a column."""
    paired: bool | None
    """It decides how columns are read, so it is needed before that check."""
    data: DataRequest
    columns: ColumnOptions
    typed: TypedOptions
    rules: RuleOptions
    wording: Wording

    @classmethod
    def parse(
        cls, test: Procedure[Any], fields: Fields, uploads: Sequence[Upload] = (), account_id: int | None = None
    ) -> Self:
        shapes = test.request.inputs()
        # A file's metrics may each have a direction, so that option can be repeated.
        own = [name for name in test.request.model_fields if name not in (*shapes, "direction")]
        of_reports = {name: fields.get(name, ()) for name in ("direction", "metric", "dimension")}
        return cls(
            test=test,
            inputs={name: fields[name] for name in shapes if name in fields},
            options={name: text for name in own if (text := single_value(fields, name))},
            paired=parse(_Pairing, fields).paired,
            data=DataRequest(
                uploads=uploads,
                reading=parse(ReadOptions, fields),
                sources=parse(SourceOptions, fields),
                options=parse(ReportOptions, of_reports),
                account_id=account_id,
            ),
            columns=parse(ColumnOptions, fields),
            typed=parse(TypedOptions, fields),
            rules=parse(RuleOptions, fields),
            wording=parse(Wording, fields),
        )


def request_fields(declared: Procedure[Any]) -> tuple[Option, ...]:
    """Describe a test's inputs and options."""
    model: type[Request] = declared.request
    return describe(model)


def typed_options(declared: Procedure[Any]) -> tuple[Option, ...]:
    """List a test's options for a form or flags, where a list or a set of parameters is one text."""
    return tuple(
        replace(option, type="string", repeatable=False, default=_default_as_typed(option))
        if option.repeatable or option.type == "object"
        else option
        for option in request_fields(declared)
        if option.name not in declared.request.inputs()
    )


def _default_as_typed(option: Option) -> str:
    return option_fields({option.name: option.default}).get(option.name, [""])[0]


def wording_options(declared: Procedure[Any]) -> list[Option]:
    """List the options of the wording that the test does not have itself."""
    return [option for option in describe(Wording) if option.name not in declared.request.model_fields]


def file_options(declared: Procedure[Any] | None = None) -> list[Option]:
    """List the options that say how a test's file is read, and which stored algorithms join it.

    A test with no `direction` of its own takes the reports', which says at which end failed runs rank.
    """
    models = (ColumnOptions, RuleOptions, ReadOptions, BenchmarkOptions)
    lacks_direction = declared is not None and "direction" not in declared.request.model_fields
    direction = [option for option in describe(ReportOptions) if option.name == "direction" and lacks_direction]
    return [*(option for model in models for option in describe(model)), *direction]


def output_of(declared: Procedure[Any], fields: Fields) -> OutputOptions:
    """Parse the options of the download. `table` is the input of the tests of counts, which print only one."""
    return parse(OutputOptions, {name: fields[name] for name in fields if name not in declared.request.inputs()})


def example_fields(declared: Procedure[Any]) -> dict[str, list[str]]:
    direction = declared.example.direction if "direction" in declared.request.model_fields else None
    return option_fields({**declared.example.options, "direction": direction})


def option_fields(options: Mapping[str, object]) -> dict[str, list[str]]:
    """Spell a test's options as they would be typed: a list or a set of parameters is one text."""
    return {name: [", ".join(texts)] for name, texts in to_fields(options).items()}
