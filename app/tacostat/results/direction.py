"""What a metric's name and values say about its direction."""

import re
import unicodedata
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Direction = Literal["min", "max"]

_GAIN = re.compile(
    r"\b(acc|accuracy|accuracies|balacc|bacc|exactitud|acierto|aciertos|au ?(c|roc|prc|pr)|roc|precision|recall"
    r"|sensitivity|sensibilidad|specificity|especificidad|f ?1|f ?(score|measure|beta)|g ?mean|kappa|mcc"
    r"|r ?2|r ?squared|rsq|hv|hyper ?volume|hipervolumen|ndcg|m ?ap|mrr|bleu|rouge|psnr|ssim|m? ?io ?u|dice|jaccard"
    r"|nmi|ami|ari|silhouette|rew|rewards?|recompensa|returns?|profit|beneficio|gain|ganancia|success|exito"
    r"|throughput|speed ?up|tpr|tnr|percent correct|(test|train) score|auc ?(roc|pr)|matthews|explained variance"
    r"|rand (score|index)|mutual info|v measure|log ?likelihood|win rate|aocc)\b"
)
# jMetal's NHV is 1 - HV / HV(front).
_COST = re.compile(
    r"\b(errors?|err|errores|(log)?loss|perdida|cost|coste|costo|regret|gap|n?r?mse|rmsle|mae|s?mape|mase|mmce|nll"
    r"|(run|cpu|wall)?time|tiempo|seconds|latency|i?gd|igdplus|nhv|spacing|evaluations|makespan|tardiness"
    r"|brier|deviance|perplexity|wer|rpd|misclassification|cross entropy)\b"
    # Multiobjective indicators whose names are ordinary words or short forms elsewhere.
    r"|^(ep|eps|epsilon|sp|spread)$|\b(par ?[0-9]+|residual|violations?|duration)\b"
)
# What a gain falls short by is a cost, as in "accuracy loss" and "HV difference".
_SHORTFALL = re.compile(r"\b(loss|gap|regret|drop|error)$|\b(hv|hyper ?volume) diff(erence)?\b")
# These turn a measure into another, which may point either way.
_DOUBT = re.compile(
    r"\b(std|sd|stdev|stddev|diff|difference|delta|change|ratio|reduction|decrease|improvement|saved|savings?"
    r"|remaining|closed|margin|weight|threshold|start|inverse|rank|code|(?<!explained )variance"
    # Costs that are avoided, or found in something else.
    r"|(error|loss|violation) free|non ?error|without errors?|avoided|corrected$|errors (found|detected)"
    r"|efficiency|effectiveness|benefit"
    # Times that are better long.
    r"|surviv(al|ed)|alive|(balanc(e|ing)|dwell|flight|life|up|retention) time"
    r"|time (in range|to failure|between|until|before))\b"
)
_NEGATED = re.compile(r"\b(neg|negative|negated|minus)\b|^1 ?-|^-")
_OBJECTIVE = re.compile(
    r"((best|final|mean|avg|average|median|min|so far|found|raw|global|mejor|media|fitness|fit|objective|obj"
    r"|function|func|fun|values?|val|valor|results?|resultado|f|f ?x|fval|y|[gf]?best|fmin) ?)*"
)


def metric_words(metric: str) -> str:
    """Split a name such as `valAcc_top1` into lower-case words without accents."""
    return re.sub(r"[^a-z0-9]+", " ", _spaced(metric)).strip()


def known_direction(metric: str | None) -> Direction | None:
    """Return the direction that a metric's name implies, or None where it leaves any doubt."""
    if metric is None:
        return None
    words = metric_words(metric)
    gain, cost = _GAIN.search(words), _COST.search(words)
    if gain and _SHORTFALL.search(words, gain.start()):
        is_cost = True
    elif bool(gain) == bool(cost) or _DOUBT.search(words.replace("success ratio", "success")):
        return None
    else:
        is_cost = bool(cost)
    return "min" if is_cost != bool(_NEGATED.search(_spaced(metric))) else "max"


def is_objective_value(metric: str | None) -> bool:
    """Tell whether a name says no more than "the function's value", as `fitness`, `best` and no name at all do."""
    if metric is None:
        return True
    words = metric_words(metric)
    return 0 < len(words) <= 30 and _OBJECTIVE.fullmatch(words) is not None


def look_like_accuracies(values: NDArray[np.float64]) -> bool:
    """Tell whether values crowd below 1 or 100, as accuracies do. Errors spread over orders of magnitude."""
    values = values[np.isfinite(values)]
    if not len(values) or values.min() < 0:
        return False
    top = 1 if values.max() <= 1 else 100
    return bool(values.max() <= top and np.median(values) >= 0.4 * top and np.quantile(values, 0.1) >= 0.1 * top)


def look_like_distances(means: NDArray[np.float64]) -> bool:
    """Tell whether all algorithms (rows) are just above 0 on half the problems, as hypervolumes are not."""
    return bool(means.size and ((means > 0) & (means < 0.01)).all(axis=0).mean() >= 0.5)


def _spaced(metric: str) -> str:
    plain = unicodedata.normalize("NFKD", metric).encode("ascii", "ignore").decode()
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", plain).lower().strip()
