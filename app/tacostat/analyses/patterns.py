"""Patterns of wins and losses over several metrics, in signs, words and a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tacostat.document import Style, Table
from tacostat.document.prose import counted, listing
from tacostat.stats.ties import Floats

_PATTERNS_SHOWN = 16


@dataclass(frozen=True)
class Patterns:
    """A pattern is a number with a bit for each metric, the first highest. A 1 is shown as +."""

    metrics: Sequence[str]
    problems: int
    plus: str = "better"
    minus: str = "worse"

    def signs(self, pattern: int) -> str:
        return " ".join("+" if bit == "1" else "−" for bit in f"{pattern:0{len(self.metrics)}b}")

    def words(self, pattern: int) -> str:
        signs = dict(zip(self.metrics, self.signs(pattern).split(), strict=True))
        sides = {word: [m for m in signs if signs[m] == sign] for word, sign in ((self.plus, "+"), (self.minus, "−"))}
        return " but ".join(f"{word} in {listing(metrics)}" for word, metrics in sides.items() if metrics)

    @property
    def legend(self) -> str:
        return (
            f"A pattern says whether the first algorithm of a pair is {self.plus} (+) or {self.minus} (−) in "
            f"{listing(self.metrics)}, in that order, on one of {counted(self.problems, 'problem')}."
        )

    def table(self, pairs: Sequence[str], counts: Floats, chances: Floats | None = None) -> Table:
        """Tabulate the counts [pair, pattern] and, for one pair, each pattern's chance of being the likeliest."""
        shown = leading(counts.sum(axis=0))
        cut = f" Only the {len(shown)} commonest patterns are shown." * (len(shown) < counts.shape[1])
        footer = [] if chances is None else [chances[shown].tolist()]
        return Table(
            id="patterns",
            title="Problems with each pattern",
            caption=f"{self.legend} A tie splits a problem evenly between + and −.{cut}",
            guide="A pair that ties in a metric on most problems has two equally common patterns, so neither can "
            "prevail.",
            index=[*pairs, *["P(likeliest)"] * len(footer)],
            columns=[self.signs(pattern) for pattern in shown],
            data=[*counts[:, shown].tolist(), *footer],
            style=Style.COUNT,
            footer=[Style.FIXED] * len(footer),
        )


def leading(weights: Floats) -> list[int]:
    """Pick the patterns of most weight, from all + to all −."""
    return sorted(np.argsort(-weights, kind="stable")[:_PATTERNS_SHOWN].tolist(), reverse=True)
