import io
import math
import re
import string
import subprocess
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from lxml import etree
from matplotlib.text import Text
from PIL import Image

from tacostat.document import Scope
from tacostat.document.figure import Boxes, CriticalDifference, Intervals, Lines, Series
from tacostat.errors import InputError
from tacostat.render.figures import artists, drawing_of, pdf, picture
from tacostat.render.figures.lettering import east_asian_fonts
from tests.render.samples import AWKWARD, NOTE, content, figure, names, plots, report
from tests.render.tex import pdf_text
from tests.support import needs_tex

KINDS = list(plots(names(2)))
SVG = {"svg": "http://www.w3.org/2000/svg"}


def draw(*arguments):
    return picture(*arguments).content


def svg_texts(content):
    return etree.fromstring(content).xpath("//svg:text/text()", namespaces=SVG)


@needs_tex
@pytest.mark.parametrize(
    ("kind", "algorithms"),
    [
        *((kind, [*AWKWARD[:6], "W" * 70, *names(1, long=True)][::-1]) for kind in KINDS),
        *((kind, names(50, long=True)) for kind in ("cd", "lines", "boxes", "heat")),
        ("intervals", names(130)),
        ("heat", names(130, long=True)),
        *((kind, names(8, long=True)) for kind in ("curve-grid", "box-grid")),
        *(("cd", names(count, long)) for count, long in ((2, False), (2, True), (12, False), (25, False))),
    ],
)
def test_labels_neither_overlap_nor_leave_the_page(tmp_path, kind, algorithms):
    drawn = picture(figure(kind, plots(algorithms)[kind]), "pdf")
    assert b"/Type3" not in drawn.content
    (tmp_path / "figure.pdf").write_bytes(drawn.content)
    pattern = r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)"'
    boxes = np.array(re.findall(pattern, pdf_text(tmp_path / "figure.pdf", "-bbox")), dtype=float)
    assert len(boxes) >= 4
    assert (boxes[:, :2] >= 0).all()
    assert (boxes[:, 2:] <= (drawn.width, drawn.height)).all()
    shared = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    assert np.count_nonzero((shared > 0.5).all(axis=2)) == len(boxes)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "simplex"])
def test_any_name_is_drawn_as_text(kind):
    typed = [*AWKWARD[:10], "_hidden"]
    shown = "\n".join(svg_texts(draw(figure(kind, plots(typed)[kind]), "svg")))
    assert all(name in shown for name in typed)


def test_the_diagram_puts_bars_and_names_at_their_ranks():
    plot = CriticalDifference(mean_ranks={"C": 2.75, "A": 1.25, "B": 2.0}, cliques=[["A", "B"]])
    tree = etree.fromstring(draw(figure("cd", plot), "svg"))
    places = {text.text: float(text.get("x")) for text in tree.xpath("//svg:text", namespaces=SVG)}
    dots = [float(x) for x in tree.xpath("//svg:use/@x", namespaces=SVG)]
    assert [1 + (x - places["1"]) / (places["2"] - places["1"]) for x in dots] == pytest.approx([1.25, 2.0], abs=1e-3)
    assert places["A (1.25)"] < dots[0] < dots[1] < places["C (2.75)"]


@pytest.mark.parametrize(
    "values", [[0, 0, 0], [math.nan] * 3, [-math.inf, math.nan, math.inf], [0, 5e-324, 1.7e308], [-1.7e308, 0, 1.7e308]]
)
@pytest.mark.filterwarnings("error")
def test_extreme_values_are_drawn_without_a_warning(values):
    series = [Series(name="A", x=values, y=values, lower=values, upper=values), Series(name="B", x=[], y=[])]
    summary = dict.fromkeys(("minimum", "lower_quartile", "median", "upper_quartile", "maximum"), values)
    for plot in (
        Lines(series=series, x_label="x", y_label="y", y_scale="log", joined="step", diagonal=True, level=0),
        Boxes(names=names(3), label="x", **summary),
        Intervals(names=names(3), estimate=values, lower=values, upper=values[::-1], label="x", reference=0),
    ):
        drawn = draw(figure("extreme", plot), "svg")
        assert not re.search(rb"\b(nan|inf)\b", drawn)
        assert ("∞" in svg_texts(drawn)) == (math.inf in values)


