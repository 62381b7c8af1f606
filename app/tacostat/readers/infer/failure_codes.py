"""Find the numbers that programs write for a run that failed, where they are unlike every result."""

from collections.abc import Callable, Iterator

import numpy as np

from tacostat.readers.containers.grid import Floats, Mask
from tacostat.readers.infer.draft import Draft, combined
from tacostat.readers.vocabulary import are_functions, is_effort, stated_direction
from tacostat.results import known_direction
from tacostat.results.direction import look_like_accuracies
from tacostat.results.names import metric_key

_LARGE_COST = 100
# A time that is this many steps of its clock above 0 was not rounded to it.
_CLOCK_STEPS = 20


def failure_codes(draft: Draft) -> Iterator[tuple[str, Mask]]:
    """Yield each such number, as it is spelt, with the value cells in which it may be a code."""
    for code, coded in _candidates(draft):
        wanted = _of_measures(draft, lambda name: metric_key(name) in draft.stated.metrics)
        yield code, coded & wanted if wanted.any() else coded


def _candidates(draft: Draft) -> Iterator[tuple[str, Mask]]:
    values = draft.values()
    lowest, highest = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    one_measure = not any(facet.across and facet.varies for facet in draft.with_role("metric"))
    axis = None if one_measure else 0
    if lowest == -np.inf:
        yield "-inf", (values == lowest) & ~_gains(draft)
    for code in (np.inf, 999, 9_999, 99_999, 999_999):
        if highest >= code and np.count_nonzero(coded := values == code):
            gains = _gains(draft) | _unnamed_scores(draft, values)
            yield str(code), coded & gains & ~((values > code / 5) & gains & ~coded).any(axis=axis)
    if lowest > 0 or not (values[:1_000] > 0).any():
        return
    for code in (-1, -99, -999, -9999) if lowest < 0 else ():
        if (coded := values == code).any():
            yield str(code), coded & ~((values < 0) & ~coded).any(axis=axis) & (values > -1 / code).any(axis=axis)
    zeros = values == 0
    if (times := _of_measures(draft, is_effort)).any() and (zeros & times).any() and _are_far_from_0(values, times):
        yield "0", zeros & times
    elif one_measure and not draft.down("metric") and not ((values < _LARGE_COST) & ~zeros).any():
        yield "0", zeros & _among_close_costs(draft, values)


def _of_measures(draft: Draft, test: Callable[[str], bool]) -> Mask:
    """Mark the cells of the measures whose names pass a test, in an array that broadcasts to the values."""
    marked = np.zeros((1, 1), dtype=bool)
    for facet in draft.with_role("metric"):
        if passed := list(filter(test, facet.names)):
            own = facet.having(passed) if facet.varies else np.ones(1, dtype=bool)
            marked = marked | (own[None, :] if facet.across else own[:, None])
    return marked


def _gains(draft: Draft) -> Mask:
    if draft.directions.get(None) == "max":
        return np.ones((1, 1), dtype=bool)
    return _of_measures(draft, lambda name: (stated_direction(name) or known_direction(name[:100])) == "max")


def _unnamed_scores(draft: Draft, values: Floats) -> Mask:
    """Mark the one measure whose name gives no direction, if its values under 999 look like accuracies."""
    names = [name[:100] for facet in draft.with_role("metric") for name in facet.names]
    sample = values[:1_000, :200]
    is_open = len(names) < 2 and not any(map(known_direction, names)) and not draft.directions
    return np.full((1, 1), is_open and look_like_accuracies(sample[sample < 999]))


def _are_far_from_0(values: Floats, marked: Mask) -> bool:
    positive = np.unique(values[marked & (values > 0) & (values < np.inf)])
    return len(positive) > 1 and bool(positive[0] > max(_CLOCK_STEPS * np.diff(positive).min(), positive[-1] / 1000))


def _among_close_costs(draft: Draft, values: Floats) -> Mask:
    """Mark the cells of problems whose costs differ little, unless they are test functions, which can reach 0."""
    problems = draft.with_role("problem")
    if not problems or are_functions(problems[0].names):
        return np.zeros((1, 1), dtype=bool)
    down = draft.groups(facet for facet in problems if not facet.across)
    across = combined((facet.codes for facet in problems if facet.across), len(draft.columns))
    cells = down[:, None] * (across.max() + 1) + across
    tops = np.zeros(cells.max() + 1)
    np.fmax.at(tops, cells, values)
    return np.asarray((tops[cells] > 0) & ((values > tops[cells] / 2).mean() > 0.8))
