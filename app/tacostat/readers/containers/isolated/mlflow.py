"""The runs in MLflow's SQLite database."""

import sqlite3
from contextlib import closing
from typing import Any

_TABLES = {"experiments", "runs", "params", "latest_metrics"}


def parse(data: bytes) -> tuple[str, Any]:
    with closing(sqlite3.connect(":memory:")) as database:
        # A database in memory cannot be in write-ahead mode, which these two bytes of the header state.
        database.deserialize(data[:18] + b"\1\1" + data[20:])
        database.execute("PRAGMA trusted_schema = OFF")
        tables = database.execute("SELECT name FROM sqlite_master WHERE type='table'")
        if not _TABLES.issubset(name for (name,) in tables):
            return "other", None
        runs = {
            run: {
                "experiment": str(experiment),
                "name": str(name or run),
                "status": str(status),
                "params": {},
                "metrics": {},
            }
            for run, experiment, name, status in database.execute(
                "SELECT run_uuid, experiments.name, runs.name, status FROM runs JOIN experiments USING (experiment_id) "
                "WHERE runs.lifecycle_stage = 'active' AND experiments.lifecycle_stage = 'active' ORDER BY start_time"
            )
        }
        for part, query in (
            ("params", "SELECT run_uuid, key, value FROM params"),
            ("metrics", "SELECT run_uuid, key, CASE WHEN is_nan THEN 'NaN' ELSE value END FROM latest_metrics"),
        ):
            for run, key, value in database.execute(query):
                found: Any = runs.get(run)
                if found is not None:
                    found[part][str(key)] = value
        return "runs", list(runs.values())
