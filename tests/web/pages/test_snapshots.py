import io
import json
import re
import zipfile
from email import message_from_bytes

import pytest
from playwright.sync_api import expect

from bench import large_inputs
from tacostat.readers import read
from tests.web.browser import choose, download, settle
from tests.web.forms import Form, upload

IN_PLACE = {"In-Place": "true"}
NAME, LOGS = large_inputs.logs((3, 6, 5, 400))


class Tab:
    """Has posted the logs once, and holds the state and the snapshot that came back."""

    def __init__(self, client):
        self.client = client
        empty = Form.open(client).fields["state"]
        first = client.post("/generic", data={"state": empty}, files=upload(LOGS, NAME), headers=IN_PLACE)
        message = message_from_bytes(f"Content-Type: {first.headers['content-type']}\r\n\r\n".encode() + first.content)
        page, self.snapshot = (part.get_payload(decode=True) for part in message.get_payload())
        self.state = Form(client, type("Page", (), {"text": page.decode()})).fields["state"]

    def post(self, files, address="/generic", **choices):
        change = json.dumps({"set": {name: [value] for name, value in choices.items()}})
        return self.client.post(address, data={"state": self.state, "change": change}, files=files, headers=IN_PLACE)

    def post_snapshot(self, address="/generic", **choices):
        return self.post(upload(self.snapshot, "blob", "snapshot"), address, **choices)


@pytest.fixture
def tab(client):
    return Tab(client)


@pytest.mark.parametrize(
    "choices",
    [{}, {"report": "convergence"}, {"report": "paper", "alpha": "0.1"}, {"rename": "Alg0=Ours"}, {"alpha": "7"}],
)
def test_the_page_is_the_same_from_the_snapshot_as_from_the_files(tab, choices, monkeypatch):
    monkeypatch.setattr("tacostat.web.pages.data.snapshots._FEW_BYTES", 10**9)
    expected = tab.post(upload(LOGS, NAME), **choices).text
    monkeypatch.setattr("tacostat.web.pages.data.sources.read", None)
    assert "How it was read" in expected
    assert tab.post_snapshot(**choices).text == expected


@pytest.mark.parametrize("output", ["json", "latex", "csv"])
def test_downloads_are_the_same(tab, output):
    address = f"/generic?format={output}"
    expected = tab.post(upload(LOGS, NAME), address, report="convergence")
    assert expected.is_success
    assert tab.post_snapshot(address, report="convergence").content == expected.content


@pytest.mark.parametrize(
    ("address", "choices"),
    [
        ("/generic", {"decimal": "comma"}),
        ("/generic", {"cells": "alg,F1\nX,1"}),
        ("/generic?format=zip", {}),
        ("/tests", {}),
    ],
)
def test_the_files_are_asked_for_where_the_snapshot_will_not_do(tab, address, choices):
    assert tab.post_snapshot(address, **choices).status_code == 409


def test_a_damaged_snapshot_or_one_of_another_version_is_not_used(tab):
    older = re.sub(rb'"version":"[^"]+"', b'"version":"0"', tab.snapshot)
    for snapshot in (b"", b"{}\n", tab.snapshot[:-200_000], tab.snapshot.partition(b"\n")[0] + b"\n", older):
        assert tab.post(upload(snapshot, "blob", "snapshot")).status_code == 409


def test_a_browser_has_its_files_read_only_when_they_or_their_reading_change(page, monkeypatch, tmp_path):
    readings = []
    monkeypatch.setattr("tacostat.web.pages.data.sources.read", lambda *given: readings.append(1) or read(*given))
    page.goto("/generic")
    choose(page, LOGS, NAME)
    expect(page.locator("#verdict")).to_contain_text("Alg")
    page.locator('[name="report"][value="convergence"]').dispatch_event("click")
    settle(page)
    page.locator("[data-figure]").first.scroll_into_view_if_needed()
    expect(page.locator("[data-figure] img:not(.stale)").first).to_be_visible()
    settle(page)
    assert len(readings) == 1

    bundle = zipfile.ZipFile(io.BytesIO(download(page, "#menu-report", "Everything", tmp_path).read_bytes()))
    assert LOGS in map(bundle.read, bundle.namelist())
    assert len(readings) == 2

    choose(page, large_inputs.logs((4, 6, 5, 400))[1], NAME)
    expect(page.locator(".output")).to_contain_text("Alg4")
    assert len(readings) == 3
