"""Cutting a large batch into pieces that stay in the processor's cache."""

from collections.abc import Iterator

from tacostat.work_budget import checked

CACHED_VALUES = 1 << 15


def batches(rows: int, values_per_row: int, values: int = CACHED_VALUES) -> Iterator[slice]:
    """Cover the rows with slices of about so many values, with a checkpoint before each. No rows give one slice."""
    step = max(1, values // max(values_per_row, 1))
    return checked(slice(start, start + step) for start in range(0, max(rows, 1), step))
