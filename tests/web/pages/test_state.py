"""What the three pages keep and forget. Without JavaScript they run on the same state, so no browser is needed."""

import json

import pytest

from tacostat.benchmarks.declaration import Benchmark
from tacostat.reports import report_types
from tacostat.service.requests import report_options
from tests.support import EXAMPLE_CSV
from tests.web.forms import Form, upload

MORE_CSV = b"alg,F1,F2,F3,F4,F5,F6,F7\nA4,1,2,3,4,5,6,7\n"
SCORES = b"dataset,SVM,Forest,Tree\n" + b"".join(b"d%d,0.7%d,0.8%d,0.6%d\n" % (n, n, n, n) for n in range(9))
SAID = {"direction[]": "max", "rename[A1]": "Mine", "exclude_algorithm[A2]": "", "control": "A1"}


def options_of(form):
    return form.post(query="?format=json").json()["options"]


def assert_all_is_kept(form):
    options = options_of(form)
    assert (options["direction"], options["rename"], options["control"]) == ("max", ["A1=Mine"], "Mine")
    assert "A2" not in options["algorithm"]
    assert "Mine" in options["algorithm"]


@pytest.fixture
def form(client):
    return Form.open(client).submit(upload()).submit(fields=SAID)


def test_your_algorithm_follows_its_new_name(form):
    assert form.fields["control"] == ["Mine"]
    assert form.submit(fields={"rename[A1]": "Ours"}).fields["control"] == ["Ours"]
    assert form.submit(fields={"rename[A1]": "A3", "rename[A3]": "Mine"}).fields["control"] == ["A3"]
    assert form.submit(fields={"rename[A1]": ""}).fields["control"] == ["A1"]


def test_choices_outlive_an_added_and_a_removed_file(form):
    both = form.submit(upload(MORE_CSV, "more.csv", "more-file"))
    assert "A4" in options_of(both)["algorithm"]
    assert_all_is_kept(both.press("Remove more.csv"))


def test_choices_wait_while_their_file_is_away(form):
    other = form.submit(upload(MORE_CSV.replace(b"\n", b"\nA5,2,2,2,2,2,2,2\n", 1), "more.csv", "more-file"))
    other = other.press("Remove results.csv")
    assert "Your algorithm: Mine. Not used" in other.text
    assert "rename" not in options_of(other)
    back = other.submit(upload(field="more-file"), control="Mine")
    assert_all_is_kept(back)


def test_choices_outlive_an_edited_cell_and_a_slip_on_the_way(client):
    cells = EXAMPLE_CSV.decode()
    form = Form.open(client).submit(cells=cells).submit(fields=SAID)
    slipped = form.submit(cells=cells.replace("2.5", "2.5oops"))
    assert slipped.response.status_code == 422
    assert_all_is_kept(slipped.submit(cells=cells.replace("2.5", "2.6")))


def test_choices_outlive_a_reading_option(form):
    assert_all_is_kept(form.submit(decimal="point"))


def test_the_level_and_method_outlive_a_look_at_another_report(form):
    back = form.submit(alpha="0.01", method="classic").submit(report="mean").submit(report="paper")
    assert (options_of(back)["alpha"], options_of(back)["method"]) == (0.01, "classic")


def test_two_options_of_one_name_are_kept_apart(form):
    posthoc = form.submit(report="posthoc").submit(test="mean-ranks", control="A3")
    back = posthoc.submit(report="bayesian").submit(test="sign").submit(report="posthoc")
    assert (back.fields["test"], back.fields["control"]) == (["mean-ranks"], ["A3"])
    assert back.submit(report="paper").fields["control"] == ["Mine"]


def test_replaced_files_of_the_same_algorithms_keep_the_direction_and_say_so(form):
    replaced = form.submit(upload(EXAMPLE_CSV.replace(b"2.5", b"2.6"), "again.csv"))
    assert_all_is_kept(replaced)
    assert "Direction: higher is better. Kept from the results that are gone" in replaced.text
    assert "Lower is better" in replaced.press("Forget it").text


def test_a_direction_does_not_pass_to_another_metric_of_the_same_algorithms(form):
    rows = "".join(f"{name},P{n},{n + k}\n" for k, name in enumerate(("A1", "A2", "A3")) for n in range(1, 7))
    replaced = form.submit(upload(f"algorithm,problem,rmse\n{rows}".encode()))
    assert "Lower is better for rmse" in replaced.text
    assert "no longer applies. Direction: higher is better" in replaced.text
    assert replaced.fields["control"] == ["Mine"]


