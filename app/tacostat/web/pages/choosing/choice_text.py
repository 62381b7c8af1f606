"""A choice in words, for the notices that say what became of it."""

from collections.abc import Mapping, Sequence

from tacostat.document.prose import listing
from tacostat.web.pages.choosing.names import RENAMES
from tacostat.web.pages.choosing.scopes import LEFT_OUT

_LISTED = 6


def choice_text(name: str, values: Sequence[str], titles: Mapping[str, str]) -> str:
    """`titles` are the labels of the page's controls."""
    pairs = [value.rpartition("=")[::2] for value in values]
    if name == "direction":
        sides = (
            f"{'higher' if side == 'max' else 'lower'} is better{metric and f' for {metric}'}" for metric, side in pairs
        )
        return f"Direction: {listing(sides, limit=_LISTED)}"
    if name in RENAMES.values():
        return f"Renamed: {listing((f'{old} to {new}' for old, new in pairs), limit=_LISTED)}"
    title = "Left out" if name in LEFT_OUT.values() else titles.get(name, name.replace("_", " ").capitalize())
    return f"{title}: {listing(values, limit=_LISTED)}"
