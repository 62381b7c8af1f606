"""The report on the home page: a real one, made once from an example."""

from dataclasses import dataclass
from functools import cache

from tacostat.render import Download, OutputOptions, render
from tacostat.service.context import Context
from tacostat.service.gathering import gather
from tacostat.service.reporting import run_report
from tacostat.service.requests import ReportRequest
from tacostat.web.pages.data.examples import example_upload

EXAMPLE = "optimisers.csv"
DIMENSION = "30"


@dataclass(frozen=True)
class Showcase:
    findings: list[str]
    diagram: Download


@cache
def showcase() -> Showcase:
    request, context = ReportRequest.parse("paper", {"dimension": [DIMENSION]}, [example_upload(EXAMPLE)]), Context()
    paper = run_report(request, gather(request, context).results, context)
    return Showcase(
        findings=[finding.text for finding in paper.findings if finding.kind == "result"][:2],
        diagram=render(paper, OutputOptions(format="svg", figure="cd")),
    )
