import io
import subprocess
import sys
import time
from typing import get_args
from zipfile import ZipFile

import pytest

from tacostat.document import Report, Scope
from tacostat.errors import InputError
from tacostat.render import OutputOptions, render
from tacostat.render.options import FORMATS, FormatName
from tests.render.samples import AWKWARD, NOTE, SOURCE, content, figure, mean_table, paper, plots, report, scoped_report
from tests.support import ROOT

DOCUMENTS = [name for name in FORMATS if name not in ("svg", "pdf", "png")]
CD = plots(["A1", "A2"])["cd"]


def readable(download):
    if not download.startswith(b"PK"):
        return download.decode()
    with ZipFile(io.BytesIO(download)) as archive:
        return " ".join(archive.read(name).decode(errors="ignore") for name in archive.namelist())


def test_every_format_is_offered():
    assert set(FORMATS) == set(get_args(FormatName))


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.parametrize("table", [None, "mean-d10-m50"])
def test_notes_and_sources_are_in_every_format(name, table):
    shown = readable(content(scoped_report(), format=name, table=table))
    assert NOTE in shown
    assert SOURCE in shown


@pytest.mark.parametrize("name", FORMATS)
def test_the_same_report_gives_the_same_bytes_on_another_day(name, monkeypatch):
    first = content(paper(AWKWARD[:4]), format=name)
    # ReportLab reads the clock below, and takes this variable as an order to use that date.
    if name not in ("pdf", "zip"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000000")
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert content(paper(AWKWARD[:4]), format=name) == first


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_report_with_nothing_in_it_still_renders(name):
    assert "Nothing to test" in readable(content(Report(id="x", title="X", notes=["Nothing to test."]), format=name))


@pytest.mark.parametrize(
    ("source", "options", "filename"),
    [
        (report(mean_table()), {"format": "xlsx"}, "mean.xlsx"),
        (scoped_report(), {"format": "latex"}, "mean-d10-d30-m50-m100.tex"),
        (scoped_report((30,), range(10, 101, 10)), {"format": "csv"}, "mean-d30-m10-to-100.csv"),
        (scoped_report(), {"format": "markdown", "table": "mean-d30-m50"}, "mean-d30-m50.md"),
        (paper(), {"format": "docx", "table": "runs"}, "paper-runs.docx"),
        (paper(), {"format": "svg"}, "paper-cd.svg"),
        (report(mean_table(scope=Scope('../"IGD+')), options={"benchmark": "ucr"}), {}, "mean-ucr-IGD-plus.json"),
    ],
)
def test_file_names_say_what_is_inside(source, options, filename):
    assert render(source, OutputOptions(**options)).filename == filename


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (scoped_report(), {"table": "means"}, 'Did you mean "mean".*mean-d30-m100'),
        (paper(), {"figure": "box", "format": "png"}, 'no figure "box".*Choose from: cd'),
        (scoped_report(), {"figure": "cd"}, "has no figure"),
        (scoped_report(), {"format": "svg"}, "has no figure"),
        (paper(kinds=("cd", "heat")), {"format": "pdf"}, "cd or heat"),
        (paper(), {"format": "png", "table": "mean"}, "draws a figure"),
        (paper(), {"format": "xlsx", "figure": "cd"}, "holds tables"),
    ],
)
def test_an_impossible_choice_lists_the_possible_ones(source, options, message):
    with pytest.raises(InputError, match=message):
        render(source, OutputOptions(**options))


@pytest.mark.parametrize(("name", "expected"), [("html", 12), ("docx", 12), ("markdown", 0), ("latex", 0), ("xlsx", 0)])
def test_only_a_stated_number_of_a_series_is_drawn(name, expected):
    drawn = []
    figures = [
        figure(f"box-{number}", CD, series="Box plots", scope=Scope(dimension=dimension), built=drawn)
        for dimension in (10, 30)
        for number in range(30)
    ]
    shown = readable(content(report(mean_table(), figures=figures), format=name))
    assert len(drawn) == expected
    assert ("Box plots: 12 of 60 figures" if expected else "Box plots (figure=box-0 and 29 more)") in shown


def test_the_text_formats_import_no_heavy_library():
    script = (
        "import sys; from tests.render.samples import *\n"
        "for name in ('json', 'text', 'csv', 'markdown', 'latex', 'html'): content(scoped_report(), format=name)\n"
        "print({'matplotlib', 'docx', 'xlsxwriter', 'pandas', 'pylatexenc'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "set()"


@pytest.mark.parametrize("name", ["html", "docx"])
def test_a_matrix_too_large_to_read_is_left_to_the_data_formats(name):
    large = report(mean_table([f"A{number}" for number in range(160)], 160, table_id="pairs"), mean_table())
    shown = readable(content(large, format=name))
    assert "table=pairs gives it" in shown
    assert "A159" not in shown
    assert "A159" in readable(content(large, format=name, table="pairs"))
