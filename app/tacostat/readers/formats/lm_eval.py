"""The JSON of lm-evaluation-harness, whose `results` lie among much else that is keyed by task."""

from tacostat.readers.containers import json
from tacostat.readers.containers.building import records_table
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import Grid
from tacostat.readers.containers.opening import Opening


def read(file: File, data: bytes, opening: Opening) -> list[Grid] | None:
    if file.suffix != ".json" or b'"results"' not in data[:200] or b'"versions"' not in data:
        return None
    tree = json.parse(file, data, opening)
    tasks = tree.get("results") if isinstance(tree, dict) and "versions" in tree else None
    if not isinstance(tasks, dict) or not tasks or not all(isinstance(scores, dict) for scores in tasks.values()):
        return None
    model = {"model": tree["model_name"]} if isinstance(tree.get("model_name"), str) else {}
    # A metric is named with its filter, which is nearly always none.
    values = [
        {
            name.removesuffix(",none"): value
            for name, value in scores.items()
            if name != "alias" and "_stderr" not in name
        }
        for scores in tasks.values()
    ]
    labels = [model | {"task": task} for task in tasks]
    return [records_table(file.origin, labels, values, opening, "lm-evaluation-harness")]
