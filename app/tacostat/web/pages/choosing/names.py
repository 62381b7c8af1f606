"""The algorithms, problems and metrics of a comparison, as the user renames them and leaves them out."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tacostat.readers import ReadOptions
from tacostat.results import Results
from tacostat.service.fields import Fields
from tacostat.web.pages.choosing.scopes import LEFT_OUT
from tacostat.web.pages.choosing.state import LastRead, Values

RENAMES = {"algorithms": "rename", "problems": "rename_problem", "metrics": "rename_metric"}
LAYOUT_OPTIONS = tuple(name for name in ReadOptions.model_fields if name not in RENAMES.values())
"""The reading options that give no new names."""
PICKS = {
    "algorithms": (LEFT_OUT["algorithms"], "control", "similar"),
    "problems": (LEFT_OUT["problems"],),
    "metrics": ("metric", "measure"),
}
"""The choices that hold these names."""


@dataclass(frozen=True)
class NameRow:
    """One line of the panel that renames things and leaves them out."""

    kind: str
    original: str
    name: str
    kept: bool
    renamable: bool
    """Only what was uploaded can be renamed."""

    @property
    def id(self) -> str:
        """An id for its controls that no other row ever has, so that what is typed in one never reaches another."""
        return f"{self.kind}-{zlib.crc32(f'{self.renamable} {self.original}'.encode()):08x}"


def names_in(results: Results | None) -> Values:
    return {kind: list(getattr(results, kind)) if results else [] for kind in RENAMES}


def new_names(originals: Sequence[str], pairs: Sequence[str]) -> dict[str, str]:
    """Map each original name that an `old=new` pair speaks of to its new one. Names may hold `=` themselves."""
    known, names = set(originals), {}
    for pair in pairs:
        if cuts := [index for index, letter in enumerate(pair) if letter == "=" and pair[:index] in known]:
            names[pair[: cuts[-1]]] = pair[cuts[-1] + 1 :]
    return names


def applicable_renames(choices: Fields, originals: Values) -> Values:
    """Return the options that rename, without the names that are absent just now."""
    renamed = {option: new_names(originals[kind], choices.get(option, ())) for kind, option in RENAMES.items()}
    return {option: [f"{old}={new}" for old, new in names.items()] for option, names in renamed.items() if names}


def name_rows(kind: str, uploaded: Sequence[str], compared: Sequence[str], choices: Fields) -> list[NameRow]:
    """List what was uploaded, under its original and its new name, and then all else that is compared."""
    names = new_names(uploaded, choices.get(RENAMES[kind], ()))
    own = {original: names.get(original, original) for original in uploaded}
    shown, renamed = set(compared), set(own.values())
    # A benchmark drops the problems that it lacks. A rename that caused this must stay in sight.
    own = {old: new for old, new in own.items() if kind != "problems" or new in shown or old in names}
    kept = set(kept_names(kind, [*own.values(), *compared], choices))
    return [
        *(NameRow(kind, old, new, new in kept, True) for old, new in own.items()),
        *(NameRow(kind, name, name, name in kept, False) for name in compared if name not in renamed),
    ]


def kept_names(kind: str, names: Sequence[str], choices: Fields) -> list[str]:
    if kind in LEFT_OUT:
        left_out = set(choices.get(LEFT_OUT[kind], ()))
        return [name for name in names if name not in left_out]
    return [name for name in names if name in choices.get("metric", ())] or list(names)


def follow_renames(before: Fields, after: Fields, last_read: LastRead | None) -> Values:
    """Rewrite the choices that name something which has just been renamed, such as the user's own algorithm."""
    followed: Values = {}
    for kind, option in RENAMES.items():
        originals = last_read.names[kind] if last_read else ()
        if moves := _name_changes(originals, before.get(option, ()), after.get(option, ())):
            for name in PICKS[kind]:
                followed[name] = [moves.get(value, value) for value in after.get(name, ())]
            if kind == "metrics":
                pairs = (value.rpartition("=") for value in after.get("direction", ()))
                followed["direction"] = [moves.get(metric, metric) + sign + side for metric, sign, side in pairs]
    return followed


def _name_changes(originals: Sequence[str], before: Sequence[str], after: Sequence[str]) -> Mapping[str, str]:
    """Map each name that was shown to the one that takes its place. A name that is still shown stays."""
    old, new = new_names(originals, before), new_names(originals, after)
    pairs = [(old.get(name, name), new.get(name, name)) for name in originals]
    staying = {was for was, now in pairs if was == now}
    return {was: now for was, now in pairs if was not in staying}
