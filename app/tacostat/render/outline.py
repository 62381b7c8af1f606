"""The order in which a report is read, shared by every format that is a document."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tacostat import __version__
from tacostat.document import Figure, Finding, Paragraph, Ref, Reference, Report, Section, Table
from tacostat.document.prose import listing
from tacostat.render.numbering import items_by_key

CREDIT = f"Made with Tacostat {__version__}."
FIGURES_OF_A_SERIES = 12
"""How many a download draws, shared among the series' dimensions and milestones."""
LARGEST_MATRIX = 150
"""The most rows and columns at once that HTML and Word show in a whole report."""


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Prose:
    paragraph: Paragraph


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True, slots=True)
class Bibliography:
    references: Sequence[Reference]


@dataclass(frozen=True, slots=True)
class Supplement:
    """The start of the supplementary material, on a new page."""

    title: str = "Supplementary material"


Block = Heading | Prose | Bullets | Bibliography | Supplement | Table | Figure


def outline(report: Report, *, on_screen: bool = False, as_manuscript: bool = False) -> list[Block]:
    """List a document's blocks: findings, notes, the text with its items, other items, credits and the supplement.

    On a screen, the highlights follow the findings. A manuscript starts with its text and references.
    """
    if as_manuscript and report.sections:
        blocks, advice, supplement = parts(report)
        blocks += references(report) + closing(report, blocks, advice, supplement)
    else:
        items = items_by_key(report)
        blocks = findings(report) + [items[key] for key in report.highlights if on_screen] + notes(report)
        blocks += section_blocks(report, [section for section in report.sections if not section.in_supplement], blocks)
        supplement = section_blocks(report, [section for section in report.sections if section.in_supplement], blocks)
        blocks += unplaced(report, blocks + supplement) + sources(report) + references(report)
    return [*blocks, Supplement(), *supplement] if supplement else blocks


def findings(report: Report) -> list[Block]:
    """List the findings: under their scopes' labels if some scope has several, or else each opened by its label."""
    groups = [(scope, list(group)) for scope, group in groupby(report.findings, key=lambda finding: finding.scope)]
    blocks: list[Block] = []
    if any(scope.label and len(group) > 1 for scope, group in groups):
        for scope, group in groups:
            # Without a label of its own, a list would seem to go on from the one above.
            if label := Finding("", scope).sentence.rstrip() or ("Overall:" if blocks else ""):
                blocks.append(Prose([label]))
            blocks.append(Bullets([finding.text for finding in group]))
    elif groups:
        blocks.append(Bullets([finding.sentence for finding in report.findings]))
    return [Heading("Findings"), *blocks] if blocks else []


def notes(report: Report) -> list[Block]:
    return _listed("Notes", report.notes)


def sources(report: Report) -> list[Block]:
    return _listed("Sources", report.sources)


def references(report: Report) -> list[Block]:
    return [Heading("References"), Bibliography(report.references)] if report.references else []


def remarks(report: Report) -> list[str]:
    """Give the notes and sources as lines, for the formats that carry them as comments."""
    return [*(f"Note: {note}" for note in report.notes), *(f"Source: {source}" for source in report.sources)]


def _listed(title: str, items: Sequence[str]) -> list[Block]:
    return [Heading(title), Bullets(items)] if items else []


def section_blocks(report: Report, sections: Iterable[Section], shown: Iterable[Block] = ()) -> list[Block]:
    """List the sections' blocks. Each table or figure stands where it is first placed, unless among `shown`."""
    seen = set(map(id, shown))
    waiting = {key: item for key, item in items_by_key(report).items() if id(item) not in seen}
    blocks: list[Block] = []
    for section in sections:
        blocks += [Heading(section.title), *map(Prose, section.paragraphs)]
        blocks += [waiting.pop(key) for key in section.items if key in waiting]
    return blocks


