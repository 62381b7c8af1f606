"""One HTML file that needs no other: its styles and figures are inside it."""

from base64 import b64encode
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from tacostat.document import Figure, Report
from tacostat.document.bibliography import reference_text
from tacostat.render import outline
from tacostat.render.cells import printable
from tacostat.render.html import paragraph_html, table_html
from tacostat.render.numbering import Numbering, anchor
from tacostat.render.options import Job
from tacostat.resources import resource_folder


def write(report: Report, job: Job) -> bytes:
    return filled(
        "document.html", outline.with_readable_tables(outline.with_few_figures(report)) if job.output.whole else report
    ).encode()


def filled(template: str, report: Report) -> str:
    """Fill a template of templates/report with the report's blocks."""
    blocks = [(type(block).__name__, block) for block in outline.outline(report, on_screen=True)]
    return _template(template).render(report=report, blocks=blocks, numbering=Numbering(report))


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(resource_folder("templates") / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"printable": printable, "anchor": anchor, "reference_text": reference_text}
    shared = {
        "table_styles": Markup((resource_folder("static") / "report.css").read_text(encoding="utf-8")),
        "credit": outline.CREDIT,
        "table_html": table_html,
        "paragraph_html": paragraph_html,
        "picture_address": _picture_address,
    }
    return environment.get_template(name, globals=shared)


def _picture_address(figure: Figure, report: Report) -> str:
    from tacostat.render.figures import picture

    return f"data:image/svg+xml;base64,{b64encode(picture(figure, 'svg', report).content).decode()}"
