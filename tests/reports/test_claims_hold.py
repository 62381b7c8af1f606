"""Seeded properties of every report that makes claims: disturbing the data neither creates nor reverses one."""

from dataclasses import replace

import numpy as np
import pytest

from scripts import calibrate_claims as disturbed
from tacostat.reports import report_type, report_types
from tacostat.results import Curves, Slice, from_curves, merge
from tacostat.results.merge import concatenate
from tests.support import random_results, report_of

FEW = {"samples": 1000}
NAMED = {"control": "A1"}
VARIANTS = {
    "paper": ("paper", NAMED),
    "paper, no control": ("paper", {}),
    "paper on runs": ("paper", NAMED),
    "nonparametric": ("nonparametric", {}),
    "posthoc": ("posthoc", {}),
    "posthoc, nemenyi": ("posthoc", {"test": "nemenyi"}),
    "posthoc, quade": ("posthoc", {"test": "mean-ranks", "ranking": "quade"}),
    "runs": ("runs", NAMED),
    "runs on folds": ("runs", {"folds": 25, **NAMED}),
    "ablation": ("ablation", NAMED),
    "ablation on runs": ("ablation", NAMED),
    "robustness": ("robustness", FEW),
    "parametric": ("parametric", NAMED),
    "bayesian": ("bayesian", FEW),
    "bayesian, sign": ("bayesian", {"test": "sign", **FEW}),
    "bayesian, friedman": ("bayesian", {"test": "friedman", **FEW}),
    "bayesian on folds": ("bayesian", {"test": "correlated-t", "folds": 25, **FEW}),
    "multiple-measures": ("multiple-measures", FEW),
    "overall": ("overall", FEW),
    "overall on runs": ("overall", {**NAMED, **FEW}),
    "targets, times": ("targets", {"cutoff": 1e30}),
    "targets, times on runs": ("targets", {"cutoff": 1e30, **NAMED}),
}
every_variant = pytest.mark.parametrize("variant", VARIANTS)


def experiments(variant):
    """From no lead to a clear one, so that some claims are near the border."""
    for seed, lead in enumerate((0, 0.15, 0.25, 0.35, 0.9)):
        rng = np.random.default_rng(seed)
        yield disturbed.errors(rng, lead, 3, 4 if "on runs" in variant else 14), rng


def claims_of(variant, values, algorithms=None, problems=None, **more):
    report_id, options = VARIANTS[variant]
    results = disturbed.results_of(values)
    results = replace(results, algorithms=algorithms or results.algorithms, problems=problems or results.problems)
    if report_id == "multiple-measures":
        results = merge([results.reslice(lambda _, name=name: Slice(name)) for name in ("error", "time")])
    return {
        (claim.better, claim.worse, claim.problem) for claim in report_of(report_id, results, **options, **more).claims
    }


def reversed_claims(claims):
    return {(worse, better, problem) for better, worse, problem in claims}


def test_every_report_that_makes_claims_is_covered():
    results = merge([random_results(3, 14, 6, [Slice(name)], step=2) for name in ("error", "time")])
    usable = [
        kind.id
        for kind in report_types()
        if all(need.is_met(results) for need in kind.needs) and not kind.takes_shifted
    ]
    full = {"ablation": NAMED}
    claiming = {report_id for report_id in usable if report_of(report_id, results, **full.get(report_id, {})).claims}
    assert claiming == {report_id for report_id, _ in VARIANTS.values()}


@every_variant
def test_a_clear_lead_is_claimed(variant):
    *_, (values, _) = experiments(variant)
    assert {("A1", "A2"), ("A1", "A3")} <= {claim[:2] for claim in claims_of(variant, values)}


@every_variant
def test_no_unit_changes_a_claim(variant):
    for values, rng in experiments(variant):
        for changed in (disturbed.change_units(values, rng), values * rng.lognormal(0, 5, (values.shape[1], 1))):
            if variant == "nonparametric":
                # Tacolab's raw test must agree too, so a unit can hide a claim, but never add to these.
                assert claims_of(variant, changed) <= claims_of(variant, values, differences="relative")
            else:
                assert claims_of(variant, changed) == claims_of(variant, values)


@every_variant
def test_no_order_changes_a_claim(variant):
    for values, rng in experiments(variant):
        algorithms, problems, runs = map(rng.permutation, values.shape)
        names = tuple(f"A{index + 1}" for index in algorithms), tuple(f"F{index + 1:02d}" for index in problems)
        shuffled = claims_of(variant, values[np.ix_(algorithms, problems, runs)], *names)
        if variant == "paper, no control":
            assert shuffled == {claim for claim in claims_of("posthoc", values) if names[0][0] in claim}
        else:
            assert shuffled == claims_of(variant, values)


