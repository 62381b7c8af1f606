"""Seeded sequences of what a user can do, over a network that is slow or fails.

After each, the controls, the report and the download must agree with the API's answer for the model's state.
TESTS_RANDOM_USES sets how many sequences are tried.
"""

import json
import os
import random
import re
from contextlib import suppress
from copy import deepcopy

import httpx2
import pytest
from playwright.sync_api import Error, expect

from tests.web.browser import settle
from tests.web.pages.model import PASTED, PROBLEMS, SOURCES, TESTING_REPORTS, Model, table, values_of

ROUNDS = 12


class Network:
    """Passes, holds or fails the page's posts."""

    def __init__(self, page):
        self.mode, self.held = "quick", []
        page.route(re.compile("/(generic|benchmark)"), self._handle)

    def _handle(self, route):
        if self.mode == "quick" or route.request.method == "GET":
            route.continue_()
        elif self.mode == "slow":
            self.held.append(route)
        elif self.mode == "down":
            route.abort()
        else:
            route.fulfill(status=502, content_type="text/html", body="<h1>Bad gateway</h1>")

    def recover(self):
        """Let the held posts through, the newest first. The page has given up most of them."""
        self.mode = "quick"
        while self.held:
            with suppress(Error):
                self.held.pop().continue_()


class User:
    """Acts on the page that is shown, which may be behind the model."""

    def __init__(self, page, rng):
        self.page, self.rng = page, rng
        self.model, self.shown, self.last_read = Model(), Model(), Model()
        self.names_typed = 0
        self.removable = []
        """The files in the page's list that are still in use."""

    def possible_actions(self):
        shown, actions = self.shown, [self.add_file, self.paste, self.choose_report, self.set_precision]
        if shown.report in TESTING_REPORTS:
            actions += [self.set_level, self.set_method]
        if shown.page == "benchmark":
            actions += [self.tick_rival] * 2
        if shown.algorithms:
            actions += [self.replace_files, self.rename, self.rename, self.tick_algorithm, self.tick_problem]
            actions += [self.set_direction, self.switch_direction, self.switch_direction]
        if shown.algorithms and shown.report == "paper":
            actions += [self.say_which_is_mine] * 3
        return actions + [self.remove_file] * bool(self.removable)

    def add_file(self):
        if unused := [name for name in SOURCES if name not in (PASTED, *self.model.files)]:
            self.model.files.append(self.rng.choice(unused))
            self._choose("#more-file" if self.shown.files else "#file", self.model.files[-1])
            if not self.shown.files:
                del self.model.files[:-1]

    def replace_files(self):
        self.model.files = [self.rng.choice([name for name in SOURCES if name != PASTED])]
        self.removable = []
        self._choose("#file", self.model.files[0])

    def remove_file(self):
        name = self.removable.pop(self.rng.randrange(len(self.removable)))
        self.page.get_by_role("button", name=f"Remove {name}").first.click()
        self.model.files.remove(name)

    def paste(self):
        self.model.pasted = self.rng.choice([None, 0, 1, 2])
        self.page.fill("#cells", "" if self.model.pasted is None else table(PASTED, self.model.pasted))

    def choose_report(self):
        self.model.options["report"] = self.rng.choice(["paper", "paper", "mean", "ranking", "nonparametric"])
        self.page.check(f"#report-{self.model.report}")

    def set_precision(self):
        self._type("precision", ["", "1", "5"])

    def set_level(self):
        self._type("alpha", ["", "0.01", "0,1"])

    def set_method(self):
        self.model.options["method"] = self.rng.choice(["", "classic"])
        self.page.select_option("#option-method", self.model.options["method"])

    def tick_rival(self):
        name = self.rng.choice(["DE", "PSO"])
        self.model.stored ^= {name}
        self.page.set_checked(f'[name="stored"][value="{name}"]', name in self.model.stored)

    def rename(self):
        algorithm = self.rng.choice(self.shown.algorithms)
        self.names_typed += 1
        self.model.facts["name", algorithm] = f"Mine k={self.names_typed}"
        self.page.get_by_label(f"Name of {algorithm}").fill(self.model.name(algorithm))
        self.page.keyboard.press("Enter")

    def tick_algorithm(self):
        algorithm = self.rng.choice(self.shown.algorithms)
        self._tick(algorithm, self.shown.name(algorithm))

    def tick_problem(self):
        self._tick(*[self.rng.choice(PROBLEMS[:3])] * 2)

    def set_direction(self):
        self.model.facts["direction"] = self.rng.choice(["", "min", "max"])
        self.page.select_option("#option-direction", self.model.facts["direction"])

    def switch_direction(self):
        if (button := self.page.locator("#direction button")).count():
            self.model.facts["direction"] = "max" if "higher" in button.inner_text() else "min"
            button.click()

    def say_which_is_mine(self):
        if self.shown.kept and self.page.locator("#option-control").count():
            self.model.facts["mine"] = self.rng.choice(self.shown.kept)
            self.page.select_option("#option-control", self.shown.name(self.model.facts["mine"]))

    def reload(self):
        self.page.reload()

    def visit_help_and_go_back(self):
        self._follow("Help")
        self.page.go_back()

    def visit_my_results_and_return(self):
        self._follow("My Results")
        self._follow(self.model.page.capitalize())

    def change_page(self):
        self.model.page = "benchmark" if self.model.page == "generic" else "generic"
        self._follow(self.model.page.capitalize())

    def caught_up(self):
        """Wait for the page to show the model, and open every panel."""
        settle(self.page)
        self.model.after(self.last_read)
        self.shown, self.removable = deepcopy(self.model), list(self.model.files)
        self.last_read = self.shown if self.shown.algorithms else self.last_read
        self.page.evaluate("document.querySelectorAll('.fold').forEach(fold => fold.open = true)")

    def _follow(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()

    def _choose(self, selector, name):
        self.page.set_input_files(selector, {"name": name, "mimeType": "text/csv", "buffer": table(name).encode()})

    def _type(self, option, values):
        self.model.options[option] = self.rng.choice(values)
        self.page.fill(f"#option-{option}", self.model.options[option])
        self.page.keyboard.press("Enter")

    def _tick(self, original, label):
        box = self.page.get_by_label(f"Compare {label}", exact=True)
        self.model.facts["out", original] = box.is_checked()
        box.click()


def check_controls(page, model):
    assert page.locator("#file-list .name").all_text_contents() == model.files
    assert page.input_value("#cells") == ("" if model.pasted is None else table(PASTED, model.pasted))
    assert page.is_checked(f"#report-{model.report}")
    for option in ("precision", *(("alpha", "method") if model.report in TESTING_REPORTS else ())):
        assert page.input_value(f"#option-{option}") == model.options.get(option, "").replace(",", "."), option
    ticked = page.eval_on_selector_all('[name="stored"]:checked', "boxes => boxes.map(box => box.value)")
    assert ticked == model.rivals
    for algorithm in model.algorithms:
        assert page.get_by_label(f"Name of {algorithm}").input_value() == model.name(algorithm)
        assert page.get_by_label(f"Compare {model.name(algorithm)}", exact=True).is_checked() == (
            algorithm in model.kept
        )
    if model.algorithms:
        assert page.input_value("#option-direction") == model.facts.get("direction", "")
    if model.report == "paper" and len(model.kept) > 1:
        assert page.input_value("#option-control") == (model.name(model.mine) if model.mine else "")


def check_report(page, model, api):
    answer = api.post(**model.api_request())
    if not model.kept or answer.status_code != 200:
        assert page.locator("#report").count() == 0
        assert page.locator("#error" if model.algorithms else "#empty").count() == 1
        return
    expected = answer.json()
    page.locator("#menu-report > summary").click()
    with page.expect_download() as started:
        page.locator("#menu-report").get_by_role("button", name="JSON").click()
    downloaded = json.loads(started.value.path().read_bytes())
    for key in ("findings", "claims", "tables"):
        assert downloaded[key] == expected[key], key
    shown = page.locator("#direction strong, #verdict p").all_text_contents()
    # The JSON starts a finding with its dimension and milestone, which the page has no need to repeat.
    for on_the_page, finding in zip(shown, expected["findings"], strict=True):
        assert finding.endswith(on_the_page)


def check_failure(page):
    """The report on the page is not what the controls say, so it must not download."""
    expect(page.locator("#failure")).to_be_visible()
    if page.locator("#menu-report").is_visible():
        page.locator("#menu-report > summary").click()
        page.locator("#menu-report").get_by_role("button", name="JSON").dispatch_event("click")
        expect(page.locator("#toast:visible")).to_contain_text("Nothing was downloaded")
        page.keyboard.press("Escape")


def check_tests_page(user, api):
    """Tests has the same files, names, direction and level, even after a test that has no direction."""
    page, model = user.page, user.model
    page.goto("/tests?test=sign")
    settle(page)
    page.select_option("#test", "friedman")
    settle(page)
    assert page.input_value("#option-direction") == model.facts.get("direction", "")
    assert page.locator("#picks label").all_text_contents() == [model.name(name) for name in model.algorithms]
    columns = [values_of(name, version) for source, version in model.sources for name in SOURCES[source]]
    body = {"matrix": [list(row) for row in zip(*columns, strict=True)]}
    wording = {name: model.options[name].replace(",", ".") for name in ("alpha", "precision") if name in model.options}
    expected = api.post("/api/v1/tests/friedman", json=body, params=wording).json()
    assert page.locator("#verdict p").first.text_content() == expected["conclusion"]
    page.go_back()
    user.caught_up()


@pytest.mark.parametrize("seed", range(int(os.environ.get("TESTS_RANDOM_USES", "2"))))
def test_the_page_agrees_with_the_api_whatever_is_done(page, site, seed, monkeypatch):
    if seed % 2:
        # These files are small, but go the way of large ones.
        monkeypatch.setattr("tacostat.web.pages.data.snapshots._FEW_BYTES", 0)
    rng = random.Random(seed)
    network, user = Network(page), User(page, rng)
    journeys = [user.reload, user.visit_help_and_go_back, user.visit_my_results_and_return, user.change_page]
    page.goto("/generic")
    user.add_file()
    user.caught_up()
    with httpx2.Client(base_url=site, timeout=120, trust_env=False) as api:
        for _ in range(ROUNDS):
            mode = network.mode = rng.choice(["quick", "slow", "slow", "down", "bad gateway"])
            for _ in range(rng.randint(1, 4)):
                action = rng.choice(user.possible_actions())
                print(mode, action.__name__)
                action()
                if mode == "quick":
                    user.caught_up()
            if rng.random() < 0.4:
                journey = rng.choice(journeys)
                print(mode, journey.__name__)
                journey()
            if mode in ("down", "bad gateway"):
                settle(page)
            if has_failed := page.locator("#workspace.outdated").count():
                check_failure(page)
            network.recover()
            if has_failed:
                page.get_by_role("button", name="Try again").first.click()
            user.caught_up()
            check_controls(page, user.model)
            if user.model.algorithms or not user.model.rivals:
                check_report(page, user.model, api)
        if user.model.algorithms:
            check_tests_page(user, api)
            check_controls(page, user.model)
