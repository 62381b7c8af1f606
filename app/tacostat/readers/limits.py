"""The size limits, checked as early as each can be known."""

from dataclasses import dataclass

from tacostat.errors import TooLargeError
from tacostat.results import Results
from tacostat.settings import Settings

MEGABYTE = 1_000_000
CELLS_PER_VALUE = 8
POINTS_PER_VALUE = 4
"""Curves are kept compactly, so this many of their points count as one value."""
DEEPEST_NESTING = 32

_SETTINGS = {
    **dict.fromkeys(("values", "cells", "lines", "items"), "MAX_VALUES"),
    **dict.fromkeys(("files", "entries"), "MAX_ARCHIVE_MEMBERS"),
    **dict.fromkeys(("problems", "columns"), "MAX_PROBLEMS"),
    "algorithms": "MAX_ALGORITHMS",
    "metrics": "MAX_SLICES",
}
"""The setting behind each limit, by what it counts."""


def require_within(count: int, limit: int, noun: str, source: str) -> None:
    """Refuse more than the limit. Limits apply before options choose, so the remedy is a smaller upload."""
    if count > limit:
        setting = _SETTINGS.get(noun.partition(",")[0])
        remedy = f"Give a part of the results at a time{f', or raise TACOSTAT_{setting}' if setting else ''}."
        raise TooLargeError(f"{source}: more than {limit:,} {noun}, which is the limit. {remedy}")


def require_comparable(results: Results, settings: Settings, source: str) -> None:
    require_within(len(results.values), settings.max_values, "values", source)
    require_within(len(results.algorithms), settings.max_algorithms, "algorithms", source)
    require_within(len(results.problems), settings.max_problems, "problems", source)
    require_within(len(results.slices), settings.max_slices, "metrics, dimensions and milestones", source)


@dataclass
class Allowance:
    """What one reading has used of its limits so far, over all its archives, folders and files."""

    settings: Settings
    unpacked: int = 0
    files: int = 0
    cells: int = 0
    values: int = 0

    @property
    def largest_file(self) -> int:
        """The size that the next file may have. Decoding it takes as much memory again, hence half the limit."""
        limit = self.settings.max_unpacked_mb * MEGABYTE
        return max(0, min(limit // 2, limit - self.unpacked))

    @property
    def cells_left(self) -> int:
        return CELLS_PER_VALUE * self.settings.max_values - self.cells

    def count_files(self, count: int, source: str) -> None:
        self.files += count
        require_within(self.files, self.settings.max_archive_members, "files", source)

    def require_cells(self, count: int, source: str) -> None:
        """Refuse a table of this many cells, if need be, before room is made for it."""
        limit = CELLS_PER_VALUE * self.settings.max_values
        require_within(self.cells + count, limit, "cells, counting empty ones", source)

    def count_cells(self, count: int, source: str) -> None:
        self.require_cells(count, source)
        self.cells += count

    def count_values(self, least: int, source: str, *, curves: bool = False) -> None:
        """Count the values that a file holds at the least, so that a large upload is refused before its end."""
        source = f"The upload, up to {source}" if self.values else source
        self.values += least // POINTS_PER_VALUE if curves else least
        require_within(self.values, self.settings.max_values, "values", source)

    def unpack(self, size: int, source: str) -> None:
        self.unpacked += size
        if self.unpacked > self.settings.max_unpacked_mb * MEGABYTE:
            raise TooLargeError(
                f"{source}: more than {self.settings.max_unpacked_mb:,} MB unpacked, which is the limit. "
                "Leave out what is not needed, or raise TACOSTAT_MAX_UNPACKED_MB."
            )

    def admit(self, size: int, source: str) -> None:
        """Count a file that is held whole."""
        self.unpack(size, source)
        if 2 * size > self.settings.max_unpacked_mb * MEGABYTE:
            limit = self.settings.max_unpacked_mb / 2
            raise TooLargeError(f"{source}: more than {limit:g} MB, which is the limit for one file. Split it.")