@every_variant
@pytest.mark.parametrize(
    "blank",
    [
        disturbed.blank_worst_runs,
        lambda values, rng: disturbed.blank_worst_runs(values, rng, 2),
        lambda values, rng: disturbed.blank_worst_problems(values, rng, values.shape[1] // 3),
    ],
    ids=["runs", "runs of two problems", "problems"],
)
def test_blanking_its_worst_results_wins_an_algorithm_no_claim(variant, blank):
    for values, rng in experiments(variant):
        before, after = claims_of(variant, values), claims_of(variant, blank(values, rng))
        assert {claim for claim in after if claim[0] == "A1"} <= before
        assert not after & reversed_claims(before)


@every_variant
def test_printing_fewer_digits_creates_no_claim(variant):
    for values, rng in experiments(variant):
        assert claims_of(variant, disturbed.print_shorter(values, rng)) <= claims_of(variant, values)


@pytest.mark.parametrize("variant", [name for name in VARIANTS if "friedman" not in name and "posthoc," not in name])
def test_nor_does_it_tip_a_borderline_p_value(variant):
    """The values differ in their third digit, so that rounding moves many p-values across α."""
    for seed in range(6):
        rng = np.random.default_rng(seed)
        values = 50 + 0.15 * np.log(disturbed.errors(rng, 0.3, 2, 4 if "on runs" in variant else 14))
        values = values[..., :1] if seed % 2 and variant in ("paper", "posthoc", "nonparametric") else values
        assert claims_of(variant, disturbed.print_shorter(values, rng)) <= claims_of(variant, values)


@pytest.mark.parametrize("variant", ["paper", "posthoc", "runs"])
def test_small_losses_that_rounding_turns_into_ties_win_no_claim(variant):
    rng = np.random.default_rng(0)
    rival = rng.integers(200, 900, (40, 1)) + rng.uniform(0.1, 0.2, (40, 30))
    own = rival + 0.2
    own[:8, :] = own[:8, :] - 50
    own[8:, :8] -= 50 * (variant == "runs")
    values = np.stack([own, rival])[:, 8 * (variant == "runs") :] / 100
    assert "A1" not in {claim[0] for claim in claims_of(variant, values)}
    assert "A1" not in {claim[0] for claim in claims_of(variant, disturbed.print_shorter(values, rng))}


def test_a_shared_optimum_that_one_prints_shorter_costs_no_claim():
    rng = np.random.default_rng(0)
    values = disturbed.print_shorter_at_optima(disturbed.errors(rng, 1, 3), rng)
    assert claims_of("paper", values) == {("A1", "A2", None), ("A1", "A3", None)}


@pytest.mark.parametrize("variant", ["paper", "posthoc", "nonparametric", "runs", "bayesian"])
def test_floating_point_noise_wins_no_claim_but_a_tiny_error_does(variant):
    def against(errors):
        return np.stack([np.zeros((12, 10)), np.broadcast_to(errors, (12, 10))])

    noise = against(np.resize([4.44e-16, 3.997e-15], 10))
    assert not claims_of(variant, noise)
    assert claims_of(variant, noise, tolerance=0)
    assert claims_of(variant, against(np.random.default_rng(0).uniform(1e-15, 1e-14, (12, 10))))


@every_variant
def test_an_algorithm_does_not_beat_its_own_results_printed_in_full(variant):
    values, rng = next(experiments(variant))
    noise = rng.uniform(0.1, 0.4, values.shape[1:])
    twins = np.stack([rng.integers(100, 999, (values.shape[1], 1)) + noise] * 3) / 100
    shorter = disturbed.print_shorter(twins, rng)
    assert not claims_of(variant, shorter)
    if not variant.startswith("bayesian") or variant.endswith("friedman"):
        assert claims_of(variant, shorter, tolerance=0)


@every_variant
def test_a_rival_with_gaps_reverses_no_claim(variant):
    for values, rng in experiments(variant):
        assert not claims_of(variant, disturbed.add_rival_with_gaps(values, rng)) & reversed_claims(
            claims_of(variant, values)
        )


@pytest.mark.parametrize("report_id", sorted({report_id for report_id, _ in VARIANTS.values()} - {"multiple-measures"}))
def test_what_is_withheld_is_claimed_once_the_gaps_are_explained(report_id):
    rng = np.random.default_rng(0)
    results = disturbed.results_of(disturbed.blank_worst_runs(disturbed.errors(rng, 0.4, 2, 14), rng))
    options = FEW if "samples" in report_type(report_id).options.model_fields else {}
    options = {"targets": {"cutoff": 1e30}, "ablation": NAMED}.get(report_id, options)
    report = report_of(report_id, results, **options)
    assert report.withheld
    assert "missing=skip" in " ".join(finding.text for finding in report.findings)
    not_run, failed = (dict(choice.options) for choice in report.withheld[0].choices)
    skipped = report_of(report_id, results, **options, **not_run)
    assert {withheld.claim for withheld in report.withheld} <= set(skipped.claims)
    assert not skipped.withheld
    assert "A1" not in {
        c.better for c in report_of(report_id, results, **options, **failed).claims if c.problem is None
    }


def test_no_rule_could_claim_more_of_the_leads_that_gaps_withhold():
    """Each withheld lead is also what blanking leaves of whole results on which no claim is made."""
    withheld = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        blanked = disturbed.blank_worst_runs(disturbed.errors(rng, disturbed.LEAD, 2), rng, 3)
        if report_of("paper", disturbed.results_of(blanked), **NAMED).withheld:
            withheld += 1
            assert not claims_of("paper", np.where(np.isnan(blanked), 1e9 * np.nanmax(blanked), blanked))
    assert withheld >= 3


@pytest.mark.parametrize("report_id", ["paper", "posthoc"])
@pytest.mark.parametrize(("blank_runs", "holds"), [(2, True), (13, False)])
def test_a_withheld_lead_is_said_to_hold_on_medians_only_if_no_gap_can_change_them(report_id, blank_runs, holds):
    values = disturbed.errors(np.random.default_rng(0), 0.6, 2, 14)
    values[0, :, :blank_runs] = np.nan
    report = report_of(report_id, disturbed.results_of(values))
    assert report.withheld
    assert ("On the medians of the runs it holds" in " ".join(finding.text for finding in report.findings)) == holds


def claims_on_curves(measure, values, algorithms=None):
    """Each run's error falls from 1 to 0 at its value's step; or for the area, stays at its value."""
    results, made = disturbed.results_of(values), ~np.isnan(values.ravel())
    results = replace(results, algorithms=algorithms or results.algorithms, slices=(Slice("error", None, 1e20),))
    points = [([0, value], [1, 0]) if measure == "time" else ([0], [value]) for value in results.values[made]]
    curves = Curves.of(*zip(*points, strict=True), np.full(len(points), 1e20), best_so_far=True)
    logged = from_curves(results.where(made).reslice(lambda _: Slice("error")), curves)
    report = report_of(
        "targets", logged if made.all() else concatenate([logged, results.where(~made)]), measure=measure
    )
    return {(claim.better, claim.worse, claim.problem) for claim in report.claims}


@pytest.mark.parametrize("measure", ["time", "area"])
def test_the_same_holds_for_curves(measure):
    for values, rng in experiments("targets"):
        before = claims_on_curves(measure, values)
        assert claims_on_curves(measure, values * rng.uniform(0.1, 10, (values.shape[1], 1))) == before
        assert claims_on_curves(measure, values[::-1, ::-1, ::-1], ("A3", "A2", "A1")) == before
        assert claims_on_curves(measure, disturbed.print_shorter(values, rng)) <= before
        for blank in (disturbed.blank_worst_runs, disturbed.blank_worst_problems):
            assert {claim for claim in claims_on_curves(measure, blank(values, rng)) if claim[0] == "A1"} <= before
    assert {("A1", "A2", None), ("A1", "A3", None)} <= before


def test_no_area_beats_its_own_curves_printed_in_full():
    rng = np.random.default_rng(0)
    twins = np.stack([rng.integers(100, 999, (14, 1)) + rng.uniform(0.1, 0.4, (14, 25))] * 2) / 100
    assert not claims_on_curves("area", disturbed.print_shorter(twins, rng))


@pytest.mark.parametrize("variant", ["paper", "posthoc", "nonparametric"])
def test_accuracies_at_two_decimals_tie_with_their_own_at_four_but_keep_a_clear_lead(variant):
    rng = np.random.default_rng(0)
    short = rng.integers(60, 95, (14, 1)) / 100
    for lead, claims in ((0, set()), (0.01, {("A1", "A2", None)})):
        longer = (short - lead - rng.uniform(0.001, 0.004, short.shape)).round(4)
        assert claims_of(variant, np.stack([short, longer]), direction="max") == claims


@pytest.mark.parametrize(("form", "most"), [("%.1e", 2), ("%.2e", 4), ("%.16e", 20)])
def test_what_is_left_of_ackleys_function_is_noise(form, most):
    left = 2.0**-51 * (1 + 8 * np.stack([np.zeros((1, 20)), np.resize(np.arange(1, most + 1), (1, 20))]))
    assert not claims_of("runs", np.char.mod(form, left).astype(float))


def test_a_rivals_tiny_errors_do_not_pass_for_noise_and_cost_a_claim():
    logs = np.array([-30, -20, -10])[:, None, None] + np.random.default_rng(0).normal(0, 1.2, (3, 200, 25))
    assert len(claims_of("runs", 10**logs)) == 400
