import asyncio
import gc
import gzip
import io
import threading
import time
import weakref
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from unittest.mock import Mock

import numpy as np
import pytest
from fastapi.testclient import TestClient
from propcache.api import cached_property
from starlette.requests import ClientDisconnect

from tacostat.errors import InputError, UnavailableError
from tacostat.readers import Upload
from tacostat.readers.containers.archives import unpack
from tacostat.readers.containers.file import File
from tacostat.readers.limits import Allowance
from tacostat.results import Results
from tacostat.settings import Settings
from tacostat.store.saved import Content
from tacostat.web.admission import Admission
from tacostat.web.application import create_app
from tacostat.work_budget import checked, checkpoint, expect, supervised, track, waited
from tests.store.samples import ROOMY
from tests.web.accounts import quick_start, save, with_cookie, with_token  # noqa: F401
from tests.web.forms import upload


def small_zip_of_much():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("results.csv", b"0" * 2**22)
    return Upload("results.zip", packed.getvalue())


@pytest.mark.parametrize(
    ("seconds", "uploads"), [(5, []), (0, [Upload("a", bytes(2**22))]), (0, [small_zip_of_much()])]
)
def test_heavy_jobs_take_turns_and_leave_room_for_light_ones(seconds, uploads):
    admission = Admission(Settings(max_heavy_jobs=1))
    release, started = threading.Event(), []

    def heavy():
        waited(seconds)
        expect(1, "stored byte")
        started.append(release.is_set())
        assert release.wait(60)

    async def crowd():
        pending = {asyncio.create_task(admission.run(heavy, uploads)) for _ in range(10)}
        while len(pending) > 3:
            refused, pending = await asyncio.wait(pending, return_when=asyncio.FIRST_COMPLETED)
            assert all(isinstance(job.exception(), UnavailableError) for job in refused)
        assert await asyncio.gather(*(admission.run(lambda: 1) for _ in range(32))) == [1] * 32
        release.set()
        await asyncio.gather(*pending)
        await admission.run(heavy, uploads)

    asyncio.run(crowd())
    assert len(started) == 4
    assert started.count(False) <= 1


def test_heavy_jobs_end_when_their_client_has_gone():
    admission = Admission(Settings(max_heavy_jobs=1))

    def long():
        for _ in checked(range(3_000)):
            time.sleep(0.01)

    async def gone():
        return True

    async def crowd():
        jobs = (admission.run(long, heavy=True, client_is_gone=gone) for _ in range(3))
        assert [type(end) for end in await asyncio.gather(*jobs, return_exceptions=True)] == [ClientDisconnect] * 3
        assert (
            await asyncio.gather(*(admission.run(lambda: time.sleep(0.05), heavy=True) for _ in range(3))) == [None] * 3
        )

    asyncio.run(crowd())


def test_a_small_upload_does_not_queue_behind_larger_ones():
    admission, release = Admission(Settings()), threading.Event()

    async def crowd():
        larger = asyncio.gather(
            *(admission.run(lambda: release.wait(5), [Upload("a", bytes(2**20))]) for _ in range(20))
        )
        await asyncio.sleep(0)
        await admission.run(release.set, [Upload("a", bytes(100))])
        return await larger

    assert all(asyncio.run(crowd()))


def test_a_step_that_cannot_be_stopped_is_refused_before_it_starts():
    with pytest.raises(InputError, match="longer than the 30 seconds"):
        asyncio.run(Admission(Settings()).run(lambda: expect(10**9, "parsed cell")))


@pytest.mark.parametrize(("steps", "is_long"), [(15, False), (10_000, True)])
def test_a_loop_changes_lane_as_soon_as_its_pace_shows_that_it_is_long(steps, is_long):
    admission = Admission(Settings(max_heavy_jobs=1))

    def first_steps():
        for _ in islice(track(range(steps), ""), 15):
            end = time.thread_time() + 0.01
            while time.thread_time() < end:
                pass

    async def beside_a_full_lane():
        release = threading.Event()
        heavy = asyncio.gather(*(admission.run(lambda: release.wait(60), heavy=True) for _ in range(3)))
        while not admission.is_heavy_lane_full():
            await asyncio.sleep(0.01)
        (end,) = await asyncio.gather(admission.run(first_steps), return_exceptions=True)
        release.set()
        await heavy
        return end

    assert isinstance(asyncio.run(beside_a_full_lane()), UnavailableError) == is_long


def test_waiting_uses_none_of_a_jobs_time():
    def wait():
        time.sleep(0.4)
        checkpoint()

    asyncio.run(Admission(Settings(max_work_seconds=0.2)).run(wait))


def test_no_handler_of_bad_input_swallows_the_end_of_a_job():
    def stubborn():
        for _ in range(1_000):
            with suppress(Exception):
                waited(1)

    with pytest.raises(InputError, match="longer than"):
        asyncio.run(Admission(Settings()).run(stubborn))


def test_a_transaction_is_never_cut():
    store, steps = create_app(Settings()).state.context.store, []

    def save_late():
        with store.database.transaction(write=True):
            waited(100)
            expect(10**9, "parsed cell")
        steps.append("committed")
        waited(100)

    with pytest.raises(InputError, match="longer than"):
        asyncio.run(Admission(Settings()).run(save_late))
    assert steps == ["committed"]


