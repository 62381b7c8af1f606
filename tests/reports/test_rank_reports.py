"""What holds for every report of rank tests."""

import re

import numpy as np
import pytest

from tacostat.errors import InputError
from tacostat.results import Cube, Slice
from tests.reports.reading import findings, results_of
from tests.support import HARD_CASES, hard_case, random_results, report_of

pytestmark = pytest.mark.filterwarnings("error")

REPORTS = [
    ("nonparametric", {}),
    ("runs", {}),
    ("runs", {"aggregate": "median"}),
    ("runs", {"folds": 2}),
    ("posthoc", {}),
    ("posthoc", {"ranking": "aligned-ranks", "test": "mean-ranks", "adjust": "rom"}),
    ("posthoc", {"ranking": "quade", "test": "nemenyi", "direction": "max"}),
    ("robustness", {"samples": 1000}),
    ("ablation", {}),
    ("ablation", {"folds": 2}),
]
READABLE = sorted({path.stem for path in HARD_CASES.glob("*.csv")} - {"text-in-cell", "duplicate-problem"})
EXTREMES = np.random.default_rng(0).choice([-1.7e308, 0, 1e-300, 1, 1.7e308, np.inf], size=(3, 5, 4))


@pytest.mark.parametrize(("report_id", "options"), REPORTS)
@pytest.mark.parametrize("name", [*READABLE, "extremes"])
def test_hard_cases_give_whole_reports(name, report_id, options):
    results = results_of(EXTREMES) if name == "extremes" else hard_case(name)
    if report_id == "runs" and Cube.of(results, Slice()).counts[0].max() == 1:
        with pytest.raises(InputError, match="one run"):
            report_of(report_id, results, **options)
        return
    full = {"control": results.algorithms[0]} if report_id == "ablation" else {}
    report = report_of(report_id, results, **options, **full)
    for table in report.tables:
        for grid in filter(None, (table.data, table.marks, table.spread, table.signs)):
            assert [len(row) for row in grid] == [len(table.columns)] * len(table.index)
    assert all(figure.plot() for figure in report.figures)
    assert not re.search(r"\b(nan|inf)\b", findings(report))


@pytest.mark.parametrize(("report_id", "options"), REPORTS)
def test_findings_stay_short_with_fifty_algorithms(report_id, options):
    report = report_of(report_id, random_results(50, 20, 12, step=0.05), control="A25", **options)
    assert len(report.findings) <= 10
    assert max(len(finding.text) for finding in report.findings) < 300
