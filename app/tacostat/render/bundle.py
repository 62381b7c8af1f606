"""A zip for a paper: a document that compiles, made of files that can be input into any other."""

from tacostat.document import Figure, Report, Table
from tacostat.render import excel, json, outline
from tacostat.render.archive import zipped
from tacostat.render.latex.bibtex import database
from tacostat.render.latex.body import PACKAGES, SUPPLEMENT_NUMBERS, body, document
from tacostat.render.latex.escaping import escape, with_fonts
from tacostat.render.latex.floats import NO_FLOAT_ABOVE, FloatQueue, Names, item_floats
from tacostat.render.options import Job
from tacostat.render.selection import for_print
from tacostat.render.venues import OWN_PAGE, VENUES, Venue

_HOW_TO_USE = rf"""% Copy section.tex, tables/, figures/ and references.bib beside your paper, then add
%   to the preamble:  {PACKAGES}
%   to the text:      \input{{section}}
%   to \bibliography: references
% Each file in tables/ and figures/ can also be input alone, in one column or two."""


def write(report: Report, job: Job) -> bytes:
    workbook = excel.write(report, job)
    texts = _Sources(for_print(outline.with_few_figures(report) if job.output.whole else report)).files
    return zipped({**texts, "tables.xlsx": workbook, "report.json": json.write(report, job), **job.attachments})


class _Sources:
    """The section holds what a paper would print. Findings, notes and advice to the authors stay in main.tex."""

    def __init__(self, report: Report) -> None:
        self._report, self._names, self._venue = report, Names(report), VENUES[report.venue]
        self._queue = FloatQueue()
        self._sizes: dict[int, tuple[float, float]] = {}
        self.files = {"main.tex": b"", "section.tex": b"", "references.bib": database(report.references).encode()}

        pasted, advice, supplement = outline.parts(report)
        if not report.sections:
            pasted = [*outline.findings(report)[1:], *report.tables, *report.figures]
        self.files["section.tex"] = self._section(pasted).encode()
        self.files["main.tex"] = self._main(outline.closing(report, pasted, advice, supplement)).encode()
        if supplement:
            text = body(supplement, report, self._inline)
            title = outline.Supplement().title
            self.files["supplement.tex"] = document(title, with_fonts(f"{SUPPLEMENT_NUMBERS}\n\n{text}")).encode()

    def _section(self, blocks: list[outline.Block]) -> str:
        headings = [number for number, block in enumerate(blocks) if isinstance(block, outline.Heading)]
        if self._venue.usually_two_columns and len(headings) > 2:
            # A float across two columns appears no sooner than the next page, so the later ones are sent ahead.
            first, rest = blocks[: headings[2]], blocks[headings[2] :]
            blocks = first + sorted(rest, key=lambda block: not isinstance(block, Table | Figure))
        text = body(blocks, self._report, self._input, "subsection")
        section = with_fonts(f"\\section{{Experimental results}}\n{NO_FLOAT_ABOVE}\n\n{text}")
        return f"{_HOW_TO_USE}\n\\begingroup\\sloppy\n{section}\n\n\\par\\endgroup\n"

    def _main(self, closing: list[outline.Block]) -> str:
        venue = self._venue
        style = venue.bibliography_style and rf"\bibliographystyle{{{venue.bibliography_style}}}"
        parts = [r"\input{section}", r"\clearpage", rf"\nocite{{tacostat}}{style}\bibliography{{references}}"]
        text = with_fonts("\n\n".join([*parts, body(closing, self._report, self._input)]))
        return document(self._report.title, text) if venue.document_class == "article" else self._in_class(text)

    def _in_class(self, text: str) -> str:
        """Show the section as the venue prints it."""
        venue = self._venue
        # acmart goes over to two columns only at its title.
        text = f"\\maketitle\n{text}" if venue.document_class == "acmart" else text
        return (
            f"% {outline.CREDIT}\n"
            f"% It needs {venue.document_class}.cls, from TeX Live or the publisher's template.\n"
            f"\\documentclass[{venue.class_options}]{{{venue.document_class}}}\n{PACKAGES}\n"
            f"\\usepackage{{amsmath}}\n\\title{{{escape(self._report.title)}}}\n\n"
            f"\\begin{{document}}\n\\sloppy\\raggedbottom\n{text}\n\n\\end{{document}}\n"
        )

    def _input(self, item: Table | Figure) -> str:
        """Write the item's files, and give the line that inputs them."""
        path, floats = self._write(item)
        return self._queue.admit(rf"\input{{{path}}}", floats)

    def _inline(self, item: Table | Figure) -> str:
        """Give the item's floats for the supplement's page. Its own file fits the paper, should it be moved there."""
        self._write(item)
        return "\n\n".join(self._floats(item, OWN_PAGE))

    def _write(self, item: Table | Figure) -> tuple[str, int]:
        path = self._path(item)
        if isinstance(item, Figure):
            from tacostat.render.figures import picture

            drawn = picture(item, "pdf", self._report)
            self.files[f"{path}.pdf"], self._sizes[id(item)] = drawn.content, (drawn.width, drawn.height)
        floats = self._floats(item, self._venue)
        latex = with_fonts("\n\n".join(map(FloatQueue().admit, floats)))
        self.files[f"{path}.tex"] = f"% Needs in the preamble: {PACKAGES}\n{latex}\n".encode()
        return path, len(floats)

    def _floats(self, item: Table | Figure, venue: Venue) -> list[str]:
        label, picture = self._names.label(item), f"{self._path(item)}.pdf"
        return item_floats(item, self._report, label, venue, picture, self._sizes.get(id(item)))

    def _path(self, item: Table | Figure) -> str:
        return f"{'tables' if isinstance(item, Table) else 'figures'}/{self._names.stem(item)}"
