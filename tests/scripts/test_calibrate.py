import pytest

from scripts.calibrate import Experiment, experiments, measure, table_row
from scripts.calibration_page import PAGE


@pytest.mark.parametrize("experiment", list(experiments()), ids=lambda experiment: experiment.test)
def test_every_experiment_runs_and_has_its_row(experiment):
    assert measure(experiment, 30, experiment.can_tie, trials=2).answered >= 2
    assert table_row(experiment, []) in PAGE.read_text(encoding="utf-8")


def test_a_false_null_is_caught_and_a_true_one_is_not():
    shifted = Experiment("sign", lambda draws: {"x": draws.normal() + 0.5})
    assert measure(shifted, 30, False, 200).too_high
    assert not measure(Experiment("sign"), 30, False, 200).too_high
