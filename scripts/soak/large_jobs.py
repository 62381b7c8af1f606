"""One worker with the largest inputs: changed on the page, abandoned, and running beside small requests."""

import html
import json
import re
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import httpx2

from bench import large_inputs
from scripts.soak.client import Outcome, table
from scripts.soak.servers import Server
from tacostat.errors import InputError
from tacostat.readers import Upload
from tacostat.service.context import Context
from tacostat.service.reporting import download_report
from tacostat.service.requests import ReportRequest
from tacostat.web.warming import warm_up
from tacostat.work_budget import OverdueError, supervised

_CLICKS = 8
_WAIT_SECONDS = 2.5
_READING_SECONDS = 0.5
"""How long a visitor looks at a report before changing it."""
_MOST_MEGABYTES = {"15,300 logs of 1,000 rows": 1_000, "One CSV of 4.5 million rows": 600}
_IN_PLACE = {"In-Place": "true"}


@dataclass(frozen=True)
class Job:
    title: str
    report: str
    file: large_inputs.File
    options: dict[str, str] = field(default_factory=dict)
    is_endless: bool = False

    def request(self, client: httpx2.Client) -> httpx2.Request:
        address = f"/api/v1/reports/{self.report}"
        return client.build_request("POST", address, files={"file": self.file}, data=self.options)


@cache
def _jobs() -> list[Job]:
    with ProcessPoolExecutor() as pool:
        uploads = {title: pool.submit(make, 0) for title, make in large_inputs.LARGEST.items()}
        uploads["5,000 logs of 20 rows"] = pool.submit(large_inputs.logs, (10, 10, 50, 20))
        workbook = pool.submit(large_inputs.workbook, 20, 300, 100)
    wide, many = table(0, algorithms=500, problems=30)["file"], table(0, algorithms=50, problems=300)["file"]
    return [
        *(Job(title, "paper", made.result()) for title, made in uploads.items()),
        Job("a workbook of 600,000 values", "mean", workbook.result()),
        Job("`posthoc` on 500 × 30 for Word", "posthoc", wide, {"format": "docx"}),
        Job("`posthoc` on 500 × 30 for Excel", "posthoc", wide, {"format": "xlsx"}),
        Job("`bayesian`", "bayesian", many, {"samples": "1000000"}, is_endless=True),
        Job("`assumptions`", "assumptions", many, {"samples": "1000000"}, is_endless=True),
    ]


def on_the_page(server: Server) -> list[Outcome]:
    """Post each large upload to the page, then change an option of `paper`, and then the report."""
    client, outcomes = _warmed(server), []
    state = _state(client.get("/generic").content)
    for job in (job for job in _jobs() if job.report == "paper"):
        server.peak_mb()
        first = client.post("/generic", data={"state": state}, files={"file": job.file}, headers=_IN_PLACE)
        peak, boundary = server.peak_mb(), first.raise_for_status().headers["content-type"].partition("=")[2]
        _, page, snapshot, _ = first.content.split(f"--{boundary}".encode())
        sent = {"snapshot": ("snapshot", snapshot.partition(b"\r\n\r\n")[2].removesuffix(b"\r\n"))}
        seconds = []
        for choices in ({"precision": ["4"]}, {"report": ["nonparametric"]}):
            time.sleep(_READING_SECONDS)
            data = {"state": _state(page), "change": json.dumps({"set": choices})}
            answer = client.post("/generic", data=data, files=sent, headers=_IN_PLACE).raise_for_status()
            if 'id="verdict"' not in answer.text:
                raise RuntimeError(f"The page shows no report on {job.title}.")
            seconds.append(answer.elapsed.total_seconds())
        measured = (
            f"`paper` in {first.elapsed.total_seconds():.1f} s and {peak:,.0f} MB; "
            f"a changed option in {seconds[0]:.2f} s, another report in {seconds[1]:.2f} s"
        )
        passed = max(seconds) < 0.5 and peak < _MOST_MEGABYTES.get(job.title, 600)
        outcomes.append(Outcome(f"The page: {job.title[0].lower()}{job.title[1:]}", measured, passed))
    return outcomes


