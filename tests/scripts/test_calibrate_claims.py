import numpy as np
import pytest

from scripts.calibrate_claims import (
    LEAD,
    SCENARIOS,
    add_rival_with_gaps,
    change_units,
    errors,
    measure,
    paper_of,
    results_of,
)
from scripts.calibration_page import PAGE
from tests.support import report_of


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.label)
def test_every_scenario_runs_and_has_its_row(scenario):
    assert 0 <= measure(scenario, 1).power <= 1
    assert f"| {scenario.label} | " in PAGE.read_text(encoding="utf-8")


def test_it_tells_a_sound_test_from_one_that_is_misled():
    rates = measure(next(scenario for scenario in SCENARIOS if scenario.disturb is change_units), 20)
    assert rates.false < 0.25 < rates.classic_false


def test_the_classic_test_drops_the_problems_that_a_rival_lacks():
    assert measure(next(s for s in SCENARIOS if s.disturb is add_rival_with_gaps), 10).classic_false > 0.4


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.label)
def test_it_counts_the_claims_of_the_whole_paper(scenario):
    rng = np.random.default_rng(1)
    results = results_of(scenario.disturb(errors(rng, LEAD), rng), gaps=scenario.gaps)
    counted, whole = paper_of(results, {"control": "A1"})[0], report_of("paper", results, control="A1")
    assert (counted.claims, counted.withheld) == (whole.claims, whole.withheld)
