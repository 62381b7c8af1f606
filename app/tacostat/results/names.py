"""How problems and other labels are named, matched and listed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_NUMBERED_FUNCTION = re.compile(r"[Ff]([0-9]{1,6})")
_TEST_FUNCTION = re.compile(
    r"^((cec|bbob)[ _-]?[0-9]*[ _-]?)?(f|fn|fun|func|function|funci[oó]n)[ _-]?[0-9]+(?![0-9a-z])|^cec[ _-]?[0-9]"
    r"|sphere|esfera|ackley|rastrigin|griewan|rosenbro|schwefel|(?<![a-z])l[eé]vy|zakharov|michalewicz|styblinski"
    r"|weierstrass|schaffer|ellipsoid|elliptic|cigar|discus|katsuura|happy ?cat|hgbat|dixon|(?<![a-z])alpine|salomon"
    r"|(hybrid|composition).function|quartic|penali[sz]ed|beale|(?<![a-z])booth|matyas|himmelblau|easom|eggholder|branin|goldstein|hartmann|shekel"
    r"|shubert|bohachevsky|bukin|drop.?wave|hump.?camel|mccormick|sum.?squares|lunacek|gallagher|de.?jong",
    re.IGNORECASE,
)
_SHORT_FORMS = {"acc": "accuracy", "err": "error", "errors": "error", "hv": "hypervolume"}
_MULTIOBJECTIVE = re.compile(r"^(zdt|[a-z0-9-]*dtlz|wfg|uf|maf|lz09|lsmop|imop|mw|zcat)[ _-]?f?[0-9]", re.IGNORECASE)


def function_number(name: str) -> int | None:
    """Return the 7 of `F7`, `f7` or `F07`, and None for any other name."""
    match = _NUMBERED_FUNCTION.fullmatch(name)
    return int(match[1]) if match else None


def problem_name(typed: str) -> str:
    """Spell a numbered function as `F01`, whether it is `F1`, `f1` or `F01`. Other names stay as typed."""
    number = function_number(typed)
    return typed if number is None else f"F{number:02d}"


def name_key(name: str) -> str:
    """Reduce a name to what its spellings share: `Bent_Cigar` and `bent cigar` have one key, as have `f1` and `F01`."""
    return " ".join(unicodedata.normalize("NFKC", problem_name(name)).casefold().replace("_", " ").split())


def loose_key(name: str) -> str:
    """Drop case, spaces, `_` and `-`, to find a typed name among a benchmark's own."""
    return re.sub(r"[\s_-]+", "", name).casefold()


def metric_key(metric: str) -> str:
    """Return `name_key`, with the usual short forms written out."""
    return " ".join(_SHORT_FORMS.get(word, word) for word in name_key(metric).split())


def list_names(items: Iterable[object], limit: int = 30) -> str:
    """Join names or numbers with commas, for a note."""
    names = [f"{item:.12g}" if isinstance(item, float) else str(item) for item in items]
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def are_test_functions(problems: Sequence[str]) -> bool:
    """Tell whether most of these are numbered or well-known test functions, which are minimised."""
    return _mostly(_TEST_FUNCTION, problems)


def are_multiobjective(problems: Sequence[str]) -> bool:
    """Tell whether most of these come from multiobjective suites, whose indicators point either way."""
    return _mostly(_MULTIOBJECTIVE, problems)


def _mostly(pattern: re.Pattern[str], problems: Sequence[str]) -> bool:
    return 2 * sum(pattern.search(name[:100]) is not None for name in problems) > len(problems)
