"""One worker under load."""

import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from statistics import median

import httpx2

from scripts.soak.client import Outcome, is_busy, new_account, table
from scripts.soak.servers import Server

_REPORTS = ("mean", "ranking", "nonparametric", "posthoc", "runs")
_FORMATS = ("json", "latex", "xlsx")
_ALLOWED_GROWTH = 1.05
_HEAVY_CLIENTS = 12
_LONGEST_REFUSAL = 5


def many_clients(server: Server, clients: int, seconds: float) -> Outcome:
    client = server.wait()
    end = time.monotonic() + seconds

    def post(number: int) -> Counter[int]:
        statuses: Counter[int] = Counter()
        for turn, (report, output) in enumerate(zip(cycle(_REPORTS), cycle(_FORMATS), strict=False)):
            if time.monotonic() > end:
                break
            upload = table(turn * clients + number, runs=5)
            statuses[client.post(f"/api/v1/reports/{report}", files=upload, data={"format": output}).status_code] += 1
        return statuses

    memory = []
    with ThreadPoolExecutor(clients) as pool:
        counts = pool.map(post, range(clients))
        while time.monotonic() < end:
            memory.append(server.memory_mb())
            time.sleep(seconds / 100)
        statuses = sum(counts, Counter())
    # The first quarter holds the imports.
    quarter = len(memory) // 4
    early, late = median(memory[quarter : 2 * quarter]), median(memory[-quarter:])
    return Outcome(
        f"{clients} clients post reports for {seconds:g} s",
        f"{_tally(statuses)}; memory {early:.0f} MB in the second quarter, {late:.0f} MB in the last",
        set(statuses) <= {200, 503} and statuses[200] > 0 and late <= early * _ALLOWED_GROWTH,
    )


def heavy_reports(server: Server, seconds: float) -> Outcome:
    client = server.wait()
    many, samples = table(0, algorithms=50, problems=300), {"samples": "1000000"}
    large = table(0, algorithms=50, problems=300, runs=100)
    heavy = [("bayesian", many, samples), ("assumptions", many, samples), ("runs", large, {})]
    client.post("/api/v1/reports/nonparametric", files=table(0)).raise_for_status()
    end = time.monotonic() + seconds

    def post(number: int) -> list[httpx2.Response]:
        answers = []
        while time.monotonic() < end:
            report, files, options = heavy[number % len(heavy)]
            answers.append(client.post(f"/api/v1/reports/{report}", files=files, data=options))
            time.sleep(min(float(answers[-1].headers.get("Retry-After", 0)), seconds))
        return answers

    health, small = [], []
    with ThreadPoolExecutor(_HEAVY_CLIENTS) as pool:
        jobs = [pool.submit(post, number) for number in range(_HEAVY_CLIENTS)]
        while not all(job.done() for job in jobs):
            health.append(client.get("/healthz"))
            small.append(client.post("/api/v1/reports/nonparametric", files=table(len(small))))
            time.sleep(0.2)
    answers = [answer for job in jobs for answer in job.result()]
    slowest = [max(answer.elapsed.total_seconds() for answer in probes) for probes in (health, small)]
    refusal = max((answer.elapsed.total_seconds() for answer in answers if is_busy(answer)), default=0)
    return Outcome(
        f"{_HEAVY_CLIENTS} clients post a report that runs out of time or 1.5 million values",
        f"slowest of {len(small)}: `/healthz` {slowest[0]:.2f} s, a small report {slowest[1]:.2f} s; "
        f"heavy requests: {_tally(Counter(answer.status_code for answer in answers))}, "
        f"the slowest 503 after {refusal:.1f} s",
        max(slowest) < 1
        and all(probe.is_success for probe in health + small)
        and all(answer.is_success or is_busy(answer) or "server allows" in answer.text for answer in answers)
        and 0 < refusal < _LONGEST_REFUSAL,
    )


def sign_in_burst(server: Server, clients: int) -> Outcome:
    client = server.wait()
    login, _ = new_account(client)
    before = peak = server.memory_mb()
    with ThreadPoolExecutor(clients) as pool:
        jobs = [pool.submit(client.post, "/api/v1/tokens", json=login) for _ in range(clients)]
        while not all(job.done() for job in jobs):
            peak = max(peak, server.memory_mb())
            time.sleep(0.02)
    statuses = Counter(job.result().status_code for job in jobs)
    return Outcome(
        f"{clients} sign-ins at once from one address",
        f"{_tally(statuses)}; memory rose by {peak - before:.0f} MB at most",
        set(statuses) == {201} and peak - before < 200,
    )


def generated_requests(server: Server, examples: int, phases: str) -> Outcome:
    """Counted from the server's own log, so that a run that sent nothing cannot pass."""
    _, headers = new_account(server.wait())
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--checks", "not_a_server_error", "--phases", phases, "--seed", "0"]
    command += ["--max-examples", str(examples), "--request-timeout", "120"]
    command += ["--header", f"Authorization: {headers['Authorization']}"]
    # It could find its own token in the list, revoke it, and get no further than 401.
    command += ["--exclude-name", "DELETE /api/v1/tokens/{token_id}"]
    logged = server.log.stat().st_size
    run = subprocess.run(command, cwd=server.log.parent, capture_output=True, text=True, timeout=3600, check=False)
    if run.returncode:
        print(run.stdout[-5000:], run.stderr[-2000:], file=sys.stderr)
    statuses = Counter(map(int, re.findall(rb'HTTP/1\.1" (\d{3})', server.log.read_bytes()[logged:])))
    still_signed_in = server.client.get("/api/v1/results", headers=headers).is_success
    return Outcome(
        f"Schemathesis on our schema, signed in, {examples} examples an operation",
        f"{statuses.total():,} requests: {_tally(statuses)}",
        run.returncode == 0 and statuses.total() > examples and not statuses[500] and still_signed_in,
    )


def _tally(statuses: Counter[int]) -> str:
    return ", ".join(f"{count:,} × {status}" for status, count in sorted(statuses.items()))