def errors_of(names, metric="error"):
    rows = "".join(f"{name},d{n},{20 + n + 5 * k}\n" for k, name in enumerate(names) for n in range(9))
    return f"algorithm,dataset,{metric}\n{rows}".encode()


@pytest.fixture
def scores(client):
    return Form.open(client, "/generic?report=ranking").submit(upload(SCORES)).press("Higher")


@pytest.mark.parametrize("names", [("Low", "High"), ("SVM", "Forest")])
def test_a_direction_does_not_pass_to_a_file_that_was_added_before_its_own_was_removed(scores, names):
    left = scores.submit(upload(errors_of(names), "errors.csv", "more-file")).press("Remove results.csv")
    assert f"{names[0]} has the best mean rank" in left.text
    assert "no longer applies. Direction: higher is better" in left.text


def test_a_direction_that_outlives_its_own_file_is_pointed_out(scores):
    more = SCORES.replace(b"SVM,Forest,Tree", b"Low,High,Lowest")
    left = scores.submit(upload(more, "more.csv", "more-file")).press("Remove results.csv")
    assert "High has the best mean rank" in left.text
    assert "Direction: higher is better. Kept from" in left.text


def test_a_direction_does_not_pass_between_files_and_stored_algorithms(scores):
    stored = scores.press("Remove results.csv").go_to("/benchmark?dimension=10&stored=DE&stored=PSO")
    assert "DE has the best mean rank" in stored.text
    assert "no longer applies. Direction: higher is better" in stored.text
    switched = stored.press("Switch to higher").submit(stored=["DE", "PSO"], precision="2")
    assert "PSO has the best mean rank" in switched.text
    assert "Low has the best" in switched.go_to("/generic").submit(upload(errors_of(("Low", "High")))).text


def test_a_link_ticks_the_stored_algorithms_that_it_compares(client):
    assert Form.open(client, "/benchmark?report=mean&stored=de&stored=pso").fields["stored"] == ["", "DE", "PSO"]


def test_the_keyword_official_ticks_the_official_entries_that_are_stored(client, monkeypatch):
    monkeypatch.setattr(Benchmark, "ranked", ["PSO", "not imported", "SSA"])
    form = Form.open(client, "/benchmark?report=mean&dimension=10&stored=official")
    assert form.fields["stored"] == ["", "PSO", "SSA"]


def typed(form, text):
    return form.submit(fields={"typed-1": text})


def test_a_third_typed_group_is_tested_after_two(client):
    two = typed(Form.open(client, "/tests?test=kruskal-wallis&source=typed"), "A\tB\n1\t4\n2\t5\n3\t6")
    assert typed(two, "A\tB\tC\n1\t4\t7\n2\t5\t8\n3\t6\t9").fields["pick-groups"] == ["", "A", "B", "C"]


@pytest.mark.parametrize("corner", ["run", "Function", "fold"])
def test_the_numbers_of_typed_rows_are_not_a_sample(client, corner):
    rows = "".join(f"\n{n}\t{20 + n % 3}.5\t{30 + n % 4}.25" for n in range(1, 11))
    form = typed(Form.open(client, "/tests?test=wilcoxon-signed-rank&source=typed"), f"{corner}\tMine\tDE{rows}")
    assert (form.fields["pick-x"], form.fields["pick-y"]) == (["Mine"], ["DE"])


def test_the_direction_of_typed_numbers_does_not_pass_to_a_typed_table_of_errors(client):
    form = typed(Form.open(client, "/tests?test=wilcoxon-signed-rank&source=typed&direction=max"), "1\t4\n2\t6\n3\t8")
    assert "Low is better than High" in typed(form, errors_of(("Low", "High")).decode()).text


def test_a_question_is_a_row_of_buttons_and_one_click_answers_it(client):
    asked = Form.open(client).submit(upload(SCORES), report="ranking")
    assert (asked.response.status_code, "report" in asked.ids) == (422, False)
    assert "Tree has the best mean rank" in asked.press("Lower").text
    assert "Forest has the best mean rank" in asked.press("Higher").submit(precision="2").text


def test_each_metric_has_its_own_direction(client):
    rows = "".join(f"{name},P{n},0.{n + k},{n + k}\n" for k, name in enumerate("AB") for n in range(1, 7))
    form = Form.open(client).submit(upload(f"algorithm,problem,accuracy,time\n{rows}".encode()), report="ranking")
    assert options_of(form.press("Switch time to higher"))["direction"] == "time=max"
    assert options_of(form.submit(metric="time"))["metric"] == "time"


def test_the_address_holds_the_options_of_what_is_shown(client):
    form = Form.open(client, "/benchmark?dimension=10").submit(stored=["DE", "PSO"], alpha="0.01").submit(report="mean")
    assert "alpha" not in form.query
    linked = Form.open(client, f"/benchmark{form.query}")
    assert linked.post(query="?format=json").json() == form.post(query="?format=json").json()


