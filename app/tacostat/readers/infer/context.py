"""The labels around a table: its title, sheet, file, folders and batch."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tacostat.readers.cells import Labels
from tacostat.readers.containers.archives import without_ending
from tacostat.readers.containers.grid import Origin
from tacostat.readers.infer.draft import CONSTANT, Draft, Facet, nothing_to_compare
from tacostat.readers.messages import quoted
from tacostat.readers.plan import FacetKind
from tacostat.readers.spelling import LONGEST_NAME, clean_name
from tacostat.readers.tables import Table
from tacostat.readers.vocabulary import is_default_name
from tacostat.results import problem_name

_EXTENSION = re.compile(r"(\.(tar|csv|tsv|txt|jsonl?|dat))?\.[A-Za-z][A-Za-z0-9]{0,6}$")
_FILING = re.compile(
    r"^(?:results?|resultados?|res|logs?|outputs?)[ _-]+(?=[^(])|[ _-]+(?:results?|resultados?)$", re.I
)
_ROLE_IN_TITLE = re.compile(r"^(algorithm|algoritmo|method|model|problem|problema|data ?set|instance)\W+", re.I)
_MOST_FOLDERS = 12
_LONGEST_TITLE = 80


def labels_around(tables: Sequence[Table]) -> dict[str, list[str]]:
    """Return each table's label at each level, from the inside out. Folders are numbered from the outside."""
    origins = [table.body.origin for table in tables]
    distinct = set(origins)
    paths = [origin.path.split("/") for origin in origins]
    stems = [_EXTENSION.sub("", path[-1]) or path[-1] for path in paths]
    sheets_in = Counter(origin.path for origin in distinct)
    sheets = [
        "" if origin.sheet is None or (is_default_name(origin.sheet) and sheets_in[origin.path] == 1) else origin.sheet
        for origin in origins
    ]
    titles = [_ROLE_IN_TITLE.sub("", table.title).strip(" :#") for table in tables]
    if len(distinct) < len(tables):
        titles = _numbered_apart(titles, origins)
    # Where each table has a file or sheet of its own, a line above only some of them is a remark.
    apart, captions = len(distinct) == len(tables), [table.caption for table in tables]
    levels = {
        "title": [] if apart and "" in titles else titles,
        "title:2": [] if apart and "" in captions else captions,
        "sheet": [sheet or stem for sheet, stem in zip(sheets, stems, strict=True)] if any(sheets) else [],
        "file": stems,
    }
    for depth in reversed(range(min(max(map(len, paths)) - 1, _MOST_FOLDERS))):
        folders = [path[depth] if depth < len(path) - 1 else "" for path in paths]
        names = {folder: _FILING.sub("", without_ending(folder)) for folder in set(folders)}
        levels[f"folder:{depth + 1}"] = [names[folder] for folder in folders]
    if len({origin.batch for origin in origins}) > 1:
        levels["batch"] = [f"batch {origin.batch}" for origin in origins]
    return {key: labels for key, labels in levels.items() if any(labels)}


def _numbered_apart(titles: list[str], origins: list[Origin]) -> list[str]:
    """Number the tables of one sheet that have the same title, or none, so that they are not pooled."""
    keys = list(zip(origins, titles, strict=True))
    namesakes, seen, numbered = Counter(keys), Counter[object](), []
    for key in keys:
        seen[key] += 1
        numbered.append(f"{key[1]} table {seen[key]}".strip() if namesakes[key] > 1 else key[1])
    return numbered


def add_context(draft: Draft, around: dict[str, list[str]]) -> None:
    for key, texts in around.items():
        kind: FacetKind = key.partition(":")[0]  # type: ignore[assignment]
        labels = Labels.of(texts)
        if kind == "file" and len(labels.names) > 1:
            labels = Labels.of([_FILING.sub("", name) for name in labels.names], labels.codes)
        title = {"title": "the titles", "sheet": "the sheets", "file": "the files", "batch": "the batches of files"}
        codes = labels.codes[draft.tables] if len(labels.names) > 1 else np.zeros(len(draft.rows), np.int32)
        facet = Facet(key=key, title=title.get(kind, "the folders"), kind=kind, names=labels.names, codes=codes)
        if draft.stack.grid.in_memory and not facet.varies and not draft.around.several:
            facet.settle("ignored", CONSTANT)  # A lone DataFrame's name is ours, so nothing is read from it.
        draft.facets.append(facet)


def read_direction(draft: Draft) -> None:
    """A caption such as `Higher is better` holds for values that have no name."""
    first = draft.stack.tables[0].direction
    if first and all(table.direction == first for table in draft.stack.tables):
        draft.directions[None] = first


def name_the_unnamed(draft: Draft, around: dict[str, list[str]]) -> None:
    """Where no facet names the algorithm or the problem, there is one, named after its sheet, file or folder."""
    for facet in draft.with_role("algorithm", "problem"):
        if facet.in_context and len(draft.with_role(facet.role)) == 1:
            # A file that lies beside the folders has no label at their level.
            first = facet.names.index("") if "" in facet.names else 0
            stem = around["file"][draft.tables[(facet.codes == first).argmax()]]
            facet.relabel([(name or stem)[:_LONGEST_TITLE] for name in facet.names])
    if draft.lacks("algorithm") and draft.lacks("problem") and not draft.around.several:
        raise nothing_to_compare(draft)
    typed = clean_name(draft.stated.options.name or "")
    if draft.lacks("algorithm"):
        name, key = _best_name(draft, around, ())
        draft.defaults["algorithm"] = name
        if key not in ("title", "sheet") and not typed:
            draft.notes.append(f"No algorithm name is given inside, so it was taken from the file or folder: {name}.")
    if draft.lacks("problem"):
        taken = [name for facet in draft.with_role("algorithm", "metric") for name in facet.names]
        name, _ = _best_name(draft, around, [*taken, *draft.defaults.values()])
        draft.defaults["problem"] = problem_name(name)
        draft.note(f"no column names the problem, so there is one, named {quoted(name)}.")


def _best_name(draft: Draft, around: dict[str, list[str]], taken: Sequence[str]) -> tuple[str, str]:
    """Return the innermost name that all these tables share and that says something, with its level."""
    roles = {facet.key: facet.role for facet in draft.facets}
    names = {key: _shared(labels) for key, labels in around.items() if roles.get(key) in (None, "ignored", "unknown")}
    if "title" not in draft.around.varying or "sheet" in draft.around.varying or "file" in draft.around.varying:
        names.pop("title", None)
    names = {key: name for key, name in names.items() if name and name not in taken and key != "title:2"}
    telling = [key for key, name in names.items() if not is_default_name(name)]
    for keys in ([key for key in telling if key in draft.around.varying], telling, ["file"], reversed(names)):
        for key in keys:
            if key in names:
                return names[key][:LONGEST_NAME], key
    return "results", "file"


def _shared(labels: list[str]) -> str:
    """Return the words with which all the labels start."""
    first, last = min(labels), max(labels)
    if first == last:
        return first
    ends = [cut.start() for cut in re.finditer(r"[ _-]", first) if last.startswith(first[: cut.end()])]
    return first[: ends[-1]] if ends else ""
