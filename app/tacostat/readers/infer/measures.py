"""Choose which columns of numbers are compared as measures."""

import re
from dataclasses import dataclass

import numpy as np

from tacostat.errors import Choice
from tacostat.readers.cells import Labels
from tacostat.readers.containers.grid import Floats, Mask
from tacostat.readers.infer.draft import (
    NAME_ROLES,
    RUN_ROLES,
    SLICE_ROLES,
    Draft,
    is_whole,
    joined_labels,
    splits,
)
from tacostat.readers.infer.numeric_labels import look_chosen
from tacostat.readers.messages import quoted, some
from tacostat.readers.plan import Role
from tacostat.readers.vocabulary import (
    is_budget_header,
    is_effort,
    is_interval_end,
    is_known_measure,
    is_measure,
    is_setting_header,
    is_size_header,
    plain,
    role_of,
    statistic_of,
)
from tacostat.results.names import metric_key

_MOST_CHOICES = 30


def name_bare_results(draft: Draft) -> None:
    """In `A, time, B, time`, the result itself has no header. It needs one, so that it can be chosen."""
    measures = [facet for facet in draft.with_role("metric") if facet.across]
    if len(measures) != 1 or not measures[0].varies or "" not in measures[0].names:
        return
    owners = joined_labels([facet for facet in draft.with_role(*NAME_ROLES) if facet.across], len(draft.columns))
    # A column that only some names have, such as the optimum beside the algorithms, is not their result.
    if 1 < len(owners.names) == len(set(owners.codes[measures[0].having([""])].tolist())):
        taken = "value" in map(str.casefold, measures[0].names)
        measures[0].relabel([name or ("result" if taken else "value") for name in measures[0].names])


def keep_named_columns(draft: Draft, stated: dict[int, Role]) -> bool:
    """Apply the option `value_column`, which may also name one part of a header. Tell whether it applies here."""
    wanted = {name.casefold(): name for name in draft.stated.options.value_column}
    if not wanted:
        return False
    keep = np.array([stated.get(column) == "value" for column in draft.columns])
    headers = [facet for facet in draft.facets if facet.across]
    measures = joined_labels([facet for facet in headers if facet.role == "metric"], len(draft.columns))
    for labels in (measures, *(Labels(facet.names, facet.codes) for facet in headers)):
        found = [name for name in labels.names if name.casefold() in wanted]
        draft.stated.matched.update(wanted[name.casefold()] for name in found)
        keep |= np.isin(labels.names, found)[labels.codes]
    if keep.any():
        draft.keep_columns(keep, "You chose other columns.")
    return bool(keep.any())


@dataclass(eq=False)
class _Measure:
    name: str
    columns: Mask
    values: Floats
    may_be_set: bool = False
    """It may hold a setting, whatever its name says."""

    @property
    def known(self) -> bool:
        return (is_known_measure(self.name) or plain(self.name) == "f1") and not self.may_be_set

    @property
    def likely(self) -> bool:
        return not (self.known or self.may_be_set) and (
            is_measure(self.name) or statistic_of(self.name) not in (None, "spread")
        )


def choose_measures(draft: Draft, stated: dict[int, Role]) -> None:
    """Compare the columns that are known to be results. Offer the others, and ask if the main one may be among them."""
    facets = [facet for facet in draft.with_role("metric") if facet.across]
    labels = joined_labels(facets, len(draft.columns))
    if len(labels.names) < 2:
        return
    values = draft.values()
    measures = [_Measure(name, own := labels.codes == code, values[:, own]) for code, name in enumerate(labels.names)]
    told = set(draft.stated.left_out(labels.names))
    kept = [
        m
        for m in measures
        if draft.stated.keeps(m.name)
        or metric_key(m.name) in draft.stated.metrics
        or any(stated.get(c) == "value" for c in np.array(draft.columns)[m.columns])
    ]
    results = [m for m in measures if m.name not in told and not np.isnan(m.values).all()]
    results = _without_settings(draft, results) or results or measures
    _mark_settings(draft, results)
    known, likely = [m for m in results if m.known], [m for m in results if m.likely]
    # Beside a measure of quality, a time or a count is a result too, but its direction is not worth a question.
    likely = [m for m in likely if not is_effort(m.name)] if known or len(likely) > 1 else likely
    chosen = known + likely
    main = next((m for m in results if m in chosen and not is_effort(m.name)), None)
    before_main = results[: results.index(main)] if main else results
    doubtful = any(m not in chosen and not (is_effort(m.name) or (main and _is_count(draft, m))) for m in before_main)
    if elsewhere := [m for m in results if m.name.casefold() in draft.around.names["metric"]]:
        chosen = elsewhere
    elif len(results) == 1:
        chosen = results
    elif (not chosen or len(likely) > 1 or doubtful) and not kept:
        _ask_for_measure(draft, sorted(results, key=lambda m: (is_effort(m.name), not m.likely, not m.known)))
    chosen = [m for m in measures if m in kept or (m in chosen and (m.known or not kept or len(likely) < 2))]
    if offered := [m.name for m in measures if m not in chosen and m.name not in told]:
        draft.note(f"these columns were not compared: {some(map(quoted, offered))}. The option keep takes one in.")
    draft.keep_columns(np.logical_or.reduce([m.columns for m in chosen]), "It is not known to be a result.")


