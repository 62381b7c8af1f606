"""The Generic and Benchmark pages, as a browser without JavaScript uses them."""

import io
import re

import openpyxl
import pytest
from fastapi.testclient import TestClient

from tacostat.reports import report_ids, report_type
from tacostat.service.fields import describe
from tacostat.settings import Settings
from tacostat.web.application import create_app
from tacostat.web.pages.data.examples import EXAMPLES
from tests.support import EXAMPLE_CSV
from tests.web.forms import Form, upload

OTHER_CSV = b"alg,P1,P2,P3\nB1,1,2,3\nB2,2,3,1\n"


@pytest.fixture
def form(client):
    return Form.open(client).submit(upload(), report="mean")


def table_of(form, **changes):
    return form.post(query="?format=json", **changes).json()["tables"][0]


def test_the_page_carries_the_file_to_each_change_and_download(form):
    assert "3.000e+01" in form.text
    ranked = form.submit(report="ranking", precision="1")
    assert "A2 has the best mean rank over 7 problems, 1.6" in ranked.text
    workbook = openpyxl.load_workbook(io.BytesIO(ranked.post(query="?format=xlsx").content))
    assert any(cell.value == pytest.approx(17 / 7) for sheet in workbook for row in sheet for cell in row)


def test_pasted_cells_are_an_upload(client):
    pasted = Form.open(client).submit(cells=EXAMPLE_CSV.decode().replace(",", "\t"), report="mean")
    assert "on 4 of 7 problems" in pasted.text


def test_a_verdict_keeps_names_as_text_and_p_values_whole(client):
    data = b"alg," + b",".join(b"P%d" % n for n in range(8)) + b"\n<i>A" + b",1" * 8 + b"\nB" + b",2" * 8
    form = Form.open(client).submit(upload(data))
    assert "<i>A is significantly better than B" in form.text
    assert '<span class="unbroken">p = 0.008</span>' in form.response.text


def test_the_paper_is_the_first_choice(client):
    form = Form.open(client)
    assert form.fields["report"] == ["paper"]
    assert form.offered["report"][:4] == ["paper", "mean", "ranking", "nonparametric"]


@pytest.mark.parametrize("report", report_ids())
def test_every_option_of_every_report_has_a_control(client, report):
    form = Form.open(client, f"/generic?example=optimisers.csv&report={report}")
    assert form.response.status_code in (200, 422)
    # The example has one metric, and algorithms are ticked in their own rows.
    declared = {option.name for option in describe(report_type(report).options) if option.picks != "metrics"}
    assert declared - {name.partition("[")[0] for name in form.offered} == {"algorithm"}
    assert len(form.ids) == len(set(form.ids))


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_shows_its_verdict_with_no_figure_drawn(client, example):
    form = Form.open(client, f"/generic?example={example}")
    assert "verdict" in form.ids
    assert "data:image" not in form.response.text
    links = set(re.findall(r'href="#([^"]+)"', form.response.text))
    assert len(links) > 3
    assert links <= set(form.ids)


def test_a_file_takes_the_examples_place(client):
    form = Form.open(client, "/generic?example=optimisers.csv&report=mean").submit(upload())
    assert table_of(form)["columns"] == ["A1", "A2", "A3"]


def test_the_direction_switches_in_one_click_and_stays(form):
    switched = form.press("Switch to higher").submit(report="ranking")
    assert "Higher is better." in switched.text
    assert table_of(switched)["data"][-1] == pytest.approx([11 / 7, 17 / 7, 2])


def test_an_option_carries_over_only_to_a_report_that_declares_it_alike(form):
    posthoc = form.submit(report="posthoc").submit(test="mean-ranks", alpha="0.01", precision="5")
    bayesian = posthoc.submit(report="bayesian")
    assert bayesian.response.status_code == 200
    assert (bayesian.fields["test"], bayesian.fields["precision"]) == ([""], ["5"])
    assert "was ignored" not in bayesian.text
    assert posthoc.submit(report="nonparametric").fields["alpha"] == ["0.01"]


def test_a_default_of_one_report_is_not_sent_to_the_next(client):
    mean = Form.open(client, "/generic?example=optimisers.csv&report=mean")
    assert mean.submit(report="nonparametric").post(query="?format=json").json()["options"]["milestone"] == "last"


def test_a_new_file_drops_what_was_said_of_the_old(form):
    form = form.submit(report="nonparametric", precision="5").submit(
        fields={"direction[]": "max", "exclude[F01]": "", "rename[A1]": "X"}, control="A3"
    )
    other = form.submit(upload(OTHER_CSV))
    assert "no longer applies" in other.text
    options = other.post(query="?format=json").json()["options"]
    assert [options[name] for name in ("exclude", "control", "precision")] == [[], None, 5]
    assert "Lower is better" in other.text
    assert "rename" not in options


