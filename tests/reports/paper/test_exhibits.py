import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tacostat.render.cells import body_length, row_signs, row_texts
from tacostat.results import Results, Slice
from tests.render.samples import content, text
from tests.reports.paper.experiments import EXPERIMENTS, column, every_paper, paper_of, pasted, uneven
from tests.support import random_results, report_of, table_of

RUNS = EXPERIMENTS["runs"]


def grid_of(report):
    return next(figure for figure in report.figures if figure.id != "cd")


@every_paper
def test_no_table_has_one_row_or_a_caption_taller_than_itself(name, control):
    for table in paper_of(name, control).tables:
        assert body_length(table) > 1
        # A column of a journal holds about 75 characters of a note.
        assert len(table.caption) / 75 < len(table.index) + 2


@every_paper
def test_the_section_leads_with_the_summary_and_has_at_most_two_figures(name, control):
    report = paper_of(name, control)
    items = [key for section in pasted(report) for key in section.items]
    assert items[0] == report.highlights[0] == "summary"
    assert len([figure for figure in report.figures if figure.key in items]) <= 2


@every_paper
def test_every_paper_renders(name, control):
    for output in ("json", "latex", "text", "xlsx"):
        assert content(paper_of(name, control), format=output)


@pytest.mark.parametrize("control", ["Algorithm-A", "Algorithm-E"])
def test_signs_and_the_diagram_follow_the_claims(control):
    report = report_of("paper", uneven(), control=control)
    summary, expected = table_of(report, "summary"), {}
    for claim in report.claims:
        rival, sign = (claim.worse, "+") if claim.better == control else (claim.better, "-")
        dimension = claim.scope.dimension
        expected[rival, f"Mean rank, dimension {dimension}" if dimension else "Adjusted p"] = sign
    signs = zip(summary.index, summary.signs, strict=True)
    shown = {(rival, name): s for rival, row in signs for name, s in zip(summary.columns, row, strict=True)}
    assert {cell: sign for cell, sign in shown.items() if sign in ("+", "-")} == expected
    assert expected

    diagram = report.figures[0].plot()
    joined = {name for clique in diagram.cliques if control in clique for name in clique}
    assert diagram.proposal == control
    assert not joined & {rival for rival, name in expected if name == "Adjusted p"}


def test_tables_by_problem_go_in_the_section_only_if_there_is_room():
    def placed(name):
        return "runs" in {key for section in pasted(paper_of(name, "A1")) for key in section.items}

    assert (placed("runs"), placed("dimensions"), placed("many rivals")) == (True, False, False)


@pytest.mark.parametrize(
    ("cells", "pattern", "centre", "spread"),
    [
        ("auto", r"\S+ ± \S+", np.mean, lambda runs: np.std(runs, ddof=1)),
        ("mean-brackets", r"\S+ \(\S+\)", np.mean, lambda runs: np.std(runs, ddof=1)),
        ("median-iqr", r"\S+ \(\S+\)", np.median, stats.iqr),
    ],
)
def test_cell_styles_change_the_cells_and_no_claim(cells, pattern, centre, spread):
    report, runs = report_of("paper", RUNS, cell_format=cells), RUNS.values.reshape(5, 14, 8)[1, 0]
    table = table_of(report, "runs")
    assert re.fullmatch(pattern, row_texts(table, None)[0][1])
    assert (table.data[0][1], table.spread[0][1]) == pytest.approx((centre(runs), spread(runs)))
    assert report.claims == report_of("paper", RUNS).claims


def test_plus_can_mean_that_the_rival_won():
    results = random_results(3, 14, 12, step=2)
    ours, theirs = (report_of("paper", results, plus=plus) for plus in ("proposal", "rival"))
    for report, sign, tally, subject in ((ours, "+", [14, 0, 0], "A1"), (theirs, "−", [0, 0, 14], "the rival")):
        runs, summary = table_of(report, "runs"), table_of(report, "summary")
        assert row_signs(runs)[0][2] == row_signs(summary)[2][-1] == sign
        assert (runs.index[-3:], [row[2] for row in runs.data[-3:]]) == (["+", "~", "-"], tally)
        assert all(f"+ {subject} is better" in table.caption for table in (runs, summary))
    assert ours.claims == theirs.claims


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "MZBC"),
        ({"proposal_column": "last"}, "ZBCM"),
        ({"order": "name"}, "MBCZ"),
        ({"order": "rank"}, "MCZB"),
        ({"algorithm": ["C", "M", "B", "Z"]}, "MCBZ"),
    ],
)
def test_the_order_of_the_columns(options, expected):
    results = Results.from_array(np.add.outer([2, 3, 4, 1], np.arange(12.0)), "ZMBC", "abcdefghijkl")
    report = report_of("paper", results, control="M", **options)
    table = table_of(report, "mean")
    assert "".join(table.columns) == "".join(table_of(report, "summary").index) == expected
    assert (table.columns[table.proposal], column(table, "Z")["a"]) == ("M", 2)


