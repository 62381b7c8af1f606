"""A Word document, with real tables, numbered captions and cross-references."""

import io
import string
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zipfile import ZipFile

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt, RGBColor

from tacostat.document import Figure, Paragraph, Ref, Report, Table
from tacostat.document.bibliography import reference_text
from tacostat.render import outline
from tacostat.render.archive import zipped
from tacostat.render.cells import printable
from tacostat.render.numbering import Numbering, scoped_title, title_sentence
from tacostat.render.options import Job
from tacostat.render.word_xml import PAGE_BREAK, TABLE_STYLE, TEXT_WIDTH, field, paragraph, run, table_parts

_BODY_PART = "word/document.xml"
_TALLEST_PICTURE = 620.0


def write(report: Report, job: Job) -> bytes:
    """python-docx supplies the package, the styles and the pictures; the body is put in as it is zipped again."""
    report = outline.with_readable_tables(outline.with_few_figures(report)) if job.output.whole else report
    document = _blank_document(report.title)
    body = "".join(_Body(report, document).parts())
    buffer = io.BytesIO()
    document.save(buffer)
    with ZipFile(buffer) as saved:
        files = {name: saved.read(name) for name in saved.namelist()}
    files[_BODY_PART] = files[_BODY_PART].replace(b"<w:body>", b"<w:body>" + body.encode(), 1)
    return zipped(files)


def _blank_document(title: str) -> Any:
    document: Any = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    properties = document.core_properties
    properties.title, properties.author, properties.comments = printable(title)[:255], "Tacostat", outline.CREDIT
    properties.created = properties.modified = datetime(2000, 1, 1)
    caption = document.styles["Caption"]
    caption.font.bold, caption.font.color.rgb = False, RGBColor(0, 0, 0)
    caption.paragraph_format.space_before, caption.paragraph_format.space_after = Pt(8), Pt(4)
    document.styles.add_style("Legend", WD_STYLE_TYPE.PARAGRAPH).font.size = Pt(8)
    document.styles.element.extend(parse_xml(f"<w:styles {nsdecls('w')}>{TABLE_STYLE}</w:styles>"))
    return document


class _Body:
    def __init__(self, report: Report, document: Any) -> None:
        self._report, self._document = report, document
        self._numbering = Numbering(report)
        self._bookmarks = {key: number for number, key in enumerate(self._numbering.items, 1)}

    def parts(self) -> Iterator[str]:
        yield paragraph(run(self._report.title), "Title")
        for block in outline.outline(self._report, as_manuscript=True):
            match block:
                case outline.Heading(text):
                    yield paragraph(run(text), "Heading1")
                case outline.Supplement(title):
                    yield PAGE_BREAK + paragraph(run(title), "Title")
                case outline.Prose(parts):
                    yield self._prose(parts)
                case outline.Bullets(items):
                    yield from (paragraph(run(item), "ListBullet") for item in items)
                case outline.Bibliography(references):
                    yield from (paragraph(run(f"[{n}] {reference_text(r)}")) for n, r in enumerate(references, 1))
                case Table():
                    yield self._caption(block)
                    yield from table_parts(block, self._report.precision, coloured=self._report.coloured)
                case Figure():
                    yield self._picture(block)
                    yield self._caption(block)

    def _prose(self, parts: Paragraph) -> str:
        runs = []
        for part in parts:
            text = self._numbering.spell(part)
            if isinstance(part, Ref) and not part.number_only:
                runs.append(field(rf"REF _Ref{self._bookmarks[part.key]} \h", text))
            else:
                runs.append(run(text))
        return paragraph("".join(runs))

    def _caption(self, item: Table | Figure) -> str:
        runs = run(title_sentence(item), bold=True) + (run(f" {item.caption}") if isinstance(item, Figure) else "")
        if label := self._numbering.label(item):
            (kind, number), mark = label.split(), self._bookmarks[item.key]
            prefix = number.rstrip(string.digits)
            sequence = field(rf"SEQ {kind}{prefix} \* ARABIC", number.removeprefix(prefix))
            runs = (
                f'<w:bookmarkStart w:id="{mark}" w:name="_Ref{mark}"/>{run(f"{kind} {prefix}")}{sequence}'
                f'<w:bookmarkEnd w:id="{mark}"/>{run(". ")}{runs}'
            )
        return paragraph(runs, "Caption", keep_with_next=isinstance(item, Table))

    def _picture(self, figure: Figure) -> str:
        from tacostat.render.figures import picture

        drawn = picture(figure, "png", self._report)
        width = drawn.width * min(1.2, TEXT_WIDTH / drawn.width, _TALLEST_PICTURE / drawn.height)
        inline = self._document.part.new_pic_inline(io.BytesIO(drawn.content), Pt(width), None)
        # The library numbers a picture after those in its own tree, which holds none of ours.
        inline.attrib.update(dict.fromkeys(("distL", "distR"), "0"))
        inline.docPr.set("id", str(self._bookmarks[figure.key]))
        inline.docPr.set("descr", printable(scoped_title(figure)))
        return paragraph(f"<w:r><w:drawing>{inline.xml}</w:drawing></w:r>", keep_with_next=True)
