"""The ways in which a long table is spared copies of its rows."""

import numpy as np
import pytest

from tacostat.readers.containers.grid import row_numbers
from tacostat.readers.infer.draft import Facet, combinations


def test_the_row_numbers_of_a_long_table_are_held_once_and_cannot_be_changed():
    in_file, in_body = row_numbers(1, 100_001), row_numbers(0, 99_999)
    assert (in_file.tolist(), in_body.tolist()) == (list(range(1, 100_001)), list(range(99_999)))
    assert np.shares_memory(in_file, in_body)
    with pytest.raises(ValueError, match="read-only"):
        in_body[0] = 7


@pytest.mark.parametrize("sizes", [(), (5,), (3, 4, 6), (90, 90, 90), (1,) * 70])
def test_distinct_rows_are_counted_alike_whether_their_labels_are_dense_or_sparse(sizes):
    rng = np.random.default_rng(1)
    facets = [
        Facet(key="", title="", kind="column", names=list(map(str, range(n))), codes=rng.integers(n, size=100))
        for n in sizes
    ]
    assert combinations(facets, 100) == len({tuple(facet.codes[row] for facet in facets) for row in range(100)})
