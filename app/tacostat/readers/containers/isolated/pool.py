"""The pool of processes that parse binary files. They are kept alive, as starting one costs more than a small file."""

import atexit
import marshal
import os
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tacostat.errors import InputError, TooLargeError, UnavailableError
from tacostat.readers.limits import MEGABYTE
from tacostat.readers.messages import NoTableError
from tacostat.settings import Settings
from tacostat.work_budget import checkpoint, waited

_BYTES_PER_VALUE = 150
_LEAST_MEMORY = 250 * MEGABYTE
_LEAST_SECONDS = 20
_NEARLY = 0.9
_POLL_SECONDS = 0.1
_CRASH_SIGNALS = {getattr(signal, name, None) for name in ("SIGABRT", "SIGSEGV", "SIGBUS", "SIGILL", "SIGFPE")}
_SCRIPT = Path(__file__).with_name("worker.py")
_slots = threading.BoundedSemaphore(4)
"""More than the long jobs that run at once, so that a small workbook does not wait for large ones."""
_idle: defaultdict[int, list["_Worker"]] = defaultdict(list)
"""By the owner's process id, so that a forked copy of this process starts its own."""


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-I", "-S", str(_SCRIPT), *filter(os.path.isabs, sys.path)]
        # Each further arena or thread would reserve some of the memory limit. HDF5 must load no plugin for a file.
        limits = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1", "HDF5_PLUGIN_PRELOAD": "::"}
        environment = {**os.environ, **limits}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        )
        assert self.process.stdin is not None and self.process.stdout is not None
        self.requests, self.answers = self.process.stdin, self.process.stdout
        self._reader = ThreadPoolExecutor(1)

    def accepts(self, request: tuple[Any, ...]) -> bool:
        """False if it had died before it saw the request, which is then not the file's fault."""
        try:
            self.requests.write(b"+")
            marshal.dump(request, self.requests)
            self.requests.flush()
        except OSError:
            return False
        return self.answers.read(1) == b"+"

    def answer(self) -> tuple[str, Any] | None:
        """Wait for the answer, unless the job is stopped. None if the worker has died."""
        # Windows cannot wait on a pipe with a time-out, so a thread does the reading.
        reading = self._reader.submit(marshal.load, self.answers)
        while not wait([reading], _POLL_SECONDS).done:
            waited(_POLL_SECONDS)
        with suppress(EOFError):
            answer: tuple[str, Any] = marshal.loads(reading.result())
            return answer
        return None

    def stop(self) -> None:
        self.process.kill()
        self._reader.shutdown()
        with suppress(OSError):
            self.requests.close()
        self.answers.close()
        self.process.wait()


def warm_up() -> None:
    """Start a worker without waiting for it, so that the first workbook need not."""
    if not _idle[os.getpid()]:
        _idle[os.getpid()].append(_Worker())


def parse(
    parser: str, data: bytes, *arguments: object, settings: Settings, meanwhile: Callable[[], object] | None = None
) -> tuple[str, Any]:
    """Call `parse` of this module in a worker. The outcome is the parser's own, "damaged" or "exhausted".

    This process calls `meanwhile` instead of only waiting.
    """
    memory = max(_LEAST_MEMORY, _BYTES_PER_VALUE * settings.max_values)
    seconds = _LEAST_SECONDS + 4 * len(data) / MEGABYTE
    request = str(_SCRIPT.with_name(f"{parser}.py")), (data, *arguments), memory, seconds
    with _slot():
        # A worker that was ended from outside says nothing about the file, which gets a second try.
        for _ in range(2):
            worker, start = _accepting(request), time.monotonic()
            answer: tuple[str, Any] | None = None
            try:
                if meanwhile:
                    meanwhile()
                if (answer := worker.answer()) is not None:
                    return answer
                if _crashed(worker.process.wait()) or time.monotonic() - start > _NEARLY * seconds:
                    return "exhausted", None
            finally:
                if answer is None or answer[0] == "exhausted":
                    worker.stop()
                else:
                    _idle[os.getpid()].append(worker)
    raise UnavailableError(
        "The process that opens this kind of file was stopped from outside, as when the machine runs out of memory. "
        "Try again."
    )


def failure(outcome: str, path: str, kind: str) -> InputError:
    """The error for a file that a parser gave up on."""
    if outcome == "cells":
        return TooLargeError(f"{path} holds more values than the limit. Save only the results that you compare.")
    if outcome == "exhausted":
        return NoTableError(f"{path} takes too much memory or time to open, or is damaged. Save only the results.")
    return NoTableError(f"{path} could not be opened as {kind}: it is damaged or cut short.")


@contextmanager
def _slot() -> Iterator[None]:
    checkpoint()
    while not _slots.acquire(timeout=_POLL_SECONDS):
        waited(0)
    try:
        yield
    finally:
        _slots.release()


def _crashed(status: int) -> bool:
    """Whether the worker ended itself. Windows reports a crash as 3 or as an NTSTATUS error."""
    return status == 3 or status >= 0xC0000000 or -status in _CRASH_SIGNALS


def _accepting(request: tuple[Any, ...]) -> _Worker:
    while True:
        try:
            worker, fresh = _idle[os.getpid()].pop(), False
        except IndexError:
            worker, fresh = _Worker(), True
        if worker.accepts(request):
            return worker
        worker.stop()
        if fresh:
            raise UnavailableError("The process that opens this kind of file could not start. Try again, or use CSV.")


@atexit.register
def _stop_idle() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.stop()
