"""The running text of the results: the overall result, then the exceptions, then the checks."""

from collections.abc import Iterable
from itertools import chain

from tacostat.document import Figure, Paragraph, Ref, Section, Table
from tacostat.reports.paper import across_problems, exceptions, on_runs, supporting
from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.phrases import Parts
from tacostat.reports.paper.plan import Plan


def results_sections(plan: Plan, exhibits: Exhibits) -> list[Section]:
    """Write the subsections of the results. Each table and figure follows the first that refers to it."""
    failures, figure = supporting.failures(plan, exhibits), supporting.figure(plan, exhibits)
    measures = supporting.measures(plan, exhibits)
    if plan.goes_by_problem:
        return [
            _section(
                "Results", [chain(on_runs.results(plan, exhibits), figure), failures, measures], exhibits.in_section
            )
        ]
    verdict = [across_problems.opening(plan, exhibits), across_problems.no_evidence(plan)]
    has_claims = plan.lead.rivals_with("better") or plan.lead.rivals_with("worse")
    comparison = [
        *(verdict if has_claims else [chain(*verdict)]),
        exceptions.by_metric(plan, exhibits),
        exceptions.by_setting(plan, exhibits),
        on_runs.results(plan, exhibits),
        failures,
    ]
    first = _section("Overall comparison", comparison, exhibits.in_section)
    checks = [supporting.checks(plan, exhibits), chain(supporting.problems(plan, exhibits), figure), measures]
    second = _section(
        "Checks and details", checks, [item for item in exhibits.in_section if item.key not in first.items]
    )
    return [first, second]


def _section(title: str, drafts: Iterable[Parts], items: Iterable[Table | Figure]) -> Section:
    paragraphs: list[Paragraph] = [paragraph for draft in drafts if (paragraph := list(draft))]
    keys = {item.key for item in items}
    referred = dict.fromkeys(part.key for paragraph in paragraphs for part in paragraph if isinstance(part, Ref))
    return Section(title=title, paragraphs=paragraphs, items=[key for key in referred if key in keys])
