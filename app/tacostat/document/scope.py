"""Which part of the data a table, figure or finding speaks of."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Scope:
    """None means that the data has no such axis, or that the item spans all of it."""

    metric: str | None = None
    dimension: int | None = None
    milestone: float | None = None
    milestone_unit: Literal["percent", "evaluations", "iterations"] | None = None

    @property
    def axes(self) -> dict[str, str | int | float]:
        """The stated axes, as JSON's `slice` gives them."""
        milestone = self.milestone
        if milestone is not None and float(milestone).is_integer():
            milestone = int(milestone)
        axes = {"metric": self.metric, "dimension": self.dimension, "milestone": milestone}
        return {name: value for name, value in axes.items() if value is not None}

    @property
    def label(self) -> str:
        """Such as "IGD, dimension 10, 50% of the budget"; empty where nothing is stated."""
        parts = [] if self.metric is None else [self.metric]
        if self.dimension is not None:
            parts.append(f"dimension {self.dimension}")
        if self.milestone is not None:
            evaluations = "{:,.0f} evaluation" + "s" * (self.milestone != 1)
            spelling = {"percent": "{:.12g}% of the budget", "evaluations": evaluations, "iterations": "step {:,.12g}"}
            parts.append(spelling.get(self.milestone_unit or "", "milestone {:,.12g}").format(self.milestone))
        return ", ".join(parts)

    def key(self, item_id: str) -> str:
        """Give a name that is safe in a file name, a LaTeX label and an HTML id, such as `mean-d10-m100`."""
        parts = [item_id]
        if self.metric is not None:
            parts.append(slug(self.metric))
        if self.dimension is not None:
            parts.append(f"d{self.dimension}")
        if self.milestone is not None:
            parts.append(slug(f"m{self.milestone:.12g}"))
        return "-".join(parts)


def slug(text: str) -> str:
    """ASCII letters, digits and hyphens. Other characters are spelt out, so IGD and IGD+ stay apart."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    spelt = re.sub(r"[^\x00-\x7f]", lambda match: f"u{ord(match[0]):x}", plain.replace("+", "-plus-"))
    return re.sub(r"[^A-Za-z0-9]+", "-", spelt).strip("-")[:60] or "x"
