"""From a request to its report, for every interface."""

from dataclasses import replace

from tacostat.document import Report
from tacostat.render import Download, Terminal, render
from tacostat.results import Results
from tacostat.service.context import Context
from tacostat.service.gathering import Gathered, combine, gather
from tacostat.service.requests import ReportRequest
from tacostat.work_budget import remedy


def run_report(request: ReportRequest, results: Results, context: Context) -> Report:
    """Make the report on the results that `gather` gave for this request."""
    shifted = _shifted(request, context)
    with remedy(_what_to_reduce(request, results)):
        report = request.report.run(results, request.options, shifted, figures_only=request.output.is_picture)
    inputs = {
        name: value
        for model in (request.sources, request.reading)
        if model.model_fields_set
        for name, value in model.model_dump(mode="json", exclude_defaults=True).items()
    }
    notes = [f"The option {name} does not apply to this report, and was ignored." for name in request.ignored]
    if not inputs and not notes:
        return report
    return replace(report, options={**report.options, **inputs}, notes=(*report.notes, *notes))


def export_report(
    request: ReportRequest, gathered: Gathered, report: Report, context: Context, terminal: Terminal | None = None
) -> Download:
    """Render the report as `request.output` asks. A zip also carries all that is needed to rebuild it."""
    with remedy("Ask for one table, figure, dimension or milestone, or for CSV or JSON."):
        if request.output.format != "zip":
            return render(report, request.output, terminal=terminal)
        from tacostat.service.bundle import attachments

        if request.uploads and gathered.results.plan is None:
            gathered = Gathered(combine(request, gathered.saved, context), gathered.saved)
        return render(report, request.output, attachments(request, gathered))


def download_report(request: ReportRequest, context: Context, *, terminal: Terminal | None = None) -> Download:
    """Gather the results, make the report and render it."""
    gathered = gather(request, context)
    return export_report(request, gathered, run_report(request, gathered.results, context), context, terminal)


def _what_to_reduce(request: ReportRequest, results: Results) -> str:
    """Advise on a report that takes too long, with only those remedies that this request has not used."""
    options, remedies = vars(request.options), []
    if "samples" in options:
        remedies += ["name a control"] if options.get("control", "") is None else []
        remedies += ["ask for fewer samples"]
    if len(results.metrics) > 1 and not options["metric"]:
        remedies.append("choose fewer metrics")
    if len(results.dimensions) > 1 and not options["dimension"]:
        remedies.append("choose one dimension")
    if len(results.milestones) > 1 and options["milestone"] == "all":
        remedies.append("choose one milestone")
    return ", or ".join([*remedies, "compare fewer algorithms or problems."]).capitalize()


def _shifted(request: ReportRequest, context: Context) -> Results | None:
    """Read the second upload of `centre-bias` as the first, but with no stored algorithms beside it."""
    if not request.shifted:
        return None
    sources = request.sources.model_copy(update={"stored": ()})
    return combine(replace(request, uploads=request.shifted, sources=sources), [], context)
