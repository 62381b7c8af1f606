"""Bundles written by release 0.1.0. Those of generated data keep only their manifest, report and data."""

from tacostat.errors import Choice, Question
from tacostat.service.changed_rules import old_answer
from tacostat.service.context import Context
from tacostat.service.reproduction import reproduce_bundle
from tests.support import ROOT


def reproduced(name):
    return reproduce_bundle((ROOT / "tests" / "data" / "released" / f"{name}-0.1.0.zip").read_bytes(), Context())


def test_an_old_paper_opens_and_names_the_rules_that_change_it():
    outcome = reproduced("paper")
    remarks = " ".join(outcome.remarks)
    assert outcome.differences
    assert "differences=absolute" in remarks
    assert "control=Proposal" in remarks
    assert "tolerance" not in remarks
    assert "every cell that both versions have is the same" in remarks


def test_what_the_old_release_assumed_is_answered_and_its_gaps_are_named():
    outcome = reproduced("posthoc-with-gaps")
    remarks = " ".join(outcome.remarks)
    assert outcome.report.direction == "min"
    assert "did not ask" in remarks
    assert "exclude=P9, P10" in remarks
    assert "every cell that both versions have is the same" in remarks


def test_the_old_release_took_all_folds_for_one_cross_validation():
    question = Question("How many?", [Choice(str(folds), {"folds": str(folds)}) for folds in (10, 5, 100)])
    assert old_answer(question, "max").label == "100"


def test_a_long_series_of_milestones_is_said_to_be_curves_now():
    outcome = reproduced("mean-of-steps")
    assert not outcome.differences
    assert "kept as curves" in " ".join(outcome.remarks)


def test_a_bare_direction_and_the_integrated_posteriors_are_named():
    remarks = " ".join(reproduced("multiple-measures").remarks)
    assert "direction=max and time=max" in remarks
    assert "P(likeliest) is integrated" in remarks
