"""A results section that fits a journal, with a supplement."""

from itertools import chain

from tacostat.analyses.runs.tables import run_notes
from tacostat.analyses.study import Study
from tacostat.document import Body, Figure, Reference, Section, Table
from tacostat.reports.declaration import ReportType
from tacostat.reports.paper.checklist import checklist_section, checklist_table
from tacostat.reports.paper.exhibits import Exhibits
from tacostat.reports.paper.figures import diagrams, grid
from tacostat.reports.paper.methods import methods_section
from tacostat.reports.paper.options import PaperOptions
from tacostat.reports.paper.phrases import named
from tacostat.reports.paper.plan import Plan
from tacostat.reports.paper.references import Library
from tacostat.reports.paper.results import results_sections
from tacostat.reports.paper.verdict import findings


def build(study: Study, options: PaperOptions) -> Body:
    """A verdict on your algorithm, and a short results section to paste, with its supplement and references.

    The analyses follow from the shape of the data by a fixed rule, and a checklist holds the experiment against the
    field's guidelines. As zip it is a LaTeX project, with the data and all that is needed to rebuild its numbers.
    """
    plan = Plan.of(study, options)
    if study.figures_only:
        figures = list(filter(None, [*diagrams(plan), grid(plan)]))
        return Body(figures=figures, notes=_notes(plan, []), venue=options.venue, coloured=options.colour)
    exhibits, library, checklist = Exhibits.of(plan), Library(plan), checklist_table(plan)
    supplement = exhibits.supplement
    sections = [
        methods_section(plan, library, exhibits),
        *results_sections(plan, exhibits),
        checklist_section(checklist),
        *(
            Section(title=title, paragraphs=[], items=[item.key for item in items], in_supplement=True)
            for title, items in supplement.items()
        ),
    ]
    items = [*exhibits.in_section, checklist, *chain.from_iterable(supplement.values())]
    references = library.cited_in(sections)
    body = Body(
        findings=findings(plan),
        tables=[item for item in items if isinstance(item, Table)],
        figures=[item for item in items if isinstance(item, Figure)],
        notes=_notes(plan, references),
        sections=sections,
        references=references,
        highlights=[exhibits.summary.key, *(figure.key for figure in exhibits.diagrams[:1])],
        venue=options.venue,
        coloured=options.colour,
    )
    for setting in (*plan.pools, *plan.settings):
        setting.record(body)
    return body


def _notes(plan: Plan, references: list[Reference]) -> list[str]:
    notes = []
    if plan.options.control is None:
        stricter = " Naming it there also spares it the adjustment over all pairs." * (len(plan.rivals) > 1)
        notes.append(f"{plan.proposal} was taken to be your algorithm; the option control chooses another.{stricter}")
    if len(plan.tabled) < len(plan.settings):
        notes.append(
            f"All {len(plan.settings):,} {plan.setting_noun}s are tested, but only {len(plan.tabled)} have tables of "
            "their own. The option milestone chooses any other."
        )
    if anonymous := [reference.label for reference in references if not reference.authors]:
        notes.append(f"The references for {named(anonymous)} have no field for the authors. Add it before you submit.")
    return notes + [note for setting in plan.tabled if setting.run_tests for note in run_notes(setting.run_tests)]


REPORT = ReportType(
    id="paper",
    title="Results section",
    question="Does my algorithm beat the others, and how do I write that up?",
    group="Main",
    order=0,
    options=PaperOptions,
    build=build,
)
