"""Timing one call through each interface, and one call of a peer. Memory is read from /proc, so this needs Linux."""

import http.client
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import httpx2

ROOT = Path(__file__).parent.parent
TACOSTAT = str(Path(sys.executable).with_name("tacostat"))

Fields = Mapping[str, str | list[str]]
Timed = Callable[[], float]


class RefusedError(Exception):
    """The server would not do this work."""


def side_by_side(calls: Sequence[Timed], seconds: float) -> list[float]:
    """Median times. The calls take turns, so that a noisy moment hits them all; the first round only warms up."""
    warm_up = [call() for call in calls]
    rounds = min(25, max(3, int(seconds / sum(warm_up)))) if sum(warm_up) < 4 * seconds else 1
    return [median(times) for times in zip(*([call() for call in calls] for _ in range(rounds)), strict=True)]


def series(call: Timed, length: int = 10) -> Timed:
    """Repeat a call with nothing in between, and give its mean time."""
    return lambda: sum(call() for _ in range(length)) / length


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    connection: http.client.HTTPConnection

    def post(self, path: str, files: Mapping[str, Path], fields: Fields, *, as_page: bool = False) -> Timed:
        """From the request's first byte to the answer's last."""
        parts = {name: (file.name, file.read_bytes()) for name, file in files.items()}
        request = httpx2.Request("POST", "http://127.0.0.1", data=fields, files=parts or None)
        headers = {"Content-Type": request.headers["Content-Type"], **({"HX-Request": "true"} if as_page else {})}
        return self.send(path, request.read(), headers)

    def send(self, path: str, body: bytes, headers: Mapping[str, str]) -> Timed:
        def call() -> float:
            self.connection.close()  # The server drops a connection that idles while a slow peer runs.
            self.connection.connect()
            start = time.perf_counter()
            self.connection.request("POST", path, body, dict(headers))
            response = self.connection.getresponse()
            answer = response.read()
            seconds = time.perf_counter() - start
            if response.status != 200:
                raise RefusedError(f"{response.status} {answer[:300]!r}")
            return seconds

        return call

    def peak_megabytes(self) -> float:
        """The peak resident memory of the server and its workbook readers, since this was last asked."""
        pid = self.process.pid
        children = [c for task in Path(f"/proc/{pid}/task").iterdir() for c in (task / "children").read_text().split()]
        kilobytes = 0
        for folder in (Path(f"/proc/{process}") for process in (pid, *children)):
            kilobytes += sum(map(int, re.findall(r"VmHWM:\s+(\d+)", (folder / "status").read_text())))
            (folder / "clear_refs").write_text("5")
        return kilobytes * 1024 / 1e6


@contextmanager
def serving() -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([TACOSTAT, "serve", "--port", str(port)], stdout=quiet, stderr=quiet) as process:
        try:
            for _ in range(300):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            time.sleep(5)  # It loads its libraries in the background.
            yield Server(process, http.client.HTTPConnection("127.0.0.1", port, timeout=600))
        finally:
            process.terminate()


def in_process(work: Callable[[], object]) -> Timed:
    def call() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return call


def command(*words: str | Path) -> Timed:
    """A whole process, from start to exit."""

    def call() -> float:
        start = time.perf_counter()
        subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return time.perf_counter() - start

    return call


@contextmanager
def peer(environment: str) -> Iterator[Callable[[str, Path], Timed]]:
    """A warm process in `.venv-<environment>`, and a way to time its jobs."""
    words = [ROOT / f".venv-{environment}/bin/python", ROOT / "bench/peers.py"]
    variables = {**os.environ, "MPLBACKEND": "agg"}
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True, env=variables
    ) as process:

        def job(name: str, path: Path) -> Timed:
            def call() -> float:
                assert process.stdin and process.stdout
                print(json.dumps([name, str(path)]), file=process.stdin, flush=True)
                return float(process.stdout.readline())

            return call

        yield job
