"""A drawing as matplotlib's artists: for PNG and the PDFs that `pdf` cannot write, and as a figure to restyle."""

import io
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from tacostat.render.figures.canvas import EDGE, Area, Curve, Drawing, Label, Raster, Shape
from tacostat.render.figures.lettering import east_asian_fonts
from tacostat.render.outline import CREDIT
from tacostat.work_budget import checkpoint

_DOTS_PER_INCH = 300
_SCREEN_DOTS_PER_INCH = 160
_MOST_PIXELS = 8e6
_ARTISTS_PER_CHECKPOINT = 5

# A user's matplotlibrc must not change a figure. Hinting would widen the text, and publishers refuse Type 3 fonts.
_GROUPS = ("agg.", "figure.", "font.", "lines.", "markers.", "patch.", "path.", "pdf.", "savefig.", "text.")
_SETTINGS: dict[Any, Any] = {
    **{name: matplotlib.rcParamsDefault[name] for name in matplotlib.rcParamsDefault if name.startswith(_GROUPS)},
    "pdf.fonttype": 42,
    "text.hinting": "no_hinting",
}


class _SharedSettings:
    """The settings are global, so the first thread to draw applies them and the last to finish puts them back."""

    def __init__(self) -> None:
        self._lock, self._applied, self._threads = threading.Lock(), ExitStack(), 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._threads:
                self._applied.enter_context(matplotlib.rc_context(_SETTINGS))
            self._threads += 1
        try:
            yield
        finally:
            with self._lock:
                self._threads -= 1
                if not self._threads:
                    self._applied.close()


_our_settings = _SharedSettings()


class EditableFigure(Figure):
    """A Figure that shows itself in a notebook, which one made without pyplot otherwise does not."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=_SCREEN_DOTS_PER_INCH, facecolor="w", bbox_inches="tight", pad_inches=0)
        return file.getvalue()


def editable_figure(drawing: Drawing) -> EditableFigure:
    """Draw in one Axes without a frame, so that the shapes follow its size and it takes a title like any other."""
    width, height = (points / 72 for points in drawing.size)
    figure = EditableFigure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    with _our_settings():
        for artist in _artists(drawing, axes.transData, editable=True):
            axes.add_artist(artist)
    return figure


class _CheckedFile(io.BytesIO):
    """A file whose writing can be stopped. A large PNG takes long to compress, and is written piece by piece."""

    def write(self, piece: Any, /) -> int:
        checkpoint()
        return super().write(piece)


def png_of(drawing: Drawing, title: str, description: str) -> bytes:
    file, metadata = _CheckedFile(), {"Title": title, "Description": description, "Software": CREDIT}
    with _our_settings():
        _figure(drawing).savefig(file, format="png", dpi=_resolution(drawing), metadata=metadata)
    return file.getvalue()


def pdf_of(pages: Sequence[Drawing], title: str, description: str) -> bytes:
    """Write a PDF with no date, so that the same figure is the same bytes."""
    from matplotlib.backends.backend_pdf import PdfPages

    file, metadata = io.BytesIO(), {"Title": title, "Subject": description, "Creator": CREDIT, "CreationDate": None}
    with _our_settings(), PdfPages(file, metadata=metadata) as pdf:
        for page in pages:
            pdf.savefig(_figure(page), dpi=_resolution(page))
    return file.getvalue()


def _resolution(drawing: Drawing) -> int:
    # Stretching a raster takes many times the memory of the result.
    has_raster = any(isinstance(shape, Raster) for shape in drawing.shapes)
    return min(_DOTS_PER_INCH // (1 + has_raster), int(72 * (_MOST_PIXELS / np.prod(drawing.size)) ** 0.5))


def _figure(drawing: Drawing) -> Figure:
    """Make a figure whose drawing can be stopped, and holds up no other.

    matplotlib draws all figures under one lock, for its parser of mathematics, which we do not use.
    """
    figure = Figure(figsize=(drawing.size.width / 72, drawing.size.height / 72))
    vars(figure)["_render_lock"] = threading.RLock()
    for number, artist in enumerate(_artists(drawing, figure.dpi_scale_trans, editable=False)):
        figure.add_artist(artist)
        if number % _ARTISTS_PER_CHECKPOINT == 0:
            vars(artist)["draw"] = partial(_draw_checked, artist.draw)
    return figure


def _draw_checked(draw: Callable[[Any], None], renderer: Any) -> None:
    checkpoint()
    draw(renderer)


def _artists(drawing: Drawing, from_inches: Transform, *, editable: bool) -> Iterator[Artist]:
    for top, shapes in drawing.layers:
        transform = Affine2D().scale(1, -1).translate(0, drawing.size.height - top).scale(1 / 72) + from_inches
        for shape in shapes:
            for artist in _texts(shape, editable) if isinstance(shape, Label) else [_artist(shape, transform)]:
                artist.set_transform(transform)
                artist.set_zorder(1)
                artist.set_clip_on(False)
                yield artist


def _artist(shape: Shape, transform: Transform) -> Artist:
    if isinstance(shape, Curve):
        points, pen, marked = shape
        return Line2D(
            points[:, 0],
            points[:, 1],
            color=pen.colour,
            alpha=pen.opacity,
            linewidth=pen.width,
            linestyle=(0, pen.dashes) if pen.dashes else "solid" if pen.width else "none",
            solid_capstyle="projecting" if pen.square_ends else "butt",
            marker=pen.marker,
            markersize=pen.marker_size,
            markeredgewidth=0,
            markevery=None if marked is None else list(marked),
        )
    if isinstance(shape, Area):
        outline = Path.make_compound_path(*(Path(np.vstack([each, [(0, 0)]]), closed=True) for each in shape.polygons))
        opacity = None if shape.opacity == 1 else shape.opacity
        return PathPatch(outline, facecolor=shape.fill, edgecolor=shape.edge, linewidth=EDGE, alpha=opacity)
    assert isinstance(shape, Raster)
    box = Bbox.from_bounds(shape.left, shape.top, shape.side, shape.side)
    return BboxImage(TransformedBbox(box, transform), interpolation="nearest", origin="upper", data=shape.pixels)


def _texts(label: Label, editable: bool) -> Iterator[Text]:
    """Set a line. One in several fonts is set piece by piece from its left end."""
    font, runs = label.font, label.font.runs(label.text)
    along = 0.0 if len(runs) == 1 else -label.lead
    for file, text in runs:
        properties = FontProperties(weight=font.weight, size=font.size)
        if editable and file not in east_asian_fonts():
            # A font that is given as a file would ignore a later change of family or weight.
            properties.set_family("STIXGeneral" if "STIX" in file.name else "DejaVu Sans")
        else:
            properties.set_file(file)
        yield Text(
            label.x + along * (not label.upright),
            label.y - along * label.upright,
            text,
            color=label.colour,
            horizontalalignment=label.align if len(runs) == 1 else "left",
            fontproperties=properties,
            parse_math=False,
            rotation=90 * label.upright,
            rotation_mode="anchor",
        )
        along += font.width(text)