def test_black_alone_has_no_colour_anywhere():
    report = report_of("paper", EXPERIMENTS["dimensions"], colour=False)
    assert not re.search(r"\\(text)?color\b", text(report, format="latex", latex="document"))
    for figure in report.figures:
        colours = set(re.findall(r"#([0-9a-f]{6})\b", text(report, format="svg", figure=figure.key)))
        assert colours
        assert all(colour[:2] == colour[2:4] == colour[4:] for colour in colours)


def test_a_benchmarks_groups_head_the_rows_and_get_a_table():
    results = replace(random_results(3, 12, 2), benchmark="cec2022")
    report = report_of("paper", results)
    assert [heading.group for heading in table_of(report, "runs").row_headings[:2]] == ["Unimodal", "Basic"]
    ranks = stats.rankdata(results.values.reshape(3, 12, 2).mean(axis=2), axis=0)
    assert list(column(table_of(report, "groups"), "Hybrid").values()) == pytest.approx(ranks[:, 5:8].mean(axis=1))


def test_the_grid_shows_the_proposal_from_its_best_problem_to_its_worst():
    results = random_results(8, 30, 4, [Slice("IGD")], step=0)
    figure = grid_of(report_of("paper", results))
    ranks = stats.rankdata(results.values.reshape(8, 30, 4).mean(axis=2), axis=0)[0]
    panels = figure.plot().panels
    shown = [ranks[results.problems.index(panel.title)] for panel in panels]
    assert (len(shown), shown[0], shown[-1], shown) == (6, ranks.min(), ranks.max(), sorted(shown))
    assert "from its best to its worst" in figure.caption
    assert {panel.plot.label for panel in panels} == {"IGD"}


def test_milestones_give_curves_at_the_largest_dimension():
    figure = grid_of(paper_of("dimensions", "A1"))
    panel = figure.plot().panels[0]
    runs = EXPERIMENTS["dimensions"].values.reshape(4, 4, 16, 6)[2:, 0, int(panel.title[1:]) - 1]
    assert (figure.scope.dimension, panel.plot.y_label) == (30, "Result (lower is better)")
    assert panel.plot.series[0].y == pytest.approx(runs.mean(axis=1))


def test_the_effects_on_one_problem():
    ours, theirs = EXPERIMENTS["one test"].values.reshape(2, 25)
    table = table_of(paper_of("one test", "A1"), "summary")
    differences = np.sort(np.subtract.outer(theirs, ours), axis=None)
    # With 25 runs each, the critical value of U at a two-sided 5% is 211.
    expected = [np.median(differences), differences[211], differences[-212], np.mean(differences > 0)]
    assert [column(table, name)["A2"] for name in ("Difference", "95% CI from", "95% CI to", "A12")] == pytest.approx(
        expected
    )


def test_the_interval_on_folds_allows_for_their_overlap():
    ours, theirs, _ = EXPERIMENTS["few folded problems"].values.reshape(3, 2, 10)[:, 0]
    table, gains = table_of(paper_of("few folded problems", "A1"), "summary"), theirs - ours
    expected = stats.t.interval(0.95, 9, gains.mean(), gains.std(ddof=1) * np.sqrt(1 / 10 + 1 / 9))
    assert [column(table, f"95% CI {end}")["F01: A2"] for end in ("from", "to")] == pytest.approx(expected)


def test_many_tests_of_runs_are_counted_in_the_section_and_listed_in_the_supplement():
    report = paper_of("few problems at dimensions", "A1")
    beaten = Counter(claim.worse for claim in report.claims if claim.better == "A1")
    assert {name: count for name, count in column(table_of(report, "summary"), "Better").items() if count} == beaten
    assert len(table_of(report, "run-tests").index) == 6 * 4 * 2
    assert beaten


def test_a_lead_that_is_not_claimed_is_not_counted_as_no_evidence():
    results = random_results(2, 12, 20, step=3)
    lost = (results.algorithm_codes == 0) & (results.problem_codes == 0) & (np.arange(480) % 2 == 0)
    table = table_of(report_of("paper", replace(results, values=np.where(lost, np.nan, results.values))), "runs")
    assert [column(table, "A2")[sign] for sign in "+~-?"] == [11, 0, 0, 1]


@pytest.mark.parametrize("figure", ["cd", "convergence"])
def test_the_proposal_has_one_colour_in_all_figures(figure):
    svg = content(paper_of("dimensions", "A1"), format="svg", figure=figure).decode().lower()
    assert re.search(r'stroke="#d55e00" stroke-width="1\.[46]', svg)


@pytest.mark.parametrize("control", ["A1", "A2"])
def test_the_diagram_says_that_a_bar_joins_a_withheld_pair(control):
    for name, is_withheld in (("gaps", True), ("means", False)):
        (diagram,) = (figure for figure in paper_of(name, control).figures if figure.id == "cd")
        assert ("not claimed" in diagram.caption) == is_withheld
