from dataclasses import replace

import pytest

from tacostat.errors import InputError, TooLargeError
from tacostat.readers import Upload
from tacostat.reports import report_ids
from tacostat.results import Source
from tacostat.service.context import Context
from tacostat.service.gathering import combine, gather
from tacostat.service.reporting import download_report, run_report
from tacostat.service.requests import DataRequest, ReportRequest
from tacostat.settings import Settings
from tests.support import EXAMPLE_CSV, HARD_CASES, table_results

UPLOADS = [Upload("example.csv", EXAMPLE_CSV)]


def report(report_id="mean", uploads=UPLOADS, context=None, **fields):
    request, context = ReportRequest.parse(report_id, fields, uploads), context or Context()
    return run_report(request, gather(request, context).results, context)


def test_blank_fields_are_defaults():
    assert report(precision=[""], algorithm=[" "], rope=[""]).options == report().options


def test_another_reports_option_is_noted():
    assert report(rope=["0.1"]).notes[-1] == "The option rope does not apply to this report, and was ignored."


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"precision": ["2", "3"]}, "given 2 times"),
        ({"direction": ["up"]}, "auto, min or max"),
        ({"directoin": ["max"]}, 'Did you mean "direction"'),
        ({"stored": ["DE"]}, "needs a benchmark"),
        ({"uploads": []}, "nothing to compare"),
    ],
)
def test_bad_options(fields, message):
    with pytest.raises(InputError, match=message):
        report(**fields)


def test_saved_results_never_pool_with_an_upload_of_the_same_name():
    saved = replace(table_results("alg,F1\nA1,7"), sources={"A1": Source("saved")})
    assert combine(DataRequest.from_fields({}, UPLOADS), [saved, saved], Context()).algorithms == (
        "A1",
        "A2",
        "A3",
        "A1 (saved)",
        "A1 (saved 2)",
    )


def test_limits_hold_for_all_inputs_together():
    with pytest.raises(TooLargeError, match="together: more than 3 algorithms"):
        combine(
            DataRequest.from_fields({}, UPLOADS), [table_results("alg,F1\nB,7")], Context(Settings(max_algorithms=3))
        )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("report_id", report_ids())
def test_every_report_answers_or_clearly_refuses_every_hard_case(report_id):
    answered = 0
    for path in sorted(HARD_CASES.glob("*.csv")):
        uploads = [Upload(path.name, path.read_bytes())]
        fields = {"samples": ["1000"], **({"control": ["A"]} if report_id == "ablation" else {})}
        request = ReportRequest.parse(report_id, fields, uploads, shifted=uploads)
        try:
            content = download_report(request, Context()).content
        except InputError as error:
            assert str(error).endswith(".")
            continue
        assert b"NaN" not in content
        assert b" nan" not in content
        answered += 1
    assert answered or report_id in ("score", "convergence", "multiple-measures", "targets")
