import numpy as np
import pandas as pd
import pytest

import tacostat


def logs(steps, *, noise=0.0, problems=10):
    """Algorithms that learn alike, each logged at its own steps."""
    rng = np.random.default_rng(1)
    frames = [
        pd.DataFrame({"algorithm": name, "task": f"T{task}", "seed": seed, "step": own})
        for name, own in steps.items()
        for task in range(problems)
        for seed in range(3)
    ]
    table = pd.concat(frames, ignore_index=True)
    return table.assign(reward=table["step"] / 7 + rng.normal(0, noise, len(table)))


STEPS = {
    "a later end": {"A": np.arange(10, 1971, 10), "B": np.arange(10, 2001, 10)},
    "a missing last record": {"A": np.arange(0, 1901, 100), "B": np.arange(0, 2001, 100)},
    "other intervals": {"A": np.arange(100, 2001, 100), "B": np.arange(70, 2030, 70)},
    "offset steps": {"A": np.arange(8, 2000, 10), "B": np.arange(10, 2001, 10)},
}


@pytest.mark.parametrize("steps", STEPS.values(), ids=STEPS)
@pytest.mark.parametrize("noise", [0, 1e-3, 5])
def test_logging_later_is_no_lead(steps, noise):
    table = logs(steps, noise=noise)
    report = tacostat.compare(table, "paper", control="B")
    assert not report.claims
    assert not report.to_dict().get("withheld")
    means = report.table("runs").iloc[:10]
    assert np.mean(means["A"] - means["B"]) == pytest.approx(0, abs=noise + 1e-9)
    assert means["A"].min() > 0.9 * 2000 / 7


@pytest.mark.parametrize(("steps", "shown"), [("a later end", [1970, 2000]), ("a missing last record", [1900, 1900])])
def test_a_table_of_means_keeps_the_last_records_if_their_steps_are_near(steps, shown):
    means = tacostat.compare(logs(STEPS[steps]), "mean", milestone="last").table("mean")
    assert (7 * means.iloc[0]).tolist() == pytest.approx(shown)


def test_a_real_lead_is_claimed_and_the_common_step_is_stated():
    table = logs(STEPS["a later end"], noise=5)
    table.loc[table["algorithm"] == "A", "reward"] += 30
    report = tacostat.compare(table, "paper", control="A")
    assert len(report.claims) == 1
    assert any("read at the earliest" in note for note in report.notes)


def test_a_problem_with_a_short_budget_still_shows_its_learning():
    long = logs({"A": np.arange(0, 14001, 100), "B": np.arange(0, 14001, 100)}, noise=30, problems=2)
    table = long[(long["task"] == "T0") | (long["step"] <= 2000)]
    panels = tacostat.compare(table, "paper").to_dict()["figures"][-1]["data"]["panels"]
    steps = {panel["title"]: panel["plot"]["series"][0]["x"] for panel in panels}
    assert (len(steps["T1"]), steps["T1"][-1], steps["T0"][-1]) == (10, 2000, 14000)


def test_a_sparse_log_never_lets_an_early_step_pass_for_a_late_one():
    """A leads until step 850, and B from then on."""
    table = logs({"A": np.arange(0, 1001, 10), "B": np.arange(0, 1001, 10), "C": [0, 1, 2, 600, 1200]}, noise=1)
    table["reward"] += (table["algorithm"] == "A") * (850 - table["step"]) / 20
    for milestone, claim in (("last", ("A", "B", 600)), ("1000", ("B", "A", 1000))):
        claims = tacostat.compare(table, "posthoc", milestone=milestone).claims
        found = [(each["better"], each["worse"], each["slice"]["milestone"]) for each in claims]
        assert [each for each in found if "C" not in each] == [claim]
