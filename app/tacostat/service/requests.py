"""Requests as typed objects. Each interface parses its fields once, here, and the service sees only the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from pydantic import BaseModel, Field

from tacostat.analyses.options import ReportOptions
from tacostat.benchmarks.options import BenchmarkOptions
from tacostat.errors import InputError, unknown_name
from tacostat.readers import ReadOptions, Upload
from tacostat.render import OutputOptions
from tacostat.reports import report_type, report_types
from tacostat.reports.declaration import ReportType
from tacostat.service.fields import Fields, Option, describe, parse, to_fields

_DECIDE_THE_JOIN = ("metric", "dimension")
"""The report options that also say how sources are joined."""


class SourceOptions(BenchmarkOptions):
    """What is compared beside the uploads."""

    saved: tuple[str, ...] = Field((), description="The ids of results saved under My Results.")


@dataclass(frozen=True, kw_only=True)
class DataRequest:
    """Which results to gather, and how to read them."""

    uploads: Sequence[Upload]
    reading: ReadOptions
    sources: SourceOptions
    options: ReportOptions
    account_id: int | None = None
    """Whose saved results `sources.saved` may name."""

    @classmethod
    def from_fields(cls, fields: Fields, uploads: Sequence[Upload] = (), account_id: int | None = None) -> Self:
        """Parse the options that concern the data. It takes any report's request, and passes over the rest."""
        _options_of_other_reports(fields, (ReportOptions, SourceOptions, ReadOptions))
        return cls(
            uploads=uploads,
            reading=parse(ReadOptions, fields),
            sources=parse(SourceOptions, fields),
            options=parse(ReportOptions, fields),
            account_id=account_id,
        )

    @property
    def needs_plan(self) -> bool:
        """Whether the answer shows how the uploads were read."""
        return True

    def gathers_as(self, other: "DataRequest") -> bool:
        """Whether both requests would gather the same results from the same uploads."""
        joins_alike = all(getattr(self.options, name) == getattr(other.options, name) for name in _DECIDE_THE_JOIN)
        return joins_alike and (self.reading, self.sources) == (other.reading, other.sources)


@dataclass(frozen=True, kw_only=True)
class ReportRequest(DataRequest):
    report: ReportType[Any]
    output: OutputOptions
    shifted: Sequence[Upload] = ()
    ignored: Sequence[str] = ()
    """The options that were given, but belong to other reports."""

    @classmethod
    def parse(
        cls,
        report_id: str,
        fields: Fields,
        uploads: Sequence[Upload] = (),
        *,
        shifted: Sequence[Upload] = (),
        account_id: int | None = None,
    ) -> Self:
        report = report_type(report_id)
        ignored = _options_of_other_reports(fields, option_models(report))
        return cls(
            report=report,
            uploads=uploads,
            shifted=shifted if report.takes_shifted else (),
            options=parse(report.options, fields),
            sources=parse(SourceOptions, fields),
            reading=parse(ReadOptions, fields),
            output=parse(OutputOptions, fields),
            ignored=[*ignored, "shifted"] if shifted and not report.takes_shifted else ignored,
            account_id=account_id,
        )

    @property
    def needs_plan(self) -> bool:
        return self.output.format == "zip"

    @property
    def fields(self) -> dict[str, list[str]]:
        """The options that decide its numbers, in the form that `parse` takes."""
        models = (self.options, self.sources, self.reading)
        return to_fields({name: getattr(model, name) for model in models for name in model.model_fields_set})


def option_models(report: ReportType[Any]) -> tuple[type[BaseModel], ...]:
    """List the models of all that a request for this report may set."""
    return report.options, SourceOptions, ReadOptions, OutputOptions


def report_options(report: ReportType[Any]) -> list[Option]:
    return [option for model in option_models(report) for option in describe(model)]


def data_options() -> list[Option]:
    """List the options that change what `inspect` shows."""
    stated = (option for option in describe(ReportOptions) if option.name in ("direction", *_DECIDE_THE_JOIN))
    return [*describe(ReadOptions), *describe(SourceOptions), *stated]


def _options_of_other_reports(fields: Fields, models: tuple[type[BaseModel], ...]) -> list[str]:
    """Find the options that `models` lack: one script may send the same ones to every report. Refuse misspelt ones."""
    own = _names_in(models)
    foreign = [name for name, values in fields.items() if name not in own and any(values)]
    for name in foreign:
        if not any(name in _names_in(option_models(other)) for other in report_types()):
            raise InputError(unknown_name("option", name, own))
    return foreign


@cache
def _names_in(models: tuple[type[BaseModel], ...]) -> tuple[str, ...]:
    return tuple(name for model in models for name in model.model_fields)
