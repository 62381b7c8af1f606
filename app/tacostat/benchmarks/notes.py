"""Notes that hold for several algorithms."""

from tacostat.results import Results
from tacostat.results.names import list_names


class AlgorithmNotes:
    """Collects notes about algorithms. Those that differ only in `{who}` are said once."""

    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}

    def add(self, algorithm: str, text: str) -> None:
        self._subjects.setdefault(text, {})[algorithm] = None

    def added_to(self, results: Results) -> Results:
        return results.with_notes(*(text.replace("{who}", list_names(who, 10)) for text, who in self._subjects.items()))


def with_dropped_noted(kept: Results, before: Results, having: str) -> Results:
    """Note the algorithms that a selection dropped. `having` completes "Left out for having"."""
    gone = [name for name in before.algorithms if name not in kept.algorithms]
    return kept.with_notes(f"Left out for having {having}: {list_names(gone)}.") if gone else kept
