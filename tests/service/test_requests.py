"""A request's fields are shared out among its option models by name."""

from collections import Counter

import pytest

from tacostat.procedures import procedures
from tacostat.readers import ReadOptions
from tacostat.render import OutputOptions
from tacostat.reports import report_types
from tacostat.service.fields import describe
from tacostat.service.publishing import DefineOptions, PublishOptions
from tacostat.service.requests import data_options, report_options
from tacostat.service.testing_requests import file_options, request_fields, wording_options
from tacostat.service.typed_table import TypedOptions


def shared_names(*options):
    return {name for name, count in Counter(option.name for option in options).items() if count > 1}


@pytest.mark.parametrize("report", report_types(), ids=lambda report: report.id)
def test_no_two_options_of_a_report_share_a_name(report):
    assert shared_names(*report_options(report)) == set()


@pytest.mark.parametrize("test", procedures(), ids=lambda test: test.id)
def test_no_two_options_of_a_test_share_a_name(test):
    own = [*request_fields(test), *wording_options(test)]
    shared = shared_names(*own, *file_options(), *describe(TypedOptions), *describe(OutputOptions))
    # Tests of counts were released with the input `table`. They print one table, so they lack that output option.
    assert shared == {"table"} & test.request.inputs().keys()


def test_no_two_options_of_another_command_share_a_name():
    assert shared_names(*data_options()) == set()
    for model in (PublishOptions, DefineOptions):
        assert shared_names(*describe(model), *describe(ReadOptions)) == set()
