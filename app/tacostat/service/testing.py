"""The one way from a request to a single test's answer, for every interface."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tacostat.document.prose import listing
from tacostat.errors import InputError, unknown_name
from tacostat.procedures import typed_numbers
from tacostat.procedures.answer import Answer, answer
from tacostat.procedures.cross_check import cross_checked
from tacostat.procedures.declaration import Procedure, RunContext
from tacostat.procedures.from_results import Selection
from tacostat.procedures.inputs import Inputs, from_columns
from tacostat.procedures.reporting import as_report
from tacostat.procedures.validation import validated
from tacostat.readers import read_columns
from tacostat.render import Download, OutputOptions, Terminal, render
from tacostat.render.options import FORMATS
from tacostat.reports.declaration import source_lines
from tacostat.service.columns import Sheet, read_sheet
from tacostat.service.context import Context
from tacostat.service.fields import Option
from tacostat.service.gathering import Gathered, gather
from tacostat.service.requests import DataRequest
from tacostat.service.testing_requests import SingleTestRequest, Wording, request_fields
from tacostat.service.typed_table import MOST_SEPARATORS, TOO_MANY, Block, require_few_enough


def sheet_for(
    request: SingleTestRequest, context: Context, gathered_for: Callable[[DataRequest], Gathered] | None = None
) -> Sheet:
    """Gather the uploads and stored algorithms as a report does. `gathered_for` may have the results already."""
    model, options, data = request.test.request, request.columns, request.data
    if "table" in model.inputs() and options.columns == "auto":
        options = options.model_copy(update={"columns": "plain"})
    is_one_table = len(data.uploads) == 1 and not data.sources.model_dump(exclude_defaults=True)
    return read_sheet(
        options,
        lambda: (gathered_for(data) if gathered_for else gather(data, context)).results,
        partial(read_columns, data.uploads[0], data.reading, context.settings) if is_one_table else None,
        wants_runs=model.of_one_problem or not model.is_aligned(request.paired),
        names_winners="direction" in model.model_fields,
        picked=[heading for headings in request.inputs.values() for heading in headings],
    )


def answer_file(request: SingleTestRequest, context: Context) -> Answer:
    """Test the columns of files, or stored algorithms. The request's inputs name them."""
    return answer_sheet(request, sheet_for(request, context))


def answer_json(test: Procedure[Any], body: bytes, wording: Wording) -> Answer:
    """Test the inputs and options of a JSON body."""
    if body.count(b",") > MOST_SEPARATORS:
        raise InputError(TOO_MANY)
    checked = validated(test, lambda: test.request.model_validate_json(body.removeprefix(b"\xef\xbb\xbf")))
    return cross_checked(answer(test, checked, RunContext(alpha=wording.alpha, precision=wording.precision)))


def answer_typed(request: SingleTestRequest) -> Answer:
    """Test typed numbers. Where an input is repeated, each text is a row or a group.

    A text of several columns is a table, whose columns the test takes in order.
    """
    shapes = request.test.request.inputs()
    texts = {name: text for name, lines in request.inputs.items() if (text := "\n".join(lines)).strip()}
    values: dict[str, object] = {}
    notes: list[str] = []
    for name, text in texts.items():
        require_few_enough(text)
        block = Block.of(text, name, shapes[name]) if len(request.inputs[name]) == 1 else None
        if block and (arrangement := block.arrangement(request.typed.samples_in)) != "one":
            if len(texts) > 1:
                raise InputError(f"{name} holds a table. Give it alone, or give each input one sample.")
            return answer_sheet(replace(request, inputs={}), block.sheet(arrangement))
        read = typed_numbers.read_list if shapes[name] == "list" else typed_numbers.read_rows
        values[name] = read(text, name, notes)
    return _answer_inputs(request, Inputs(values, notes=notes))


def answer_sheet(request: SingleTestRequest, sheet: Sheet) -> Answer:
    """Test the columns that the request's inputs name. Those of a file of results follow the reports' rules."""
    test, model, source, paired = request.test, request.test.request, sheet.source, request.paired
    if paired is None and source and source.problem is None and "paired" in model.model_fields:
        paired = True
    inputs = from_columns(model, sheet.columns, request.inputs, paired, sheet.labels)
    if source is None:
        unused = request.rules.model_dump(exclude_defaults=True)
        ignored = [f"The option {name} was ignored: it applies to a file of results." for name in unused]
        return _answer_inputs(request, replace(inputs, notes=[*sheet.notes, *ignored, *inputs.notes]))

    direction = source.direction(request.data.options.direction)
    if direction is None and test.needs_direction:
        raise source.ask_for_direction()
    selection = Selection(source, inputs.headings, direction, request.rules)
    columns, failures = selection.failed_as_worst(by_rank=test.uses != "values")
    inputs = from_columns(model, columns, inputs.names, paired) if columns else inputs
    stored = {name: credit for name, credit in source.results.sources.items() if name in inputs.headings}
    settled: dict[str, object] = {"paired": paired, "direction": direction}
    notes = [*sheet.notes, *source_lines(stored), *failures]
    if absent := [name for name in source.results.algorithms if name not in sheet.columns]:
        notes.insert(1, f"Left out for having no results there: {listing(absent, limit=30)}.")
    if selection.shares_runs and model.takes_correlated_runs() and "rho" not in request.options:
        settled["rho"], assumed = selection.correlation()
        notes += assumed
    if source.problem is None and not model.is_aligned(paired):
        notes.insert(0, "Values on the same problem are paired, and this test treats them as independent.")
    return _answer_inputs(request, replace(inputs, notes=[*notes, *inputs.notes]), selection, **settled)


def download_answer(found: Answer, output: OutputOptions, terminal: Terminal | None = None) -> Download:
    """Render an answer.

    Whole and as JSON, an answer has its numbers at the top level. Anything else is a rendered report.
    """
    if output.format == "json" and output.whole:
        return Download(found.as_json(), FORMATS["json"].media_type, f"{found.procedure.id}.json")
    return render(as_report(found), output, terminal=terminal)


def _answer_inputs(
    request: SingleTestRequest, inputs: Inputs, selection: Selection | None = None, **settled: object
) -> Answer:
    """Add the test's options to its inputs, and run it. Those that the data has `settled` replace the typed ones."""
    test, wording, values, notes = request.test, request.wording, dict(inputs.values), list(inputs.notes)
    settled.setdefault("direction", ", ".join(dict.fromkeys(request.data.options.direction)) or None)
    for option in request_fields(test):
        if settled.get(option.name) is not None:
            values[option.name] = settled[option.name]
        elif text := request.options.get(option.name):
            values[option.name] = _option_value(option, text, inputs.headings, notes)
    checked = validated(test, lambda: test.request.model_validate(values, strict=False), inputs.names)
    run_context = RunContext(names=inputs.names, alpha=wording.alpha, precision=wording.precision)
    return cross_checked(answer(test, checked, run_context, tuple(dict.fromkeys(notes))), selection)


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
