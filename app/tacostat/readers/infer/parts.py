"""Header facets, and labels made of parts, such as `RF_acc`, `DE_std`, `iris_fold3` or `jSO_F1_D10`."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

import numpy as np

from tacostat.readers.cells import Labels
from tacostat.readers.infer.draft import BY_USER, NAME_ROLES, RUN_ROLES, Draft, Facet
from tacostat.readers.plan import Role
from tacostat.readers.vocabulary import (
    DIMENSION,
    MILESTONE,
    are_functions,
    dimension_in,
    is_date,
    is_known_measure,
    is_measure,
    is_qualifier,
    mentions_statistic,
    metric_in,
    numbered_run,
    plain,
    role_of,
    statistic_of,
)

Found = tuple[Role, list[str], list[str]] | None
"""A role, each label's part in that role, and what is left of each label."""
Cut = tuple[str, str, str]

_MOST_LABELS = 20_000
_LEAST_DIMENSION = 10
_DENSITY = 0.55
_SEPARATOR = re.compile(r"(?:[ _:,~|@/-]|(?<!\d)\.|\.(?!\d))+|(?<=\S)(?=[(\[])")
_KEEL_FOLD = re.compile(r"-\d+(?:dobscv)?-(\d+)(tst|tra)(?:\.dat)?$", re.I)
_RUN = re.compile(
    r"(?<![^\W_])(?:fold\d+\.rep\d+|(?:run|seed|trial|rep|repeat|fold|split|resample|ejecuci[oó]n|semilla)[ _=-]?\d+)"
    rf"(?![^\W_])|{_KEEL_FOLD.pattern}",
    re.I,
)
_FUNCTION = re.compile(r"(?<![^\W_])(?:f|func|function)[ _]?(\d{1,4})(?![^\W_])", re.I)
_TIME_STAMP = re.compile(r"(?<!\d)20\d\d-?[01]\d-?[0-3]\d(?:[T _-]?[0-2]\d[:-]?\d\d(?:[:-]?\d\d)?)(?!\d)")
_LAST_HUMP = re.compile(r"(\w{2,40})([A-Z][a-z]{2,20})")
_OWN_MEASURE = re.compile(r"[(\[][^()\[\]]{1,30}[)\]]$|[↑↓]$")
_REMARK = re.compile(r"(?<=\w) ?\([^()]{1,30}\)$")
_COPY = re.compile(r" \(\d+\)$")
_SINGULAR = {"accuracies": "accuracy", "errors": "error", "costs": "cost", "times": "time", "rewards": "reward"}


def add_headers(draft: Draft) -> None:
    """Make a facet of each header row, or of the columns' positions where there is none."""
    levels = [[level[column] for column in draft.columns] for level in draft.stack.levels]
    if len(levels) == 1:
        levels = _with_owners(levels[0])
    levels = [level for level in levels if any(level)]
    if not levels:
        levels = [[str(column + 1) for column in range(len(draft.columns))] if len(draft.columns) > 1 else [""]]
    elif levels == [["0"]]:
        levels = [[""]]  # pandas heads a series 0.
    for depth, texts in enumerate(levels, 1):
        labels = Labels.of(texts)
        title = "the columns" if len(levels) == 1 else f"header row {depth}"
        draft.facets.append(
            Facet(key=f"header:{depth}", title=title, kind="header", names=labels.names, codes=labels.codes)
        )


def _with_owners(names: list[str]) -> list[list[str]]:
    """In `A, std, B, std`, a header that recurs belongs to the name before it."""
    counts = Counter(names)
    recurring = [counts[name] > 1 and bool(statistic_of(name) or is_measure(name)) for name in names]
    if (
        not any(recurring)
        or any(counts[n] > 1 and not recurs for n, recurs in zip(names, recurring, strict=True))
        or recurring[0]
    ):
        return [names]
    owners = [names[0]]
    for name, recurs in zip(names[1:], recurring[1:], strict=True):
        owners.append(owners[-1] if recurs else name)
    return [owners, [name if recurs else "" for name, recurs in zip(names, recurring, strict=True)]]


