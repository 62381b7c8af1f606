"""The two numberings of a benchmark that closed the gap of a withdrawn function."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tacostat.benchmarks.notes import AlgorithmNotes
from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.recoding import recoded
from tacostat.errors import Choice, InputError, Question
from tacostat.results import Cube, Results
from tacostat.results.names import list_names
from tacostat.stats.ranks import midranks
from tacostat.stats.ties import Floats

_WHICH_NUMBERING = "How are your functions numbered?"
_REVISED = Choice("1 to 29, without the withdrawn F2", {"numbering": "1-29"})
_ORIGINAL = Choice("1 to 30, as in the 2017 competition", {"numbering": "1-30"})

_FEWEST_FUNCTIONS = 4
_GOOD_FIT, _BETTER_BY = 0.5, 0.2
"""Rank correlations. On 13 functions, they question 77% of published results once renumbered, and 1% as they are."""


def renumbered_algorithms(own: Results, protocol: Protocol, numbering: str) -> list[str]:
    """List the algorithms whose numbering closes the withdrawn function's gap, as the user or the rules say."""
    if not protocol.renumbered or numbering == "1-30":
        return []
    open_to_doubt = _open_to_doubt(own, protocol)
    if numbering == "1-29":
        if not open_to_doubt:
            raise InputError(
                f"The results of {list_names(own.algorithms, 10)} have {protocol.problems[-1]} or skip "
                f"{protocol.withdrawn[0]}, so they are not numbered 1-29. Leave the option numbering out.",
                [Question(_WHICH_NUMBERING, [_ORIGINAL])],
            )
        return list(open_to_doubt)
    if protocol.usual_numbering == "1-29":
        return list(open_to_doubt)
    first, *_, last_but_one, last = protocol.problems
    if whole := [name for name, problems in open_to_doubt.items() if last_but_one in problems]:
        raise InputError(
            f"The results of {list_names(whole, 10)} run from {first} to {last_but_one} and lack {last}. "
            f"{protocol.title} has two numberings, which differ from {protocol.withdrawn[0]} on. Set the option "
            f"numbering to 1-29 if yours is the revision that dropped {protocol.withdrawn[0]} and renumbered the "
            f"rest, or to 1-30 if it is the original and {last} is just missing.",
            [Question(_WHICH_NUMBERING, [_REVISED, _ORIGINAL])],
        )
    return []


def _open_to_doubt(own: Results, protocol: Protocol) -> dict[str, list[str]]:
    """Find the algorithms that may be renumbered. The last function, or a gap at the withdrawn one, rules it out."""
    gap = protocol.problems.index(protocol.withdrawn[0])
    before, withdrawn, after = protocol.problems[gap - 1 : gap + 2]
    return {
        algorithm: problems
        for algorithm, problems in own.problems_by_algorithm().items()
        if protocol.problems[-1] not in problems and {before, withdrawn, after} & {*problems} != {before, after}
    }


def in_original_numbering(own: Results, protocol: Protocol, renumbered: Collection[str]) -> Results:
    if not protocol.renumbered:
        return own
    remarks = AlgorithmNotes()
    last, withdrawn = protocol.problems[-1], protocol.withdrawn[0]
    for algorithm, names in _open_to_doubt(own, protocol).items():
        if all(name < withdrawn for name in names):
            continue
        if algorithm in renumbered:
            text = f"The functions of {{who}} are shown under their original numbers: one higher from {withdrawn} on."
        else:
            text = (
                f"The functions of {{who}} were taken to have the original numbers, up to {last}. If they follow "
                f"the revision that dropped {withdrawn}, set the option numbering to 1-29."
            )
        remarks.add(algorithm, text)
    if renumbered:
        kept = [name for name in protocol.problems if name not in protocol.withdrawn]
        original = dict(zip(protocol.problems, kept, strict=False))
        problems, codes = recoded(
            own, own.problems, own.problem_codes, lambda who, name: original.get(name) if who in renumbered else name
        )
        own = replace(own, problems=problems, problem_codes=codes).where(codes >= 0)
    return remarks.added_to(own)


def require_fitting_numbering(own: Results, stored: Results, protocol: Protocol) -> None:
    """Ask for the numbering if an algorithm's errors correlate better with the stored ones on the next functions."""
    if not protocol.renumbered or protocol.usual_numbering or not (doubted := _open_to_doubt(own, protocol)):
        return
    theirs, ours = _final_errors(stored, protocol), _final_errors(own, protocol)
    first = protocol.problems.index(protocol.withdrawn[0]) + 1
    for (name, dimension), errors in ours.items():
        rivals = [their for (_, at), their in theirs.items() if at == dimension]
        if name not in doubted or not rivals:
            continue
        usual = np.log(np.array(rivals).clip(min=1e-8)).mean(axis=0)
        columns = np.array([errors[first:-1], usual[first:-1], usual[first + 1 :]])
        ranks = midranks(columns[:, ~np.isnan(columns).any(axis=0)])
        if ranks.shape[1] < _FEWEST_FUNCTIONS or not ranks.std(axis=1).all():
            continue
        _, as_numbered, one_higher = np.asarray(np.corrcoef(ranks))[0]
        if one_higher > max(_GOOD_FIT, as_numbered + _BETTER_BY):
            raise InputError(
                f"The errors of {name} fit the stored results better if each function's number is one higher, as in "
                f"the revision of {protocol.title} that dropped {protocol.withdrawn[0]}. Set the option numbering to "
                "1-29 if you ran that revision, or to 1-30 if you ran the original.",
                [Question(_WHICH_NUMBERING, [_REVISED, _ORIGINAL])],
            )


def _final_errors(results: Results, protocol: Protocol) -> dict[tuple[str, int | None], Floats]:
    """Give each algorithm's last mean errors at each dimension, in the order of the protocol's functions."""
    errors = {}
    for dimension, part in {part.dimension: part for part in results.measured_slices}.items():
        cube = Cube.of(results, part)
        for name, means in zip(cube.algorithms, cube.means.tolist(), strict=True):
            by_problem = dict(zip(cube.problems, means, strict=True))
            errors[name, dimension] = np.array([by_problem.get(problem, np.nan) for problem in protocol.problems])
    return errors
