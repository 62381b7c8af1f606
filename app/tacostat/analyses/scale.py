"""Whether results are scores with fixed bounds, whose differences mean the same on every problem."""

import re

import numpy as np

from tacostat.results import Direction
from tacostat.stats.ties import Floats, rounded

_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_UNBOUNDED = re.compile(
    r"\b(rewards?|recompensa|returns?|profit|beneficio|gain|ganancia|throughput|speedup|psnr|fitness|objective)\b"
)
_NEVER_PERCENT = re.compile(r"\b(hv|hyper ?volume|hipervolumen)\b")
_SIGNED = re.compile(r"\b(kappa|mcc|matthews|r ?2|r squared|ari|ami|silhouette|correlation|explained variance)\b")
_RATES = re.compile(r"\b(error rate|err rate|mmce|misclassification|classification error|zero one|fpr|fnr)\b")
# Below this, numbers between 1 and 100 are likelier to be amounts than percentages.
_TYPICAL_PERCENT = 10


def full_score(values: Floats, direction: Direction, metric: str | None) -> int | None:
    """Give 1 where values[problem, algorithm] are shares, 100 for percentages, and None where they have no bounds."""
    words = _BETWEEN_WORDS.sub(" ", metric or "").lower()
    if _UNBOUNDED.search(words) or (direction == "min" and not _RATES.search(words)):
        return None
    finite = np.where(np.isfinite(values), values, np.nan)
    tops = np.fmax.reduce(finite, axis=1)
    tops = rounded(tops[~np.isnan(tops)])
    if not tops.size or (np.count_nonzero(finite < 0) and not _SIGNED.search(words)):
        return None
    if tops.max() <= 1:
        return 1
    if tops.max() > 100 or _NEVER_PERCENT.search(words):
        return None
    return 100 if direction == "min" or (tops.min() > 1 and np.median(tops) >= _TYPICAL_PERCENT) else None
