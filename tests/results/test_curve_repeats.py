"""Long running bests store only their improvements. No result may depend on that."""

import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tacostat.readers import Upload
from tacostat.results import Curves, curves
from tacostat.results.long_table import whole_table
from tacostat.service.context import Context
from tacostat.service.gathering import gather
from tacostat.service.reporting import download_report
from tacostat.service.requests import ReportRequest

EVEN = 100.0 * np.arange(1, 401)
STEPS = {
    "even": EVEN,
    "from the first evaluation": np.append(1, EVEN),
    "the last twice": np.append(EVEN, EVEN[-1]),
    "a shorter last interval": np.append(EVEN, EVEN[-1] + 7),
    "geometric": np.geomspace(1, 1e5, 400),
    "short": EVEN[:50],
    "one point": EVEN[:1],
}


def best(rng, size):
    return 100 * np.exp(-(rng.exponential(0.5, size) * (rng.random(size) < 0.1)).cumsum())


def test_the_repeats_come_back_exactly():
    rng = np.random.default_rng(0)
    whole = Curves.of(list(STEPS.values()), [best(rng, len(own)) for own in STEPS.values()], best_so_far=True)
    compact = whole.without_repeats()
    assert (np.diff(compact.starts) < 100).tolist() == [True] * 4 + [False, True, True]
    assert_array_equal(compact.records, np.diff(whole.starts))
    assert_array_equal(compact.at(np.arange(0, 41_000, 37)), whole.at(np.arange(0, 41_000, 37)))
    order = np.array([3, 4, 0])
    for found, expected in (
        (compact.without_repeats().with_repeats(), whole),
        (compact.until(12_345), whole.until(12_345)),
        (
            Curves.concatenate([compact.take(order), whole]).with_repeats(),
            Curves.concatenate([whole.take(order), whole]),
        ),
    ):
        for name, array in vars(expected).items():
            assert_array_equal(getattr(found, name), array)


def test_a_learning_curve_keeps_its_repeats():
    flat = Curves.of([EVEN], [np.ones(len(EVEN))])
    assert flat.without_repeats() is flat
    assert len(replace(flat, best_so_far=np.array([True])).without_repeats().steps) == 4


@pytest.mark.parametrize(
    "other", [EVEN, EVEN[::2] + 100, STEPS["geometric"].round()[150:]], ids=["same", "sparser", "uneven"]
)
@pytest.mark.parametrize(("report", "options"), [("paper", {}), ("paper", {"milestone": ["20000"]}), ("targets", {})])
def test_reports_are_the_same_with_and_without_the_repeats(other, report, options, monkeypatch):
    rng, uploads = np.random.default_rng(1), []
    for name, steps in (("DE", EVEN), ("GA", other)):
        for function, run in np.ndindex(5, 4):
            rows = "".join(f"{step:.0f},{value}\n" for step, value in zip(steps, best(rng, len(steps)), strict=True))
            uploads.append(Upload(f"{name}/F{function + 1}/run{run + 1}.csv", f"evaluations,error\n{rows}".encode()))
    request = ReportRequest.parse(report, options, uploads)

    def outcome():
        results = gather(request, Context()).results
        made = json.loads(download_report(request, Context()).content, parse_float=lambda n: f"{float(n):.9g}")
        return results.curves.repeats is None, made["tables"], made["notes"], whole_table(results, {})[1].tolist()

    compact = outcome()
    monkeypatch.setattr(curves, "_FEW_RECORDS", 10**6)
    assert not compact[0]
    assert outcome() == (True, *compact[1:])
