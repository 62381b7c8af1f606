"""Cells that hold several numbers, such as `[0.91, 0.88, 0.93]` or `28.4/0.81`. Their order is the facet `cell`."""

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.cells import EMPTY, NUMBER, SERIES
from tacostat.readers.containers.grid import Mask
from tacostat.readers.infer.draft import BY_USER, Draft, Facet
from tacostat.readers.limits import require_within
from tacostat.readers.messages import quoted
from tacostat.readers.plan import Role
from tacostat.readers.spelling import numbers_in
from tacostat.readers.vocabulary import is_measure, statistic_of
from tacostat.settings import Settings

_MOST_PICKED = 4


def _lists(draft: Draft, marked: Mask) -> dict[int, list[float]]:
    """Return the numbers in each distinct text among these cells."""
    codes = np.unique(draft.body.codes.take(draft.columns, axis=1)[marked]).tolist()
    return {code: numbers_in(draft.body.texts[code]) for code in codes}


def unpack_lists(draft: Draft, settings: Settings) -> None:
    """Give each number of a cell a row of its own, if the user or a header such as `PSNR/SSIM` says what they are."""
    if not np.count_nonzero(marked := draft.body.kinds.take(draft.columns, axis=1) == SERIES):
        return
    lists = _lists(draft, marked)
    length = max(map(len, lists.values()))
    role, reason = draft.stated.role(["cell"], draft.stack.name), BY_USER
    names = [str(position + 1) for position in range(length)]
    for text in (*draft.stack.names, draft.stack.tables[0].title):
        words = [word.strip("() ") for word in text.split("/")]
        if len(set(words)) == length > 1 and all(is_measure(word) or statistic_of(word) for word in words):
            named: Role = "metric" if all(map(is_measure, words)) else "statistic"
            if role in (None, named) and marked.any(axis=0).all():
                role, names, reason = named, words, f"{quoted(text)} names them."
    if role is None or role == "ignored":
        return
    require_within(marked.size * length, 4 * settings.max_values, "cells", draft.stack.name)
    rows = np.arange(len(draft.rows)).repeat(length)
    positions = np.tile(np.arange(length, dtype=np.int32), len(draft.rows))
    body = draft.body.take(rows)
    padded = np.array([numbers + [np.nan] * (length - len(numbers)) for numbers in lists.values()])
    for column, own in zip(draft.columns, marked[rows].T, strict=True):
        body.values[positions > 0, column], body.kinds[positions > 0, column] = np.nan, EMPTY
        numbers = padded[np.searchsorted(list(lists), body.codes[own, column]), positions[own]]
        body.values[own, column], body.kinds[own, column] = numbers, np.where(np.isnan(numbers), EMPTY, NUMBER)
    draft.body, draft.rows = body, draft.rows[rows]
    for facet in draft.facets:
        facet.codes = facet.codes[rows]
    title = "the numbers in a cell"
    draft.facets.append(
        Facet(key="cell", title=title, kind="cell", names=names, codes=positions, role=role, reason=reason)
    )


def check_lists(draft: Draft, marked: Mask, example: str) -> None:
    """Ask what the numbers in these cells are, unless all the lists fall or all rise, as a run's progress does."""
    lists = list(_lists(draft, marked).values())
    length = max(map(len, lists))
    steady = any(all(numbers == sorted(numbers, reverse=way) for numbers in lists) for way in (True, False))
    if length == 1 or (steady and length > _MOST_PICKED):
        draft.note(f"of lists such as {quoted(example)}, which only fall or rise, the last value was used.")
        return
    key = draft.scoped("cell")
    meanings = {"run": "Runs", "fold": "Folds", "milestone": "Steps of one run", "problem": "One for each problem"}
    choices = [Choice(text, {"role": [f"{key}={role}"]}) for role, text in meanings.items()]
    picks = [
        Choice(f"Different things: compare only {number:g}", {"role": [f"{key}=statistic"], "keep": [str(position)]})
        for position, number in enumerate(numbers_in(example) if length <= _MOST_PICKED else [], 1)
    ]
    choices = [*choices, *picks] if example.startswith("[") else [*picks, *choices]
    draft.ask(f"What are the numbers in cells such as {quoted(example)}?", choices, "Set role, as in cell=run.")
