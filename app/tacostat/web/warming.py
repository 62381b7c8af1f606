"""Load at start the imports, caches and templates that the first visitors would otherwise wait for."""

import gc
from functools import cache

from tacostat import readers
from tacostat.reports import report_types
from tacostat.service.context import Context
from tacostat.service.reporting import download_report
from tacostat.service.requests import ReportRequest, report_options
from tacostat.web.pages.data.examples import example_upload
from tacostat.web.pages.showcase import EXAMPLE, showcase
from tacostat.web.templating import environment


@cache
def warm_up() -> None:
    readers.warm_up()
    for declared in report_types():
        report_options(declared)
    # The templates under report/ belong to the HTML export, which has its own environment.
    for name in environment().list_templates(filter_func=lambda name: not name.startswith("report/")):
        environment().get_template(name)
    showcase()
    for report, output in (("nonparametric", "latex"), ("nonparametric", "xlsx"), ("assumptions", "json")):
        request = ReportRequest.parse(report, {"format": [output]}, [example_upload(EXAMPLE)])
        download_report(request, Context())
    # All this lives as long as the process, and the collector would otherwise walk it in the middle of requests.
    gc.freeze()
