"""The runs that MLflow and Weights & Biases keep, as a table with a row for each: its names, settings and metrics."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from tacostat.errors import InputError
from tacostat.readers.containers import json
from tacostat.readers.containers.building import records_table
from tacostat.readers.containers.encoding import decode
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid, Origin
from tacostat.readers.containers.isolated import pool
from tacostat.readers.containers.kinds import DATABASE
from tacostat.readers.containers.opening import Opening
from tacostat.readers.formats.known import Recognised
from tacostat.readers.messages import NoTableError

TrackedRun = dict[str, Any]
"""Its `name`, `params` and `metrics`, and where known its `experiment` and `status`."""

_MLFLOW_RUN = re.compile(r"(.*/|)[0-9a-f]{32}/")
_MLFLOW_STATUSES = {"1": "RUNNING", "2": "SCHEDULED", "3": "FINISHED", "4": "FAILED", "5": "KILLED"}
_WANDB_RUN = re.compile(r"(.*/|)(?:(?:offline-)?run-\d{8}_\d{6}-([\w-]+)|latest-run)/")
_WANDB_SUMMARY = "files/wandb-summary.json"
_LARGEST_YAML = 300_000
_SHORT_YAML = 2_000
_DEEPEST_SETTING = 4


def read_mlflow_folders(files: Sequence[File], opening: Opening) -> Recognised:
    """`mlruns/EXPERIMENT/RUN/` has `meta.yaml`, and a file for each metric, parameter and tag."""
    folders = {folder: own for folder, own in _by_run(files, _MLFLOW_RUN).items() if "meta.yaml" in own}
    if not folders:
        return Recognised()
    metas = {file.folder: file for file in files if file.name == "meta.yaml"}
    parents = {folder: folder[:-1].rpartition("/")[0] for folder in folders}
    experiments = {parent: _meta(metas[parent], opening) for parent in set(parents.values()) if parent in metas}
    runs = []
    for folder, own in folders.items():
        meta, experiment = _meta(own["meta.yaml"], opening), experiments.get(parents[folder], {})
        if "deleted" in (meta.get("lifecycle_stage"), experiment.get("lifecycle_stage")):
            continue
        name = _text(own["tags/mlflow.runName"], opening) if "tags/mlflow.runName" in own else meta.get("run_name")
        runs.append(
            {
                "experiment": str(experiment.get("name", "")),
                "name": str(name or folder[-33:-1]),
                "status": _MLFLOW_STATUSES.get(str(meta.get("status")), str(meta.get("status", ""))),
                "params": {key[7:]: _text(file, opening) for key, file in own.items() if key.startswith("params/")},
                "metrics": {key[8:]: _latest(file, opening) for key, file in own.items() if key.startswith("metrics/")},
            }
        )
    roots = tuple(f"{parent}/" for parent in set(parents.values()) if parent) + tuple(folders)
    inside = [file for file in files if file.path.startswith(roots)]
    return _recognised(inside, runs, next(iter(parents.values())).rpartition("/")[0] or "mlruns", "MLflow", opening)


def read_mlflow_database(file: File, data: bytes, opening: Opening) -> list[Grid] | None:
    if not data.startswith(DATABASE.signatures):
        return None
    outcome, runs = pool.parse("mlflow", data, settings=opening.settings)
    return [_table(file.origin, runs, "MLflow", opening)] if outcome == "runs" else None


def read_mlflow_json(file: File, data: bytes, opening: Opening) -> list[Grid] | None:
    """The answer of the REST call `runs/search`, or `Run.to_dictionary`, whose metrics are a mapping."""
    if b'"lifecycle_stage"' not in data[:5_000] or b'"info"' not in data[:200]:
        return None
    tree = json.parse(file, data, opening)

    def mapping(pairs: Any) -> dict[str, Any]:
        return dict(pairs) if isinstance(pairs, dict) else {str(pair["key"]): pair.get("value") for pair in pairs}

    try:
        listed = tree if isinstance(tree, list) else tree.get("runs", [tree.get("run", tree)])
        runs = [
            {
                "experiment": str(run["info"].get("experiment_id", "")),
                "name": str(run["info"].get("run_name") or run["info"]["run_id"]),
                "status": str(run["info"].get("status", "")),
                **{part: mapping(run["data"].get(part, [])) for part in ("params", "metrics")},
            }
            for run in listed
            if run["info"].get("lifecycle_stage") != "deleted"
        ]
    except (KeyError, TypeError, AttributeError):
        return None
    return [_table(file.origin, runs, "MLflow", opening)]


def read_wandb_folders(files: Sequence[File], opening: Opening) -> Recognised:
    """`wandb/run-DATE_TIME-ID/files/` has the summary and the settings. `latest-run` is a link to one of them."""
    folders = _by_run(files, _WANDB_RUN)
    runs: dict[str, TrackedRun] = {}
    for folder, own in sorted(folders.items()):
        match = _WANDB_RUN.match(folder)
        if match is None or not match[2]:
            continue
        if _WANDB_SUMMARY not in own:
            origin = Origin(folder[:-1], None, files[0].batch)
            opening.skip(origin, "unreadable", f"{origin} has no summary. Sync the run, and export the runs as CSV.")
            continue
        summary = json.parse(own[_WANDB_SUMMARY], own[_WANDB_SUMMARY].read(), opening)
        config = _yaml(own["files/config.yaml"], opening) if "files/config.yaml" in own else {}
        settings = {key: entry.get("value") for key, entry in config.items() if isinstance(entry, dict)}
        metrics = {key: value for key, value in _flat(summary) if type(value) in (int, float) or value == "NaN"}
        # A resumed run has a later folder with the same id.
        runs[match[2]] = {"name": match[2], "params": dict(_flat(settings)), "metrics": metrics}
    roots = {match[1] for folder in folders if (match := _WANDB_RUN.match(folder))}
    inside = [file for own in folders.values() for file in own.values()]
    inside += [file for file in files if f"{file.folder}/" in roots and file.name.startswith(("debug", "latest-run"))]
    return _recognised(inside, list(runs.values()), min(roots, default="").rstrip("/") or "wandb", "W&B", opening)


def _by_run(files: Sequence[File], pattern: re.Pattern[str]) -> dict[str, dict[str, File]]:
    folders: defaultdict[str, dict[str, File]] = defaultdict(dict)
    for file in files:
        if match := pattern.match(file.path):
            folders[match[0]][file.path[match.end() :]] = file
    return folders


def _recognised(files: list[File], runs: list[TrackedRun], path: str, program: str, opening: Opening) -> Recognised:
    found = Recognised(set(files))
    if runs:
        origin = Origin(path, None, files[0].batch)
        try:
            found.grids.append(_table(origin, runs, program, opening))
        except NoTableError as error:
            opening.skip(origin, "other", str(error))
    return found


def _table(origin: Origin, runs: list[TrackedRun], program: str, opening: Opening) -> Grid:
    """Make a row for each run. One with no metric is kept only if it failed, as the rest just group other runs."""
    if not any(run["metrics"] for run in runs):
        raise NoTableError(f"{origin} holds runs of {program}, but none has a metric.")
    runs = [run for run in runs if run["metrics"] or run.get("status") in ("FAILED", "KILLED")]
    labels = []
    for run in runs:
        own = {key.capitalize(): run[key] for key in ("experiment", "name", "status") if key in run}
        labels.append(own | {key: value for key, value in run["params"].items() if key not in own})
    return records_table(origin, labels, [run["metrics"] for run in runs], opening, program)


def _text(file: File, opening: Opening) -> str:
    return decode(file, file.read(), opening).strip()


def _latest(file: File, opening: Opening) -> float | None:
    """Give the value that MLflow shows: that of the highest step, then of the latest time."""
    lines = [line.split() for line in _text(file, opening).split("\n") if line.strip()]
    try:
        points = [(int(line[2]) if len(line) > 2 else 0, int(line[0]), float(line[1])) for line in lines]
    except (ValueError, IndexError):
        raise InputError(f"{file.path} is not a metric as MLflow writes it: a time, a value and a step.") from None
    return max(points)[2] if points else None


def _meta(file: File, opening: Opening) -> dict[str, str]:
    return {key: value for key, value in _yaml(file, opening).items() if isinstance(value, str)}


def _yaml(file: File, opening: Opening) -> dict[str, Any]:
    import yaml

    text = _text(file, opening)
    opening.require_parsing(len(text) // (1 if len(text) >= _SHORT_YAML else 20), file.path)
    try:
        # The loader in C recurses without a limit, and a long text could nest deeply enough to crash it.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader) if len(text) < _SHORT_YAML else yaml.BaseLoader
        tree = yaml.load(text, loader) if len(text) < _LARGEST_YAML else None
    except (yaml.YAMLError, RecursionError, ValueError):
        tree = None
    if not isinstance(tree, dict):
        raise InputError(f"{file.path} is damaged, or too large for a file of settings.")
    return tree


def _flat(tree: Any, prefix: str = "", depth: int = 0, seen: set[int] | None = None) -> Iterator[tuple[str, Any]]:
    """Nested keys joined by dots. Those that start with an underscore are the tracker's own, as are its media."""
    seen = set() if seen is None else seen
    # YAML's aliases can repeat one mapping without end.
    if not isinstance(tree, dict) or "_type" in tree or depth > _DEEPEST_SETTING or id(tree) in seen:
        return
    seen.add(id(tree))
    for key, value in tree.items():
        if key.startswith("_"):
            continue
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.", depth + 1, seen)
        elif isinstance(value, list):
            items = (str(item)[:200] for item in value[:50] if not isinstance(item, list | dict))
            yield f"{prefix}{key}", " ".join(items)
        else:
            yield f"{prefix}{key}", value