def test_each_benchmark_remembers_its_own_ticks(client):
    form = Form.open(client, "/benchmark?dimension=10&stored=DE&stored=PSO&report=mean")
    assert form.submit(benchmark="ucr").submit(benchmark="cec2017").fields["stored"] == ["", "DE", "PSO"]


def test_tests_has_the_files_names_and_direction_of_generic(form):
    friedman = form.go_to("/tests?test=friedman")
    assert friedman.fields["pick-matrix"] == ["", "Mine", "A2", "A3"]
    assert options_of(friedman.submit(test="sign").submit(test="friedman"))["direction"] == "max"
    assert_all_is_kept(friedman.go_to("/generic"))


def test_the_direction_of_a_tests_example_never_reaches_the_users_file(client):
    tests = Form.open(client).submit(upload()).go_to("/tests?test=friedman&source=example")
    assert "Lower is better" in tests.submit(fields={"direction[]": "max"}).go_to("/generic").text


def test_a_decimal_comma_is_accepted_and_a_thousands_comma_explained(form):
    assert options_of(form.submit(alpha="0,01"))["alpha"] == 0.01
    refused = form.submit(report="bayesian").submit(samples="1,000")
    assert 'Samples must be a whole number written with no comma, not "1,000".' in refused.text


def test_a_bad_precision_stands_beside_its_control_and_does_not_blame_the_file(form):
    refused = form.submit(precision="2.5")
    assert "option-precision-hint" in refused.ids
    assert "could not be read" not in refused.text
    assert "3 algorithms" in refused.text


def test_all_of_many_files_can_be_removed_and_an_error_offers_its_own(client):
    files = [upload(MORE_CSV.replace(b"A4", b"B%d" % n), f"b{n}.csv")[0] for n in range(21)]
    form = Form.open(client).submit([*files, *upload(MORE_CSV.replace(b",3,", b",oops,"), "bb1.csv")], report="mean")
    labels = [button["label"].strip() for button in form.buttons if button.get("name") == "remove"]
    assert set(labels) == {*(f"Remove b{n}.csv" for n in range(21)), "Remove bb1.csv", "Remove these 22 files"}
    assert (labels.count("Remove bb1.csv"), labels.count("Remove b1.csv")) == (2, 1)
    assert "21 algorithms" in form.press("Remove bb1.csv").text


def test_the_last_of_hundreds_of_files_can_be_found_and_removed(client):
    files = [upload(MORE_CSV, f"run{n}.csv")[0] for n in range(201)]
    form = Form.open(client).submit(files, report="mean")
    assert "Remove run200.csv" not in form.response.text
    assert "Remove these 200 files" in form.press("Show all 201 files").press("Remove run200.csv").text


def test_a_damaged_state_is_refused_in_words(form):
    assert "record of your choices is damaged" in form.submit(state="{").text
    assert "record of your choices is damaged" in form.submit(change=json.dumps({"set": 1})).text


@pytest.mark.parametrize("path", ["/generic?report=nonparametric", "/tests?test=wilcoxon-signed-rank"])
def test_a_withheld_claim_offers_the_answers_that_settle_it(client, path):
    rows = "".join(f"F{n},{'' if n > 8 else 100 * n},{100 * n + n}\n" for n in range(1, 13))
    form = Form.open(client, path).submit(upload(f"problem,Mine,DE\n{rows}".encode()), fields={"direction[]": "min"})
    form = form if "report" in form.ids else form.press("Lower")
    assert "withheld-gaps" in form.ids
    skip = next(button["label"] for button in form.buttons if '"skip"' in button.get("value", ""))
    claims = form.press(skip.strip()).post(query="?format=json").json()["claims"]
    assert [(claim["better"], claim["worse"]) for claim in claims] == [("Mine", "DE")]


def test_a_withheld_claim_names_its_metric_beside_a_verdict_on_another(client):
    rows = "".join(f"Mine,F{n},{'' if n > 9 else n},{n}\nDE,F{n},{2 * n + 1},{2 * n + 1}\n" for n in range(1, 15))
    form = Form.open(client).submit(upload(f"algorithm,problem,error,time\n{rows}".encode()), control="Mine")
    assert "Whether Mine is significantly better than DE (error) depends on what the gaps" in form.text


def test_no_option_has_the_name_of_one_of_the_forms_own_fields():
    declared = {option.name for report in report_types() for option in report_options(report)}
    assert declared.isdisjoint({"cells", "change", "example", "file", "remove", "report", "shifted", "state"})
