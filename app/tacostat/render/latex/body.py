"""Running text in LaTeX, and the document around it."""

from collections.abc import Callable, Iterable

from tacostat.document import Cite, Figure, Paragraph, Ref, Report, Table
from tacostat.document.bibliography import reference_text
from tacostat.document.report import Formula
from tacostat.render import outline
from tacostat.render.latex.escaping import escape, guarded, prose
from tacostat.render.latex.floats import Names
from tacostat.render.numbering import Numbering

PACKAGES = r"\usepackage{booktabs,graphicx,xcolor}"
SUPPLEMENT_NUMBERS = "\n".join(
    rf"\setcounter{{{kind}}}{{0}}\renewcommand{{\the{kind}}}{{S\arabic{{{kind}}}}}" for kind in ("table", "figure")
)

_PREAMBLE = rf"""\documentclass[a4paper]{{article}}
\usepackage[margin=2cm,top=1.8cm]{{geometry}}
\IfFileExists{{lmodern.sty}}{{\usepackage[T1]{{fontenc}}\usepackage{{lmodern}}}}{{}}
{PACKAGES}
\usepackage{{float}}
\usepackage[font=small,labelfont=bf,skip=4pt]{{caption}}
\renewcommand{{\topfraction}}{{0.9}}
\renewcommand{{\textfraction}}{{0.08}}
\renewcommand{{\floatpagefraction}}{{0.75}}
\makeatletter\setlength{{\@fptop}}{{0pt}}\setlength{{\@fpsep}}{{18pt}}\makeatother
\sloppy
\raggedbottom"""


def document(title: str, body: str) -> str:
    opening = rf"\noindent{{\LARGE\bfseries {escape(title)}\par}}\medskip\noindent{{\small {outline.CREDIT}\par}}"
    return f"{_PREAMBLE}\n\n\\begin{{document}}\n{opening}\n\n{body}\n\n\\end{{document}}\n"


def body(
    blocks: Iterable[outline.Block], report: Report, place: Callable[[Table | Figure], str], heading: str = "section*"
) -> str:
    """Write blocks as LaTeX. `place` writes a table or figure, and `heading` is the command for headings."""
    numbering, names = Numbering(report), Names(report)
    parts = []
    for block in blocks:
        match block:
            case outline.Heading(text):
                parts.append(rf"\{heading}{{{escape(text)}}}")
            case outline.Supplement():
                parts.append(f"\\clearpage\n{SUPPLEMENT_NUMBERS}\n\\section*{{{block.title}}}")
            case outline.Prose(paragraph):
                latex = _paragraph(paragraph, numbering, names)
                parts.append(rf"\noindent {latex}" if latex.endswith(":") else latex)
            case outline.Bullets(lines):
                entries = "".join(f"\\item {guarded(escape(line))}\n" for line in lines)
                parts.append(f"\\begin{{itemize}}\n{entries}\\end{{itemize}}")
            case outline.Bibliography(references):
                # The environment prints its own heading.
                parts.pop()
                entries = "".join(f"\\bibitem{{{r.key}}} {escape(reference_text(r))}\n" for r in references)
                parts.append(f"\\begin{{thebibliography}}{{99}}\n{entries}\\end{{thebibliography}}")
            case Table() | Figure():
                parts.append(place(block))
    return "\n\n".join(parts)


def _paragraph(paragraph: Paragraph, numbering: Numbering, names: Names) -> str:
    latex = ""
    for part in paragraph:
        if isinstance(part, Ref):
            item = numbering.items[part.key]
            # The supplement is a document of its own, which \ref cannot reach.
            number = rf"\ref{{{names.label(item)}}}"
            if part.key in numbering.supplementary:
                number = numbering.labels[part.key].split()[1]
            word = "Table" if isinstance(item, Table) else r"\figurename"
            latex += number if part.number_only else f"{word}~{number}"
        elif isinstance(part, Cite):
            latex = f"{latex.rstrip()}~" if latex.endswith(" ") else latex
            latex += rf"\cite{{{','.join(part.keys)}}}"
        else:
            latex += f"${part.latex}$" if isinstance(part, Formula) else prose(part)
    return latex