class _Stopwatch:
    """Notes the processor time of each checkpoint, and ends an endless job."""

    def __init__(self, job: Job) -> None:
        self.times, self._limit = [time.thread_time()], _WAIT_SECONDS if job.is_endless else float("inf")

    def check(self, ahead: float = 0) -> None:
        self.times.append(time.thread_time())
        if self.times[-1] - self.times[0] > self._limit:
            raise OverdueError

    def count(self, seconds: float) -> None:
        self.check()


def longest_steps() -> Outcome:
    """A job stops at its next checkpoint, so its longest step bounds the delay, whenever its client leaves."""
    warm_up()
    longest = {}
    for job in _jobs():
        options = {name: [value] for name, value in job.options.items()}
        request, watch = ReportRequest.parse(job.report, options, [Upload(*job.file)]), _Stopwatch(job)
        with supervised(watch), suppress(InputError) if job.is_endless else nullcontext():
            download_report(request, Context())
        longest[job.title] = max(end - start for start, end in pairwise([*watch.times, time.thread_time()]))
    worst = max(longest, key=longest.__getitem__)
    return Outcome(
        f"The longest step that cannot be stopped, in {len(longest)} large jobs",
        f"{longest[worst]:.2f} s of processor time, in {worst}",
        longest[worst] < 0.5,
    )


def beside_small_requests(server: Server) -> Outcome:
    """For each large job, one visitor waits and then leaves. Another clicks eight times, and waits for no answer."""
    client = _warmed(server)
    small: dict[str, list[httpx2.Response]] = {"json": [], "png": []}
    afterwards = []

    def visit(job: Job, clicks: int) -> None:
        request = job.request(client)
        for _ in range(clicks):
            with suppress(ConnectionError), server.unanswered(request):
                time.sleep(_WAIT_SECONDS / clicks)

    for job in _jobs():
        with ThreadPoolExecutor(2) as pool:
            visitors = [pool.submit(visit, job, clicks) for clicks in (1, _CLICKS)]
            while not all(visitor.done() for visitor in visitors):
                for output, answers in small.items():
                    answers.append(_small(client, output, len(answers)).raise_for_status())
                time.sleep(0.1)
        for visitor in visitors:
            visitor.result()
        left = server.cpu_seconds()
        afterwards.append(server.cpu_seconds_once_idle() - left)
    slowest = {output: max(each.elapsed.total_seconds() for each in answers) for output, answers in small.items()}
    return Outcome(
        f"Each of those jobs is sent once by one client and {_CLICKS} times by another, and both leave",
        f"slowest of {len(small['json'])} meanwhile: a small report {slowest['json']:.2f} s, a small PNG "
        f"{slowest['png']:.2f} s; at most {max(afterwards):.2f} s of processor time afterwards",
        max(slowest.values()) < 1 and max(afterwards) < 0.5,
    )


def past_a_limit(server: Server) -> Outcome:
    answer = _warmed(server).post("/api/v1/reports/mean", files={"file": large_inputs.tables(600, 10_000)})
    status, seconds = answer.status_code, answer.elapsed.total_seconds()
    return Outcome("Six million values in 600 files", f"{status} after {seconds:.1f} s", status == 413 and seconds < 3)


def _warmed(server: Server) -> httpx2.Client:
    client = server.wait()
    _small(client, "png", 0).raise_for_status()
    return client


def _small(client: httpx2.Client, output: str, seed: int) -> httpx2.Response:
    options = {"format": output, "figure": "cd" if output == "png" else ""}
    return client.post("/api/v1/reports/posthoc", files=table(seed), data=options)


def _state(page: bytes) -> str:
    (value,) = re.findall(r'<input[^>]* id="state"[^>]* value="([^"]*)"', page.decode())
    return html.unescape(value)
