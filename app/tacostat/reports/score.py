"""A competition's official score."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks
from tacostat.analyses.options import ReportOptions
from tacostat.analyses.study import Study
from tacostat.benchmarks.declaration import Benchmark
from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.scores.rule import Column, Contest, ScoreRule, Scores
from tacostat.benchmarks.suites import shipped
from tacostat.document import Body, Finding, Scope, Style, Table
from tacostat.document.prose import counted, fixed_text, listing
from tacostat.errors import Choice, InputError, Question
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import BENCHMARK, RIVALS
from tacostat.results import Results
from tacostat.stats.ties import Floats, rounded

_EXTREMES = {"min": "lowest", "max": "highest"}
_STYLES = {"value": Style.VALUE, "fixed": Style.FIXED, "count": Style.COUNT}


def build(study: Study, options: ReportOptions) -> Body:
    """The score by which the benchmark's competition ranked its entries, recomputed for the compared algorithms.

    The published figures stand beside it where the whole protocol is met. A benchmark that has no official
    score gets the mean rank.
    """
    benchmark = _benchmark(study)
    rule, body = benchmark.score, Body()
    for comparisons in _scored_together(study.comparisons(), benchmark.protocol):
        contest, notes = _contest(study, benchmark, comparisons)
        scores = rule.compute(contest)
        departures = [*_departures(rule, contest, options), *scores.departures] if rule.official else []
        quoted = [] if departures else _quoted(rule, contest)
        scope = _scope(contest, comparisons)
        body.tables.append(_table(rule, contest, scores, quoted, departures, scope))
        decimals = rule.decimals if options.given_precision is None else options.precision
        body.findings.append(Finding(_finding(rule, contest, scores, decimals), scope))
        if departures:
            body.findings.append(Finding(_unofficial(departures), scope))
        body.notes += [*notes, *scores.notes, *([rule.discrepancy] if quoted else [])]
        if quoted and set(contest.algorithms) != set(rule.published):
            body.notes.append(
                f"A score depends on who is compared. The published figures are of the competition's "
                f"{len(rule.published)} entries, so they cannot be set against the scores of this other field."
            )
    return body


def _benchmark(study: Study) -> Benchmark:
    name = study.results.benchmark
    if name is None:
        raise InputError(
            f"A score belongs to a benchmark. Choose one, such as {listing(shipped(), word='or')}, "
            "or use the ranking report.",
            [
                Question(
                    "Which benchmark was run?",
                    [Choice(b.protocol.title, {"benchmark": id_}) for id_, b in shipped().items()],
                )
            ],
        )
    benchmark = shipped().get(name) or Benchmark(protocol=Protocol(id=name, title=name))
    if benchmark.score.official and study.direction(None) != benchmark.protocol.direction:
        raise InputError(
            f"The score of {benchmark.protocol.title} fixes which is better. Leave the direction out.",
            [Question("Use the benchmark's direction?", [Choice("As the benchmark has it", {"direction": "auto"})])],
        )
    return benchmark


def _scored_together(comparisons: Sequence[Comparison], protocol: Protocol) -> list[list[Comparison]]:
    """Group the comparisons that one score spans: all dimensions at one milestone, or at their budgets' ends."""
    finals = {(schedule.dimension, schedule.final) for schedule in protocol.schedules}
    groups = defaultdict(list)
    for comparison in comparisons:
        scope = comparison.scope
        groups[np.inf if (scope.dimension, scope.milestone) in finals else scope.milestone or 0].append(comparison)
    return [groups[milestone] for milestone in sorted(groups)]


def _contest(study: Study, benchmark: Benchmark, comparisons: Sequence[Comparison]) -> tuple[Contest, list[str]]:
    """Collect what all the algorithms share, with notes on the rest."""
    protocol, notes = benchmark.protocol, []
    present = {name for comparison in comparisons for name in comparison.algorithms}
    official = _official_entries(study.results)
    unranked = [name for name, entry in official.items() if entry in benchmark.unranked and name in present]
    if unranked and {*official.values()} >= {*benchmark.ranked}:
        present -= {*unranked}
        notes.append(f"The competition did not rank {listing(unranked)}, so its score leaves that out too.")
    algorithms = tuple(name for name in study.results.algorithms if name in present)

    shared = [comparison for comparison in comparisons if present <= {*comparison.algorithms}]
    problems = tuple(
        name
        for name in study.results.problems
        if name not in protocol.withdrawn and all(name in comparison.problem_indices for comparison in shared)
    )
    if not shared or not problems:
        raise InputError(
            f"No score can be given: {listing(algorithms, limit=10)} share no "
            f"{'problem that counts for it' if shared else 'dimension'}. Compare fewer of them."
        )
    for comparison in comparisons:
        if lacking := [name for name in algorithms if name not in comparison.algorithms]:
            notes.append(
                f"Dimension {comparison.scope.dimension} is left out of the score: "
                f"there are no results for {listing(lacking, limit=10, word='or')}."
            )
    if withdrawn := [name for name in protocol.withdrawn if name in study.results.problems]:
        notes.append(f"{listing(withdrawn)} never counts for the score.")
    parts = [c.select(np.isin(c.algorithms, algorithms), np.isin(c.cube.problems, problems)) for c in shared]
    contest = Contest(
        protocol=protocol,
        results=study.results,
        algorithms=algorithms,
        problems=problems,
        values={part.cube.slice: part.values for part in parts},
        ranks=np.vstack([part.ranks for part in parts]),
        direction=shared[0].direction,
        gaps_fail=study.options.missing == "worst",
    )
    return contest, notes