def split_labels(draft: Draft) -> None:
    """Replace each facet whose labels are made of parts by a facet for each part."""
    for facet in draft.facets:
        _drop_training_folds(draft, facet)
    facets = []
    for facet in draft.facets:
        if facet.kind not in ("column", "cell") and (role := draft.stated.role([facet.key], draft.stack.name)):
            facet.settle(role, BY_USER)
            if role == "metric" and facet.in_context:
                facet.relabel([_SINGULAR.get(name.lower(), name) for name in facet.names])
        whole = facet.role in ("ignored", "status", "reference", "dimension", "milestone", *RUN_ROLES)
        whole |= facet.kind == "cell" or (facet.reason == BY_USER and facet.kind != "column")
        parts = [facet] if whole or len(facet.names) > _MOST_LABELS or facet.numbered else _parts(draft, facet)
        for part in parts:
            if part.source and (role := draft.stated.role([part.key], draft.stack.name)):
                part.settle(role, BY_USER)
        facets += parts
    draft.facets = facets


def _drop_training_folds(draft: Draft, facet: Facet) -> None:
    """KEEL names a fold's halves `iris-10-1tra` and `iris-10-1tst`. Only the test half is a result."""
    if facet.role != "ignored" and facet.varies and (matches := _search_all(_KEEL_FOLD.search, facet.names)):
        training = [match.string for match in matches if match[2].lower() == "tra"]
        if len(training) < len(matches):
            draft.leave_out(facet, training, "these are the training halves of the folds", always=True)


def _parts(draft: Draft, facet: Facet) -> list[Facet]:
    parts, rest = [], facet.names
    finders: list[Callable[[Draft, Facet, list[str]], Found]] = [_dimensions, _runs, _statistics]
    if facet.in_context:
        finders += [_milestones, _functions, _metrics, _time_stamps]
    else:
        finders.append(_functions if facet.across else _measures_of_problems)
    for find in finders:
        if any(rest) and (found := find(draft, facet, rest)):
            role, labels, rest = found
            parts.append(_part(facet, role, labels))
            parts[-1].settle(role, "The labels say so.")
    pieces = _pieces(draft, facet, rest) if any(rest) else []
    if not parts and len(pieces) < 2:
        return [facet]
    if len(parts) == 1 and not pieces:
        return [replace(parts[0], key=facet.key, title=facet.title, source="")]
    return [
        replace(_part(facet, str(number), labels), joint=joint) for number, (joint, labels) in enumerate(pieces, 1)
    ] + parts


def _part(facet: Facet, name: str, texts: list[str]) -> Facet:
    labels = Labels.of(texts, facet.codes)
    title = f"part {name} of {facet.title}" if name.isdecimal() else f"the {name} in {facet.title}"
    return replace(
        facet, key=f"{facet.key}/{name}", title=title, names=labels.names, codes=labels.codes, source=facet.key
    )


def _without(match: re.Match[str]) -> str:
    text, copy = match.string, _COPY.search(match.string)
    rest = text[: match.start()] + text[match.end() : copy.start() if copy and copy.start() >= match.end() else None]
    rest = re.sub(r"\( *\)|\[ *]", "", re.sub(r"([ _-])[ _-]+", r"\1", rest)).strip(" _-.,:")
    return rest + (copy[0] if copy else "")


def _search_all(find: Callable[[str], re.Match[str] | None], texts: list[str]) -> list[re.Match[str]]:
    """Return a match in every text, or none at all."""
    matches = []
    for text in texts:
        if (match := find(text)) is None:
            return []
        matches.append(match)
    return matches


