"""Fitting text and columns into a width. The caller's `measure` sets the unit."""

import re
from collections.abc import Callable, Sequence

Measure = Callable[[str], float]

# A long name breaks best after a separator, next where camel case starts a word, and last anywhere.
_JOINTS = tuple(map(re.compile, (r"(?<=[-_/.,;:=+)\]])", "(?<=[a-z])(?=[A-Z])", "")))


def wrap(text: str, width: float, measure: Measure) -> list[str]:
    """Break text into lines no wider than `width`. Only the spaces at which they break are lost."""
    if measure(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split():
        first, *rest = word_pieces(word, width, measure)
        if lines and measure(f"{lines[-1]} {first}") <= width:
            first = f"{lines.pop()} {first}"
        lines += [first, *rest]
    return lines or [""]


def word_pieces(word: str, width: float, measure: Measure) -> list[str]:
    if measure(word) <= width:
        return [word]
    atoms = [word]
    for joints in _JOINTS:
        atoms = [part for atom in atoms for part in ([atom] if measure(atom) <= width else joints.split(atom)) if part]
    pieces, used = [""], 0.0
    for atom in atoms:
        if pieces[-1] and used + measure(atom) > width:
            pieces.append("")
            used = 0.0
        pieces[-1] += atom
        used += measure(atom)
    return pieces


def even_runs(sizes: Sequence[float], room: float) -> list[range]:
    """Cut items into the fewest, most even runs that each fit the room. An item too large stands alone."""
    runs = _greedy_runs(sizes, room)
    if len(runs) == 1:
        return runs
    low, high = 0.0, room
    while high - low > room / 100:
        middle = (low + high) / 2
        low, high = (low, middle) if len(_greedy_runs(sizes, middle)) <= len(runs) else (middle, high)
    return _greedy_runs(sizes, high)


def _greedy_runs(sizes: Sequence[float], room: float) -> list[range]:
    runs, start, used = [], 0, 0.0
    for place, size in enumerate(sizes):
        if place > start and used + size > room:
            runs.append(range(start, place))
            start, used = place, 0.0
        used += size
    return [*runs, range(start, len(sizes))]