def _official_entries(results: Results) -> dict[str, str]:
    """Map the names shown to those in the competition. An upload that borrows an entry's name is not included."""
    return {name: source.stored_as or name for name, source in results.sources.items() if source.origin == "official"}


def _departures(rule: ScoreRule, contest: Contest, options: ReportOptions) -> list[str]:
    """List how the scored data falls short of the protocol."""
    protocol, departures = contest.protocol, []
    scored = [part.dimension for part in contest.values]
    if missing := [str(dimension) for dimension in protocol.stated_dimensions if dimension not in scored]:
        departures.append(f"it lacks dimension{'s' if len(missing) > 1 else ''} {listing(missing)}")
    if missing := [name for name in protocol.problems if name not in (*contest.problems, *protocol.withdrawn)]:
        departures.append(f"it lacks {listing(missing, limit=30)}")
    part = next(iter(contest.values))
    schedule = protocol.schedule(part.dimension)
    if part.milestone not in (schedule.milestones if rule.by_milestone else [schedule.final]):
        departures.append("it is taken before the end of the budget")
    if options.aggregate != "mean":
        departures.append(f"the {options.aggregate} was asked for")
    return departures


def _unofficial(departures: list[str]) -> str:
    return f"This is not the official score, and cannot be set against published ones: {'; '.join(departures)}."


def _scope(contest: Contest, comparisons: Sequence[Comparison]) -> Scope:
    first, *others = (comparison.scope for comparison in comparisons if comparison.cube.slice in contest.values)
    if not others:
        return first
    same = all(scope.milestone == first.milestone for scope in others)
    return replace(first, dimension=None, milestone=first.milestone if same else None)


def _places(rule: ScoreRule, totals: Floats) -> NDArray[np.intp]:
    """Rank the totals. Tied algorithms share the better place, as in a league table."""
    losses = rounded(totals if rule.best == "min" else -totals)
    return np.searchsorted(np.sort(losses), losses) + 1


def _quoted(rule: ScoreRule, contest: Contest) -> list[Column]:
    official = _official_entries(contest.results)
    entries = [official.get(name, "") for name in contest.algorithms]
    if not rule.published.keys() & entries:
        return []
    figures = np.array(list(rule.published.values()))
    by_entry = dict(zip(rule.published, np.column_stack([figures, _places(rule, figures[:, -1])]), strict=True))
    *columns, places = np.array([by_entry.get(name, np.full(figures.shape[1] + 1, np.nan)) for name in entries]).T
    named = zip(rule.published_columns, columns, strict=False)
    return [
        *(Column(f"Published {name}", column) for name, column in named),
        Column("Published place", places, "count"),
    ]


def _table(
    rule: ScoreRule, contest: Contest, scores: Scores, quoted: list[Column], departures: list[str], scope: Scope
) -> Table:
    places = _places(rule, scores.total.values)
    columns = [*scores.parts, *quoted, Column("Place", places.astype(np.float64), "count"), scores.total]
    best = np.zeros((len(places), len(columns)), dtype=bool)
    best[:, -1] = places == 1
    dimensions = [str(part.dimension) for part in contest.values]
    over = counted(len(contest.problems), "problem")
    if len(dimensions) > 1:
        over += f" at dimensions {listing(dimensions)}"
    caption = [rule.method, f"Over {over}; the {_EXTREMES[rule.best]} Score is marked."]
    if quoted:
        caption.append("The published columns quote the organisers; the others are recomputed.")
    if departures:
        caption.append(_unofficial(departures))
    cells = [
        [int(value) if column.kind == "count" and not np.isnan(value) else value for value in column.values.tolist()]
        for column in columns
    ]
    return Table(
        id="score",
        title=rule.title,
        caption=" ".join(caption),
        guide="Scores are relative: adding or removing an algorithm can change them all. They order the "
        "algorithms, but do not show whether a lead is more than chance.",
        scope=scope,
        index=contest.algorithms,
        columns=[column.name for column in columns],
        data=list(map(list, zip(*cells, strict=True))),
        style=[_STYLES[column.kind] for column in columns],
        decimals=rule.decimals,
        marks=best_marks(best),
    )


def _finding(rule: ScoreRule, contest: Contest, scores: Scores, precision: int) -> str:
    places, sources = _places(rule, scores.total.values), contest.results.sources
    totals = [fixed_text(total, 0 if scores.total.kind == "count" else precision) for total in scores.total.values]
    leaders = [name for name, place in zip(contest.algorithms, places, strict=True) if place == 1]
    what = f"{_EXTREMES[rule.best]} {'score' if rule.official else 'mean rank'}"
    sentences = [
        f"{listing(leaders, limit=10)} {'has' if len(leaders) == 1 else 'share'} the {what} of the "
        f"{len(places)} algorithms, {totals[int(places.argmin())]}."
    ]
    own = [i for i, name in enumerate(contest.algorithms) if name not in sources or sources[name].origin == "saved"]
    if len(own) < len(places):
        behind = [i for i in own if places[i] > 1][:5]
        sentences += (f"{contest.algorithms[i]} takes place {places[i]}, with {totals[i]}." for i in behind)
    return " ".join(sentences)


REPORT = ReportType(
    id="score",
    title="Competition score",
    question="Where would each algorithm have come in the benchmark's competition?",
    group="Benchmarks and budgets",
    order=200,
    options=ReportOptions,
    build=build,
    needs=(RIVALS, BENCHMARK),
)
