"""What the user's options say about roles and labels."""

import re
from collections.abc import Sequence
from typing import cast

from tacostat.errors import InputError
from tacostat.readers.messages import quoted
from tacostat.readers.options import ReadOptions
from tacostat.readers.plan import Role
from tacostat.results.names import metric_key

LAYOUTS: dict[Role, str] = {
    "problem": "algorithms-in-rows",
    "algorithm": "problems-in-rows",
    "metric": "long",
    "run": "runs-in-columns",
    "milestone": "milestones-in-columns",
}
"""The name of a layout, by the role of its header."""

_COLUMN_OPTIONS: dict[str, Role] = {
    "algorithm_column": "algorithm",
    "problem_column": "problem",
    "run_column": "run",
    "fold_column": "fold",
    "metric_column": "metric",
    "dimension_column": "dimension",
    "milestone_column": "milestone",
    "status_column": "status",
    "reference_column": "reference",
    "value_column": "value",
    "ignore_column": "ignored",
}


class Stated:
    """Looks up options for all the stacks of an upload, and remembers which of them matched something."""

    def __init__(self, options: ReadOptions, metrics: Sequence[str] = ()) -> None:
        self.options = options
        self.metrics = set(map(metric_key, metrics))
        """Those that the report asks for, if it names any."""
        self.matched: set[str] = set()
        self.columns: list[tuple[str, Role]] = [
            (name, role)
            for option, role in _COLUMN_OPTIONS.items()
            if (value := getattr(options, option))
            for name in ([value] if isinstance(value, str) else value)
        ]
        pairs = (setting.rpartition("=") for setting in options.role)
        self._roles = {key.strip().casefold(): (key, cast(Role, role.strip())) for key, _, role in pairs}
        self._kept = {label.casefold() for label in options.keep}
        self._left_out = {label.casefold(): label for label in options.leave_out}

    @property
    def header_role(self) -> Role | None:
        return next((role for role, layout in LAYOUTS.items() if layout == self.options.layout), None)

    def role(self, keys: list[str], stack: str) -> Role | None:
        """Return the role given to any of these keys, for this stack or for all."""
        if self._roles:
            for key in (*(f"{key}@{stack}" for key in keys), *keys):
                if found := self._roles.get(key.casefold()):
                    self.matched.add(found[0])
                    return found[1]
        return None

    def names_a_part_of(self, key: str) -> bool:
        return any(stated.startswith(f"{key.casefold()}/") for stated in self._roles)

    def column_roles(self, headers: list[set[str]], letters: list[str]) -> dict[int, Role]:
        """Match the column options to columns: by header, or else by letter."""
        roles: dict[int, Role] = {}
        for name, role in self.columns:
            found = [column for column, own in enumerate(headers) if name.casefold() in own]
            if not found and re.fullmatch("[A-Z]{1,3}", name):
                found = [column for column, own in enumerate(letters) if own == name]
            for column in found:
                self.matched.add(name)
                if roles.setdefault(column, role) != role:
                    raise InputError(f"The options give the column {quoted(name)} two uses. Give it one.")
        return roles

    def keeps(self, label: str) -> bool:
        return label.casefold() in self._kept

    def left_out(self, labels: list[str]) -> list[str]:
        """Return those among the labels that the user leaves out."""
        found = [label for label in labels if label.casefold() in self._left_out] if self._left_out else []
        self.matched.update(self._left_out[label.casefold()] for label in found)
        return found

    def unmatched(self) -> list[tuple[str, str]]:
        """Return the settings of `role` and `leave_out` that no table has used."""
        given = [("role", key) for key, _ in self._roles.values()] + [("leave_out", x) for x in self._left_out.values()]
        return [(option, value) for option, value in given if value not in self.matched]