@pytest.mark.parametrize("ranks", [(1, 1), (1.5, 1.5), (1, 2), (2, 2)])
def test_tied_and_extreme_ranks_stay_on_the_page(ranks):
    drawn = picture(figure("cd", CriticalDifference(mean_ranks=dict(zip("AB", ranks, strict=True)), cliques=[])), "svg")
    places = [float(x) for x in etree.fromstring(drawn.content).xpath("//svg:text/@x", namespaces=SVG)]
    assert 10 < min(places) < max(places) < drawn.width - 10


def test_rows_that_would_overrun_a_page_go_on_beside():
    drawn = picture(figure("intervals", plots(names(130))["intervals"]), "svg")
    assert drawn.height < 550
    assert set(names(130)) <= set(svg_texts(drawn.content))


def test_no_two_of_fifty_series_look_alike_or_differ_by_colour_alone_among_eight():
    tree = etree.fromstring(draw(figure("lines", plots(names(50))["lines"]), "svg"))
    samples = tree.xpath("//svg:g[svg:use]", namespaces=SVG)[-50:]
    markers = {shape.get("id"): (shape.get("d"), shape.get("r")) for shape in tree.find("svg:defs", SVG)}
    looks = [
        (
            (sample.getprevious().get("stroke"), sample.getprevious().get("stroke-dasharray")),
            markers[sample.xpath(".//@*[local-name()='href']")[0][1:]],
        )
        for sample in samples
    ]
    assert len(set(looks)) == 50
    assert all(one[1] != other[1] for one, other in combinations(looks[:8], 2))


def test_threads_draw_the_same_bytes():
    jobs = [(figure(kind, plot), name) for kind, plot in plots(names(3)).items() for name in ("svg", "png", "pdf")]
    alone = [draw(*job) for job in jobs]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda job: draw(*job), jobs)) == alone


def test_a_png_is_fit_for_print():
    image = Image.open(io.BytesIO(draw(figure("cd", plots(names(8))["cd"]), "png")))
    assert image.width == 240 / 72 * 300
    assert image.convert("L").getextrema()[0] < 50


@needs_tex
@pytest.mark.parametrize("venue", ["plain", "ieee"])
@pytest.mark.parametrize("kind", KINDS)
def test_both_writers_of_pdf_draw_alike(tmp_path, kind, venue):
    drawing = drawing_of([figure(kind, plots(names(8))[kind])], report(venue=venue))
    assert pdf.can_write([drawing])
    seen = []
    for writer in (pdf, artists):
        (tmp_path / "figure.pdf").write_bytes(writer.pdf_of([drawing], "Title", "É"))
        shown = subprocess.run(["pdftoppm", "-r", "200", tmp_path / "figure.pdf"], capture_output=True, check=True)
        assert not shown.stderr
        seen.append(np.array(Image.open(io.BytesIO(shown.stdout)).reduce(8), dtype=float))
    # Kerning and the snapping of lines to pixels differ a little.
    assert np.abs(seen[0] - seen[1]).mean() < 0.2 * (255 - seen[1]).mean()


@needs_tex
@pytest.mark.parametrize("venue", ["plain", "ieee"])
def test_every_character_is_embedded_and_can_be_copied(tmp_path, venue):
    typed = f"{string.ascii_letters}{string.digits}{string.punctuation}−–×±∞⁰¹²⁻éñøŁğμλΣЖя≤"
    drawing = drawing_of([figure("boxes", plots(textwrap.wrap(typed, 12))["boxes"])], report(venue=venue))
    assert pdf.can_write([drawing])
    (tmp_path / "figure.pdf").write_bytes(pdf.pdf_of([drawing], "", ""))
    assert set(typed) <= set(pdf_text(tmp_path / "figure.pdf"))
    fonts = subprocess.check_output(["pdffonts", tmp_path / "figure.pdf"], text=True).splitlines()[2:]
    assert {(font.split()[1], font.split()[3]) for font in fonts} == {("TrueType", "yes")}


