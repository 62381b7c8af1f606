"""Put scores on one scale, where one source has 0.91 and another 91."""

from dataclasses import replace

import numpy as np

from tacostat.errors import Choice, InputError, Question, unknown_name
from tacostat.readers.infer.stated import Stated
from tacostat.readers.messages import some
from tacostat.results import Results, known_direction

_AS_THEY_ARE = "both scales"


def on_one_scale(results: Results, stated: Stated) -> Results:
    """Apply the option `percent`, or ask for it if some algorithms' scores end at 1 and the others' at 100."""
    told = stated.options.percent
    if unknown := [name for name in told if name not in results.algorithms]:
        raise InputError(f"The option percent: {unknown_name('algorithm', unknown[0], results.algorithms)}")
    for metric in dict.fromkeys(part.metric for part in results.slices):
        if metric is not None and known_direction(metric) != "max":
            continue
        own = np.array([part.metric == metric for part in results.slices])[results.slice_codes]
        own &= results.values == results.values
        values, codes = results.values[own], results.algorithm_codes[own]
        if np.count_nonzero((values < 0) | (values > 100)) or not np.count_nonzero(values > 10):
            continue
        counts, above_1, above_10 = (np.bincount(codes, values > bound) for bound in (-1, 1, 10))
        in_percent = 2 * above_10 > counts
        in_shares = (above_1 == 0) & (2 * np.bincount(codes, values > 0.1) > counts)
        if told:
            if not in_shares.any() and above_1[counts > 0].all() and results.metrics[1:]:
                continue  # This metric is on one scale already.
            divided = own & np.isin(results.algorithms, told)[results.algorithm_codes]
            results = replace(results, values=np.where(divided, (results.values / 100).round(14), results.values))
            results = results.with_notes(f"The {metric or 'values'} of {some(told)} were divided by 100.")
        elif in_percent.any() and in_shares.any() and (in_percent | in_shares)[counts > 0].all():
            _ask(stated, *([results.algorithms[code] for code in np.flatnonzero(m)] for m in (in_percent, in_shares)))
    return results


def _ask(stated: Stated, large: list[str], small: list[str]) -> None:
    if not stated.keeps(_AS_THEY_ARE):
        text = f"The values of {some(small)} end at 1, and those of {some(large)} at 100. Are the latter per cent?"
        choices = [Choice("Yes: divide them by 100", {"percent": large}), Choice("No", {"keep": [_AS_THEY_ARE]})]
        raise InputError(f'{text} Name them in percent, or set keep to "{_AS_THEY_ARE}".', [Question(text, choices)])
