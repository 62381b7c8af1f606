"""An upload's problems under the benchmark's names."""

import re
from collections.abc import Sequence

from tacostat.errors import InputError
from tacostat.results import Results, problem_name
from tacostat.results.names import list_names, loose_key

# 7, func_7, Function 7, CEC17-F7, F72017 (as opfunu has it) and "F7: Shifted and Rotated ...".
_NUMBERED = re.compile(
    r"(?:cec[ _-]?(?:20)?\d\d[ _-]?)?(?:f|fun|func|function|funci[oó]n|problem)?[ _-]?(\d{1,3}?)(?:20[12]\d)?"
    r"(?:\s*[:(].*)?",
    re.IGNORECASE | re.ASCII,
)


def on_problems(own: Results, known: Sequence[str], title: str) -> Results:
    """Rename problems as `known` spells them, and leave out the others."""
    by_key = {loose_key(name): name for name in known}
    names = {}
    for typed in own.problems:
        numbered = _NUMBERED.fullmatch(typed)
        spellings = [typed, problem_name(f"F{numbered[1]}")] if numbered else [typed]
        if found := [by_key[loose_key(spelling)] for spelling in spellings if loose_key(spelling) in by_key]:
            names[typed] = typed if typed in known else found[0]
    if not names:
        raise InputError(
            f"None of the problems of {list_names(own.algorithms, 10)} ({list_names(own.problems, 5)}) is in {title}, "
            f"which has {list_names(known, 5)}. Name them as the benchmark does, or compare without a benchmark."
        )
    kept = own.select(problems=names)
    _require_distinct(kept, names)
    if foreign := [name for name in own.problems if name not in names]:
        kept = kept.with_notes(f"Left out for not being in {title}: {list_names(foreign)}.")
    return kept.rename_problems(names)


def _require_distinct(own: Results, names: dict[str, str]) -> None:
    for algorithm, problems in own.problems_by_algorithm().items():
        first: dict[str, str] = {}
        for typed in problems:
            if (other := first.setdefault(names[typed], typed)) != typed:
                raise InputError(
                    f'For {algorithm}, both "{other}" and "{typed}" name {names[typed]}. Keep one of them.'
                )