def test_one_jobs_cached_property_holds_up_no_other():
    entered, release = threading.Event(), threading.Event()

    class Study:
        @cached_property
        def slow(self):
            if entered.is_set():
                return release.set()
            entered.set()
            return release.wait(20)

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(lambda: Study().slow)
        entered.wait(20)
        assert Study().slow is None
        assert first.result()


def test_a_long_report_ends_with_remedies_that_work():
    client = TestClient(create_app(Settings(max_work_seconds=2)))
    rows = np.random.default_rng(0).random((30, 200))
    lines = [",".join(["alg", *(f"F{i + 1}" for i in range(200))])]
    lines += [",".join([f"A{i}", *map(str, row)]) for i, row in enumerate(rows)]
    post = partial(client.post, "/api/v1/reports/bayesian", files={"file": ("r.csv", "\n".join(lines))})
    refused = post(data={"samples": "1000000"})
    assert refused.status_code == 422
    assert "allows. Name a control, or ask for fewer samples, or compare fewer" in refused.json()["detail"]
    assert post(data={"samples": "1000", "control": "A0"}).status_code == 200


@pytest.mark.parametrize("test", ["lilliefors", "bayesian-signed-rank"])
def test_minutes_of_work_on_one_test_are_ended(test):
    client = TestClient(create_app(Settings(max_work_seconds=0.5)))
    refused = client.post(f"/api/v1/tests/{test}", json={"x": list(range(50_000)), "samples": 1_000_000})
    assert (refused.status_code, "fewer samples" in refused.json()["detail"]) == (422, True)


def test_a_full_queue_answers_503_while_the_health_check_answers():
    app = create_app(Settings(max_heavy_jobs=1, max_waiting_jobs=1))
    client, release = TestClient(app), threading.Event()

    async def crowd():
        jobs = [asyncio.create_task(app.state.admission.run(lambda: release.wait(60))) for _ in range(4)]
        await asyncio.sleep(0)
        answers = client.post("/api/v1/reports/mean", files=upload()), client.get("/healthz")
        release.set()
        await asyncio.gather(*jobs)
        return answers

    busy, health = asyncio.run(crowd())
    assert (busy.status_code, busy.headers["retry-after"], health.status_code) == (503, "2", 200)
    assert client.post("/api/v1/reports/mean", files=upload()).status_code == 200


def test_a_full_heavy_lane_refuses_large_uploads_unparsed_and_large_saved_results_unloaded(monkeypatch):
    app = create_app(Settings(max_heavy_jobs=1))
    ana, release = with_token(app, "ana"), threading.Event()
    browser, small = with_cookie(app, "ana"), save(ana).json()["id"]
    content = Content("Large", None, Results.from_array(np.zeros(1_500_000), ["A"], ["p"]))
    large = app.state.context.store.saved_by(1).add(content, ROOMY).id

    def statuses(saved_id):
        answers = [
            ana.post("/api/v1/inspect", data={"saved": saved_id}),
            ana.get(f"/api/v1/results/{saved_id}?format=csv"),
            ana.put(f"/api/v1/results/{saved_id}", data={"name": "Renamed"}),
            browser.get(f"/my-results/{saved_id}"),
        ]
        return {answer.status_code for answer in answers}

    async def crowd():
        jobs = asyncio.gather(*(app.state.admission.run(lambda: release.wait(60), heavy=True) for _ in range(3)))
        while not app.state.admission.is_heavy_lane_full():
            await asyncio.sleep(0.01)
        try:
            assert statuses(small) == {200}
            with monkeypatch.context() as patch:
                patch.setattr("tacostat.store.saved.decode", None)
                assert statuses(large) == {503}
            unparsable = {"content": bytes(2**22), "headers": {"Content-Type": "multipart/form-data; boundary=b"}}
            assert ana.post("/api/v1/reports/mean", **unparsable).status_code == 503
        finally:
            release.set()
        await jobs

    asyncio.run(crowd())
    assert statuses(large) == {200}


def test_what_a_long_job_leaves_in_a_cycle_is_freed():
    left = []

    def work():
        cycle = [np.zeros(10)]
        cycle.append(cycle)
        left.append(weakref.ref(cycle[0]))
        waited(0.2)

    async def run_and_wait():
        await Admission(Settings()).run(work)
        async with asyncio.timeout(20):
            while left[0]() is not None:
                await asyncio.sleep(0.05)

    gc.disable()
    try:
        asyncio.run(run_and_wait())
    finally:
        gc.enable()


@pytest.mark.parametrize("name", ["results.zip", "results.csv.gz"])
def test_unpacking_one_large_file_can_be_stopped(name):
    data = small_zip_of_much().data if name.endswith("zip") else gzip.compress(b"0" * 2**22)
    supervisor = Mock()
    with supervised(supervisor):
        (file,) = unpack(File(name, lambda: data), Allowance(Settings()))
        assert len(file.read()) == 2**22
    assert supervisor.check.call_count > 4
