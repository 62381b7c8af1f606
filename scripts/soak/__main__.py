"""Prints the table in docs/deployment.md: `python -m scripts.soak [--long] [CHECK...]`."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.soak import failures, large_jobs, load
from scripts.soak.client import Outcome
from scripts.soak.servers import Server, postgres

CHECKS = (
    "clients",
    "sign-ins",
    "page",
    "steps",
    "beside",
    "limit",
    "schemathesis",
    "heavy",
    "kills",
    "outage",
    "replicas",
)


def measure(check: str, shared: Callable[[], Server], folder: Path, *, long: bool) -> Iterator[Outcome]:
    """Run one check. Those that need no settings or database of their own use the shared server."""
    sqlite, log = f"sqlite:///{folder / f'{check}.db'}", folder / f"{check}.log"
    match check:
        case "clients":
            yield load.many_clients(shared(), clients=32, seconds=60 if long else 15)
        case "sign-ins":
            yield load.sign_in_burst(shared(), clients=80 if long else 40)
        case "page":
            yield from large_jobs.on_the_page(shared())
        case "steps":
            yield large_jobs.longest_steps()
        case "beside":
            yield large_jobs.beside_small_requests(shared())
        case "limit":
            yield large_jobs.past_a_limit(shared())
        case "schemathesis":
            phases = "examples,coverage,fuzzing" if long else "fuzzing"
            yield load.generated_requests(shared(), examples=50 if long else 3, phases=phases)
        case "heavy":
            with Server(sqlite, log, max_work_seconds="30" if long else "3") as server:
                yield load.heavy_reports(server, seconds=30 if long else 3)
        case "kills":
            yield failures.kills("SQLite", sqlite, log, times=50 if long else 3)
            with postgres() as cluster:
                yield failures.kills("PostgreSQL", cluster.url, log, times=50 if long else 3)
        case "outage":
            with postgres() as cluster:
                yield failures.outage(cluster, log)
        case "replicas":
            with postgres() as cluster:
                yield failures.replicas(cluster, log)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.soak")
    parser.add_argument("checks", nargs="*", help=f"by default all: {', '.join(CHECKS)}")
    parser.add_argument("--long", action="store_true", help="50 kills, a minute of load and all of Schemathesis")
    arguments = parser.parse_args()
    if unknown := set(arguments.checks) - set(CHECKS):
        parser.error(f"unknown checks: {', '.join(sorted(unknown))}")
    print("| Check | Measured | Passed |\n|---|---|---|")
    passed = True
    with TemporaryDirectory() as folder, ExitStack() as servers:
        database, log = f"sqlite:///{folder}/shared.db", Path(folder, "shared.log")
        shared = cache(lambda: servers.enter_context(Server(database, log)))
        for check in arguments.checks or CHECKS:
            start = time.monotonic()
            for outcome in measure(check, shared, Path(folder), long=arguments.long):
                print(f"| {outcome.check} | {outcome.measured} | {'yes' if outcome.passed else 'NO'} |", flush=True)
                passed &= outcome.passed
            print(f"{check} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
