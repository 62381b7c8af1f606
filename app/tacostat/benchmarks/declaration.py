"""How a benchmark is declared."""

from dataclasses import dataclass
from pathlib import Path

from propcache.api import cached_property

from tacostat.benchmarks.catalogue import Catalogue
from tacostat.benchmarks.protocol import Protocol
from tacostat.benchmarks.scores.mean_rank import MEAN_RANK
from tacostat.benchmarks.scores.rule import ScoreRule


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    protocol: Protocol
    score: ScoreRule = MEAN_RANK
    catalogue_path: Path | None = None
    unranked: tuple[str, ...] = ()
    """Entries of the catalogue that the competition left out of its ranking."""
    rivals_on: Protocol | None = None
    """Another benchmark with the same functions and budget, for which its entries are stored too."""
    order: int = 100

    @cached_property
    def catalogue(self) -> Catalogue | None:
        return None if self.catalogue_path is None else Catalogue.read(self.catalogue_path)

    @property
    def entries(self) -> list[str]:
        """The names of the official results, imported or not."""
        submissions = self.catalogue.submissions if self.catalogue else ()
        return [entry.name for submission in submissions for entry in submission.entries]

    @property
    def ranked(self) -> list[str]:
        return [name for name in self.entries if name not in self.unranked]