def _mark_settings(draft: Draft, measures: list[_Measure]) -> None:
    """Beside a result, a setting such as an SVM's `cost` takes a few round values, or stays put from run to run."""
    if len(candidates := [measure for measure in measures if not is_effort(measure.name)]) < 2:
        return
    cells = draft.groups(draft.down(*NAME_ROLES, *SLICE_ROLES))
    varies = {m: splits(cells, m.values[:, 0]) for m in candidates if m.values.shape[1] == 1}
    has_runs = any(is_known_measure(measure.name) and own for measure, own in varies.items())
    for measure in candidates:
        stays_put = has_runs and not varies.get(measure, True)
        measure.may_be_set = stays_put or look_chosen(measure.name, measure.values.ravel())


def _is_count(draft: Draft, measure: _Measure) -> bool:
    """Tell whether a column is an identifier, or a size that no second problem shows to be a result."""
    is_id = re.fullmatch(r"index|id|.* (id|idx|index|no)", plain(measure.name))
    return is_whole(measure.values) and bool(is_id or (is_size_header(measure.name) and not draft.down("problem")))


def _without_settings(draft: Draft, measures: list[_Measure]) -> list[_Measure]:
    """A column is no result if all algorithms share it on each problem, or if it repeats another."""
    problems = draft.groups(draft.down("problem", "dimension", "milestone"))
    algorithms = draft.groups(draft.down("algorithm"))
    meet, spread = splits(problems, algorithms), splits(algorithms, problems)
    results: list[_Measure] = []
    for measure in sorted(measures, key=lambda measure: not measure.known):
        column = measure.values[:, 0]
        if is_budget_header(measure.name):
            continue
        if measure.values.shape[1] == 1 and len(column) > 1:
            everywhere = splits(np.zeros(len(column), np.int32), column)
            if is_effort(measure.name) and 1.2e9 < np.fmin.reduce(column) < np.fmax.reduce(column) < 2.2e9:
                continue  # The time of day, in seconds since 1970.
            if not everywhere or (meet and not splits(problems, column) and _met(problems, column)):
                continue
            if spread and not measure.known and not measure.likely and not splits(algorithms, column):
                continue
        if (
            statistic_of(measure.name) == "spread"
            or role_of(measure.name) in RUN_ROLES
            or is_setting_header(measure.name)
            or (is_interval_end(measure.name) and any(measure.name.startswith(other.name) for other in results))
        ):
            continue
        # A column `result` may repeat one measure on some rows, and another on the rest.
        alike = [other.values for other in results[:_MOST_CHOICES] if other.values.shape == measure.values.shape]
        copied = np.logical_or.reduce([np.isnan(measure.values), *(np.abs(measure.values) == np.abs(v) for v in alike)])
        if not (
            alike and copied.all() and (not measure.known or any(np.array_equal(measure.values, v) for v in alike))
        ):
            results.append(measure)
    return [measure for measure in measures if measure in results]


def _met(problems: np.ndarray, column: Floats) -> bool:
    """Tell whether several rows of some problem have a value, so that they could have differed."""
    return bool(np.bincount(problems[~np.isnan(column)]).max(initial=0) > 1)


def _ask_for_measure(draft: Draft, measures: list[_Measure]) -> None:
    names = [measure.name for measure in measures if measure.name][:_MOST_CHOICES]
    choices = [Choice(name, {"value_column": [name]}) for name in names]
    choices.append(Choice("All of them, each on its own", {"value_column": names}))
    draft.ask("Which measure do you want to compare?", choices, f"Set value_column to one of {some(names)}.")
