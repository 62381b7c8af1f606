"""How long work is stopped, queued and shown.

Work calls `checkpoint` between its steps, a few times a second or more. On the server that ends a job whose client has
left or whose time is up. Elsewhere it does nothing.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Literal, Protocol, TypeVar

from tacostat.errors import InputError

Item = TypeVar("Item")
Unit = Literal["parsed cell", "stored byte", "compared cell", "drawn weight"]

LONG_SECONDS = 0.5
"""A job that takes longer goes to the server's heavy lane."""

_SECONDS_EACH: dict[Unit, float] = {
    "parsed cell": 8e-6,
    "stored byte": 5e-8,
    "compared cell": 5e-6,
    "drawn weight": 8e-9,
}
"""The only estimates of cost. They queue or refuse work that has no checkpoint, or would show its length too late."""


class OverdueError(BaseException):
    """The job's time is up. It is no `Exception`, so that no handler takes it for a bad file and goes on."""


class Supervisor(Protocol):
    """What the server does at a job's checkpoints."""

    def check(self, ahead: float = 0) -> None:
        """Stop, queue or pause the job. Its next step will take `ahead` seconds."""

    def count(self, seconds: float) -> None:
        """Add time that another process has spent on the job. This may stop it, but never makes it wait."""


class Progress(Protocol):
    def __call__(self, items: Sequence[Item], description: str) -> Iterable[Item]: ...


_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)
_supervisor: ContextVar[Supervisor | None] = ContextVar("supervisor", default=None)


def checkpoint() -> None:
    """Let the server stop or queue this job. Hold no lock here: the job may wait for its turn."""
    if supervisor := _supervisor.get():
        supervisor.check()


def checked(items: Iterable[Item]) -> Iterator[Item]:
    """Loop with a checkpoint before each item."""
    for item in items:
        checkpoint()
        yield item


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    """Loop as `checked` does. The command shows a progress bar, and the server queues a loop that will be long."""
    progress, supervisor = _progress.get(), _supervisor.get()
    start = time.thread_time() if supervisor else 0
    for done, item in enumerate(checked(progress(items, description) if progress else items)):
        # A few items say too little about the rest to refuse the job, but enough to choose its lane.
        if supervisor and done and (spent := time.thread_time() - start) > 0.1 and spent * len(items) > 5 * done:
            supervisor.check(LONG_SECONDS)
            supervisor = None
        yield item


def expect(count: float, unit: Unit) -> None:
    """Announce a step that checkpoints cannot guard, so that it is queued or refused before it starts."""
    if supervisor := _supervisor.get():
        supervisor.check(count * _SECONDS_EACH[unit])


def waited(seconds: float) -> None:
    """Count a wait for a child process as this job's work, and stop the job if it is no longer wanted."""
    if supervisor := _supervisor.get():
        supervisor.count(seconds)


@contextmanager
def remedy(advice: str) -> Iterator[None]:
    """Turn the end of a job's time into a refusal that says what to reduce. Use it around a whole stage."""
    try:
        yield
    except OverdueError as error:
        raise InputError(f"{error} {advice} The tacostat command has no such limit.") from None


def supervised(supervisor: Supervisor) -> AbstractContextManager[None]:
    return _setting(_supervisor, supervisor)


def uninterrupted() -> AbstractContextManager[None]:
    """Pass over all checkpoints, as in a transaction."""
    return _setting(_supervisor, None)


def showing_progress(progress: Progress | None) -> AbstractContextManager[None]:
    return _setting(_progress, progress)


@contextmanager
def _setting(variable: ContextVar[Item], value: Item) -> Iterator[None]:
    earlier = variable.get()
    variable.set(value)
    try:
        yield
    finally:
        variable.set(earlier)
