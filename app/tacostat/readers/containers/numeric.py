"""Text that is nothing but numbers under at most one header line, as logs and matrices are. It is parsed at once."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
from pydantic_core import SchemaValidator, ValidationError, core_schema

from tacostat.readers.containers.building import may_be_curves, names_a_label
from tacostat.readers.containers.file import File
from tacostat.readers.containers.grid import LONG_WHOLE, Floats, Grid
from tacostat.readers.containers.opening import Opening

_LARGEST = 8_000_000
"""A larger file is read in chunks, which takes less memory."""
_JSON_FLOATS = SchemaValidator(core_schema.list_schema(core_schema.float_schema(strict=True)))
_DIGITS = b"0123456789.eE+-"
_CELLS = _DIGITS + b"Na"
_FEW_ROWS = 100
_PLAIN_HEADER = re.compile(rb"[A-Za-z_,;\t][ -!#-~\t]*")
_COMMAS = bytes.maketrans(b"\n;\t ", b",,,,")
_TWO_DECIMALS = re.compile(rb"\.\d0(?![\deE])")
_ONE_DECIMAL = re.compile(rb"\.\d(?![\deE])")
_ZEROS = bytes.maketrans(b"123456789-", b"000000000,")
_LONG_ZEROS = re.compile(b",%b+," % (b"0" * len(str(LONG_WHOLE))))
_PADDED = re.compile(rb"(?<![\d.eE+-])0\d")


def json_floats(cells: str | bytes) -> Floats | None:
    """Numbers between commas. JSON's parser rounds as `float` does, in a third of the time."""
    try:
        values = _JSON_FLOATS.validate_json(f"[{cells}]" if isinstance(cells, str) else b"[%b]" % cells)
    except ValidationError:
        return None
    return np.fromiter(values, np.float64, len(values))


def read(file: File, data: bytes, opening: Opening) -> Grid | None:
    """Parse the file, unless it needs the general reader for a word, or a number whose spelling may matter."""
    if (
        len(data) > _LARGEST
        or opening.options.decimal == "comma"
        or (opening.options.encoding or "").startswith("utf-")
    ):
        return None
    data = data.replace(b"\r\n", b"\n").rstrip() if b"\r" in data else data.rstrip()
    header, _, body = data.partition(b"\n")
    if not header.translate(None, _DIGITS + b",;\t "):
        header, body = b"", data
    elif not _PLAIN_HEADER.fullmatch(header):
        return None
    shaped = _shaped(body.replace(b"nan", b"NaN"), header)
    if shaped is None:
        return None
    body, delimiter, height, width = shaped
    # 1.1 and 1.10 may be two problems.
    if b"." in body and width > 1 and _TWO_DECIMALS.search(body) and _ONE_DECIMAL.search(body):
        return None
    names = [name.decode() for name in header.split(delimiter.strip(b" ") or None)] if header else []
    if header and len(names) != width:
        return None
    opening.allowance.require_cells(height * width, file.path)
    is_log = bool(header) and delimiter != b" " and height > _FEW_ROWS
    values = _floats(cells := body.translate(_COMMAS))
    if values is None or len(values) != height * width or _has_long_whole(cells, values):
        return None
    if not ((is_full := np.isfinite(values).all()) or is_log):
        return None
    opening.allowance.count_cells(height * width, file.path)
    least = height * max(1, width - 1 - sum(map(names_a_label, names)))
    opening.allowance.count_values(least, file.path, curves=may_be_curves(names))
    numbers = np.concatenate([np.full(width, np.nan), values]) if header else values
    grid = _grid(file, header, names, numbers.reshape(-1, width), delimiter == b" ", b"." in body, opening)
    return grid if is_full else _with_gaps(grid)


def _shaped(body: bytes, header: bytes) -> tuple[bytes, bytes, int, int] | None:
    """The body, its delimiter, height and width, if every line has the same separators."""
    first = body[: body.find(b"\n")] if b"\n" in body else body
    separators = first.translate(None, _CELLS)
    if not first or separators.strip(b",;\t "):
        return None
    if not separators.strip() and (b"  " in first or first != first.strip() or len(set(separators)) > 1):
        if b"\t\t" in body or (b"\t" in header and b" " in header):
            return None
        body = b"\n".join([b" ".join(line.split()) for line in body.split(b"\n")])
        separators = b" " * (len(first.split()) - 1)
    delimiter = separators[:1] or b","
    # With no header and no decimal point, 1,5 may be one number.
    if separators.strip(delimiter) or (separators == b"," and not header and b"." not in body):
        return None
    skeleton = body.translate(None, _CELLS)
    height = (len(skeleton) + 1) // (len(separators) + 1)
    return (body, delimiter, height, len(separators) + 1) if skeleton + b"\n" == (separators + b"\n") * height else None


def _floats(cells: bytes) -> Floats | None:
    """Parse cells between commas. An empty one is given as infinity, so a file with infinities gives None."""
    values, blanks = json_floats(cells), 0
    if values is None:
        cells = (b",%b," % cells).replace(b",,", b",Infinity,").replace(b",,", b",Infinity,")[1:-1]
        blanks = cells.count(b"I")
        values = json_floats(cells) if blanks else None
    if values is None and not _PADDED.search(cells):
        with suppress(ValueError):
            values = np.array(cells.split(b","), dtype=np.float64)
    return values if values is not None and np.count_nonzero(np.isinf(values)) == blanks else None


def _has_long_whole(cells: bytes, values: Floats) -> bool:
    """Tell whether a cell is a whole number that must stay a text. With every digit as 0, the search is quick."""
    is_large = np.isfinite(values[np.abs(values) >= LONG_WHOLE]).any()
    return bool(is_large and _LONG_ZEROS.search(b",%b," % cells.translate(_ZEROS)))


def _with_gaps(grid: Grid) -> Grid:
    """Empty the blank cells, and spell those that say NaN: a file that says so differs from one that says nothing."""
    body = grid.numbers[1:]
    if (spelt := np.isnan(body)).any():
        grid = replace(grid, codes=grid.codes.copy())
        grid.codes[1:][spelt] = grid.texts.index("NaN")
    body[np.isinf(body)] = np.nan
    return grid


def _grid(
    file: File, header: bytes, names: list[str], numbers: Floats, spaced: bool, pointed: bool, opening: Opening
) -> Grid:
    """Make the grid. Logs with one header share their texts, and their codes and row numbers if those suffice."""
    like = opening.logs.get(header)
    if like is None or like.codes.shape[1] != numbers.shape[1] or len(like.rows) < len(numbers):
        texts = like.texts if like else list(dict.fromkeys(["", *names, *["NaN"] * bool(names)]))
        codes = np.zeros(numbers.shape, np.min_scalar_type(len(texts)))
        index = {text: code for code, text in enumerate(texts)}
        codes[0, : len(names)] = [index[name] for name in names]
        rows = np.arange(1, len(numbers) + 1)
        codes.flags.writeable = rows.flags.writeable = False
        like = opening.logs[header] = Grid(origin=file.origin, numbers=numbers, codes=codes, texts=texts, rows=rows)
    return replace(
        like,
        origin=file.origin,
        numbers=numbers,
        codes=like.codes[: len(numbers)],
        rows=like.rows[: len(numbers)],
        decimal_marks=frozenset("." * pointed),
        spaced=spaced,
    )
