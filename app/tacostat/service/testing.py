"""The one way from a request to a single test's answer, for every interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from tacostat.analyses.options import Alpha, ReportOptions
from tacostat.benchmarks.options import BenchmarkOptions
from tacostat.errors import InputError, unknown_name
from tacostat.procedures import typed_numbers
from tacostat.procedures.answer import Answer, answer
from tacostat.procedures.cross_check import cross_checked
from tacostat.procedures.declaration import Names, Procedure, RunContext
from tacostat.procedures.from_results import RuleOptions, Selection
from tacostat.procedures.inputs import Inputs, from_columns
from tacostat.procedures.reporting import as_report
from tacostat.procedures.requests import Request
from tacostat.procedures.validation import validated
from tacostat.readers import ReadOptions, Upload, read_columns
from tacostat.render import Download, OutputOptions, Terminal, render
from tacostat.render.options import FORMATS
from tacostat.reports.declaration import source_lines
from tacostat.service.columns import ColumnOptions, Sheet, read_sheet
from tacostat.service.context import Context
from tacostat.service.fields import Fields, Option, describe, parse, single_value, to_fields
from tacostat.service.gathering import Gathered, gather
from tacostat.service.requests import DataRequest, SourceOptions
from tacostat.service.typed_table import MOST_SEPARATORS, TOO_MANY, Block, TypedOptions, require_few_enough


class Wording(BaseModel):
    """The options of an answer's wording. Neither changes a statistic or a p-value."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    alpha: Alpha = 0.05
    precision: int = Field(3, ge=0, le=15, description="Decimals shown.")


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


def file_options() -> list[Option]:
    """List the options that say how a test's file is read, and which stored algorithms join it."""
    return [
        option for model in (ColumnOptions, RuleOptions, ReadOptions, BenchmarkOptions) for option in describe(model)
    ]


def example_fields(declared: Procedure[Any]) -> dict[str, list[str]]:
    direction = declared.example.direction if "direction" in declared.request.model_fields else None
    return option_fields({**declared.example.options, "direction": direction})


def option_fields(options: Mapping[str, object]) -> dict[str, list[str]]:
    """Spell a test's options as they would be typed: a list or a set of parameters is one text."""
    return {name: [", ".join(texts)] for name, texts in to_fields(options).items()}


def sheet_for(
    declared: Procedure[Any],
    uploads: Sequence[Upload],
    picks: Names,
    fields: Fields,
    context: Context,
    gathered_for: Callable[[DataRequest], Gathered] | None = None,
) -> Sheet:
    """Gather the uploads and stored algorithms as a report does. `gathered_for` may have the results already."""
    model, options = declared.request, parse(ColumnOptions, fields)
    request = DataRequest(
        uploads=uploads,
        reading=parse(ReadOptions, fields),
        sources=parse(SourceOptions, fields),
        options=ReportOptions.model_validate({"metric": options.metric, "dimension": options.dimension}),
    )
    if "table" in model.inputs() and options.columns == "auto":
        options = options.model_copy(update={"columns": "plain"})
    is_one_table = len(uploads) == 1 and not request.sources.model_dump(exclude_defaults=True)
    return read_sheet(
        options,
        lambda: (gathered_for(request) if gathered_for else gather(request, context)).results,
        partial(read_columns, uploads[0], request.reading, context.settings) if is_one_table else None,
        wants_runs=model.of_one_problem or not model.is_aligned(_pairing(fields)),
        picked=[heading for headings in picks.values() for heading in headings],
    )


def answer_file(
    declared: Procedure[Any],
    uploads: Sequence[Upload],
    fields: Fields,
    context: Context,
    gathered_for: Callable[[DataRequest], Gathered] | None = None,
) -> Answer:
    """Test the columns of files, or stored algorithms. The fields of the test's inputs name them."""
    picks = {name: fields[name] for name in declared.request.inputs() if name in fields}
    return answer_sheet(declared, sheet_for(declared, uploads, picks, fields, context, gathered_for), picks, fields)


def answer_json(declared: Procedure[Any], body: bytes, fields: Fields) -> Answer:
    """Test a JSON request. `fields` give the wording."""
    if body.count(b",") > MOST_SEPARATORS:
        raise InputError(TOO_MANY)
    request = validated(declared, lambda: declared.request.model_validate_json(body.removeprefix(b"\xef\xbb\xbf")))
    return _run(declared, request, Inputs({}), fields)


