from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import event

from tacostat.errors import NotFoundError
from tacostat.results import Results, Slice, Source, merge
from tacostat.store import StoredAlgorithm
from tacostat.store.models import PartRow
from tests.store.samples import assert_identical, awkward_results

SOURCE = Source("official", "https://example.org", "Doe (2020)")


def constant(name, value, dimensions=(10, 30), runs=3):
    values = [np.full(2 * runs, value + (dimension or 0)) for dimension in dimensions]
    results = Results.from_array(values, [name], ["F01", "F02"], [Slice(dimension=d) for d in dimensions])
    return replace(results, sources={name: SOURCE})


def test_an_algorithm_comes_back_whole_or_by_dimension(store):
    results = awkward_results(["DE"])
    store.algorithms.put("b", results, "v1")
    assert_identical(store.algorithms.load("b", ["DE"]), results)
    at_30 = results.select(slices=[part for part in results.slices if part.dimension == 30])
    assert_identical(store.algorithms.load("b", ["DE"], 30), at_30)


def test_load_keeps_the_order_asked_for_and_benchmarks_apart(store):
    for benchmark, name, value in [("b", "A", 1), ("b", "B", 2), ("other", "B", 5)]:
        store.algorithms.put(benchmark, constant(name, value), "")
    loaded = store.algorithms.load("b", ["B", "A", "B"], 10)
    assert loaded.algorithms == ("B", "A")
    assert loaded.values.tolist() == [12] * 6 + [11] * 6
    assert loaded.sources == {"A": SOURCE, "B": SOURCE}


def test_put_replaces_and_keeps_the_place_in_the_list(store):
    store.algorithms.put("b", constant("Z", 1), "v1")
    store.algorithms.put("b", constant("A", 1, dimensions=[None], runs=1), "v1")
    store.algorithms.put("b", constant("Z", 2, dimensions=[50], runs=5), "v2")
    assert store.algorithms.list("b") == [
        StoredAlgorithm("Z", SOURCE, {50: 5}, "v2"),
        StoredAlgorithm("A", SOURCE, {None: 1}, "v1"),
    ]
    assert store.algorithms.load("b", ["Z"]).values.tolist() == [52] * 10
    assert store.algorithms.load("b", ["A"], 10).values.tolist() == [1, 1]


def test_what_is_not_there_is_named(store):
    store.algorithms.put("b", constant("jSO", 1), "")
    with pytest.raises(NotFoundError, match='Did you mean "jSO"'):
        store.algorithms.load("b", ["jso\x00"])


@pytest.mark.parametrize("whole_benchmark", [False, True])
def test_a_put_that_fails_halfway_changes_nothing(store, whole_benchmark):
    store.benchmarks.put("b", {"title": "old"}, constant("A", 1))
    new = merge([constant("A", 2), constant("B", 2, dimensions=[50])])

    def fail(_mapper, _connection, part):
        if part.dimension == 50:
            raise KeyboardInterrupt

    event.listen(PartRow, "after_insert", fail)
    try:
        with pytest.raises(KeyboardInterrupt):
            store.benchmarks.put("b", {}, new) if whole_benchmark else store.algorithms.put("b", new, "v2")
    finally:
        event.remove(PartRow, "after_insert", fail)
    assert store.benchmarks.all() == {"b": {"title": "old"}}
    assert [(stored.name, stored.fingerprint) for stored in store.algorithms.list("b")] == [("A", "")]
    assert_identical(store.algorithms.load("b", ["A"]), constant("A", 1))


def test_writers_of_one_algorithm_take_turns(store):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda value: store.algorithms.put("b", constant("A", value), str(value)), range(12)))
    (winner,) = store.algorithms.list("b")
    assert store.algorithms.load("b", ["A"], 10).values.tolist() == [int(winner.fingerprint) + 10] * 6


def test_delete(store):
    store.algorithms.put("b", constant("A", 1), "")
    store.algorithms.delete("b", ["A", "absent"])
    assert store.algorithms.list("b") == []
    with store.database.transaction() as session:
        assert session.query(PartRow).count() == 0


def test_a_defined_benchmark_is_replaced_and_deleted_with_its_algorithms(store):
    store.benchmarks.put("b", {"title": "old"}, constant("Old", 1))
    store.benchmarks.put("b", {"title": "ñew", "floor": 1e-8}, merge([constant("A", 1), constant("B", 2)]))
    assert [stored.name for stored in store.algorithms.list("b")] == ["A", "B"]
    assert_identical(store.algorithms.load("b", ["B"]), constant("B", 2))
    assert store.benchmarks.all() == {"b": {"title": "ñew", "floor": 1e-8}}
    store.benchmarks.delete("b")
    assert (store.benchmarks.all(), store.algorithms.list("b")) == ({}, [])