def test_letters_that_join_are_left_to_matplotlib():
    assert not pdf.can_write([drawing_of([figure("cd", plots(["خوارزمية", "B"])["cd"])], report())])


def scoped_figures(count):
    plot = plots(names(3))["cd"]
    return report(figures=[figure("cd", plot, scope=Scope(dimension=10 * (n + 1))) for n in range(count)])


def test_one_picture_holds_every_scope_and_the_notes():
    drawn = content(scoped_figures(2), format="svg", figure="cd")
    assert [text for text in svg_texts(drawn) if "Plot" in text] == [f"Plot of cd (dimension {d})" for d in (10, 20)]
    assert NOTE in drawn.decode()
    assert len(re.findall(rb"/Type /Page\b", content(scoped_figures(3), format="pdf"))) == 3


def test_too_many_scopes_for_one_picture_are_refused():
    with pytest.raises(InputError, match="figure=cd-d1010"):
        content(scoped_figures(101), format="png")


@needs_tex
@pytest.mark.skipif(not east_asian_fonts(), reason="no font for Chinese, Japanese and Korean is installed")
@pytest.mark.parametrize("venue", ["plain", "ieee"])
def test_chinese_japanese_and_korean_names_show_as_typed(tmp_path, venue):
    typed = ["改进算法", "かなDE", "알고리즘"]
    drawn = draw(figure("boxes", plots(typed)["boxes"]), "pdf", report(venue=venue))
    (tmp_path / "figure.pdf").write_bytes(drawn)
    shown = pdf_text(tmp_path / "figure.pdf").replace(" ", "")
    assert all(name in shown for name in typed)
    assert b"LastResort" not in drawn


def test_the_proposal_stands_out_in_the_diagram():
    tree = etree.fromstring(draw(figure("cd", replace(plots(names(4))["cd"], proposal="A3")), "svg"))
    bold = [text.text for text in tree.xpath("//svg:text", namespaces=SVG) if text.get("font-weight") == "bold"]
    assert [text.split()[0] for text in bold] == ["A3"]


@pytest.mark.parametrize(("venue", "width", "font"), [("ieee", 252, b"STIX"), ("springer", 216, b"DejaVu")])
def test_a_venue_sets_the_width_and_the_font(venue, width, font):
    drawn = picture(figure("lines", plots(names(3))["lines"]), "pdf", report(venue=venue))
    assert (drawn.width, font in drawn.content) == (width, True)


@pytest.mark.parametrize("kind", ["cd", "heat"])
def test_hundreds_of_algorithms_give_a_small_file(kind):
    assert len(draw(figure(kind, plots(names(300))[kind]), "svg")) < 1e6


def test_a_drawing_in_progress_holds_up_no_other(monkeypatch):
    started, finished, plain_draw = threading.Event(), threading.Event(), Text.draw

    def wait_inside(text, renderer):
        if text.get_text().startswith("Slow"):
            started.set()
            assert finished.wait(30)
        plain_draw(text, renderer)

    monkeypatch.setattr(Text, "draw", wait_inside)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(draw, figure("cd", plots(["Slow", "B"])["cd"]), "png")
        assert started.wait(30)
        draw(figure("cd", plots(names(2))["cd"]), "png")
        finished.set()
        assert slow.result().startswith(b"\x89PNG")


@needs_tex
@pytest.mark.parametrize("writer", ["png", "pdf", "matplotlib's pdf", "editable"])
def test_an_overview_has_its_first_row_at_the_top(writer):
    count = 90
    marks = [["better" if row < count / 3 else None] * count for row in range(count)]
    drawing = drawing_of([figure("heat", replace(plots(names(count))["heat"], marks=marks))], report())
    if writer.endswith("pdf"):
        written = (pdf if writer == "pdf" else artists).pdf_of([drawing], "", "")
        shown = subprocess.check_output(["pdftoppm", "-r", "50", "-"], input=written)
    else:
        shown = artists.png_of(drawing, "", "") if writer == "png" else artists.editable_figure(drawing)._repr_png_()
    image = Image.open(io.BytesIO(shown)).convert("L")
    top, bottom = (image.getpixel((image.width * 2 // 3, int(image.height * share))) for share in (0.2, 0.8))
    assert top < 100 < 200 < bottom
