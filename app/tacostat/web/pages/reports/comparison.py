"""The Generic and Benchmark pages."""

from functools import partial

from fastapi import Response

from tacostat.web.errors import download_or_page
from tacostat.web.pages.data.examples import EXAMPLES
from tacostat.web.pages.data.post import REFUSALS, Post, Refusal
from tacostat.web.pages.data.snapshots import with_snapshot
from tacostat.web.pages.presenting import present
from tacostat.web.pages.reports.controls import place_controls
from tacostat.web.pages.reports.reading_panel import reading_panel
from tacostat.web.pages.reports.report_menu import report_menu
from tacostat.web.pages.reports.workspace import Workspace
from tacostat.web.templating import updates_in_place


def answer_comparison(post: Post) -> Response:
    workspace = Workspace(post)
    if not post.output:
        page = _page(post, workspace)
        snapshot = workspace.new_snapshot() if updates_in_place(post.request) else None
        return with_snapshot(page, snapshot) if snapshot else page
    return download_or_page(post.request, partial(workspace.download, post.output), partial(_page, post, workspace))


def _page(post: Post, workspace: Workspace, error: Refusal | None = None) -> Response:
    """Render the page. `error` is that of a download which failed."""
    view = None
    if not workspace.is_empty:
        try:
            view = present(workspace.make_report({}), post.choices.active)
        except REFUSALS as refusal:
            error = refusal
    controls = place_controls(workspace)
    return post.page(
        error,
        workspace=workspace,
        view=view,
        controls=controls,
        option_titles=controls.titles,
        reading=reading_panel(workspace, error),
        menu=report_menu(workspace.results),
        examples=EXAMPLES,
    )
