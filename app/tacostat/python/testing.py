"""`run_test`, and what it returns."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from propcache.api import cached_property

from tacostat import document
from tacostat.errors import InputError, unknown_name
from tacostat.procedures import procedure
from tacostat.procedures.answer import Answer
from tacostat.procedures.declaration import Procedure
from tacostat.procedures.reporting import as_report
from tacostat.python.calls import answers_as_keywords, current_context, with_keywords
from tacostat.python.data import DataLike, Given
from tacostat.python.display import Displayed
from tacostat.python.keywords import TestKeywords, TestName
from tacostat.python.samples import sheet_of
from tacostat.render import Download, OutputOptions
from tacostat.service import testing
from tacostat.service.fields import require_known, to_fields
from tacostat.service.testing_requests import (
    SingleTestRequest,
    file_options,
    option_fields,
    typed_options,
    wording_options,
)


class TestResult(Displayed):
    """The result of one test. Each key of its JSON is an attribute, such as `statistic`, `p_value` and `conclusion`.

    Examples
    --------
    >>> result = tacostat.run_test("fisher-exact", table=[[3, 1], [1, 3]])
    >>> round(result.p_value, 3)
    0.486
    """

    __test__ = False  # For pytest, which would collect it by its name.

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._values: dict[str, Any] = json.loads(answer.as_json())

    def to_dict(self) -> dict[str, Any]:
        """Give the result as the API's JSON has it.

        Examples
        --------
        >>> tacostat.run_test("sign", x=[1, 2, 3, -4]).to_dict()["statistic"]
        3
        """
        return dict(self._values)

    @cached_property
    def _report(self) -> document.Report:  # type: ignore[override]
        return as_report(self._answer)

    def _download(self, output: OutputOptions) -> Download:
        return testing.download_answer(self._answer, output)

    def __getattr__(self, name: str) -> Any:
        values = vars(self).get("_values", {})
        if name not in values:
            raise AttributeError(unknown_name("result named", name, values))
        return values[name]

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._values]


@with_keywords(TestKeywords)
def run_test(
    test: TestName, data: "DataLike | None" = None, *, axes: Sequence[str] = (), **options: Unpack[TestKeywords]
) -> TestResult:
    """Run one statistical test, on numbers or on the columns of a table.

    Parameters
    ----------
    test : str
        The test's name, such as "wilcoxon-signed-rank", "mann-whitney" or "friedman".
    data : DataFrame, dict, path or Data, optional
        With it, the inputs `x`, `y`, `groups` and `matrix` name its columns or algorithms, and by default take them
        in order. Without it, they are the numbers themselves. Paired Series are matched by their labels.
        `benchmark` and `stored` add stored algorithms to it, or stand for it.
    axes : list of str
        As for `compare`.

    Returns
    -------
    TestResult

    Raises
    ------
    InputError
        If the numbers or an option do not suit the test.

    Examples
    --------
    >>> tacostat.run_test("wilcoxon-signed-rank", x=[1, 2, 3, 4, 5, 6], y=[2, 4, 6, 8, 10, 12]).p_value
    0.03125
    >>> tacostat.run_test("wilcoxon-signed-rank", "examples/three-algorithms.csv", x="A1", y="A2").p_value
    0.390625
    """
    with answers_as_keywords():
        return TestResult(_answer(procedure(str(test)), data, axes, options))


def _answer(
    declared: Procedure[Any], data: "DataLike | None", axes: Sequence[str], keywords: Mapping[str, object]
) -> Answer:
    inputs = declared.request.inputs()
    own = [option.name for option in (*typed_options(declared), *wording_options(declared))]
    options = option_fields({name: keywords.get(name) for name in own})
    if data is not None or keywords.get("benchmark") or keywords.get("stored"):
        if numbers := [name for name in inputs if not _names_columns(keywords.get(name))]:
            raise InputError(f"With data or a benchmark, {numbers[0]} names columns. To give numbers, leave those out.")
        others = {name: value for name, value in keywords.items() if name not in own}
        require_known(to_fields(others), [*inputs, *own, *(option.name for option in file_options(declared))])
        if isinstance(data, Mapping) and not axes:
            from tacostat.python.dicts import has_a_value_per_problem

            # Whoever chooses the test knows what the samples are.
            axes = ["problem"] if has_a_value_per_problem(data) else ()
        given = Given.of(data, axes, others)
        request = SingleTestRequest.parse(declared, {**given.fields, **options}, given.uploads)
        return testing.answer_sheet(request, testing.sheet_for(request, current_context(), given.gathered_for))
    require_known(to_fields(dict.fromkeys(keywords, "given")), [*inputs, *own])
    samples = {name: keywords[name] for name in inputs if keywords.get(name) is not None}
    request = SingleTestRequest.parse(declared, options)
    if not samples:
        return testing.answer_typed(request)
    sheet, headings = sheet_of(samples, inputs, paired=declared.request.is_aligned(request.paired))
    return testing.answer_sheet(replace(request, inputs=headings), sheet)


def _names_columns(value: Any) -> bool:
    """Tell headings from a sample, which is an array or a Series of floats."""
    return not (getattr(value, "ndim", 0) and hasattr(value, "dtype") and value.dtype.kind == "f")
