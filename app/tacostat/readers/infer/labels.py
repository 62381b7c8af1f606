"""Roles that follow from what a facet's own labels say."""

import re
from collections.abc import Callable
from itertools import filterfalse, pairwise

import numpy as np

from tacostat.readers.infer.draft import BY_USER, NAME_ROLES, RUN_ROLES, Draft, Facet, combined
from tacostat.readers.messages import quoted, some
from tacostat.readers.plan import LeftOut, Role
from tacostat.readers.tables import RESAMPLE_CORNERS
from tacostat.readers.vocabulary import (
    are_functions,
    are_one_family_of_measures,
    budget_in,
    is_data_split,
    is_default_name,
    is_known_measure,
    is_measure,
    is_qualifier,
    is_setting_header,
    is_summary,
    numbered_role,
    numbered_run,
    plain,
    statistic_of,
)
from tacostat.results import function_number
from tacostat.results.names import are_multiobjective

CEC_CHECKPOINTS = frozenset({1, 2, 3, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100})
TACOLAB = "The table is in Tacolab's layout."
_AS_ELSEWHERE = "It has this role in the other tables."
_DATA_SPLITS = "The labels say which data a measure is of."
_SAMPLED_LABELS = 60
_BARE_RUN = re.compile(r"r ?(\d+)")
_PREFERRED = ("", "mean", "median", "best", "worst", "spread")


def share(test: Callable[[str], object], facet: Facet) -> float:
    """Return the share of a facet's labels that pass a test. Blanks and summaries do not count."""
    sample = list(filter(None, facet.names[:_SAMPLED_LABELS]))
    sample = list(filterfalse(is_summary, sample)) or sample
    return len(list(filter(test, sample))) / max(len(sample), 1)


def share_of_measures(facet: Facet) -> float:
    if are_one_family_of_measures(facet.names):
        return 1
    if facet.across:
        lone_f1 = sum(function_number(name) is not None for name in facet.names[:_SAMPLED_LABELS]) == 1
        found = share(
            lambda n: is_measure(n) or statistic_of(n) or (lone_f1 and plain(n) == "f1" and facet.varies), facet
        )
    else:
        found = share(lambda n: is_measure(n) and plain(n).count(" ") < 3 and not is_default_name(n), facet)
    # Among many names, a few are bound to contain such a word.
    return found if found > 0.12 and not is_setting_header(facet.header) else 0


def read_labels(draft: Draft) -> None:
    """Give a role to each facet whose labels state one."""
    for facet in sorted(draft.facets, key=lambda facet: facet.kind != "column"):
        if facet.is_open and any(facet.names) and (found := _stated_by_labels(draft, facet)):
            facet.settle(*found)
        if facet.role in RUN_ROLES and facet.reason != BY_USER:
            kinds = {run[0] for name in facet.names[:5] if (run := numbered_run(name))}
            facet.role = "fold" if "fold" in kinds else facet.role
            if facet.varies and all(map(is_data_split, facet.names)):
                facet.settle("metric", _DATA_SPLITS)
    role, headers = draft.stated.header_role, [facet for facet in draft.facets if facet.across]
    if role and not any(facet.role == role or facet.reason == BY_USER for facet in headers):
        free = [f for f in headers if f.is_open] or [f for f in headers if f.role != "statistic"]
        for facet in free[:1]:
            facet.settle(role, BY_USER)
    for facet in headers:
        if facet.reason == BY_USER and facet.role in NAME_ROLES and sum(map(draft.lacks, NAME_ROLES)):
            # The user says that the word above the rows' names is that of the columns.
            for other in draft.with_role(facet.role):
                if not other.across and other.reason != BY_USER:
                    other.settle("unknown", "")


def _stated_by_labels(draft: Draft, facet: Facet) -> tuple[Role, str] | None:
    names = facet.names
    if facet.across and draft.stack.names[0].lower() in RESAMPLE_CORNERS:
        return "resample", "The table is one of tsml's."
    if (facet.varies or facet.across) and _number_runs(facet):
        return next(run[0] for name in names if (run := numbered_run(name))), "The labels number runs."
    if facet.varies and not facet.in_context and draft.lacks("milestone") and _are_budgets(facet):
        return "milestone", "The labels are budgets."
    role = draft.around.roles.get(facet.key)
    # A sheet that sums up those of the problems is no problem itself.
    is_alike = role != "problem" or any(draft.stack.names[column] in draft.around.headers for column in draft.columns)
    if role and is_alike and all(other.reason == _AS_ELSEWHERE for other in draft.with_role(role)):
        return role, _AS_ELSEWHERE
    if facet.numbered:
        return None
    if facet.varies and all(map(is_data_split if not facet.across else is_qualifier, names)):
        return "metric", _DATA_SPLITS
    measures = share_of_measures(facet) if facet.kind != "batch" else 0
    lower = draft.facets[draft.facets.index(facet) + 1 :] if facet.across and draft.lacks("algorithm") else []
    if facet.varies and any(f.across and not f.source and share_of_measures(f) >= 0.5 for f in lower):
        measures = 0  # Names above measures may say what is measured too.
    if facet.across and measures and (draft.export or draft.stack.grid.format):
        return "metric", f"The table is an export of {draft.export or draft.stack.grid.format}."
    if facet.across and measures >= 0.5 and (measures == 1 or _has_other_names(draft, facet)):
        return "metric", "The labels name measures."
    if measures > 0.5 and facet.varies and not facet.across and (facet.kind in ("column", "sheet") or measures == 1):
        return "metric", "The labels name measures."
    if not facet.varies and facet.kind == "sheet" and plain(names[0]).count(" ") < 3 and is_known_measure(names[0]):
        return "metric", "The label names a measure."
    sample = [name for name in names[:_SAMPLED_LABELS] if name and not is_summary(name)]
    functions = are_functions(sample) or are_multiobjective(sample)
    if (
        functions
        and draft.lacks("problem")
        and (facet.varies or facet.across)
        and not _may_be_classifiers(draft, facet)
    ):
        return "problem", "The labels name test functions."
    others = [f for f in draft.facets if f.kind == "column" and f.is_open and f.varies and not f.numbered]
    tacolab = draft.has_alg_column and not draft.lacks("algorithm") and not others
    if facet.across and tacolab and draft.lacks("problem") and measures < 0.3 and not is_measure(names[0]):
        return "problem", TACOLAB
    for role in NAME_ROLES:
        if len(sample) > 1 and draft.lacks(role) and all(numbered_role(name) == role for name in sample):
            return role, f"The labels number {role}s."
        if draft.lacks(role) and draft.around.shares(role, sample):
            return role, f"The other tables have these {role}s."
    if facet.across and any(name.casefold() in draft.around.names["metric"] for name in sample):
        return "metric", "The other tables have these measures."
    return None


