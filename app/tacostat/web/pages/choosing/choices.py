"""The choices that one page uses: read from the state, changed by a post or a link, and written as an address."""

import re
from collections.abc import Iterable, Sequence
from typing import Self
from urllib.parse import urlencode

from pydantic import ValidationError

from tacostat.errors import InputError
from tacostat.service.fields import Fields
from tacostat.web.dependencies import first_value
from tacostat.web.pages.choosing.names import RENAMES, follow_renames
from tacostat.web.pages.choosing.scopes import LEFT_OUT, SHARED, TYPED_BOXES, VIEW_PREFIX, scopes_of
from tacostat.web.pages.choosing.state import Change, Page, State, Values

_ITEM = re.compile(r"(\w+)\[(.*)\]", re.DOTALL)
_SELECTORS = ("report", "test", "source", "benchmark")
"""The choices that decide which others a page uses, each before those that it decides on."""
_TEXTS = ("cells", *TYPED_BOXES)
_NOT_IN_THE_ADDRESS = (*_TEXTS, "view-drawn")
_LONGEST_QUERY = 4_000
"""Proxies refuse an address of about twice this length."""


class Choices:
    """A page's view of the state. Its names and values are those of the API's options, wherever the API has one.

    A control for one item of a list is named `option[item]`: `rename[A1]` sets the pair `A1=...`, and
    `exclude[F1]` leaves F1 out unless it sends "keep".
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self._scopes = scopes_of(state)

    @classmethod
    def posted(cls, page: Page, fields: Fields, link: Fields) -> Self:
        """Apply a post's controls and changes to its `state`, and then the options in the address."""
        try:
            sent = first_value(fields, "state")
            state = State.model_validate_json(sent) if sent else State(page=page)
            changes = [Change.model_validate_json(change) for change in fields.get("change", ())]
        except ValidationError:
            raise InputError("The page's record of your choices is damaged. Start again.") from None
        shown = cls(state)
        before = shown.active
        if sent:
            shown.apply(Change(set={name: list(values) for name, values in fields.items()}))
        for change in changes:
            shown.apply(change)
        for name, values in follow_renames(before, shown.active, state.last_read).items():
            shown[name] = values
        state.page = page
        choices = cls(state)
        choices._open_link(link if sent else {**fields, **link})
        return choices

    def __getitem__(self, name: str) -> list[str]:
        return self._scope_values(name).get(name, [])

    def __setitem__(self, name: str, values: Iterable[str]) -> None:
        """Blanks, which untouched controls send, are no choice. A name that the page does not use is passed over."""
        if given := [value if name in _TEXTS else value.strip() for value in values if value.strip()]:
            self._scope_values(name)[name] = list(dict.fromkeys(given))
        else:
            self._scope_values(name).pop(name, None)

    def uses(self, name: str) -> bool:
        return name in self._scopes

    def first(self, name: str) -> str:
        return next(iter(self[name]), "")

    def pair(self, name: str, item: str) -> str:
        """Return the value paired with an item, as Mine is with A1 in `A1=Mine`. The item "" has the unpaired value."""
        return next(
            (value.removeprefix(item and f"{item}=") for value in self[name][::-1] if _belongs_to(value, item)), ""
        )

    @property
    def active(self) -> Values:
        """Every choice that this page uses."""
        return {
            name: values
            for scope, chosen in self.state.choices.items()
            for name, values in chosen.items()
            if values and self._scope(name) == scope
        }

    @property
    def query(self) -> str:
        """The page's options as a link. It is empty if they are too many, since a part would mean something else."""
        query = urlencode({n: values for n, values in self.active.items() if n not in _NOT_IN_THE_ADDRESS}, doseq=True)
        return f"?{query}" if 0 < len(query) <= _LONGEST_QUERY else ""

    def apply(self, change: Change) -> None:
        for name, values in change.set.items():
            if item := _ITEM.fullmatch(name):
                self._set_item(item[1], item[2], values)
            else:
                self[name] = values
        for name, values in change.add.items():
            self[name] = [*(value for value in self[name] if value not in values), *values]
        for name, values in change.remove.items():
            self[name] = [value for value in self[name] if value not in values]

    def rescope(self) -> None:
        """Take up the options of another report, test, benchmark or source."""
        self._scopes = scopes_of(self.state)

    def _open_link(self, link: Fields) -> None:
        # On the Tests page, as in the API, a link needs no more than a benchmark to ask for one.
        link = {"source": ["benchmark"], **link} if link.keys() & {"benchmark", "stored"} else link
        for name in filter(link.__contains__, _SELECTORS):
            self[name] = link[name]
            self.rescope()
        self.apply(Change(set={name: list(values) for name, values in link.items()}))

    def _set_item(self, name: str, item: str, values: Sequence[str]) -> None:
        if name in LEFT_OUT.values():
            others = [value for value in self[name] if value != item]
            self[name] = others if "keep" in values else [*others, item]
            return
        given = " ".join(" ".join(values).split())
        others = [value for value in self[name] if not _belongs_to(value, item)]
        is_unchanged = not given or (given == item and name in RENAMES.values())
        self[name] = others if is_unchanged else [*others, f"{item}={given}" if item else given]

    def _scope(self, name: str) -> str | None:
        return SHARED if name.startswith(VIEW_PREFIX) else self._scopes.get(name)

    def _scope_values(self, name: str) -> Values:
        scope = self._scope(name)
        return {} if scope is None else self.state.choices.setdefault(scope, {})


def _belongs_to(pair: str, item: str) -> bool:
    return pair.startswith(f"{item}=") if item else "=" not in pair
