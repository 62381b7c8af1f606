"""`tacostat test`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import typer

from tacostat.cli.asking import with_answers
from tacostat.cli.flags import HELP_FLAGS, PASSES_WORDS_ON, flag_name, parse_flags
from tacostat.cli.output import default_format, emit, terminal_for
from tacostat.errors import InputError

if TYPE_CHECKING:
    from tacostat.procedures.answer import Answer
    from tacostat.procedures.declaration import Procedure
    from tacostat.service.fields import Fields, Option

commands = typer.Typer()

_NUMBER = re.compile(r"[-+]?[\d.,]+;?")
_TYPING = {
    "list": 'Numbers, as "1.5 2 3.25"; with a file, a column.',
    "rows": 'Rows of numbers, as "1 2 3; 4 5 6"; with a file, columns.',
    "groups": 'Groups of numbers, as "1 2 3; 4 5"; with a file, columns.',
}
_SOURCES = (
    "The numbers are typed after the flags, or come from FILE. In a table, the flags name columns, and those that you "
    "leave out take the columns in order. --benchmark and --stored add stored algorithms. A FILE that ends in .json "
    "holds the API's request. - is standard input."
)


@commands.command("test", **PASSES_WORDS_ON)
def run_test(invocation: typer.Context) -> None:
    """One statistical test, on typed numbers or the columns of a file."""
    from tacostat.procedures import procedure
    from tacostat.service.testing import download_answer
    from tacostat.service.testing_requests import output_of

    if set(invocation.args) <= set(HELP_FLAGS):
        typer.echo(_tests_help())
        return
    name, *arguments = invocation.args
    if name.startswith("-"):
        raise InputError("Name the test first, as in: tacostat test friedman FILE. tacostat test lists them.")
    declared = procedure(name)
    flags = parse_flags(arguments, _options(declared), command=f"test {name}", about=_about(declared))
    fields, output = flags.fields, flags.output
    wanted = output_of(declared, {**fields, "format": fields.get("format") or [default_format(output)]})
    emit(download_answer(_answer(declared, flags.words, fields), wanted, terminal_for(output)), output)


def _options(declared: "Procedure[Any]") -> "list[Option]":
    from tacostat.render import OutputOptions
    from tacostat.service.fields import Option, describe
    from tacostat.service.testing_requests import file_options, request_fields, typed_options, wording_options
    from tacostat.service.typed_table import TypedOptions

    shapes = declared.request.inputs()
    inputs = [
        replace(
            option,
            type="string",
            description=f"{option.description} {_TYPING[shapes[option.name]]}",
            repeatable=shapes[option.name] != "list",
        )
        for option in request_fields(declared)
        if option.name in shapes
    ]
    example = Option(name="example", title="Example", type="boolean", description="Use the test's made-up example.")
    printing = [
        replace(option, default="text") if option.name == "format" else option
        for option in describe(OutputOptions)
        if option.name not in shapes
    ]
    of_files = [*describe(TypedOptions), *file_options(declared)] if shapes else []
    return [*inputs, *typed_options(declared), *wording_options(declared), example, *of_files, *printing]


def _answer(declared: "Procedure[Any]", paths: Sequence[str], fields: "Fields") -> "Answer":
    from tacostat.readers.paths import uploads_from
    from tacostat.service import testing
    from tacostat.service.columns import Sheet
    from tacostat.service.context import Context
    from tacostat.service.fields import parse
    from tacostat.service.testing_requests import SingleTestRequest, Wording, example_fields, file_options

    context, wants_example = Context(), fields.get("example", ["false"])[-1].lower() == "true"
    if any(_NUMBER.fullmatch(path) for path in paths):
        raise InputError('Put typed numbers in quotes, as in --x "1 2 3".')
    uploads = uploads_from(paths, context.settings)
    has_data = bool(uploads or fields.keys() & {"benchmark", "stored"})
    if has_data and wants_example:
        raise InputError("A test takes your data or the example, not both.")
    is_json = len(uploads) == 1 and (paths[0].lower().endswith(".json") or uploads[0].data.lstrip().startswith(b"{"))
    request_of = partial(SingleTestRequest.parse, declared, uploads=uploads)
    if has_data and not is_json:
        return with_answers(lambda answered: testing.answer_file(request_of(answered), context), fields)
    if unused := [option.name for option in file_options(declared) if option.name in fields]:
        raise InputError(f"{flag_name(unused[0])} says how to read a table, and no table is given.")
    if is_json:
        if doubled := [name for name in fields if name in declared.request.model_fields]:
            raise InputError(f"With a JSON request, give {doubled[0]} in the JSON, not as a flag.")
        return testing.answer_json(declared, uploads[0].data, parse(Wording, fields))
    if wants_example:
        sheet = Sheet(declared.example.columns, [f"A made-up example. {declared.example.description}"])
        return testing.answer_sheet(request_of({**example_fields(declared), **fields}), sheet)
    return with_answers(lambda answered: testing.answer_typed(request_of(answered)), fields)


def _tests_help() -> str:
    from tacostat.procedures import procedure_families

    listed = "\n\n".join(
        "\n".join([f"{family.title}:", *(f"  {each.id:<31}{each.question}" for each in family.procedures)])
        for family in procedure_families()
    )
    return (
        f"Usage: tacostat test NAME [FILE or FOLDER]... [OPTIONS]\n\n{listed}\n\n"
        "tacostat test NAME --help describes one; --example tries it."
    )


def _about(declared: "Procedure[Any]") -> str:
    paragraphs = [f"{declared.title}. {declared.question}", declared.definition, f"Assumes: {declared.assumptions}"]
    return "\n\n".join([*paragraphs, _SOURCES] if declared.request.inputs() else paragraphs)
