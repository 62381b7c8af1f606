"""One .tex file: bare tabulars, floats to paste, or a document that compiles as it is."""

from dataclasses import replace

from tacostat.document import Figure, Report, Table
from tacostat.errors import InputError
from tacostat.render import outline
from tacostat.render.cells import legend
from tacostat.render.latex.body import PACKAGES, body, document
from tacostat.render.latex.escaping import comment, with_fonts
from tacostat.render.latex.floats import FloatQueue, Names, figure_float, table_floats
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
    names = Names(report)
    blocks, advice, supplement = outline.parts(report)
    unplaced = outline.unplaced(report, blocks + advice + supplement)
    blocks += [block for block in unplaced if not isinstance(block, outline.Heading)]
    if supplement:
        remark = "The supplement is in format=zip and in latex=document, and the option table gives any of its tables."
        report = replace(report, notes=(*report.notes, remark))
    if report.references:
        blocks += [outline.Heading("References"), outline.Bibliography(report.references)]
    pasted = body(blocks, report, names, Placer(report, names, VENUES[report.venue]), "subsection")
    if report.sections:
        pasted = f"\\begin{{sloppypar}}\n{pasted}\n\\end{{sloppypar}}"
    return f"% Needs in the preamble: {PACKAGES}\n{_remarks(report)}\n\n{with_fonts(pasted)}\n"


def _document(report: Report) -> str:
    names = Names(report)
    blocks = outline.outline(report)
    return document(report.title, with_fonts(body(blocks, report, names, Placer(report, names, OWN_PAGE))))


def _remarks(report: Report) -> str:
    lines = [outline.CREDIT, *(finding.sentence for finding in report.findings)]
    lines += [*(f"Note: {note}" for note in report.notes), *(f"Source: {source}" for source in report.sources)]
    return "\n".join(map(comment, lines))


class Placer:
    """Gives the floats of each table and figure, to stand in the text itself."""

    def __init__(self, report: Report, names: Names, venue: Venue) -> None:
        self._report, self._names, self._venue = report, names, venue
        self._queue = FloatQueue()

    def __call__(self, item: Table | Figure) -> str:
        label = self._names.label(item)
        if isinstance(item, Table):
            floats = table_floats(item, self._report, label, self._venue)
        else:
            floats = [figure_float(item, label, self._venue, f"{self._names.stem(item)}.pdf", None)]
        return "\n\n".join(floats if self._venue is OWN_PAGE else map(self._queue.admit, floats))