def answer_typed(declared: Procedure[Any], fields: Fields) -> Answer:
    """Test typed numbers. Each input is a field; where it is repeated, each text is a row or a group.

    A text of several columns is a table, whose columns the test takes in order.
    """
    shapes = declared.request.inputs()
    texts = {name: text for name in shapes if (text := "\n".join(fields.get(name, ()))).strip()}
    values: dict[str, object] = {}
    notes: list[str] = []
    for name, text in texts.items():
        require_few_enough(text)
        block = Block.of(text, name, shapes[name]) if len(fields[name]) == 1 else None
        if block and (arrangement := block.arrangement(parse(TypedOptions, fields).samples_in)) != "one":
            if len(texts) > 1:
                raise InputError(f"{name} holds a table. Give it alone, or give each input one sample.")
            return answer_sheet(declared, block.sheet(arrangement), {}, fields)
        values[name] = (typed_numbers.read_list if shapes[name] == "list" else typed_numbers.read_rows)(
            text, name, notes
        )
    return _answer_inputs(declared, Inputs(values, notes=notes), fields)


def answer_sheet(declared: Procedure[Any], sheet: Sheet, picks: Names, fields: Fields) -> Answer:
    """Test the picked columns of a sheet. Those of a file of results follow the reports' rules."""
    model, rules, source = declared.request, parse(RuleOptions, fields), sheet.source
    pairing = _pairing(fields)
    if source and source.problem is None and "paired" in model.model_fields:
        pairing = {"paired": True, **pairing}
    inputs = from_columns(model, sheet.columns, picks, pairing)
    if source is None:
        unused = rules.model_dump(exclude_defaults=True)
        ignored = [f"The option {name} was ignored: it applies to a file of results." for name in unused]
        return _answer_inputs(declared, replace(inputs, notes=[*sheet.notes, *ignored, *inputs.notes]), fields)

    direction = source.direction(parse(ReportOptions, {"direction": fields.get("direction", ())}).direction)
    if direction is None and declared.needs_direction:
        raise source.ask_for_direction()
    selection = Selection(source, inputs.headings, direction, rules)
    columns, failures = selection.failed_as_worst(by_rank=declared.uses != "values")
    inputs = from_columns(model, columns, inputs.names, pairing) if columns else inputs
    stored = {name: credit for name, credit in source.results.sources.items() if name in inputs.headings}
    settled, notes = {**pairing, "direction": direction}, [*sheet.notes, *source_lines(stored), *failures]
    if selection.shares_runs and model.takes_correlated_runs() and single_value(fields, "rho") is None:
        settled["rho"], assumed = selection.correlation()
        notes += assumed
    if source.problem is None and not model.is_aligned(pairing):
        notes.insert(0, "Values on the same problem are paired, and this test treats them as independent.")
    found = _answer_inputs(declared, replace(inputs, notes=[*notes, *inputs.notes]), fields, settled)
    return cross_checked(found, selection)


def download_answer(found: Answer, output: OutputOptions, terminal: Terminal | None = None) -> Download:
    """Render an answer.

    Whole and as JSON, an answer has its numbers at the top level. Anything else is a rendered report.
    """
    if output.format == "json" and output.whole:
        return Download(found.as_json(), FORMATS["json"].media_type, f"{found.procedure.id}.json")
    return render(as_report(found), output, terminal=terminal)


def _answer_inputs(
    declared: Procedure[Any], inputs: Inputs, fields: Fields, settled: Mapping[str, object] | None = None
) -> Answer:
    """Add the test's options to its inputs. Those that the data has `settled` replace their fields."""
    values, notes = dict(inputs.values), list(inputs.notes)
    for option in request_fields(declared):
        if settled and option.name in settled:
            value = settled[option.name]
        elif option.name not in declared.request.inputs() and (text := single_value(fields, option.name)):
            value = _option_value(option, text, inputs.headings, notes)
        else:
            continue
        if value is not None:
            values[option.name] = value
    request = validated(declared, lambda: declared.request.model_validate(values, strict=False), inputs.names)
    return _run(declared, request, replace(inputs, notes=notes), fields)


def _option_value(option: Option, text: str, headings: Sequence[str], notes: list[str]) -> object:
    if option.repeatable:
        return typed_numbers.read_list(text, option.name, notes)
    if option.type == "object":
        return typed_numbers.read_parameters(text, option.name)
    if option.picks and text in headings:
        return headings.index(text)
    if option.picks and headings and not text.isdecimal():
        raise InputError(unknown_name("chosen column", text, headings))
    return text


def _run(declared: Procedure[Any], request: Request, inputs: Inputs, fields: Fields) -> Answer:
    wording = parse(Wording, fields)
    run_context = RunContext(names=inputs.names, alpha=wording.alpha, precision=wording.precision)
    return answer(declared, request, run_context, tuple(dict.fromkeys(inputs.notes)))


def _pairing(fields: Fields) -> dict[str, object]:
    """Parse `paired` early, since it decides how columns are read before the request can be checked."""
    return parse(_Pairing, fields).model_dump(exclude_unset=True)


class _Pairing(BaseModel):
    paired: bool = False
