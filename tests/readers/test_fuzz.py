"""Any table gives results, a question or a clear error; and so does every answer to a question."""

import random

import pytest

from tacostat.errors import InputError
from tacostat.readers import ReadOptions
from tacostat.results import Cube
from tests.readers.files import reading, with_answer

WORDS = [
    "alg",
    "problem",
    "run",
    "fold",
    "seed",
    "step",
    "iteration",
    "dim",
    "D",
    "n",
    "size",
    "milestone",
    "metric",
    "status",
    "BKS",
    "value",
    "error",
    "acc",
    "time",
    "Mean",
    "Std",
    "Best",
    "Total",
    "F1",
    "F2",
    "A",
    "B",
    "A_acc",
    "B_acc",
    "A_std",
    "B_mean",
    "run 1",
    "run 2",
    "Fold1.Rep2",
    "u_D10",
    "u_D30",
    "ok",
    "timeout",
    "50%",
    "Iter1",
    "Iter2",
    "key",
    "exit_code",
    "acc/time",
    "u (AUC)",
    "v (MSE)",
    "",
    "",
    "",
]
NUMBERS = ["0", "1", "2", "3", "10", "100", "0.5", "1.25", "-7", "1e300", "inf", "NaN", "", "91%", "1 (2)", "(0.1)"]
NUMBERS += ["-1", "900", "1.100", "12 ms", "1.5 s", "0:01:02", "[3 1 2]", "[0.5]", "1.5/0.2"]


def random_table(rng):
    width = rng.randint(1, 6)
    pools = [
        rng.sample(WORDS, 3) if rng.random() < 0.5 - 0.1 * column else rng.sample(NUMBERS, 4) for column in range(width)
    ]
    lines = [[rng.choice(WORDS) for _ in range(width)] for _ in range(rng.choice((0, 1, 1, 1, 1, 2)))]
    for _ in range(rng.randint(1, 9)):
        odd = rng.random() < 0.1
        lines.append(rng.sample(WORDS, rng.randint(0, width)) if odd else [rng.choice(pool) for pool in pools])
    return "\n".join(map(",".join, lines))


def follow(files, rng):
    options = {}
    for _ in range(20):
        try:
            return reading(files, **options)
        except InputError as error:
            if not error.questions:
                return None
            choice = rng.choice(error.questions[0].choices)
            assert choice.label and with_answer(options, choice) != options
            if not choice.options.keys() <= ReadOptions.model_fields.keys():
                return None
            options = with_answer(options, choice)
    raise AssertionError(f"The questions do not end: {options}")


@pytest.mark.parametrize("seed", range(4))
def test_random_tables_never_crash(seed):
    rng, read = random.Random(seed), 0
    for _ in range(60):
        first = random_table(rng)
        names = rng.sample(["t.csv", "A/F1.csv", "B/F1.csv", "A/run_2.csv", "B_D10.csv"], rng.choice((1, 1, 2, 3)))
        files = {name: rng.choice((first, first + "\n1", random_table(rng))) for name in names}
        if (results := follow(files, rng)) is not None:
            read += 1
            assert all(results.algorithms) and all(results.problems), files
            assert all(Cube.of(results, part).values.ndim == 3 for part in results.measured_slices)
    assert read > 15
