import html
import re

import pytest
from playwright.sync_api import expect
from scipy import stats

from tacostat.procedures import procedures
from tests.support import EXAMPLE_CSV
from tests.web.browser import accessibility_faults, settle
from tests.web.forms import Form, upload

RESULTS = {"name": "results.csv", "mimeType": "text/csv", "buffer": EXAMPLE_CSV}


def test_every_test_opens_with_its_examples_result(client):
    for declared in procedures():
        response = client.get("/tests", params={"test": declared.id})
        assert response.status_code == 200, declared.id
        assert 'id="verdict"' in response.text
        assert declared.source in html.unescape(response.text)


def test_bad_numbers_get_their_reason_and_stay_in_the_box(client):
    response = client.post("/tests", data={"test": "sign", "source": "typed", "typed-1": "1 2 <b>"})
    assert response.status_code == 422
    assert "is not a finite number" in response.text
    assert "1 2 &lt;b&gt;</textarea>" in response.text


def test_names_stay_text(client):
    file = {"file": ("a.csv", b"problem,<i>{x}</i>,B_&\nF1,1,2\nF2,3,5\nF3,4,9\n")}
    shown = client.post("/tests", data={"test": "paired-t"}, files=file).text
    assert "&lt;i&gt;{x}&lt;/i&gt; differs from B_&amp;" in shown
    assert "<i>{x}" not in shown


def test_another_test_does_not_inherit_options(client):
    sign = Form.open(client, "/tests?test=wilcoxon-signed-rank&method=classic").submit(test="sign")
    assert (sign.response.status_code, "<title>Sign test" in sign.response.text) == (200, True)
    assert sign.submit(test="wilcoxon-signed-rank").fields["method"] == ["classic"]


def test_the_page_follows_each_change(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/tests")
    verdict = page.locator("#verdict")
    page.get_by_label("Column for y").select_option("Tree")
    expect(verdict).to_contain_text("Forest tends to be smaller than Tree")
    settle(page)

    page.set_input_files("#file", RESULTS)
    expect(verdict).to_contain_text("A1 and A2 differ (p = 0.391)")
    page.get_by_role("button", name="Copy LaTeX").click()
    expect(page.locator("#toast")).to_contain_text("copied")
    assert "A1 vs A2 & 19.500" in page.evaluate("navigator.clipboard.readText()")

    page.get_by_label("Or by the question").select_option("nemenyi")
    page.locator(".plot").scroll_into_view_if_needed()
    expect(page.locator(".plot img")).to_be_visible()
    expect(page.get_by_label("By family and name")).to_have_value("nemenyi")
    expect(page).to_have_url(re.compile("test=nemenyi"))
    page.get_by_role("checkbox", name="A2").uncheck()
    expect(page.locator("#report")).not_to_contain_text("A2")
    settle(page)
    page.locator(".exhibit:has(.plot) summary").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="SVG").click()
    assert b"<svg" in saved.value.path().read_bytes()
    assert accessibility_faults(page) == []

    page.get_by_label("By family and name").select_option("sign")
    expect(page.locator("#report-title")).to_have_text("Sign test")
    page.get_by_label("Typed numbers").check()
    expect(page.locator("#empty")).to_be_visible()
    page.locator("#typed-x").fill("1 2 3 4 5 6")
    expect(verdict).to_contain_text("p = 0.031")


def test_an_answer_does_not_undo_later_typing(page):
    page.goto("/tests?test=sign&source=typed")
    held = []
    page.route("**/tests", lambda route: held.append(route), times=1)
    with page.expect_request("**/tests"):
        page.locator("#typed-x").press_sequentially("1 2")
    page.locator("#typed-x").press_sequentially(" 3")
    held[0].continue_()
    expect(page.locator("#verdict")).to_contain_text("p = 0.250")
    expect(page.locator("#typed-x")).to_have_value("1 2 3")


def test_without_javascript_on_a_phone(open_page):
    width = 390
    page = open_page(java_script_enabled=False, viewport={"width": width, "height": 800})
    page.goto("/tests")
    page.get_by_label("A file", exact=True).check()
    page.set_input_files("#file", RESULTS)
    page.click("#run")
    expect(page.locator("#verdict")).to_contain_text("p = 0.391")

    page.get_by_label("By family and name").select_option("bayesian-sign")
    page.get_by_label("Column for y").select_option("A3")
    page.click("#run")
    expect(page.locator("#report")).to_contain_text("A1 > A3")
    page.get_by_role("button", name="Draw this figure").click()
    expect(page.locator(".plot img")).to_be_visible()
    page.get_by_text("The table's LaTeX").click()
    expect(page.locator("#latex pre")).to_contain_text(r"\begin{tabular}")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


THREE_GROUPS = [[1, 2, 3, 4, 2, 1], [5, 6, 7, 8, 6, 7], [9, 10, 11, 12, 13, 9]]


def block(columns, separator="\t"):
    return "\n".join(separator.join(map(str, row)) for row in zip(*columns, strict=True))


def typed(client, test, text):
    return Form.open(client, f"/tests?test={test}&source=typed").submit(fields={"typed-1": text})


def statistic(form):
    return form.post(query="?format=json").json()["statistic"]


@pytest.mark.parametrize("header", ["", "DE\tPSO\tGA\n"])
def test_a_pasted_block_is_a_table_with_a_group_in_each_column(client, header):
    form = typed(client, "kruskal-wallis", header + block(THREE_GROUPS))
    assert statistic(form) == pytest.approx(stats.kruskal(*THREE_GROUPS).statistic)
    two = form.submit(test="mann-whitney")
    assert statistic(two) == stats.mannwhitneyu(*THREE_GROUPS[:2]).statistic


def test_a_tall_block_without_tabs_asks_where_its_samples_are(client):
    asked = typed(client, "kruskal-wallis", block(THREE_GROUPS, " "))
    assert statistic(asked.press("Each column")) == pytest.approx(stats.kruskal(*THREE_GROUPS).statistic)
    by_line = stats.kruskal(*zip(*THREE_GROUPS, strict=True)).statistic
    assert statistic(asked.press("Each line")) == pytest.approx(by_line)


def test_typed_lines_are_groups_and_a_wrapped_list_is_one_sample(client):
    lines = "\n".join(" ".join(map(str, group)) for group in THREE_GROUPS)
    assert statistic(typed(client, "kruskal-wallis", lines)) == pytest.approx(stats.kruskal(*THREE_GROUPS).statistic)
    assert statistic(typed(client, "sign", lines)) == 18


def test_a_second_column_can_be_declined(client):
    form = Form.open(client, "/tests?test=sign").submit(upload())
    assert form.fields["pick-y"] == ["A2"]
    assert form.submit(fields={"pick-y": "(none)"}).submit().fields["pick-y"] == ["(none)"]


def test_a_pasted_table_of_results_gives_a_column_for_each_algorithm(client):
    form = typed(client, "sign", EXAMPLE_CSV.decode().replace(",", "\t"))
    assert form.offered["pick-x"] == ["A1", "A2", "A3"]


def test_a_slip_in_the_first_line_is_not_taken_for_a_header(client):
    assert '"oops" is not a finite number' in typed(client, "kruskal-wallis", "1 2 oops\n4 5 6\n7 8 9").text
