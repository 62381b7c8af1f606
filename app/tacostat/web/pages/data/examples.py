"""The results that a visitor can try in one click."""

from dataclasses import dataclass

from tacostat.errors import NotFoundError, unknown_name
from tacostat.readers import Upload
from tacostat.resources import resource_folder


@dataclass(frozen=True)
class Example:
    title: str
    description: str


EXAMPLES = {
    "optimisers.csv": Example("Optimisers", "Simulated errors, with runs, milestones and two dimensions."),
    "classifiers.csv": Example("Classifiers", "Simulated accuracy on several data sets, by cross-validation fold."),
    "three-algorithms.csv": Example("A small table", "Three algorithms on seven functions, in Tacolab's layout."),
}


def example_upload(name: str) -> Upload:
    if name not in EXAMPLES:
        raise NotFoundError(unknown_name("example", name, EXAMPLES))
    return Upload(name, (resource_folder("examples") / name).read_bytes())
