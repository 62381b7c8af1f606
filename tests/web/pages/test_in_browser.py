"""The main jobs, in Chromium."""

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support import EXAMPLE_CSV, SHARED, compile_latex, needs_shared, needs_tex
from tests.web.browser import accessibility_faults, choose, download, settle


def values_in(workbook):
    return {cell.value for sheet in openpyxl.load_workbook(workbook) for row in sheet for cell in row}


def test_upload_change_and_download(open_page, tmp_path):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/generic?report=mean")
    choose(page, EXAMPLE_CSV.replace(b"2.5", b"oops"))
    expect(page.locator("#error")).to_contain_text("results.csv")
    page.get_by_text("Why this is asked").click()
    expect(page.locator("#error").get_by_role("button", name="Remove results.csv")).to_be_visible()
    choose(page)
    expect(page.locator("#table-mean")).to_contain_text("3.000e+01")

    page.locator("#options > summary").click()
    page.locator("#option-precision").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("#table-mean")).to_contain_text("3.0e+01")
    expect(page.locator("#option-precision")).to_be_focused()
    expect(page.locator("#option-aggregate")).to_be_visible()

    page.get_by_role("button", name="Switch to higher").click()
    expect(page.locator("#direction")).to_contain_text("Higher is better")
    page.evaluate("document.querySelector('#reading').open = true")
    page.get_by_label("Name of A1").fill("Mine")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Mine")

    assert {"Mine", 2.5} <= values_in(download(page, "#menu-report", "Excel", tmp_path))
    assert r"\toprule" in download(page, "#menu-table-mean", "LaTeX", tmp_path).read_text(encoding="utf-8")
    page.get_by_role("button", name="Copy LaTeX").click()
    expect(page.locator("#toast")).to_contain_text("copied")
    assert "Mine" in page.evaluate("navigator.clipboard.readText()")

    page.locator("#option-precision").fill("99")
    page.keyboard.press("Enter")
    expect(page.locator("#option-precision-hint")).to_have_text(
        'Precision must be a whole number from 0 to 15, not "99".'
    )


def test_files_are_dropped_added_and_removed(page):
    page.goto("/generic?report=mean")
    dropped = page.evaluate_handle(
        "text => { const t = new DataTransfer(); t.items.add(new File([text], 'a.csv')); return t }",
        EXAMPLE_CSV.decode(),
    )
    page.dispatch_event("#empty", "drop", {"dataTransfer": dropped})
    page.get_by_role("button", name="Switch to higher").click()
    expect(page.locator("#direction")).to_contain_text("Higher")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add more files").click()
    chooser.value.set_files({"name": "b.csv", "mimeType": "text/csv", "buffer": b"alg,F1,F2\nB1,1,2\nB2,2,1\n"})
    expect(page.locator("#reading > summary")).to_contain_text("5 algorithms")
    expect(page.locator("#direction")).to_contain_text("Higher")
    page.get_by_role("button", name="Remove a.csv").click()
    expect(page.locator("#reading > summary")).to_contain_text("2 algorithms")
    expect(page.locator("#option-direction")).to_have_value("max")