def _number_runs(facet: Facet) -> bool:
    """A bare R stands for runs only in R1, R2, R3: R2, R@5 and R101 are measures and problems."""
    if share(numbered_run, facet) <= 0.5:
        return False
    bare = {int(match[1]) for name in facet.names[:_SAMPLED_LABELS] if (match := _BARE_RUN.fullmatch(plain(name)))}
    return not bare or ({1, 2, 3} <= bare and "@" not in "".join(facet.names[:_SAMPLED_LABELS]))


def _has_other_names(draft: Draft, header: Facet) -> bool:
    others = (
        facet
        for facet in draft.facets
        if facet is not header and facet.varies and (facet.is_open or facet.reason == BY_USER)
    )
    return not draft.lacks("algorithm") or draft.around.several or any(others)


def _may_be_classifiers(draft: Draft, facet: Facet) -> bool:
    """Numbered functions have errors. Over accuracies, with no algorithm in sight, `F1` may be anything."""
    gains = any(plain(name).startswith(("acc", "auc")) for other in draft.with_role("metric") for name in other.names)
    named = any(other.varies and not other.numbered for other in draft.with_role("unknown") if other is not facet)
    return gains and facet.across and draft.lacks("algorithm") and not named and not draft.around.several


def _are_budgets(facet: Facet) -> bool:
    budgets = (
        [found for name in facet.names if (found := budget_in(name))]
        if budget_in(facet.names[-1]) or facet.across
        else []
    )
    numbers = [number for number, _ in budgets]
    if len(budgets) < 2 or 2 * len(budgets) <= len(facet.names) or any(a >= b for a, b in pairwise(numbers)):
        return False
    if len(numbers) > 6 and numbers[-1] == 100 and set(numbers) <= CEC_CHECKPOINTS:
        return facet.across or not facet.header
    evaluations = (
        facet.across
        and numbers[0] >= 1000
        and numbers[-1] % 10 == 0
        and not 1900 < numbers[-1] < 2100 - 100 * (numbers[0] == 1000)
    )
    return evaluations or all(unit and (unit != "%" or facet.across) for _, unit in budgets)


def choose_statistic(draft: Draft, facet: Facet, stated: dict[int, Role]) -> None:
    """Keep what the user names, else the result itself, else its mean, else the nearest thing to that."""
    kinds = [statistic_of(name) or ("spread" if name else "") for name in facet.names]
    if facet.reason != BY_USER and not {"mean", "median", "best", ""} & set(kinds):
        facet.settle("unknown", "")
        return
    ranks = np.array([_PREFERRED.index(kind) for kind in kinds])
    ranks[[bool(name) and draft.stated.keeps(name) for name in facet.names]] = -1
    ranks = ranks[facet.codes]
    if facet.across:
        ranks[[stated.get(column) == "value" for column in draft.columns]] = -1
    # Each algorithm or measure may have other statistics.
    owners = [f for f in draft.facets if (f.across and facet.across) or f.source == facet.source != ""]
    groups = combined(
        (f.codes for f in owners if f is not facet and f.role not in RUN_ROLES and not f.numbered), len(ranks)
    )
    best = np.full(groups.max() + 1, _PREFERRED.index("worst"))
    np.minimum.at(best, groups, ranks)
    if not (keep := ranks == best[groups]).all():
        dropped, used = ([facet.names[code] for code in np.unique(facet.codes[mask])] for mask in (~keep, keep))
        chosen = some(sorted({statistic_of(name) or (f"number {name}" if name else "result") for name in used}))
        draft.note(f"only the {chosen} was used, not {some(map(quoted, dropped))}.")
        draft.left_out += [LeftOut(name, f"Only the {chosen} is used.") for name in dropped if name not in used]
        draft.keep_columns(keep, f"Only the {chosen} is used.") if facet.across else draft.keep_rows(keep)