def test_an_option_that_arrives_with_a_new_file_is_kept(form):
    assert "Higher is better." in form.submit(upload(OTHER_CSV), fields={"direction[]": "max"}).text


def test_algorithms_are_renamed_and_left_out(form):
    form = form.submit(fields={"rename[A1]": "<b>Mine</b>", "exclude_algorithm[A2]": "", "exclude[F02]": ""})
    assert "<b>Mine" not in form.response.text
    table = table_of(form.submit())
    assert table["columns"] == ["<b>Mine</b>", "A3"]
    assert "F02" not in table["index"]


def test_an_added_file_is_compared_although_another_algorithm_is_left_out(form):
    more = upload() + upload(b"alg,F1,F2,F3,F4,F5,F6,F7\nA4,1,2,3,4,5,6,7\n", "more.csv")
    assert table_of(form.submit(fields={"exclude_algorithm[A3]": ""}).submit(more))["columns"] == ["A1", "A2", "A4"]


def test_an_ambiguous_file_is_kept_and_settled_on_the_page(client):
    failed = Form.open(client).submit(upload(b"alg;F1;F2\nA;1,234;2,345\nB;3,456;1,111\n"), report="mean", decimal="x")
    assert failed.response.status_code == 422
    assert 'id="reading" open' in failed.response.text
    assert table_of(failed.submit(decimal="comma"))["data"][0] == [1.234, 3.456]


def test_a_failed_download_answers_with_the_page_and_its_message(form):
    failed = form.submit(query="?format=xlsx&table=nothing")
    assert failed.response.status_code == 422
    assert 'There is no table "nothing"' in failed.text
    assert table_of(failed)["data"][-1] == [1, 4, 2]


def test_the_final_scope_shows_first_and_downloads_hold_them_all(client):
    form = Form.open(client, "/generic?example=optimisers.csv&report=mean")
    assert [name for name in form.ids if name.startswith("table-mean")] == ["table-mean-d30-m100"]
    other = form.submit(fields={"view-dimension": "10", "view-milestone": "25"})
    assert [name for name in other.ids if name.startswith("table-mean")] == ["table-mean-d10-m25"]
    assert sum(table["id"] == "mean" for table in other.post(query="?format=json").json()["tables"]) == 10


def test_a_figure_is_drawn_when_asked_for(client):
    form = Form.open(client, "/generic?example=optimisers.csv&report=ranking")
    drawn = form.submit(fields={"view-drawn": "figure-rank-curves-d30"}).submit()
    assert drawn.response.text.count("data:image/svg+xml;base64,") == 1


def test_centre_bias_takes_a_second_upload(client):
    form = Form.open(client).submit(upload(b"alg,F1,F2\nA,1,1\nB,1,1\n"), report="centre-bias", direction="min")
    assert "shifted" in form.ids
    form = form.submit(upload(b"alg,F1,F2\nA,100,10000\nB,1,1\n", field="shifted"))
    assert [row[0] for row in table_of(form)["data"]] == [1000, 1]


def test_a_file_too_large_to_carry_is_said_to_be():
    form = Form.open(TestClient(create_app(Settings(max_request_mb=1))))
    form = form.submit(upload(b"alg,F1\n" + b"A,1\nB,2\n" * 40_000), report="mean")
    assert "Choose it again" in form.text
    assert "carried-file" not in form.fields


def test_the_benchmark_page_needs_no_upload_and_names_what_can_be_imported(client):
    form = Form.open(client, "/benchmark")
    assert "tacostat import cec2017" in form.text
    form = form.submit(stored=["DE", "PSO"], dimension="10", report="ranking")
    assert table_of(form)["columns"] == ["DE", "PSO"]
    other = form.submit(benchmark="ucr")
    assert other.response.status_code == 200
    assert "tacostat import ucr" in other.text


def test_a_stored_algorithm_that_lacks_the_dimension_is_not_offered(client):
    form = Form.open(client, "/benchmark?stored=all&dimension=30&report=mean&milestone=100")
    assert table_of(form)["columns"] == ["DE", "PSO"]
    assert "L-SHADE" not in form.press("All").offered["stored"]


