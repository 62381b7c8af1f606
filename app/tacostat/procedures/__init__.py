"""The single tests. Each is declared once, in a module of `families`; every interface and the docs read that."""

import copyreg
from functools import cache
from importlib import import_module
from typing import Any

from tacostat.errors import NotFoundError, unknown_name
from tacostat.procedures.declaration import Family, Procedure

_FAMILIES = (
    "paired",
    "two_samples",
    "spread",
    "several_samples",
    "several_problems",
    "post_hoc",
    "effect_sizes",
    "bayesian",
    "several_measures",
    "parametric",
    "fit",
    "randomness",
    "association",
    "counts",
    "power",
)


@cache
def procedure_families() -> tuple[Family, ...]:
    """List the families of tests, in the order in which pages and docs offer them."""
    return tuple(import_module(f"{__name__}.families.{name}").FAMILY for name in _FAMILIES)


def procedures() -> list[Procedure[Any]]:
    return [declared for family in procedure_families() for declared in family.procedures]


def procedure(name: str) -> Procedure[Any]:
    by_id = {declared.id: declared for declared in procedures()}
    if name not in by_id:
        raise NotFoundError(unknown_name("test", name, by_id))
    return by_id[name]


# A declaration holds functions that cannot be pickled, so it is pickled as its id.
copyreg.pickle(Procedure, lambda declared: (procedure, (declared.id,)))
