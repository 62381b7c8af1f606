"""`compare`."""

from collections.abc import Sequence
from typing import Unpack

from tacostat.errors import InputError
from tacostat.python.calls import answers_as_keywords, current_context, with_keywords
from tacostat.python.data import DataLike, Given, uploads_of
from tacostat.python.keywords import ReportKeywords, ReportName
from tacostat.python.report import Report
from tacostat.service.reporting import run_report
from tacostat.service.requests import ReportRequest


@with_keywords(ReportKeywords)
def compare(
    data: "DataLike | None" = None,
    report: ReportName = "paper",
    *,
    axes: Sequence[str] = (),
    shifted: "DataLike | None" = None,
    **options: Unpack[ReportKeywords],
) -> Report:
    """Compare algorithms, and return a report with a verdict, tables and figures.

    Parameters
    ----------
    data : DataFrame, dict, path, list of these, or Data
        A DataFrame may have any layout. With no label column, its rows are problems and its columns algorithms.
        A dict goes from each algorithm's name to its array, Series or DataFrame. A path names a file, a folder or
        an archive. Leave it out to compare stored algorithms alone.
    report : str, default "paper"
        Which report to make, such as "mean", "posthoc", "runs" or "bayesian".
    axes : list of str
        What each axis of a dict's arrays holds, or the lists in a DataFrame's cells: "problem", "run", "fold" or
        "milestone". Where the arrays do not show it, you are asked.
    shifted : as `data`
        For "centre-bias": the results on the same functions with their optima moved.

    Returns
    -------
    Report

    Raises
    ------
    InputError
        If the data or an option is wrong, or if an answer would be a guess. Its `questions` then offer the answers.

    Examples
    --------
    >>> report = tacostat.compare("examples/three-algorithms.csv", "mean")
    >>> report.findings[-1]
    'A2 has the best mean most often: on 4 of 7 problems.'

    >>> scores = {"Forest": [0.91, 0.88, 0.95, 0.79, 0.85, 0.93], "Tree": [0.84, 0.86, 0.90, 0.71, 0.84, 0.89]}
    >>> [claim] = tacostat.compare(scores, "posthoc", axes="problem", direction="max").claims
    >>> claim["better"], claim["p_value"]
    ('Forest', 0.03125)
    """
    if not isinstance(report, str):
        raise InputError('The second argument names the report. Give samples as a dict, such as {"A": a, "B": b}.')
    with answers_as_keywords():
        given = Given.of(data, axes, options)
        request = ReportRequest.parse(report, given.fields, given.uploads, shifted=uploads_of(shifted, axes))
        context = current_context()
        gathered = given.gathered_for(request, context)
        return Report(run_report(request, gathered.results, context), request, gathered)