def test_a_figure_is_drawn_only_when_it_comes_into_view(open_page):
    page, drawn = open_page(viewport={"width": 1280, "height": 500}), []
    page.on("request", lambda request: "format=svg" in request.url and drawn.append(request.url))
    page.goto("/generic?example=optimisers.csv&report=ranking", wait_until="networkidle")
    assert drawn == []
    page.locator(".plot").scroll_into_view_if_needed()
    expect(page.locator(".plot img")).to_be_visible()
    assert page.locator(".plot img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

    place = page.evaluate("scrollY")
    with page.expect_response("**/generic?format=svg*"):
        page.select_option("#option-aggregate", "median", force=True)
    expect(page.locator(".plot img")).to_be_visible()
    assert page.evaluate("scrollY") == pytest.approx(place, abs=60)


def test_the_main_job_without_javascript(open_page, tmp_path):
    page = open_page(java_script_enabled=False)
    page.goto("/generic")
    choose(page)
    page.check("#report-nonparametric")
    page.get_by_role("button", name="Show the report").click()
    expect(page.locator("#table-wilcoxon")).to_contain_text("0.391")
    assert 0.390625 in values_in(download(page, "#menu-report", "Excel", tmp_path))


@needs_shared
@needs_tex
def test_a_real_cec2017_workbook_against_de_and_pso_on_a_new_database(page, tmp_path):
    page.goto("/generic")
    page.set_input_files("#file", SHARED / "user-files" / "inputs" / "cec2017-d10-plain.xlsx")
    page.get_by_role("button", name="Choose rivals from a benchmark").click()
    page.wait_for_url("**/benchmark?*")
    for name in ("DE", "PSO"):
        page.check(f'[name="stored"][value="{name}"]')
        settle(page)
    expect(page.locator("#verdict")).to_contain_text("cec2017-d10-plain is significantly worse than DE and PSO")
    latex = download(page, "#menu-report", "LaTeX document", tmp_path)
    assert "Output written" in compile_latex(tmp_path, latex.stem)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_pages_are_accessible_and_fit_the_screen(open_page, scheme, width):
    page = open_page(color_scheme=scheme, viewport={"width": width, "height": 800})
    for path in ("/", "/generic?example=three-algorithms.csv", "/benchmark", "/help", "/docs"):
        page.goto(path)
        page.evaluate("document.querySelectorAll('.fold').forEach(fold => fold.open = true)")
        assert accessibility_faults(page) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_the_api_browser_runs_a_report_under_the_policy(page):
    page.goto("/docs")
    page.locator("#operations-tag-Reports").click()
    assert accessibility_faults(page) == []
    page.locator('.opblock-summary [data-path="/api/v1/reports/ranking"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.locator('[data-property-name="file"]').get_by_role("button", name="Add").click()
    page.set_input_files(
        '.opblock input[type="file"]', {"name": "a.csv", "mimeType": "text/csv", "buffer": EXAMPLE_CSV}
    )
    with page.expect_response("**/api/v1/reports/ranking") as answer:
        page.get_by_role("button", name="Execute").click()
    assert answer.value.json()["tables"][0]["columns"] == ["A1", "A2", "A3"]


def test_folders_are_chosen_and_name_their_algorithms(page, tmp_path):
    page.goto("/generic?report=mean")
    for name, button in (("Mine", "Choose a folder"), ("Rival", "Add a folder")):
        (tmp_path / name).mkdir()
        for function in (1, 2):
            log = f"funcid,dim,milestone,error\n{function},10,100,{len(name)}\n"
            (tmp_path / name / f"results_{function}_10.txt").write_text(log)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name=button).click()
        chooser.value.set_files(tmp_path / name)
        expect(page.locator(".report-table")).to_contain_text(name)
    expect(page.locator("#verdict")).to_contain_text("Mine has the best mean")


def test_a_notes_link_unfolds_its_option(page):
    page.goto("/generic?example=optimisers.csv&report=convergence&dimension=10")
    page.locator('a[href="#option-aggregate"]').first.click()
    expect(page.locator("#option-aggregate")).to_be_focused()


def test_the_paper_asks_whose_it_is_and_updates_meanwhile(page):
    page.goto("/generic?example=three-algorithms.csv")
    expect(page.locator("#option-control option:checked")).to_have_text("Choose…")
    page.get_by_role("button", name="Switch to higher").click()
    expect(page.locator("#direction")).to_contain_text("Higher is better")
    expect(page.locator("#control-assumed")).to_be_visible()
    page.select_option("#option-control", "A2")
    expect(page.locator("#control-assumed")).to_have_count(0)


@pytest.mark.parametrize("name", ["Self-adaptive differential evolution with restarts", "L-SHADE with archive"])
def test_a_name_in_a_wide_table_does_not_take_a_line_for_each_word(page, name):
    rows = "".join(f"{name} {n},{n},{n % 3},1\n" for n in range(15))
    page.goto("/generic?report=nonparametric")
    choose(page, f"alg,F1,F2,F3\n{rows}".encode())
    assert page.locator("#table-wilcoxon tbody th").first.bounding_box()["height"] < 60


def test_long_names_and_large_text_fit_a_phone(open_page):
    name = "Self-adaptive_differential_evolution_with_linear_population_size_reduction"
    rows = [f"{name}{a},{name}{p},0.{5 + a}{p},{a + p}\n" for a in range(3) for p in range(7)]
    page = open_page(viewport={"width": 360, "height": 740})

    def width_in_large_text():
        settle(page)
        page.evaluate("document.querySelectorAll('.fold').forEach(fold => fold.open = true)")
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        return page.evaluate("document.documentElement.scrollWidth")

    page.goto("/generic")
    choose(page, f"algorithm,problem,{name}_score,time\n{''.join(rows)}".encode(), f"{name}.csv")
    assert width_in_large_text() == 360
    while page.locator(".asking").count():
        page.locator(".answers button").first.click()
        assert width_in_large_text() == 360
    expect(page.locator("#verdict")).to_be_visible()
    for path in ("/tests", "/benchmark"):
        page.goto(path)
        assert width_in_large_text() == 360, path
