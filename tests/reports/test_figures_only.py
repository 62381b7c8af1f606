import numpy as np
import pytest

from tacostat.reports import bayesian, multiple_measures, paper
from tacostat.results import Results, Slice


@pytest.mark.parametrize(
    "report", [bayesian.REPORT, multiple_measures.REPORT, paper.REPORT], ids=lambda report: report.id
)
def test_a_picture_needs_no_tables_and_shows_what_the_whole_report_does(report):
    values = np.random.default_rng(0).lognormal(size=(2, 12, 15))
    names, problems = [f"A{i}" for i in range(12)], [f"P{i}" for i in range(15)]
    results = Results.from_array(values, names, problems, [Slice("error"), Slice("time")])
    options = report.options() if report.id == "paper" else report.options(samples=2000)
    whole, alone = report.run(results, options), report.run(results, options, figures_only=True)
    assert whole.tables
    assert alone.figures
    assert not alone.tables
    assert alone.notes == whole.notes
    assert [(f.key, f.caption, f.plot()) for f in alone.figures] == [
        (f.key, f.caption, f.plot()) for f in whole.figures
    ]