def test_saved_results_are_offered_to_their_owner_only(client):
    credentials = {"username": "ada", "password": "correct horse battery"}
    client.post("/api/v1/accounts", json=credentials)
    client.headers["Authorization"] = f"Bearer {client.post('/api/v1/tokens', json=credentials).json()['token']}"
    saved = client.post("/api/v1/results", files=upload(), data={"name": "Last month"}).json()["id"]
    assert Form.open(client, "/benchmark").offered["saved"] == ["", saved]
    form = Form.open(client).submit(saved=saved, report="mean")
    assert table_of(form)["columns"] == ["A1", "A2", "A3"]
    del client.headers["Authorization"]
    stranger = form.submit()
    assert "1 saved result that you ticked" in stranger.text
    assert "verdict" not in stranger.ids
    assert "Last month" not in stranger.text


def test_a_tick_survives_a_dimension_that_its_algorithm_lacks(client):
    form = Form.open(client, "/benchmark?dimension=10&stored=DE&stored=PSO&stored=AEO&report=mean")
    at_30 = form.submit(dimension="30")
    assert "no stored results at dimension 30: AEO" in at_30.text
    assert table_of(at_30)["columns"] == ["DE", "PSO"]
    assert table_of(at_30, dimension="10")["columns"] == ["DE", "PSO", "AEO"]


def test_a_lone_algorithm_is_named_beside_its_file(client):
    form = Form.open(client).submit(upload(b"F1,F2\n1,2\n"), report="mean")
    assert form.ids.index("lone-algorithm") < form.ids.index("step-report")
    assert table_of(form, fields={"rename[results]": "Mine"})["columns"] == ["Mine"]


def test_a_message_names_an_option_by_its_label_and_links_to_it(client):
    form = Form.open(client, "/generic?example=three-algorithms.csv")
    assert '<a href="#option-control">Your algorithm</a>' in form.response.text
    assert "option-control" in form.ids


def test_an_upload_that_had_a_stored_algorithms_name_is_ticked_apart_from_it(client):
    data = f"alg,{','.join(f'F{n}' for n in range(1, 31))}\nDE{',5' * 30}\n".encode()
    form = Form.open(client, "/benchmark?dimension=10&stored=DE&stored=PSO&report=mean").submit(upload(data))
    renamed = form.submit(fields={"rename[DE]": "Mine"})
    assert table_of(renamed, fields={"exclude_algorithm[DE]": ""})["columns"] == ["Mine", "PSO"]
    as_pso = renamed.submit(fields={"rename[DE]": "PSO"})
    assert table_of(as_pso, fields={"rename[DE]": "Ours"})["columns"] == ["Ours", "DE", "PSO"]


def test_your_algorithm_is_remembered_through_other_reports(client):
    named = Form.open(client).submit(upload()).submit(control="A3")
    back = named.submit(report="mean").submit(report="nonparametric").submit(report="paper")
    assert back.fields["control"] == ["A3"]
    assert back.submit(control="").submit(report="mean").submit(report="paper").fields["control"] == [""]


def cec_upload(dimension, offset=0):
    """One algorithm's results at the end of the budget. `offset` adds each function's optimum so many times."""
    values = ",".join(str(5 + 100 * n * offset) for n in range(1, 31))
    return upload(f"alg,dimension,{','.join(f'F{n}' for n in range(1, 31))}\nMine,{dimension},{values}\n".encode())


def test_all_skips_the_stored_algorithms_that_lack_the_uploads_dimension(client):
    form = Form.open(client, "/benchmark?report=mean").submit(cec_upload(30)).press("All")
    assert table_of(form)["columns"] == ["Mine", "DE", "PSO"]


def test_a_refusal_has_its_remedy_as_a_button(client):
    form = Form.open(client, "/benchmark?report=mean&stored=DE").submit(cec_upload(30, offset=1))
    assert table_of(form.press("Raw fitness"))["data"][0][0] == 5
    no_dimension = upload(f"alg,{','.join(f'F{n}' for n in range(1, 31))}\nMine{',5' * 30}\n".encode())
    assert form.submit(no_dimension).press("Dimension 30").fields["dimension"] == ["30"]


def test_reports_that_suit_the_upload_come_first_and_the_others_say_what_they_need(client):
    form = Form.open(client).submit(upload(b"F1,F2\n1,2\n3,4\n"))
    assert form.offered["report"][0] == "mean"
    assert form.ids.index("report-summary") < form.ids.index("other-reports") < form.ids.index("report-paper")
    assert "ConvergenceNeeds results at several milestones." in form.text
    assert "table-mean" in form.press("Show Mean comparison").ids


def test_results_that_are_not_the_benchmarks_can_be_compared_without_it(client):
    refused = Form.open(client, "/benchmark?report=mean&direction=min").submit(upload(OTHER_CSV))
    assert table_of(refused.press("Compare without a benchmark"))["columns"] == ["B1", "B2"]
