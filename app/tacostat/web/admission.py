"""Work runs off the event loop, in two lanes, so that long reports never keep short ones waiting."""

import asyncio
import io
import threading
import time
import zipfile
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import Full, Queue
from typing import TypeVar

from fastapi import Request
from starlette.requests import ClientDisconnect

from tacostat.errors import UnavailableError
from tacostat.readers import Upload
from tacostat.settings import Settings
from tacostat.web.memory import release_memory, trim_heap
from tacostat.work_budget import LONG_SECONDS, OverdueError, remedy, supervised

Answer = TypeVar("Answer")

HEAVY_BYTES = 2 * 2**20
_SMALL_BYTES = 2**18
_SHORT_SECONDS = 0.15
"""Jobs that have used more than this give way to those that have not."""
_TRIM_SECONDS = 0.1
_CHECK_SECONDS = 0.01
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2
"""After a refusal, the time that a job gets to write the page that explains it."""
_LIGHT_THREADS = 10
_HEAVY_PLACES_PER_JOB = 3
"""Each heavy job that runs may have two waiting behind it."""
_BUSY = "The server is busy with other reports. Try again in a few seconds."


class _AbandonedError(BaseException):
    """The client has left. It is no `Exception`, so that no handler takes it for a bad file and goes on."""


class _Lanes:
    """What the jobs of one worker share."""

    def __init__(self, settings: Settings) -> None:
        self.limit_seconds = settings.max_work_seconds
        self.heavy_places: Queue[None] = Queue(settings.max_heavy_jobs * _HEAVY_PLACES_PER_JOB)
        self.heavy_turns = threading.Semaphore(settings.max_heavy_jobs)
        self.running: set[_Job] = set()


class _Job:
    """Supervises one request's work. Its time is processor time, so that no refusal depends on other people's jobs."""

    def __init__(self, lanes: _Lanes) -> None:
        self.is_abandoned = False
        self.seconds = 0.0
        self._lanes = lanes
        self.is_heavy = False
        self._clock = self._next_check = self._next_trim = self._spared_until = 0.0

    def run(self, work: Callable[[], Answer], is_large: Callable[[], bool]) -> Answer:
        self._clock = time.thread_time()
        self._lanes.running.add(self)
        try:
            with supervised(self), remedy("Send less at once."):
                self._require_client()
                if is_large():
                    self._enter_heavy_lane()
                    release_memory()  # What short jobs left would add to this one's peak.
                return work()
        except _AbandonedError:
            raise ClientDisconnect from None
        finally:
            self._lanes.running.discard(self)
            if self.is_heavy:
                self._lanes.heavy_turns.release()
                self._lanes.heavy_places.get_nowait()

    def check(self, ahead: float = 0) -> None:
        if not ahead and time.monotonic() < self._next_check:
            return
        before, self._clock = self._clock, time.thread_time()
        self.count(self._clock - before)
        if self.seconds >= self._spared_until:
            self._require_time(ahead)
            if self.seconds + ahead > LONG_SECONDS and not self.is_heavy:
                self._enter_heavy_lane()
            self._give_way(self._clock - before)
        if self.is_heavy and self.seconds >= self._next_trim:
            # Receiving a large upload leaves holes in the heap, and so does each stage of reading it.
            trim_heap()
            self._next_trim = self.seconds + _TRIM_SECONDS
        self._next_check = time.monotonic() + _CHECK_SECONDS

    def count(self, seconds: float) -> None:
        self.seconds += seconds
        self._require_client()
        if self.seconds >= self._spared_until:
            self._require_time(0)

    def _require_client(self) -> None:
        if self.is_abandoned:
            raise _AbandonedError

    def _require_time(self, ahead: float) -> None:
        if self.seconds + ahead > self._lanes.limit_seconds:
            self._spared_until = self.seconds + _GRACE_SECONDS
            raise OverdueError(
                f"This takes longer than the {self._lanes.limit_seconds:g} seconds that the server allows."
            )

    def _give_way(self, step: float) -> None:
        """Pause while a shorter job runs, so that the longer ones together take at most half of the interpreter."""
        lengths = [job._length for job in self._lanes.running.copy()]
        if self._length > min(lengths):
            time.sleep(min(2 * step * sum(length >= self._length for length in lengths), _POLL_SECONDS * 2))

    @property
    def _length(self) -> int:
        """0 for a job that is short so far, 2 for one in the heavy lane, and 1 for those between."""
        return 2 if self.is_heavy else int(self.seconds > _SHORT_SECONDS)

    def _enter_heavy_lane(self) -> None:
        try:
            self._lanes.heavy_places.put_nowait(None)
        except Full:
            self._spared_until = self.seconds + _GRACE_SECONDS
            raise UnavailableError(_BUSY, retry_after=10) from None
        self._lanes.running.discard(self)
        try:
            while not self._lanes.heavy_turns.acquire(timeout=_POLL_SECONDS):
                self._require_client()
        except _AbandonedError:
            self._lanes.heavy_places.get_nowait()
            raise
        self.is_heavy = True
        self._lanes.running.add(self)


