"""`tacostat test`."""

import json
import shlex

import pytest
from scipy import stats
from typer.testing import CliRunner

from tacostat.cli.main import build_command
from tacostat.errors import InputError
from tacostat.procedures import procedures
from tests.support import EXAMPLE_CSV

COMMAND = build_command()


@pytest.fixture(autouse=True)
def _in_a_folder_with_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results.csv").write_bytes(EXAMPLE_CSV)
    (tmp_path / "request.json").write_text('{"x": [1, 2, 3, -4]}', encoding="utf-8-sig")


def run(line, stdin=None):
    return CliRunner().invoke(COMMAND, ["test", *shlex.split(line)], input=stdin, catch_exceptions=False).stdout


def numbers(line, stdin=None):
    return json.loads(run(f"{line} --format json", stdin))


def test_the_list_and_the_help():
    listed = run("")
    assert all(f"  {declared.id} " in listed for declared in procedures())
    described = run("friedman-post-hoc --help")
    assert "--standard-error null-variance|published" in described
    assert "Assumes:" in described


@pytest.mark.parametrize("declared", procedures(), ids=lambda declared: declared.id)
def test_every_example_prints(declared):
    assert run(f"{declared.id} --example").startswith(declared.title)


def test_typed_numbers():
    found = numbers('welch-t --x "-1.5 2 4" --y 1,2,3,9 --alternative less')
    assert found["p_value"] == pytest.approx(stats.ttest_ind([-1.5, 2, 4], [1, 2, 3, 9], equal_var=False).pvalue / 2)


def test_rows_as_one_text_or_repeated_flags():
    assert numbers('fisher-exact --table "3 1; 1 3"') == numbers('fisher-exact --table "3 1" --table "1 3"')
    assert "0.486" in run('fisher-exact --table "3 1; 1 3"')


def test_options_that_are_lists_parameters_or_switches():
    assert numbers('confidence-curve --example --levels "0.5 0.9" --paired')["options"] == {
        "paired": True,
        "levels": [0.5, 0.9],
        "method": "auto",
    }
    found = numbers('kolmogorov-smirnov --x "1 2 7" --distribution gamma --parameters shape=2')
    assert found["statistic"] == pytest.approx(stats.kstest([1, 2, 7], stats.gamma(2).cdf).statistic)


def test_columns_by_name_and_in_order():
    assert numbers("wilcoxon-signed-rank results.csv")["p_value"] == 0.390625
    assert "A3 vs A1" in run("sign results.csv --x A3 --y A1")
    assert numbers("friedman-post-hoc results.csv --control A2")["pairs"] == [[0, 1], [2, 1]]
    assert numbers("friedman -", stdin=EXAMPLE_CSV) == numbers("friedman results.csv")


def test_a_file_of_problems_is_paired():
    assert numbers("hodges-lehmann results.csv")["options"]["paired"] is True
    assert "treats them as independent" in numbers("mann-whitney results.csv")["notes"][0]


def test_a_json_request():
    assert numbers("sign request.json") == numbers("sign -", stdin='{"x": [1, 2, 3, -4]}')
    assert numbers("sign request.json")["statistic"] == 3


def test_the_ending_chooses_the_format(tmp_path):
    run("bayesian-sign --example -o simplex.svg")
    assert b"<svg" in (tmp_path / "simplex.svg").read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sing", 'Did you mean "sign"'),
        ("sign", "needs x"),
        ("sign --x 1 --alternativ less", 'Did you mean "alternative"'),
        ("sign --x 1 2 3", "in quotes"),
        ("sign results.csv --example", "not both"),
        ("sign results.csv --x A9", '"A9".*A1, A2, A3'),
        ("sign request.json --alternative less", "in the JSON"),
        ("sign --x 1 --problem F01", "no table"),
        ("dunn results.csv --control B", "A1, A2, A3"),
    ],
)
def test_refusals(line, message):
    with pytest.raises(InputError, match=message):
        run(line)
