"""Turns a page's choices into a report's options. A chosen name that the results lack is set aside, not refused."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tacostat.errors import InputError
from tacostat.results import Results
from tacostat.service.fields import Option
from tacostat.web.pages.choosing.choices import Choices
from tacostat.web.pages.choosing.names import kept_names
from tacostat.web.pages.choosing.scopes import LEFT_OUT
from tacostat.web.pages.choosing.state import Values


@dataclass(frozen=True)
class ReportFields:
    fields: Values
    """The report's options, as the API takes them."""
    waiting: Values
    """The chosen names that the results lack, by option."""


def offered_names(option: Option, results: Results, choices: Choices) -> list[str]:
    """List the names in the results that an option can pick."""
    if option.picks == "milestones":
        return ["all", "last", *(f"{value:.12g}" for value in results.milestones)] if results.milestones else []
    if not option.picks:
        return []
    names = [str(name) for name in getattr(results, option.picks)]
    return kept_names("algorithms", names, choices.active) if option.picks == "algorithms" else names


def expand_choices(choices: Choices, results: Results) -> None:
    """Turn a link's list of algorithms and its one direction into the per-name choices that the controls show."""
    if set(choices["algorithm"]) & set(results.algorithms):
        choices[LEFT_OUT["algorithms"]] = [name for name in results.algorithms if name not in choices["algorithm"]]
    choices["algorithm"] = []
    if (general := choices.pair("direction", "")) and all(part.metric for part in results.measured_slices):
        sides = {metric: choices.pair("direction", metric) or general for metric in results.metrics}
        others = [pair for pair in choices["direction"] if pair.rpartition("=")[0] not in ("", *sides)]
        choices["direction"] = [*others, *(f"{metric}={side}" for metric, side in sides.items())]


def report_fields(choices: Choices, options: Iterable[Option], results: Results) -> ReportFields:
    fields, waiting = {}, {}
    for option in options:
        chosen = choices[option.name]
        if option.name == "direction":
            fields[option.name] = [pair for pair in chosen if pair.rpartition("=")[0] in ("", *results.metrics)]
        elif option.picks and chosen:
            names = {*offered_names(option, results, choices), *(("all", "last") if option.name == "milestone" else ())}
            fields[option.name] = [value for value in chosen if value in names]
            waiting[option.name] = [value for value in chosen if value not in names]
        else:
            fields[option.name] = chosen
    kept = kept_names("algorithms", results.algorithms, choices.active)
    if not kept:
        raise InputError("All the algorithms are left out. Tick at least one under How it was read.")
    fields["algorithm"] = kept if len(kept) < len(results.algorithms) else []
    return ReportFields(_without_empty(fields), _without_empty(waiting))


def _without_empty(values: Mapping[str, list[str]]) -> Values:
    return {name: each for name, each in values.items() if each}
