"""The processes under test. Each is started here, listens on loopback, and is stopped by its own id."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from select import select
from typing import Self

import httpx2

_CPU_TICKS = slice(11, 15)
_RESIDENT_PAGES = 21


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until(ready: Callable[[], bool], seconds: float = 180) -> float:
    """How long it took."""
    started = time.monotonic()
    while time.monotonic() - started < seconds:
        with suppress(httpx2.TransportError):
            if ready():
                return time.monotonic() - started
        time.sleep(0.1)
    raise TimeoutError(f"Still not ready after {seconds:g} seconds.")


class Server:
    """`tacostat serve` with default settings, but for those given."""

    def __init__(self, database_url: str, log: Path, workers: int = 1, **settings: str) -> None:
        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", log
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("TACOSTAT_")}
        own = {f"TACOSTAT_{name.upper()}": value for name, value in {"database_url": database_url, **settings}.items()}
        command = [sys.executable, "-m", "tacostat", "serve", "--port", str(port), "--workers", str(workers)]
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                command, env=inherited | own, stdout=output, stderr=output, start_new_session=True
            )
        self.client = httpx2.Client(base_url=self.url, timeout=900, trust_env=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.client.close()

    def wait(self) -> httpx2.Client:
        def healthy() -> bool:
            if self._process.poll() is not None:
                raise RuntimeError(f"The server did not start:\n{self.log.read_text()[-3000:]}")
            return self.client.get("/healthz").is_success

        wait_until(healthy)
        return self.client

    def kill(self) -> None:
        """With its workers, which are in the process group that it leads."""
        if self._process.returncode is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def memory_mb(self) -> float:
        """The resident memory of the server and its descendants."""
        pages = sum(int(fields[_RESIDENT_PAGES]) for fields in _statistics(self._process.pid))
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def peak_mb(self) -> float:
        """The server's highest resident memory since the last call."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        Path(f"/proc/{self._process.pid}/clear_refs").write_text("5")
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        """The processor time of the server and its descendants, living or ended."""
        ticks = sum(int(count) for fields in _statistics(self._process.pid) for count in fields[_CPU_TICKS])
        return ticks / os.sysconf("SC_CLK_TCK")

    def cpu_seconds_once_idle(self) -> float:
        earlier = self.cpu_seconds()
        for _ in range(1_000):
            time.sleep(0.3)
            if (now := self.cpu_seconds()) - earlier < 0.015:
                return now
            earlier = now
        raise TimeoutError("The server is still at work after five minutes.")

    @contextmanager
    def unanswered(self, request: httpx2.Request) -> Iterator[Callable[[], bool]]:
        """Send a request, and disconnect on leaving. Gives a function that tells whether the answer has begun."""
        with closing(HTTPConnection(request.url.host, request.url.port, timeout=300)) as connection:
            connection.request(request.method, request.url.path, request.read(), dict(request.headers))
            yield lambda: bool(select([connection.sock], [], [], 0)[0])


def _statistics(pid: int) -> Iterator[list[str]]:
    """Give the fields of /proc/PID/stat that follow the name, for a process and its descendants."""
    with suppress(FileNotFoundError, ProcessLookupError):
        yield Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        for path in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(FileNotFoundError, ProcessLookupError):
                for child in path.read_text().split():
                    yield from _statistics(int(child))


class Postgres:
    """A cluster of its own, with PostgreSQL's default durability."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._port = folder, free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8")

    def start(self) -> None:
        options = f"-p {self._port} -k {self._folder} -c listen_addresses=127.0.0.1"
        self._run("pg_ctl", "-w", "-l", "log", "-o", options, "start")

    def stop(self) -> None:
        """As in a crash, with no checkpoint."""
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "-w", "-m", "immediate", "stop")

    def _run(self, program: str, *arguments: str) -> None:
        # Debian keeps the server's programs off the PATH.
        path = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        command = [str(path), "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True, timeout=180)


@contextmanager
def postgres() -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory() as folder:
        cluster = Postgres(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()