def _dimensions(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    """`D30` in a name is the dimension. `CNN_1D` is not, unless the label is all that it says."""
    matches = _search_all(DIMENSION.search, texts) if facet.role != "algorithm" else []
    numbers = [dimension_in(text) or 0 for text in texts] if matches else [0]
    if not all(numbers):
        return None
    rests, spelt = list(map(_without, matches)), "dim" in matches[0][0].lower()
    # Papers number their data sets D1, D2, D3.
    counted = 1 in numbers or (facet.role == "problem" and max(numbers) < _LEAST_DIMENSION)
    if counted and not spelt and not any(rests) and not texts[0][0].isdecimal():
        return None
    plainly = not any(rests) or facet.kind == "title" or spelt
    if not plainly and max(numbers) < (_LEAST_DIMENSION if len(set(numbers)) == 1 else 5):
        return None
    if not facet.in_context and any(rests) and (len(set(numbers)) == 1 or len(set(rests)) == len(rests)):
        return None
    return "dimension", list(map(str, numbers)), rests


def _runs(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    """`iris_fold1`, or KEEL's `iris-10-1tst`, is one run on iris."""
    if len(texts) < 2 or not (matches := _search_all(_RUN.search, texts)):
        return None
    runs: list[tuple[Role, str] | None] = [
        ("fold", match[1]) if match[1] else numbered_run(match[0]) for match in matches
    ]
    rests = list(map(_without, matches))
    if (
        len(set(runs)) < 2
        or None in runs
        or len(set(rests)) == len(rests)
        or (facet.role in NAME_ROLES and not all(rests))
    ):
        return None
    role: Role = next(run[0] for run in runs if run)
    return role, [run[1] for run in runs if run], rests


def _time_stamps(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    """A time stamp in a file's name tells runs apart, and would hide how the rest of the names combine."""
    matches = _search_all(_TIME_STAMP.search, texts) if len(texts) > 1 and draft.lacks("run") else []
    rests = list(map(_without, matches))
    return (
        ("run", [match[0] for match in matches], rests) if matches and not all(map(_RUN.search, facet.names)) else None
    )


def _milestones(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    """Tacolab heads each table `Evaluations: 50%`."""
    matches = _search_all(MILESTONE.search, texts) if len(texts) > 1 and facet.kind in ("title", "sheet") else []
    labels = [match[1] for match in matches]
    return ("milestone", labels, list(map(_without, matches))) if len(set(labels)) > 1 else None


def _functions(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    matches = _search_all(_FUNCTION.search, texts) if len(texts) > 1 else []
    if all(match[0] == match.string for match in matches):
        return None
    labels, rests = [f"F{match[1]}" for match in matches], list(map(_without, matches))
    if (
        len(set(labels)) < 2
        or not all(rests)
        or len(set(rests)) == len(rests)
        or (facet.across and len(set(rests)) == 1)
    ):
        return None
    return "problem", labels, rests


def _metrics(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    matches = _search_all(metric_in, texts)
    if not matches:
        return None
    labels = [_SINGULAR.get(match[0].lower(), match[0]) for match in matches]
    if any(plain(label).startswith(("acc", "exact")) for label in labels) and len(set(labels)) == 1:
        # In optimisation, the "accuracy" of a solution is its error. Values tell that from a share of hits.
        values = draft.values(most_rows=1_000)
        values = values[np.isfinite(values)]
        if not len(values) or np.median(values) > 100 or np.median(values) < 0.1 or (values > 100).mean() > 0.4:
            return None
    return "metric", labels, list(map(_without, matches))


def _measures_of_problems(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    """In rows such as `iris (AUC)` and `wine (RMSE)`, or `iris ↑` and `wine ↓`, each problem has its own measure."""
    matches = [_OWN_MEASURE.search(text) for text in texts] if any(map(_OWN_MEASURE.search, texts[:3])) else []
    labels = [match[0].strip(" ()[]") if match and is_known_measure(match[0]) else "" for match in matches]
    rests = [
        _without(match) if match and label else text for match, label, text in zip(matches, labels, texts, strict=False)
    ]
    arrows = not any(map(str.isalnum, "".join(labels)))
    if len(set(labels) - {""}) < 2 or not all(rests) or (arrows and facet.role != "problem") or facet.role == "metric":
        return None
    return "metric", [f"value {label}" if arrows else label for label in labels], rests


def _affix(text: str) -> tuple[str, str]:
    """Split a label into the statistic at its end or start, if any, and the rest."""
    if statistic_of(text):
        return text, ""
    cuts = _cuts(text) if not text.isalnum() else []
    for stem, _, word in (*cuts[-2:], *((c[2], c[1], c[0]) for c in cuts[1::-1])):
        if statistic_of(word):
            return word, stem
    return "", text


def _statistics(draft: Draft, facet: Facet, texts: list[str]) -> Found:
    """A word such as `best` in one name is no statistic. A mean beside its deviation or its best is."""
    if not any(map(mentions_statistic, texts if len(texts) < 2_000 else texts[:50])):
        return None
    pairs = list(map(_affix, texts))
    if not any(word for word, _ in pairs) or (facet.kind == "column" and not facet.varies and pairs[0][1]):
        return None
    if {"mean", "std"} <= set(texts):  # As pandas' `describe` writes them.
        pairs = [
            (text, "") if re.fullmatch(r"count|\d\d?%", text) else pair for text, pair in zip(texts, pairs, strict=True)
        ]
    kinds: defaultdict[str, set[str]] = defaultdict(set)
    for word, stem in pairs:
        kinds[stem].add(statistic_of(word) or ("spread" if word else ""))
    if facet.across and draft.down(*RUN_ROLES, "milestone") and any({"best", "mean"} <= own for own in kinds.values()):
        return None  # In one run, the mean is the population's, and does not stand for the best.
    announced = facet.kind != "column" or not facet.header or role_of(facet.header) in ("statistic", "metric")
    described = {
        stem
        for stem, own in kinds.items()
        if ("spread" in own and own & {"", "mean", "median"})
        or (announced and (({"mean", "median"} & own and len(own - {""}) > 1) or {"", "best", "worst"} <= own))
    }
    others = [stem for word, stem in pairs if not word]
    bare = sum(bool(word) and not stem for word, stem in pairs)
    # Without a deviation, `mean` and `max` beside one other name may be three algorithms.
    outnumber = bare > len(others) + ("spread" not in kinds.get("", ()))
    if ("" in described and not (all(map(is_measure, others)) or outnumber)) or are_functions(others):
        described.discard("")
    if not described and not (announced and all(own == {"mean"} for own in kinds.values())):
        return None
    described |= {stem for stem, own in kinds.items() if stem and own <= {"mean", "spread"}} | (
        set(kinds) if not described else set()
    )
    words = [word if stem in described else "" for word, stem in pairs]
    stems = [stem if stem in described else text for text, (_, stem) in zip(texts, pairs, strict=True)]
    if any(stems):
        # Beside a time, the unnamed result goes by its statistic.
        main = min(
            (w for w, s in pairs if not s),
            key=lambda w: ("mean", "median").count(statistic_of(w) or "") == 0,
            default="",
        )
        stems = [stem or (main if word else "") for word, stem in zip(words, stems, strict=True)]
    return "statistic", words, stems


def _pieces(draft: Draft, facet: Facet, texts: list[str]) -> list[tuple[str, list[str]]]:
    """Split labels into the parts that combine freely. Each part comes with the separator before it."""
    lacking = sum(draft.lacks(role) for role in NAME_ROLES)
    needed = facet.in_context or lacking > (0 if facet.across else 1)
    needed &= facet.is_open and not numbered_run(texts[0]) and not is_date(texts[0])
    if facet.kind == "title" or not (needed or draft.stated.names_a_part_of(facet.key)):
        return [(" ", texts)]
    if not facet.in_context:
        # A remark on only some headers, as in `A_cost (new), A_time`, would hide how their parts combine.
        bare = [_REMARK.sub("", text) for text in texts] if facet.across else texts
        ways = [texts, bare] if bare != texts and len(set(bare)) == len(set(texts)) else [texts]
        return min((_crossed(" ", way, partly=facet.across) for way in ways), key=_count_labels)
    pieces = [piece for stretch in _between_common_words(texts) for piece in _crossed(" ", stretch, partly=False)]
    return pieces if len(pieces) > 1 else [(" ", texts)]


def _count_labels(pieces: list[tuple[str, list[str]]]) -> float:
    """The better the parts combine, the fewer labels they need. Labels that were not split come last."""
    return sum(len(set(labels)) for _, labels in pieces) if len(pieces) > 1 else math.inf


def _crossed(joint: str, texts: list[str], *, partly: bool, depth: int = 0) -> list[tuple[str, list[str]]]:
    labels = list(dict.fromkeys(texts))
    cuts = [_cuts(label) for label in labels] if len(labels) > 1 and depth < 3 else []
    if 2 * sum(map(bool, cuts)) <= len(cuts):
        return [(joint, texts)]
    candidates = [[own[at] if -len(own) <= at < len(own) else None for own in cuts] for at in (-1, 0, -2, 1, -3, 2)]
    candidates.append(_commonest_cuts(cuts))
    scores = [_crossing(candidate, partly=partly) for candidate in candidates]
    if max(scores) == 0:
        return [(joint, texts)]
    best = candidates[scores.index(max(scores))]
    by_label = {label: cut or (label, "", "") for label, cut in zip(labels, best, strict=True)}
    lefts, rights = ([by_label[text][side] for text in texts] for side in (0, 2))
    between = next(cut[1] for cut in best if cut) or " "
    deeper = {"partly": False, "depth": depth + 1}
    return [*_crossed(joint, lefts, **deeper), *_crossed(between, rights, **deeper)]  # type: ignore[arg-type]


def _cuts(label: str) -> list[Cut]:
    cuts = []
    for match in () if label.isalnum() else _SEPARATOR.finditer(label[:200]):
        left, right = label[: match.start()], label[match.end() :]
        if left and right and left.count("(") == left.count(")"):
            cuts.append((left, match[0], right[1:-1] if right[0] + right[-1] in ("()", "[]") else right))
    if not cuts and (hump := _LAST_HUMP.fullmatch(label)) and is_measure(hump[2]) and not is_qualifier(hump[1]):
        return [(hump[1], "", hump[2])]
    return cuts


def _commonest_cuts(cuts: list[list[Cut]]) -> list[Cut | None]:
    """Where both parts may have several words, cut each label where both its sides recur most."""
    lefts, rights = (Counter(cut[side] for own in cuts for cut in own) for side in (0, 2))
    best = [max(own, key=lambda cut: min(lefts[cut[0]], rights[cut[2]]), default=None) for own in cuts]
    return [cut if cut and min(lefts[cut[0]], rights[cut[2]]) > 1 else None for cut in best]


def _crossing(cuts: list[Cut | None], *, partly: bool) -> float:
    """Score how fully the left sides combine with the right ones; 0 if too little."""
    made = [cut for cut in cuts if cut]
    if len(made) < (0.6 if partly else 1) * len(cuts):
        return 0
    lefts, rights = ({cut[side] for cut in made} for side in (0, 2))
    if min(len(lefts), len(rights)) == 1:
        one, many = sorted((lefts, rights), key=len)
        measure = next(iter(one))
        named = not any(is_measure(text) or is_qualifier(text) or statistic_of(text) for text in many)
        return 0.5 * (partly and named and len(many) > 1 and (is_measure(measure) or plain(measure) == "f1"))
    density = len(made) / (len(lefts) * len(rights))
    return density * len(made) / len(cuts) if density > _DENSITY and len(made) >= len(lefts) + len(rights) else 0


def _between_common_words(labels: list[str]) -> list[list[str]]:
    """Cut out the words that every label has, as `env` and `lr` of `env_Ant_lr_0.1`, and give what lies between."""
    words = [re.findall(r"[^ _=]+[ _=]*", label) for label in labels]
    common = set.intersection(*({word.strip(" _=") for word in own} for own in words))
    stretches = [
        ["".join(run).strip(" _=") for shared, run in groupby(own, lambda w: w.strip(" _=") in common) if not shared]
        for own in words
    ]
    alike = len({len(own) for own in stretches}) == 1 and len(set(map(tuple, stretches))) == len(set(labels))
    return [list(column) for column in zip(*stretches, strict=True)] if alike and stretches[0] else [labels]
