"""What tables, figures and references are called in running text."""

from collections import Counter

from tacostat.document import Cite, Figure, Paragraph, Ref, Report, Table
from tacostat.document.prose import with_full_stop


def kind_of(item: Table | Figure) -> str:
    return "table" if isinstance(item, Table) else "figure"


def anchor(item: Table | Figure) -> str:
    return f"{kind_of(item)}-{item.key}"


def items_by_key(report: Report) -> dict[str, Table | Figure]:
    """Index the tables and figures by key. One that both have means the table."""
    items: list[Table | Figure] = [*report.figures, *report.tables]
    return {item.key: item for item in items}


def item_labels(report: Report) -> dict[str, str]:
    """Number the items in the order of the text, as "Table 3" or "Table S1". Without sections, none is numbered."""
    if not report.sections:
        return {}
    items, supplementary = items_by_key(report), supplementary_keys(report)
    placed = [key for section in report.sections for key in section.items]
    counts: Counter[str] = Counter()
    labels = {}
    for key in dict.fromkeys([*placed, *(t.key for t in report.tables), *(f.key for f in report.figures)]):
        opening = f"{kind_of(items[key]).capitalize()} {'S' * (key in supplementary)}"
        counts[opening] += 1
        labels[key] = f"{opening}{counts[opening]}"
    return labels


def supplementary_keys(report: Report) -> set[str]:
    return {key for section in report.sections if section.in_supplement for key in section.items}


def scoped_title(item: Table | Figure) -> str:
    return f"{item.title} ({item.scope.label})" if item.scope.label else item.title


def title_sentence(item: Table | Figure) -> str:
    """The title as the opening of a caption."""
    return with_full_stop(scoped_title(item))


class Numbering:
    """One report's labels and citation numbers."""

    def __init__(self, report: Report) -> None:
        self.items = items_by_key(report)
        self.labels = item_labels(report)
        self.supplementary = supplementary_keys(report)
        self.citations = {reference.key: number for number, reference in enumerate(report.references, 1)}

    def label(self, item: Table | Figure) -> str | None:
        return self.labels.get(item.key)

    def heading(self, item: Table | Figure) -> str:
        """Give an item's heading, such as "Table 3. Mean comparison (dimension 10)"."""
        return ". ".join(filter(None, (self.label(item), scoped_title(item))))

    def plain(self, paragraph: Paragraph) -> str:
        return "".join(map(self.spell, paragraph))

    def spell(self, part: str | Ref | Cite) -> str:
        if isinstance(part, Ref):
            return self.labels[part.key].split()[1] if part.number_only else self.labels[part.key]
        if isinstance(part, Cite):
            return f"[{', '.join(str(self.citations[key]) for key in part.keys)}]"
        return part
