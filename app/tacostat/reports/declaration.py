"""How a report is declared, and what is added to every one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, Literal, TypeVar

from tacostat.analyses.direction import direction_line
from tacostat.analyses.options import ReportOptions
from tacostat.analyses.study import Study
from tacostat.document import Body, Finding, Report
from tacostat.document.prose import listing
from tacostat.reports.needs import RIVALS, Need
from tacostat.results import Results, Source

Options = TypeVar("Options", bound=ReportOptions)

_ORIGINS = {
    "official": "official results",
    "rerun": "a rerun by Tacostat, not its authors' results",
    "published": "published by this site's operator",
}


@dataclass(frozen=True, kw_only=True)
class ReportType(Generic[Options]):
    id: str
    title: str
    question: str
    """The question that it answers, in one line."""
    group: Literal["Main", "Tests", "Benchmarks and budgets", "Checks"]
    order: int
    options: type[Options]
    build: Callable[[Study, Options], Body]
    """Its docstring describes the report in the docs and the API."""
    needs: tuple[Need, ...] = (RIVALS,)
    """What the data must hold for it to be worth offering."""
    takes_shifted: bool = False
    keeps_tacolabs_digits: bool = False
    """Other reports let their digits follow the data, unless `precision` is given."""

    def run(
        self, results: Results, options: Options, shifted: Results | None = None, *, figures_only: bool = False
    ) -> Report:
        study = Study(results, options, shifted, figures_only=figures_only)
        body = self.build(study, options)
        # The paper's tables have their own level, which may be a share of α.
        if (alpha := vars(options).get("alpha")) and not body.sections:
            body.tables = [table if table.alpha == alpha else replace(table, alpha=alpha) for table in body.tables]
        directions = {study.direction(part.metric) for part in study.results.measured_slices}
        return Report(
            id=self.id,
            title=self.title,
            options=options.model_dump(mode="json"),
            precision=options.precision if self.keeps_tacolabs_digits else options.given_precision,
            venue=body.venue,
            coloured=body.coloured,
            direction=directions.pop() if len(directions) == 1 else None,
            findings=(Finding(direction_line(study.directions), kind="direction"), *body.findings),
            claims=body.claims,
            withheld=body.withheld,
            tables=body.tables,
            figures=body.figures,
            notes=tuple(dict.fromkeys((*study.notes, *body.notes))),
            sources=source_lines(study.results.sources),
            sections=body.sections,
            references=body.references,
            highlights=body.highlights,
        )


def source_lines(sources: Mapping[str, Source]) -> list[str]:
    """Write one line per source, so that forty classifiers of one archive are credited once."""
    credited: dict[str, list[str]] = {}
    for name, source in sources.items():
        if source.origin in _ORIGINS:
            parts = (_ORIGINS[source.origin], source.source, source.citation)
            credited.setdefault(". ".join(part.rstrip(".") for part in parts if part), []).append(name)
    return [f"{listing(names)}: {credit}." for credit, names in credited.items()]
