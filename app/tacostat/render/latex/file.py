"""One .tex file: bare tabulars, floats to paste, or a document that compiles as it is."""

from collections.abc import Callable
from dataclasses import replace

from tacostat.document import Figure, Report, Table
from tacostat.errors import InputError
from tacostat.render import outline
from tacostat.render.cells import legend
from tacostat.render.latex.body import PACKAGES, body, document
from tacostat.render.latex.escaping import comment, with_fonts
from tacostat.render.latex.floats import FloatQueue, Names, item_floats
from tacostat.render.latex.tabular import bare_tabular
from tacostat.render.numbering import title_sentence
from tacostat.render.options import Job
from tacostat.render.venues import OWN_PAGE, VENUES, Venue


def write(report: Report, job: Job) -> bytes:
    report = outline.with_figures_named(report) if job.output.whole else report
    writer = {"tabular": _tabulars, "float": _floats, "document": _document}[job.output.latex]
    return writer(report).encode()


def _tabulars(report: Report) -> str:
    if not report.tables:
        raise InputError("latex=tabular gives tables, and there is none here. Choose latex=float or latex=document.")
    parts = []
    for table in report.tables:
        caption = [title_sentence(table), table.caption, *(f"({entry})" for entry in legend(table, coloured=False))]
        parts.append(f"{bare_tabular(table, report.precision)}\n{comment(' '.join(caption))}")
    return with_fonts("\n\n".join([*parts, _remarks(report)])) + "\n"


def _floats(report: Report) -> str:
    """Write the sections and floats to paste, with the findings and notes as comments."""
    blocks, advice, supplement = outline.parts(report)
    unplaced = outline.unplaced(report, blocks + advice + supplement)
    blocks += [block for block in unplaced if not isinstance(block, outline.Heading)]
    if supplement:
        remark = "The supplement is in format=zip and in latex=document, and the option table gives any of its tables."
        report = replace(report, notes=(*report.notes, remark))
    pasted = body(blocks + outline.references(report), report, _placer(report, VENUES[report.venue]), "subsection")
    if report.sections:
        pasted = f"\\begin{{sloppypar}}\n{pasted}\n\\end{{sloppypar}}"
    return f"% Needs in the preamble: {PACKAGES}\n{_remarks(report)}\n\n{with_fonts(pasted)}\n"


def _document(report: Report) -> str:
    return document(report.title, with_fonts(body(outline.outline(report), report, _placer(report, OWN_PAGE))))


def _remarks(report: Report) -> str:
    lines = [outline.CREDIT, *(finding.sentence for finding in report.findings), *outline.remarks(report)]
    return "\n".join(map(comment, lines))


def _placer(report: Report, venue: Venue) -> Callable[[Table | Figure], str]:
    """Make the function that gives an item's floats, to stand in the text itself."""
    names, queue = Names(report), FloatQueue()

    def place(item: Table | Figure) -> str:
        floats = item_floats(item, report, names.label(item), venue, f"{names.stem(item)}.pdf")
        return "\n\n".join(floats if venue is OWN_PAGE else map(queue.admit, floats))

    return place
