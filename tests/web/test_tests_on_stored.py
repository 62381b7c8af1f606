"""Single tests of stored algorithms and saved results, on the page and in the API."""

import numpy as np
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from scipy import stats

from tests.web.accounts import save, with_cookie, with_token
from tests.web.browser import accessibility_faults, settle
from tests.web.forms import Form, upload

STORED = {"benchmark": "cec2017", "dimension": "10", "stored": ["DE", "PSO"]}
LINK = "/tests?test=sign&benchmark=cec2017&dimension=10&stored=DE&stored=PSO"
FUNCTIONS = [1, *range(3, 31)]
MINE = f"alg,{','.join(f'F{n}' for n in FUNCTIONS)}\nMine,{','.join(f'{n}.25' for n in FUNCTIONS)}\n".encode()
SECRET = b"problem,Unpublished,Rival\nF1,1,2\nF2,3,5\nF3,4,9\n"


def sign_test(x, y):
    wins, losses = int(np.sum(x < y)), int(np.sum(x > y))
    return pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def means(client):
    """The stored algorithms' mean on each function, as the report prints them."""
    table = client.post("/api/v1/reports/mean", data={**STORED, "milestone": "last"}).json()["tables"][0]
    return np.array(table["data"][: len(FUNCTIONS)]).T


def numbers(form):
    return form.post(query="?format=json").json()


def test_the_api_and_the_page_test_stored_algorithms(client):
    found = client.post("/api/v1/tests/sign", data=STORED).json()
    assert found["p_value"] == sign_test(*means(client))
    assert (found["options"]["direction"], "DE" in found["conclusion"]) == ("min", True)
    assert numbers(Form.open(client, LINK)) == found


def test_a_file_joins_the_stored_algorithms(client):
    found = client.post("/api/v1/tests/sign?x=Mine", data={**STORED, "y": "PSO"}, files=upload(MINE)).json()
    assert found["p_value"] == sign_test(np.add(FUNCTIONS, 0.25), means(client)[1])
    form = Form.open(client, LINK).submit(upload(MINE), fields={"pick-x": "Mine", "pick-y": "PSO"})
    assert (form.fields["source"], numbers(form)) == (["benchmark"], found)


def test_the_runs_of_one_problem_can_be_chosen(client):
    found = client.post("/api/v1/tests/mann-whitney", data={**STORED, "problem": "F5"}).json()
    assert "a row for each run on F05" in found["notes"][0]
    assert numbers(Form.open(client, LINK).submit(test="mann-whitney").submit(problem="F05")) == found


def test_the_ticks_are_those_of_the_benchmark_page(client):
    form = Form.open(client, "/benchmark?benchmark=cec2017&dimension=10&stored=DE&stored=PSO").go_to("/tests")
    assert (form.fields["source"], "stored" in form.query) == (["example"], False)
    form = form.submit(source="benchmark")
    assert (form.fields["stored"], form.offered["pick-x"]) == (["", "DE", "PSO"], ["DE", "PSO"])
    assert numbers(Form.open(client, f"/tests{form.query}")) == numbers(form)


def test_a_link_may_name_another_benchmark(client):
    form = Form.open(client, "/tests?benchmark=cec2022&dimension=20")
    assert (form.fields["benchmark"], form.fields["dimension"]) == (["cec2022"], ["20"])


def test_the_page_and_the_api_say_who_lacks_the_dimension(client):
    form = Form.open(client, "/tests?test=friedman&benchmark=cec2017&stored=DE&stored=PSO&stored=SSA")
    assert "no stored results at dimension 50: SSA" in form.text
    found = client.post("/api/v1/tests/friedman", data={"benchmark": "cec2017", "stored": ["DE", "PSO", "SSA"]}).json()
    assert "dimension 50" in found["notes"][0]
    assert found["notes"][1] == "Left out for having no results there: SSA."


def test_the_direction_of_a_file_that_is_gone_does_not_reach_the_stored_algorithms(client):
    form = Form.open(client, "/tests?test=sign").submit(upload(SECRET)).submit(fields={"direction[]": "max"})
    assert numbers(form)["options"]["direction"] == "max"
    removal = next(button["value"] for button in form.buttons if button.get("name") == "remove")
    form = form.submit(remove=removal, source="benchmark").submit(stored=["DE", "PSO"])
    assert numbers(form)["options"]["direction"] == "min"


def test_saved_results_are_tested_only_for_their_owner(client):
    owner = with_token(client.app, "ana")
    saved = {"saved": save(owner, SECRET).json()["id"]}
    assert "Unpublished" in owner.post("/api/v1/tests/sign", data=saved).json()["conclusion"]
    assert client.post("/api/v1/tests/sign", data=saved).status_code == 401
    assert with_token(client.app, "bob").post("/api/v1/tests/sign", data=saved).status_code == 404

    link = f"/tests?test=sign&saved={saved['saved']}"
    assert numbers(Form.open(with_cookie(client.app, "ana"), link))["p_value"] == 2 * 0.5**3
    for other in (TestClient(client.app), with_cookie(client.app, "bob")):
        form = Form.open(other, link)
        assert "Left out: 1 saved result" in form.text
        assert "Unpublished" not in form.response.text + form.post(query="?format=json").text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({**STORED, "alternativ": "less"}, 'Did you mean "alternative"'),
        ({**STORED, "x": "GA"}, "GA"),
        ({"stored": "DE"}, "needs a benchmark"),
        ({"x": "1 2 3"}, "nothing to compare"),
    ],
)
def test_a_bad_form_gets_its_reason(client, fields, message):
    response = client.post("/api/v1/tests/sign", data=fields)
    assert (response.status_code, message in response.json()["detail"]) == (422, True)


def test_a_table_of_counts_is_an_input_and_not_the_table_to_print(client):
    counts = upload(b"wins,losses\n3,1\n1,3\n")
    found = client.post("/api/v1/tests/fisher-exact", data={"table": ["wins", "losses"]}, files=counts).json()
    assert found["p_value"] == pytest.approx(stats.fisher_exact([[3, 1], [1, 3]]).pvalue)


def test_json_is_still_json_when_curl_labels_it_as_a_form(client):
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Authorization": "Bearer stale"}
    assert client.post("/api/v1/tests/sign", content=b' {"x": [1, 2, 3]}', headers=headers).json()["p_value"] == 0.25


def test_a_large_encoded_form_is_not_decoded(client):
    response = client.post("/api/v1/tests/sign", data={"cells": "1," * 2**21})
    assert (response.status_code, "JSON object" in response.json()["detail"]) == (422, True)


def test_ticking_rivals_in_the_browser(page):
    page.goto("/tests")
    page.get_by_label("Stored", exact=True).check()
    expect(page.locator("#empty")).to_contain_text("Tick the algorithms")
    page.locator("#dimension").get_by_label("10", exact=True).check()
    for name in ("DE", "PSO"):
        page.locator(f'#stored [value="{name}"]').check()
    expect(page.locator("#verdict")).to_contain_text("DE is better than PSO")
    settle(page)
    assert accessibility_faults(page) == []
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("DE is better than PSO")
    page.get_by_label("Example", exact=True).check()
    expect(page.locator("#asked")).to_contain_text("made-up example")
    expect(page.locator("#stored")).to_be_hidden()
