"""From a report and the output options to a named file."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from tacostat.document import Report
from tacostat.render.options import FORMATS, Job, OutputOptions, Terminal
from tacostat.render.selection import file_stem, for_print, select


@dataclass(frozen=True, slots=True)
class Download:
    content: bytes
    media_type: str
    filename: str


def render(
    report: Report,
    output: OutputOptions,
    attachments: Mapping[str, bytes] | None = None,
    *,
    terminal: Terminal | None = None,
) -> Download:
    """Render the part of a report that was asked for. `attachments` are further files for the zip, by path."""
    wanted = FORMATS[output.format]
    chosen = select(report, output)
    if output.format in ("text", "markdown", "latex", "docx"):
        chosen = for_print(chosen)
    job = Job(output, attachments or {}, terminal or Terminal())
    content = import_module(f"tacostat.render.{wanted.module}").write(chosen, job)
    return Download(content, wanted.media_type, f"{file_stem(chosen, output)}.{wanted.extension}")
