"""The algorithms that everyone may compare against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from tacostat.errors import NotFoundError, unknown_name
from tacostat.results import Results, Source
from tacostat.results.merge import concatenate
from tacostat.store.database import Database
from tacostat.store.encoding import decode, decode_merged, encode
from tacostat.store.models import AlgorithmRow, PartRow


@dataclass(frozen=True)
class StoredAlgorithm:
    name: str
    source: Source
    runs: dict[int | None, int]
    """The most runs in one cell, by dimension."""
    fingerprint: str
    """Whatever tells the writer that it need not store these results again."""

    @property
    def dimensions(self) -> tuple[int, ...]:
        return tuple(sorted(dimension for dimension in self.runs if dimension is not None))


class Algorithms:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, benchmark: str, results: Results, fingerprint: str) -> None:
        """Store each algorithm of `results` in place of any with its name: all of them, or none."""
        with self._database.transaction(write=True) as session:
            write_algorithms(self._database, session, benchmark, results, fingerprint)

    def load(self, benchmark: str, names: Sequence[str], dimension: int | None = None) -> Results:
        """Load algorithms in the order of `names`. Results that state no dimension belong to every dimension."""
        with self._database.transaction() as session:
            ids = dict(session.execute(select(AlgorithmRow.name, AlgorithmRow.id).filter_by(benchmark=benchmark)).all())
            for name in names:
                if name not in ids:
                    raise NotFoundError(unknown_name(f"stored algorithm of {benchmark} named", name, ids))
            wanted = list(dict.fromkeys(ids[name] for name in names))
            return _whole(session, wanted) if dimension is None else _at_dimension(session, wanted, dimension)

    def delete(self, benchmark: str, names: Sequence[str]) -> None:
        with self._database.transaction(write=True) as session:
            session.execute(delete(AlgorithmRow).filter_by(benchmark=benchmark).where(AlgorithmRow.name.in_(names)))

    def list(self, benchmark: str) -> list[StoredAlgorithm]:
        """List a benchmark's algorithms in the order in which they were first stored."""
        query = select(AlgorithmRow.name, AlgorithmRow.summary, AlgorithmRow.fingerprint).order_by(AlgorithmRow.id)
        with self._database.transaction() as session:
            return [
                StoredAlgorithm(name, Source(**summary["source"]), dict(summary["runs"]), fingerprint)
                for name, summary, fingerprint in session.execute(query.filter_by(benchmark=benchmark))
            ]


def write_algorithms(database: Database, session: Session, benchmark: str, results: Results, fingerprint: str) -> None:
    for name in results.algorithms:
        one = results.select(algorithms=[name])
        dimensions = dict.fromkeys(part.dimension for part in one.slices)
        parts = {dimension: one.where(_at(one, dimension)) for dimension in dimensions}
        columns = {
            "fingerprint": fingerprint,
            "summary": {
                "source": one.sources[name].credit(),
                "runs": [[dimension and int(dimension), _most_runs(part)] for dimension, part in parts.items()],
            },
            "outline": encode(replace(one, values=one.values[:0])),
        }
        # The upsert also locks the row, so two writers of one algorithm take turns.
        upsert = (
            database.backend.insert(AlgorithmRow)
            .values(benchmark=benchmark, name=name, **columns)
            .on_conflict_do_update(index_elements=["benchmark", "name"], set_=columns)
        )
        row_id = session.scalar(upsert.returning(AlgorithmRow.id))
        session.execute(delete(PartRow).where(PartRow.algorithm_id == row_id))
        session.add_all(PartRow(algorithm_id=row_id, dimension=d, results=encode(part)) for d, part in parts.items())


def _at_dimension(session: Session, ids: list[int], dimension: int) -> Results:
    query = select(PartRow.algorithm_id, PartRow.id, PartRow.results).where(
        PartRow.algorithm_id.in_(ids), or_(PartRow.dimension == dimension, PartRow.dimension.is_(None))
    )
    found = session.execute(query.execution_options(binary=True))
    # Sorted here: SQLite would copy every value through its sorter.
    rows = sorted(found, key=lambda row: (ids.index(row.algorithm_id), row.id))
    results = decode_merged(row.results for row in rows)
    if results.dimensions and any(part.dimension is None for part in results.slices):
        return results.reslice(lambda part: replace(part, dimension=dimension))
    return results


def _whole(session: Session, ids: list[int]) -> Results:
    outlines = session.execute(select(AlgorithmRow.id, AlgorithmRow.outline).where(AlgorithmRow.id.in_(ids)))
    wholes = {}
    for row_id, data in outlines:
        outline = decode(data)
        wholes[row_id] = replace(outline, values=np.empty(len(outline.slice_codes)))
    for part in session.scalars(select(PartRow).where(PartRow.algorithm_id.in_(ids))):
        whole = wholes[part.algorithm_id]
        whole.values[_at(whole, part.dimension)] = decode(part.results).values
    return concatenate([wholes[row_id] for row_id in ids])


def _at(results: Results, dimension: int | None) -> NDArray[np.bool_]:
    return np.array([part.dimension == dimension for part in results.slices]).take(results.slice_codes)


def _most_runs(results: Results) -> int:
    return max(int(results.run_counts(part).max(initial=0)) for part in results.slices)
