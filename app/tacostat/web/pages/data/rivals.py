"""A page's benchmark, and the stored algorithms that are ticked."""

from collections.abc import Sequence
from dataclasses import dataclass

from tacostat.results.names import loose_key
from tacostat.service.benchmarks import (
    BenchmarkDetail,
    BenchmarkSummary,
    describe_benchmark,
    find_benchmark,
    list_benchmarks,
)
from tacostat.service.context import Context
from tacostat.web.pages.choosing.choices import Choices
from tacostat.web.pages.choosing.scopes import chosen_benchmark


@dataclass
class Rivals:
    choices: Choices
    benchmarks: Sequence[BenchmarkSummary]
    benchmark: BenchmarkDetail
    implied_dimensions: Sequence[int] = ()

    @classmethod
    def open(cls, choices: Choices, context: Context) -> "Rivals":
        benchmark = describe_benchmark(chosen_benchmark(choices.state), context)
        choices["benchmark"] = [benchmark.id]
        stored = [algorithm.name for algorithm in benchmark.algorithms]
        official = [name for name in find_benchmark(benchmark.id, context).ranked if name in stored]
        choices["stored"] = [name for asked in choices["stored"] for name in _stored_names(asked, stored, official)]
        return cls(choices, list_benchmarks(context), benchmark)

    @property
    def dimensions(self) -> list[str]:
        """The dimension that was chosen, or else those of the user's results or of the single test."""
        return self.choices["dimension"] or [str(dimension) for dimension in self.implied_dimensions]

    @property
    def offered(self) -> list[str]:
        """The stored algorithms that have results at one of these dimensions."""
        wanted = set(self.dimensions) if self.benchmark.dimensions else set()
        stored = self.benchmark.algorithms
        return [each.name for each in stored if not wanted or wanted.intersection(map(str, each.dimensions))]

    @property
    def absent(self) -> list[str]:
        """The ticked algorithms that lack these dimensions. They keep their ticks for another."""
        lacking = {algorithm.name for algorithm in self.benchmark.algorithms} - set(self.offered)
        return [name for name in self.choices["stored"] if name in lacking]

    @property
    def compared(self) -> list[str]:
        """The other ticked names, in the order of the list. A link's unknown name is left for the service to refuse."""
        order = {algorithm.name: index for index, algorithm in enumerate(self.benchmark.algorithms)}
        absent = self.absent
        return sorted((n for n in self.choices["stored"] if n not in absent), key=lambda n: order.get(n, len(order)))


def _stored_names(asked: str, stored: list[str], official: list[str]) -> list[str]:
    """List the stored names that a link's keyword or spelling means. What means none is left as it is."""
    if asked in stored:
        return [asked]
    alike = [name for name in stored if loose_key(name) == loose_key(asked)]
    return {"all": stored, "official": official}.get(asked.casefold(), alike if len(alike) == 1 else []) or [asked]
