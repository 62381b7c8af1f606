"""Random results, written in each layout and container, read back the same; damaged files never crash."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacostat.errors import InputError
from tacostat.readers.formats.cec import CEC2017_CHECKPOINTS
from tacostat.resources import resource_folder
from tacostat.results import Cube
from tests.readers.files import delimited, ods, reading, runs_of, with_answer, xls, xlsx, zipped

ALGORITHMS = [
    "DE",
    "Añil",
    "NA",
    "02",
    "2",
    "1.10",
    "1.1",
    "MOEA/DD",
    "IS-CHC + 1NN",
    "a;b",
    'say "x"',
    "50%&up",
    "算法",
]
PROBLEMS = ["F01", "F17", "iris", "red wine", "rent, $", "año", "R&D", "kroA100", "seeds", "1e3"]
# Fifteen digits, which every workbook keeps.
numbers = st.one_of(
    st.floats(-1e300, 1e300).map(lambda value: float(f"{value:.14e}")),
    st.integers(0, 10**6).map(lambda value: value / 100),
    st.sampled_from([0.0, math.inf]),
)


@st.composite
def experiments(draw):
    algorithms = draw(st.lists(st.sampled_from(ALGORITHMS), min_size=2, max_size=3, unique=True))
    problems = draw(st.lists(st.sampled_from(PROBLEMS), min_size=2, max_size=3, unique=True))
    dimensions = draw(st.sampled_from([[10], [10, 30]]))
    milestones = draw(st.sampled_from([[100], [50, 100]]))
    runs = range(draw(st.integers(1, 3)))
    keys = list(itertools.product(algorithms, problems, dimensions, milestones, runs))
    pool = draw(st.lists(numbers, min_size=7, max_size=7))
    return {key: pool[place % 7] if place % 3 else place + 0.25 for place, key in enumerate(keys)}


def pivot(values, header, across):
    """The table with one part of the key, at index `across`, as its columns."""
    columns = list(dict.fromkeys(key[across] for key in values))
    rows = {}
    for key, value in values.items():
        rows.setdefault(key[:across] + key[across + 1 :], []).append(value)
    names = [f"run {run + 1}" for run in columns] if across == 4 else columns
    return [[*header, *names], *([*key, *row] for key, row in rows.items())]


LAYOUTS = {
    "algorithms-in-rows": lambda values: pivot(values, ["alg", "dimension", "milestone", "seed"], 1),
    "problems-in-rows": lambda values: pivot(values, ["Problema", "Dimensión", "Hito", "Ejecución"], 0),
    "runs-in-columns": lambda values: pivot(values, ["Method", "Instance", "dim", "milestone"], 4),
    "long": lambda values: [
        ["ALGORITHM", "dataset_name", "dim", "milestone", "ExecutionId", "value"],
        *([*key, value] for key, value in values.items()),
    ],
}


def spelt(rows, spell):
    return [[spell(cell) if isinstance(cell, float) else cell for cell in row] for row in rows]


def for_sheet(rows):
    return {"Hoja1": spelt(rows, lambda value: value if math.isfinite(value) else "inf")}


CONTAINERS = {
    "t.csv": delimited,
    "semicolons.csv": lambda rows: delimited(spelt(rows, lambda value: f"{value:.14e}".replace(".", ",")), ";"),
    "unicode.txt": lambda rows: delimited(rows, "\t").decode().encode("utf-16"),
    "blanks.txt": lambda rows: delimited(rows, " "),
    "t.xlsx": lambda rows: xlsx(for_sheet(rows)),
    "t.xls": lambda rows: xls(for_sheet(rows)),
    "t.ods": lambda rows: ods(for_sheet(rows)),
    "t.zip": lambda rows: zipped({"folder/t.csv": delimited(rows), "folder/.DS_Store": b"\0"}),
}


def keeping_all(files, **options):
    """Random numbers may look like a failure's code or a computed column. Only such doubts may be raised."""
    try:
        return reading(files, **options)
    except InputError as error:
        keeps = [choice for asked in error.questions for choice in asked.choices if set(choice.options) == {"keep"}]
        if not keeps:
            raise
        return keeping_all(files, **with_answer(options, keeps[0]))


def expected(values):
    runs = {}
    for (algorithm, problem, dimension, milestone, _), value in values.items():
        runs.setdefault(f"{algorithm}|{problem}|d{dimension}|m{milestone}", []).append(value)
    return runs


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=8)
@given(values=experiments())
def test_results_read_back(layout, container, values):
    results = keeping_all({container: CONTAINERS[container](LAYOUTS[layout](values))})
    assert runs_of(results) == expected(values)
    assert results.algorithms == tuple(dict.fromkeys(key[0] for key in values))
    assert results.layout == layout


def as_matrix(function, dimension, errors):
    return "\r\n".join("\t".join(map(repr, row)) + "\t" for row in errors.tolist())


def as_log(function, dimension, errors):
    lines = (
        f"{function},{dimension},{at},{error!r}"
        for run in errors.T.tolist()
        for at, error in zip(CEC2017_CHECKPOINTS, run, strict=True)
    )
    return "\n".join(["funcid,dim,milestone,error", *lines])


@pytest.mark.parametrize(("pattern", "write"), [("{}_{}_{}.txt", as_matrix), ("results_{}/results_{}_{}.txt", as_log)])
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32), runs=st.integers(2, 6))
def test_files_for_each_function_and_dimension_read_back(pattern, write, seed, runs):
    rng, files, wanted = np.random.default_rng(seed), {}, {}
    for algorithm, function, dimension in itertools.product(["jSO", "EA4eig_10"], [1, 10, 30], [10, 30]):
        errors = rng.lognormal(0, 9, (14, runs))
        files[pattern.format(algorithm, function, dimension)] = write(function, dimension, errors)
        for at, row in zip(CEC2017_CHECKPOINTS, errors.tolist(), strict=True):
            wanted[f"{algorithm}|F{function:02d}|d{dimension}|m{at}"] = row
    assert runs_of(reading({"all.zip": zipped(files)})) == wanted


SAMPLES = sorted((resource_folder("static") / "templates").iterdir())
PIECES = [
    b"",
    b",",
    b"\n",
    b"\n\n",
    b'"',
    b";",
    b" ",
    b"\0",
    b"\xff",
    b"-",
    b"%",
    b"1e999",
    b"inf",
    b"NaN",
    b"Mean",
    b"std",
]
PIECES += [b"alg", b"run", b"fold", b"milestone", b"dim", b"metric", b"D=10", b"size", b"iteration", b",,,", b"1,234"]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES)), min_size=1, max_size=5))
def test_a_damaged_file_gives_results_or_a_message_that_names_it(sample, edits):
    data = bytearray(sample.read_bytes())
    for share, length, piece in edits:
        at = int(share * len(data))
        data[at : at + length] = piece
    try:
        results = reading({sample.name: bytes(data)})
    except InputError as error:
        assert sample.name in str(error) or "The results of" in str(error)
    else:
        assert all(results.algorithms) and all(results.problems)
        assert all(Cube.of(results, part).counts.any() for part in results.measured_slices)