class Admission:
    """A job starts in the light lane unless its files are large, and moves to the heavy one after half a second."""

    def __init__(self, settings: Settings) -> None:
        self._lanes = _Lanes(settings)
        heavy_places = self._lanes.heavy_places.maxsize
        self._places = threading.Semaphore(heavy_places + settings.max_waiting_jobs)
        # Heavy jobs can hold at most `heavy_places` threads, so some are always left for light ones.
        self._for_small_uploads = ThreadPoolExecutor(heavy_places + _LIGHT_THREADS)
        # Small uploads do not queue behind the reading of larger ones.
        self._for_other_uploads = ThreadPoolExecutor(heavy_places + 2)

    async def run(
        self,
        work: Callable[[], Answer],
        uploads: Sequence[Upload] = (),
        heavy: bool = False,
        client_is_gone: Callable[[], Awaitable[bool]] | None = None,
    ) -> Answer:
        if not self._places.acquire(blocking=False):
            raise UnavailableError(_BUSY, retry_after=2)
        job = _Job(self._lanes)
        threads = self._for_small_uploads if _size(uploads) <= _SMALL_BYTES else self._for_other_uploads
        future = threads.submit(job.run, work, lambda: heavy or _is_large(uploads))
        future.add_done_callback(lambda _: self._places.release())
        answer = asyncio.wrap_future(future)
        # A page drops its request at each change of option, and what it no longer wants must not fill the lane.
        while client_is_gone and not job.is_abandoned:
            done, _ = await asyncio.wait([answer], timeout=_POLL_SECONDS)
            if done:
                break
            job.is_abandoned = await client_is_gone()
        try:
            return await answer
        finally:
            if job.seconds > _SHORT_SECONDS or job.is_heavy:
                # Later, so that the answer does not wait for it and the request's own memory is free by then.
                loop = asyncio.get_running_loop()
                loop.call_later(_POLL_SECONDS, loop.run_in_executor, None, release_memory)

    def is_heavy_lane_full(self) -> bool:
        return self._lanes.heavy_places.full()

    def close(self) -> None:
        for threads in (self._for_small_uploads, self._for_other_uploads):
            threads.shutdown(wait=False, cancel_futures=True)


async def run_admitted(
    request: Request, work: Callable[[], Answer], uploads: Sequence[Upload] = (), *, heavy: bool = False
) -> Answer:
    """Run `work` on a thread, or answer 503. `uploads` are those that it will read; `heavy` says that it is long."""
    admission: Admission = request.app.state.admission
    return await admission.run(work, uploads, heavy, request.is_disconnected)


def _size(uploads: Sequence[Upload]) -> int:
    return sum(len(upload.data) for upload in uploads)


def _is_large(uploads: Sequence[Upload]) -> bool:
    return _size(uploads) > HEAVY_BYTES or sum(map(_unpacked, uploads)) > HEAVY_BYTES


def _unpacked(upload: Upload) -> int:
    """Workbooks and archives are zips, whose index states what they unpack to."""
    try:
        with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return len(upload.data)
