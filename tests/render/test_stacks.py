"""An exported mean table is a file that the readers accept."""

import math

import numpy as np
import pytest

from tacostat.readers import ReadOptions, Upload, read
from tacostat.render import OutputOptions, render
from tacostat.results import Results, Slice
from tacostat.settings import Settings
from tests.support import report_of

SCOPED = [Slice(None, dimension, milestone) for dimension in (10, 30) for milestone in (50, 100)]


@pytest.mark.parametrize("name", ["csv", "xlsx"])
@pytest.mark.parametrize("table", [None, "mean"])
@pytest.mark.parametrize("slices", [[Slice()], SCOPED, [Slice("accuracy"), Slice("IGD")]])
def test_the_round_trip_keeps_names_scopes_and_values(name, table, slices):
    values = 10 ** np.random.default_rng(0).uniform(-12, 12, (len(slices), 4, 3))
    failed = -math.inf if slices[0].metric == "accuracy" else math.inf
    values[0, 1, 0], values[-1, 2, 1] = failed, math.nan
    results = Results.from_array(values, ["=1+1", "50%&up", "Añil", "MM_OED"], ["iris", "wine, red", "-x"], slices)
    first = report_of("mean", results)
    download = render(first, OutputOptions(format=name, table=table))
    second = report_of("mean", read([Upload(download.filename, download.content)], ReadOptions(), Settings()))
    for before, after in zip(first.tables, second.tables, strict=True):
        assert (after.scope.axes, after.index, after.columns) == (before.scope.axes, before.index, before.columns)
        np.testing.assert_allclose(after.data, before.data, rtol=1e-15)
