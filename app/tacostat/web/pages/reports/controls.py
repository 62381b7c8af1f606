"""Where each declared option goes on the page. An option that is not placed here is folded under the report."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tacostat.analyses.options import ReportOptions
from tacostat.benchmarks.options import UploadOptions
from tacostat.readers import ReadOptions
from tacostat.service.fields import Option, describe
from tacostat.service.requests import SourceOptions
from tacostat.web.pages.choosing.names import RENAMES
from tacostat.web.pages.data.sources import Sources
from tacostat.web.pages.reports.report_fields import offered_names
from tacostat.web.pages.reports.workspace import Workspace

_CUSTOM_CONTROLS = {"algorithm", "metric", "direction", "role", *RENAMES.values()}
"""The templates have controls of their own for these."""
MOST_NAMES = 300
"""Past this, names are typed rather than picked."""
_RULE_NEEDED = {
    "group": "groups",
    "withdrawn": "withdrawn",
    "numbering": "renumbered",
    "reported": "optima",
    "milestone_unit": "milestone_unit",
}
"""These options mean something only where the benchmark's protocol has the rule."""


@dataclass(frozen=True)
class Control:
    option: Option
    values: Sequence[str]
    names: Sequence[str] = ()
    complaint: str = ""
    field: str = ""
    """The name that it sends, where that is not the option's."""


@dataclass
class Controls:
    precision: list[Control] = field(default_factory=list)
    premises: list[Control] = field(default_factory=list)
    """The choice of the user's own algorithm, which stands above the verdict."""
    download: list[Control] = field(default_factory=list)
    folded: list[Control] = field(default_factory=list)
    reading: list[Control] = field(default_factory=list)
    columns: list[Control] = field(default_factory=list)
    protocol: list[Control] = field(default_factory=list)

    @property
    def titles(self) -> dict[str, str]:
        return {control.option.name: control.option.title for group in vars(self).values() for control in group}


def benchmark_controls(sources: Sources, *, of_uploads: bool) -> list[Control]:
    """List the controls of the benchmark's rules: those on how uploads are read, or else those on its problems."""
    if sources.rivals is None:
        return []
    benchmark = sources.rivals.benchmark
    return [
        Control(option, sources.choices[option.name], list(benchmark.groups) if option.name == "group" else ())
        for option in describe(SourceOptions)
        if option.name in _RULE_NEEDED
        and getattr(benchmark, _RULE_NEEDED[option.name])
        and (option.name in UploadOptions.model_fields) == of_uploads
    ]


def place_controls(workspace: Workspace) -> Controls:
    controls, choices, results = Controls(), workspace.choices, workspace.results
    benchmark = workspace.rivals.benchmark if workspace.rivals else None

    def add(group: list[Control], option: Option, names: Sequence[str] = ()) -> None:
        if option.name not in _CUSTOM_CONTROLS:
            complaint = workspace.complaints.get(option.name, "")
            group.append(Control(option, choices[option.name], names if len(names) <= MOST_NAMES else (), complaint))

    for option in describe(ReadOptions):
        add(controls.columns if option.name.endswith("_column") else controls.reading, option)
    controls.reading += benchmark_controls(workspace, of_uploads=True)
    controls.protocol += benchmark_controls(workspace, of_uploads=False)
    own_first = sorted(describe(workspace.report_type.options), key=lambda o: o.name in ReportOptions.model_fields)
    for option in own_first:
        names = offered_names(option, results, choices) if results else []
        if option.name == "dimension" and (benchmark or len(names) < 2):
            if not benchmark:
                add(controls.reading, replace(option, description="The dimension, for results that state none."))
        elif option.name == "exclude":
            if len(names) > MOST_NAMES:
                add(controls.reading, option)
        elif option.picks and len(names) < 2:
            continue
        elif option.name == "precision":
            add(controls.precision, option)
        elif option.name == "venue":
            add(controls.download, option)
        elif option.name == "control":
            # Among several uploaded algorithms the first is only a guess at the user's, so the page asks.
            several = sum(row.renamable for row in workspace.rows("algorithms")) != 1
            add(controls.premises, replace(option, required=option.proposal and several), names)
        else:
            add(controls.folded, option, names)
    return controls