def parts(report: Report) -> tuple[list[Block], list[Block], list[Block]]:
    """Split the text into the sections for a paper, the advice to its authors, and its supplement."""
    sections = [section for section in report.sections if not (section.for_authors or section.in_supplement)]
    pasted = section_blocks(report, sections)
    supplement = section_blocks(report, [section for section in report.sections if section.in_supplement], pasted)
    # Whatever else the text names comes along, or its reference would be undefined in the paper.
    items, placed = items_by_key(report), set(map(id, pasted + supplement))
    pasted += [items[key] for key in referred_keys(sections) if id(items[key]) not in placed]
    advice = section_blocks(report, [section for section in report.sections if section.for_authors], pasted)
    return pasted, advice, supplement


def closing(report: Report, pasted: list[Block], advice: list[Block], supplement: list[Block]) -> list[Block]:
    """Give what follows the `parts` that a paper prints: findings, notes, advice, other tables and the credits."""
    blocks = (findings(report) if report.sections else []) + notes(report) + advice
    return blocks + unplaced(report, pasted + advice + supplement) + sources(report)


def unplaced(report: Report, shown: Iterable[Block]) -> list[Block]:
    seen = set(map(id, shown))
    blocks: list[Block] = []
    for noun, items in (("tables", report.tables), ("figures", report.figures)):
        if left := [item for item in items if id(item) not in seen]:
            blocks += [Heading(f"Further {noun}" if report.sections else noun.capitalize()), *left]
    return blocks


def referred_keys(sections: Iterable[Section]) -> list[str]:
    """The tables and figures that these sections place or name."""
    keys: list[str] = []
    for section in sections:
        keys += section.items
        keys += (part.key for paragraph in section.paragraphs for part in paragraph if isinstance(part, Ref))
    return list(dict.fromkeys(keys))


def with_few_figures(report: Report) -> Report:
    """Keep the first few figures of each series, with a note on the rest."""
    needed = set(referred_keys(report.sections))
    scopes = Counter(series for series, _ in {(figure.series, figure.scope) for figure in report.figures})
    counts: Counter[object] = Counter()
    kept: list[Figure] = []
    left_out: dict[str, list[Figure]] = {}
    for figure in report.figures:
        counts[figure.series, figure.scope] += 1
        share = max(1, FIGURES_OF_A_SERIES // scopes[figure.series])
        if figure.series is None or figure.key in needed or counts[figure.series, figure.scope] <= share:
            kept.append(figure)
        else:
            left_out.setdefault(figure.series, []).append(figure)
    omissions = []
    for series, others in left_out.items():
        drawn = sum(figure.series == series for figure in kept)
        omissions.append(
            f"{series}: {drawn} of {drawn + len(others)} figures are drawn here. "
            f"Ask for any other by its id, as in figure={others[0].id}."
        )
    return replace(report, figures=kept, notes=(*report.notes, *omissions))


def with_readable_tables(report: Report) -> Report:
    """Leave out the matrices that are too large for HTML and Word, with a note on where they are."""
    needed = set(referred_keys(report.sections))
    large = {
        table.key: table
        for table in report.tables
        if min(len(table.index), len(table.columns)) > LARGEST_MATRIX and table.key not in needed
    }
    omissions = dict.fromkeys(
        f"{table.title}: this table of {len(table.index):,} by {len(table.columns):,} is too large for a document. "
        f"It is in the Excel, CSV and JSON downloads, and table={table.id} gives it in any format."
        for table in large.values()
    )
    kept = [table for table in report.tables if table.key not in large]
    return replace(report, tables=kept, notes=(*report.notes, *omissions))


def with_figures_named(report: Report) -> Report:
    """Keep the figures that the text needs and name the rest in a note, for the formats that cannot draw."""
    needed = set(referred_keys(report.sections))
    others: dict[str, dict[str, None]] = {}
    for figure in report.figures:
        if figure.key not in needed:
            others.setdefault(figure.series or figure.title, {})[figure.id] = None
    if not others or not report.tables:
        return report
    named = (f"{title} (figure={listing(ids, limit=1)})" for title, ids in others.items())
    remark = f"This format holds no figures. As svg, pdf or png there is: {'; '.join(named)}."
    return replace(
        report, figures=[figure for figure in report.figures if figure.key in needed], notes=(*report.notes, remark)
    )


def figure_hint(figure: Figure) -> str:
    return f"This format holds no figures: ask for figure={figure.key} as svg, pdf or png."
