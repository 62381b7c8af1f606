"""Every report, reader and format, at the usual size and a large one."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bench.inputs import Experiment
from bench.tables import duration, heading, row, times
from bench.timing import TACOSTAT, Fields, RefusedError, Server, Timed, command, side_by_side
from tacostat.reports import report_types

_INPUT_OF = {"multiple-measures": "metrics.csv", "convergence": "milestones.csv", "profiles": "milestones.csv"}
_FIELDS_OF: dict[str, Fields] = {"ablation": {"control": "A1"}}
_READERS = ("wide.csv", "wide.tsv", "wide.txt", "long.csv", "transposed.csv", "logs.zip")
_WORKBOOKS = ("wide.xlsx", "wide.ods", "transposed.xls")
_FORMATS = ("json", "csv", "markdown", "latex", "html", "xlsx", "docx", "zip")
_STORED: Fields = {"benchmark": "cec2017", "dimension": "10", "stored": ["DE", "PSO", "L-SHADE", "jSO-rerun"]}


def _median(call: Timed) -> float | None:
    try:
        first = call()
        return first if first > 2 else side_by_side([call], seconds=0.5)[0]
    except RefusedError:
        return None


def _cell(seconds: float | None) -> str:
    return "refused" if seconds is None else duration(seconds)


def _at_both_sizes(server: Server, sizes: Sequence[Experiment], call: Callable[[Experiment], Timed]) -> list[str]:
    """The two times, the growth between them, and the peak memory."""
    server.peak_megabytes()
    usual, large = (_median(call(experiment)) for experiment in sizes)
    growth = times(large / usual) if usual and large else ""
    return [_cell(usual), _cell(large), growth, f"{server.peak_megabytes():.0f} MB"]


def _files(report: str, experiment: Experiment) -> dict[str, Path]:
    path = experiment.file(_INPUT_OF.get(report, "wide.csv"))
    return {"file": path, "shifted": path} if report == "centre-bias" else {"file": path}


def _command(report: str, files: Mapping[str, Path], fields: Fields) -> str:
    named = {**fields, **{name: str(path) for name, path in files.items()}}
    words = [
        value if name == "file" else f"--{name}={value}"
        for name, values in named.items()
        for value in ([values] if isinstance(values, str) else values)
    ]
    try:
        return duration(command(TACOSTAT, "report", report, *words)())
    except subprocess.CalledProcessError:
        return "refused"


def reports(server: Server, sizes: Sequence[Experiment], only: str) -> None:
    """`sizes` is the usual experiment and the large one."""
    title = f"Reports, {'with' if sizes[0].ties else 'without'} ties"
    heading(
        title, "Report", "API", "API, large", "Growth", "Memory", "Page", "Page, large", "Command", "Command, large"
    )
    for report in (declared.id for declared in report_types() if only in declared.id and declared.id != "score"):
        fields = _FIELDS_OF.get(report, {})
        api = _at_both_sizes(
            server, sizes, lambda e, r=report, f=fields: server.post(f"/api/v1/reports/{r}", _files(r, e), f)
        )
        on_page = {**fields, "report": report}
        pages = [_median(server.post("/generic", _files(report, e), on_page, as_page=True)) for e in sizes]
        # What the server refuses would keep the command busy for minutes.
        whole = [
            "" if time == "refused" else _command(report, _files(report, e), fields)
            for e, time in zip(sizes, api[:2], strict=True)
        ]
        row(f"`{report}`", *api, *map(_cell, pages), *whole)


def stored(server: Server, only: str) -> None:
    heading("Stored results: four reruns on CEC2017, 29 × 51 × 14", "Report", "API", "Page", "Command")
    for report in (declared.id for declared in report_types() if only in declared.id):
        if api := _median(server.post(f"/api/v1/reports/{report}", {}, _STORED)):
            page = _median(server.post("/benchmark", {}, {**_STORED, "report": report}, as_page=True))
            row(f"`{report}`", duration(api), _cell(page), _command(report, {}, _STORED))


def readers(server: Server, sizes: Sequence[Experiment]) -> None:
    heading("Readers, through `inspect`", "Layout and container", "Usual", "Large", "Growth", "Memory")
    for kind in (*_READERS, *_WORKBOOKS):
        row(
            kind,
            *_at_both_sizes(server, sizes, lambda e, k=kind: server.post("/api/v1/inspect", {"file": e.file(k)}, {})),
        )


def formats(server: Server, sizes: Sequence[Experiment]) -> None:
    heading("Formats", "Report and format", "Usual", "Large", "Growth", "Memory")
    exports: list[tuple[str, Fields]] = [
        (report, {"format": name}) for report in ("mean", "paper") for name in _FORMATS
    ]
    exports += [("posthoc", {"format": name, "figure": "cd"}) for name in ("svg", "pdf", "png")]
    for report, fields in exports:
        row(
            f"`{report}`, {fields['format']}",
            *_at_both_sizes(
                server, sizes, lambda e, r=report, f=fields: server.post(f"/api/v1/reports/{r}", _files(r, e), f)
            ),
        )
