"""The Tests page."""

from functools import partial

from fastapi import Response

from tacostat.errors import InputError
from tacostat.procedures import procedure_families
from tacostat.procedures.answer import Answer, general_hypotheses
from tacostat.procedures.reporting import as_report
from tacostat.render import Download, OutputOptions, render
from tacostat.service.fields import Fields, parse
from tacostat.service.testing import download_answer
from tacostat.service.typed_table import ARRANGEMENTS
from tacostat.web.errors import download_or_page
from tacostat.web.pages.data.post import REFUSALS, Post, Refusal
from tacostat.web.pages.presenting import present
from tacostat.web.pages.single_tests.procedure_form import NO_COLUMN, ProcedureForm

_LATEX_CELLS_SHOWN = 300


def answer_test(post: Post) -> Response:
    form = ProcedureForm(post)
    if not post.output:
        return _page(post, form)
    return download_or_page(post.request, partial(_download, form, post.output), partial(_page, post, form))


def _download(form: ProcedureForm, output: Fields) -> Download:
    if (answer := form.answer()) is None:
        raise InputError("There is no result to download yet.")
    return download_answer(answer, parse(OutputOptions, output))


def _page(post: Post, form: ProcedureForm, error: Refusal | None = None) -> Response:
    """Render the page. `error` is that of a download which failed."""
    answer = None
    try:
        answer = form.answer()
    except REFUSALS as refusal:
        error = refusal
    controls = [*form.option_controls(folded=False), *form.option_controls(folded=True)]
    return post.page(
        error,
        form=form,
        answer=answer,
        families=procedure_families(),
        hypotheses=answer.hypotheses if answer else general_hypotheses(form.test),
        option_titles={control.option.name: control.option.title for control in controls},
        arrangements=ARRANGEMENTS,
        no_column=NO_COLUMN,
        **(_result(answer, post.choices.active) if answer else {}),
    )


def _result(answer: Answer, fields: Fields) -> dict[str, object]:
    report = as_report(answer)
    first = report.tables[0]
    is_short = len(first.index) * len(first.columns) <= _LATEX_CELLS_SHOWN
    latex = render(report, OutputOptions(format="latex", table=first.key)).content.decode() if is_short else ""
    return {"view": present(report, fields), "latex": latex}
