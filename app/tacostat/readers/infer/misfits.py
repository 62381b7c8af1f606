"""Labels that are not of their facet's kind, such as `Mean` among problems or `size` among algorithms."""

from collections import Counter
from itertools import pairwise

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.infer.draft import BY_USER, NAME_ROLES, RUN_ROLES, SLICE_ROLES, Draft, Facet, NothingLeftError
from tacostat.readers.infer.labels import TACOLAB
from tacostat.readers.infer.totals import derived_columns, find_total, is_statistic_of, unlike_the_rest
from tacostat.readers.infer.trends import SAMPLED_ROWS
from tacostat.readers.messages import SUMS_UP, quoted, some
from tacostat.readers.vocabulary import (
    are_functions,
    budget_in,
    is_function,
    is_measure,
    is_reference_header,
    is_size_header,
    is_summary,
    may_be_steps,
    may_describe,
    may_sum_up,
    plain,
    resembles_algorithm,
    role_of,
)

_MOST_DOUBTED = 40
_MOST_TYPED = 300
"""Problems past which a table was written by a program, which adds no subtotals."""


def leave_out_as_told(draft: Draft) -> None:
    for facet in draft.facets:
        if facet.kind != "rows" and facet.role not in (*NAME_ROLES, "metric", "reference"):
            draft.leave_out(facet, draft.stated.left_out(facet.names), "you chose so", always=True)
    paths = [table.body.origin.path for table in draft.stack.tables]
    if files := draft.stated.left_out(list(dict.fromkeys(paths))):
        draft.note(f"left out, as you chose so: {some(map(quoted, files))}.")
        draft.keep_rows(~np.isin(paths, files)[draft.tables])


def drop_misfits(draft: Draft, *, chosen: bool) -> None:
    """Leave out, or ask about, the labels that are not of their facet's kind, such as `Mean` among problems."""
    for facet in draft.with_role(*NAME_ROLES, *RUN_ROLES, "milestone"):
        is_first = facet is next(other for other in draft.with_role(facet.role) if other.across == facet.across)
        if facet.across and facet.role in NAME_ROLES and is_first and facet.varies and "" in facet.names:
            draft.leave_out(facet, [""], f"no {facet.role} is named above them", always=True)
        if not facet.varies or facet.kind == "rows" or (facet.across and chosen) or len(facet.names) > SAMPLED_ROWS:
            continue
        if facet.role in NAME_ROLES:
            if is_first:
                _drop_misfit_names(draft, facet)
        elif facet.across or facet.role in RUN_ROLES:
            numbered = [any(map(str.isdigit, name)) for name in facet.names]
            if facet.role == "milestone":
                numbered = [budget_in(name) is not None or name[-1:].isdigit() for name in facet.names]
            if 2 * sum(numbered) >= len(numbered):
                misfits = [name for name, fits in zip(facet.names, numbered, strict=True) if not fits]
                # A seed may be any word, but `test` among numbered folds is another kind of result.
                all_numbered = facet.across or facet.role == "fold"
                misfits = [n for n in misfits if is_summary(n) or (all_numbered and (n or facet.across))]
                draft.leave_out(facet, misfits, f"these are no {facet.role}s")


def _drop_misfit_names(draft: Draft, facet: Facet) -> None:
    summaries = [name for name in facet.names if is_summary(name)]
    summaries = summaries[:50] if len(summaries) < len(facet.names) else []
    if facet.reason == TACOLAB:
        doubts = [name for name in _odd_headers(facet) if name.isalpha() and is_measure(name)]
    elif facet.across:
        doubts = _odd_headers(facet) + _odd_numbers(draft, facet) + _without_the_measure(draft, facet)
    else:
        doubts = [name for name in facet.names if name in draft.doubted]
        if facet.role == "algorithm":
            doubts += [name for name in facet.names if is_reference_header(name) or name.endswith("(%)")]
            if any(other.across for other in draft.with_role("problem")) and not draft.has_alg_column:
                doubts += _odd_numbers(draft, facet)
    proven = [name for name in summaries if _sums_up(draft, facet, name, [*summaries, *doubts])]
    if facet.role == "problem":
        # No problem is named Mean, and the rows that sum up a table stand at its top or bottom.
        inner = [name for name in facet.names if name not in summaries]
        first, last = facet.names.index(inner[0]), facet.names.index(inner[-1])
        proven += [name for name in summaries if not first < facet.names.index(name) < last and name not in proven]
        if facet.across and are_functions(inner):
            strays = [name for name in doubts if not is_function(name) and name not in summaries]
            draft.leave_out(facet, [name for name in strays if is_measure(name)], "these are no test functions")
        typed = facet.names[-_MOST_DOUBTED:] if len(facet.names) > _MOST_TYPED else facet.names
        doubts += (subtotals := list(filter(may_sum_up, typed)))
        proven += [n for n in subtotals[:50] if n not in proven and _sums_up(draft, facet, n, [*summaries, *doubts])]
    if not doubts and not summaries:
        return
    draft.leave_out(facet, proven, SUMS_UP)
    doubts = [name for name in facet.names if (name in doubts or name in summaries) and not draft.stated.keeps(name)]
    told = draft.stated.left_out(facet.names if facet.across and doubts else doubts)
    draft.leave_out(facet, told, "you chose so", always=True)
    if (doubts := [name for name in doubts if name not in told]) and len(doubts) < len(facet.names):
        _ask_about(draft, facet, doubts)


def _sums_up(draft: Draft, facet: Facet, name: str, doubted: list[str]) -> bool:
    own, others = facet.having([name]), ~facet.having(doubted)
    if np.count_nonzero(own) > 1:
        return False
    values = draft.values(most_rows=SAMPLED_ROWS).T if facet.across else draft.values()
    row = int(own.argmax())
    section = slice(np.flatnonzero(~others[:row]).max(initial=-1) + 1, row)  # The rows since the last subtotal.
    return is_statistic_of(values[row], values[others]) or is_statistic_of(values[row], values[section])


def _without_the_measure(draft: Draft, facet: Facet) -> list[str]:
    """Return `Base` of `Base, A_acc, B_acc`, and give it the others' measure in case it is kept."""
    for metric in draft.with_role("metric"):
        if metric.source == facet.source != "" and len(metric.names) == 2 and "" in metric.names:
            bare = [facet.names[code] for code in facet.codes[metric.having([""])]]
            if len(facet.names) == len(facet.codes):
                metric.relabel([max(metric.names)] * 2)
                return bare
    return []


def _odd_headers(facet: Facet) -> list[str]:
    """Return the headers whose words may describe the rows, instead of naming an algorithm or a problem."""
    names = facet.names
    odd = [n for n in names if is_measure(n) or is_size_header(n) or may_describe(n) or n.endswith(("%", "%)"))]
    odd += [n for n in names if (may_be_steps(n) or role_of(n) in (*RUN_ROLES, *SLICE_ROLES)) and n not in odd]
    odd = odd if len(odd) < len(names) else []
    if len(names) > 8 and len(inner := [name for name in names if name not in odd]) > 4:
        # In the midst of many names, one of several words may well contain such a word.
        midst = names[names.index(inner[2]) : names.index(inner[-2])]
        odd = [name for name in odd if " " not in name or name not in midst]
    # Half the columns may repeat the names of the others with one ending, as deviations do.
    endings = [b.removeprefix(a) for a, b in pairwise(names) if b.startswith(a) and not b[-1].isdigit()]
    for ending, count in Counter(endings).most_common(1) if endings else ():
        if count > 1 and 2 * count >= len(names) - 1:
            odd += [b for a, b in pairwise(names) if b == a + ending]
    return odd


def _odd_numbers(draft: Draft, facet: Facet) -> list[str]:
    """Return the names whose one column, or row, was computed from the others or holds numbers of another kind."""
    order = [code for code, name in enumerate(facet.names) if not is_summary(name)]
    if len(facet.names) < len(facet.codes) or len(order) < 3:
        return []
    values = (draft.values(most_rows=2_000) if facet.across else draft.values().T)[:, order]
    names, is_algorithm = [facet.names[code] for code in order], facet.role == "algorithm"
    odd = derived_columns(values[:_MOST_DOUBTED]) if is_algorithm and len(order) <= _MOST_DOUBTED else []
    if facet.across and (total := find_total(values[:_MOST_DOUBTED].T)) and total.is_likely:
        odd.append(total.row)
    if len(values) > 2 and not are_functions(names):
        # `P6` is of a kind with `P1`, whatever its numbers, and `Ours` may well be far ahead.
        stems = [name.rstrip("0123456789") for name in names]
        for at in unlike_the_rest(values, by_ratio=is_algorithm):
            is_plain = is_algorithm and names[at].replace("-", "").isalnum() and resembles_algorithm(names[at])
            odd += [] if is_plain or stems.count(stems[at]) > 1 else [at]
    return [names[at] for at in odd]


def _ask_about(draft: Draft, facet: Facet, doubts: list[str]) -> None:
    """Offer to leave out all the doubted labels, none, each alone, all but one, or a few of their neighbours too."""
    names, kind = facet.names, f"{facet.role}s"
    ways = [doubts, []]
    if 1 < len(doubts) <= 4:
        ways += [[name for name in doubts if name != kept] for kept in doubts] + [[name] for name in doubts]
    if facet.across:
        inner = [name for name in names if name not in doubts]
        before, after = names.index(inner[0]) > 0, names.index(inner[-1]) < len(names) - 1
        ways += [doubts + inner[:count] for count in (1, 2) if before and len(inner) > count + 1]
        ways += [doubts + inner[-count:] for count in (1, 2) if after and len(inner) > count + 1]
        # The columns of one measure, such as `loss_a` and `loss_b`, may stand among many others.
        for end in (0, -1):
            words = [plain(name).split(" ")[end] for name in names]
            for word, count in Counter(words).most_common(4):
                if 1 < count < len(names) - 1 and is_measure(word):
                    ways.append([name for name, own in zip(names, words, strict=True) if own != word])
    choices = []
    for dropped in dict.fromkeys(map(tuple, ways)):
        kept = [name for name in doubts if name not in dropped]
        label = f"Leave out {some(dropped)}" if dropped else f"Yes, compare {'it' if len(doubts) == 1 else 'them'} too"
        if len(dropped) > len(names) / 2:
            label = f"Compare only {some(name for name in names if name not in dropped)}"
        options = {option: list(labels) for option, labels in (("leave_out", dropped), ("keep", kept)) if labels}
        choices.append(Choice(label, options))
    if facet.across and facet.reason != BY_USER and 3 * len(doubts) > len(names):
        choices.append(Choice("No: the columns are measures", {"role": [f"{draft.scoped(facet.key)}=metric"]}))
    subject = f"Is {quoted(doubts[0])} one of" if len(doubts) == 1 else f"Are {some(map(quoted, doubts))} among"
    draft.ask(f"{subject} your {kind}?", choices, "Name each in the option leave_out or keep.")


def refuse_ranks(draft: Draft) -> None:
    """Mean ranks of k algorithms add up to k(k + 1)/2 at every milestone."""
    count = len(draft.rows)
    if any(facet.across for facet in draft.with_role("milestone")) and draft.lacks("problem") and count > 1:
        with np.errstate(all="ignore"):
            if np.allclose(draft.values().sum(axis=0), count * (count + 1) / 2, rtol=1e-3):
                raise NothingLeftError(
                    f"{draft.stack.name} is a table of mean ranks by milestone, not of results. "
                    "Upload the errors on each problem instead."
                )
