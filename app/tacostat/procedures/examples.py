"""Small made-up tables to try the tests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tacostat.stats.ties import Floats

Columns = Mapping[str, Sequence[float | None] | Floats]
"""Numbers by heading; None or NaN is an empty cell."""


@dataclass(frozen=True)
class Example:
    description: str
    columns: Columns = field(default_factory=dict)
    """A test takes its inputs from these in order, as it does from a file."""
    options: Mapping[str, object] = field(default_factory=dict)
    direction: Literal["min", "max"] | None = None

    def using(self, **options: object) -> "Example":
        return replace(self, options=options)


CLASSIFIERS = Example(
    "Error rates of four classifiers on 12 data sets.",
    {
        "Forest": [0.112, 0.043, 0.231, 0.158, 0.027, 0.305, 0.089, 0.194, 0.066, 0.142, 0.251, 0.078],
        "Boosting": [0.131, 0.041, 0.262, 0.171, 0.034, 0.297, 0.113, 0.229, 0.071, 0.169, 0.266, 0.075],
        "k-NN": [0.149, 0.058, 0.249, 0.213, 0.031, 0.352, 0.128, 0.221, 0.104, 0.187, 0.243, 0.119],
        "Tree": [0.176, 0.072, 0.301, 0.198, 0.055, 0.371, 0.121, 0.274, 0.118, 0.209, 0.312, 0.107],
    },
    direction="min",
)
OPTIMISERS = Example(
    "Final errors of four optimisers in 10 independent runs on one problem.",
    {
        "DE": [12.4, 9.8, 14.1, 11.3, 8.7, 13.2, 10.5, 15.6, 9.1, 11.9],
        "PSO": [15.2, 13.7, 18.9, 12.1, 16.4, 14.8, 19.7, 11.6, 17.3, 15.9],
        "ES": [14.3, 17.8, 13.4, 20.2, 16.1, 18.4, 12.8, 21.5, 16.9, 19.1],
        "GA": [22.3, 18.1, 25.7, 16.6, 20.9, 27.4, 19.5, 23.8, 14.6, 21.2],
    },
    direction="min",
)
SPREADS = Example(
    "Errors of three estimators that are right on average, in 10 independent runs.",
    {
        "Plain": [-4.2, 3.1, -1.9, 5.6, -6.3, 2.4, 0.7, -3.5, 4.8, -2.7],
        "Averaged": [0.4, -1.1, 1.3, -0.2, 0.9, -1.6, 2.1, -0.6, 0.1, -0.8],
        "Trimmed": [1.7, -2.2, 0.3, -0.9, 2.8, -1.4, 0.6, -3.1, 1.2, -0.4],
    },
)
TIMES = Example(
    "Seconds taken by 20 runs, in the order in which they ran.",
    {
        "Seconds": [
            *(9.6, 9.9, 9.4, 9.7, 10.1, 9.8, 9.5, 10.0, 10.6, 10.3),
            *(10.2, 10.8, 9.3, 10.5, 10.9, 11.2, 10.7, 10.4, 11.6, 11.1),
        ]
    },
)
SUCCESSES = Example(
    "Whether each of 20 runs reached the target (1) or not (0), in order.",
    {"Success": [1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]},
)
TUNING = Example(
    "Population size, final error and seconds taken in 9 trials.",
    {
        "Population": [20, 30, 40, 50, 60, 80, 100, 150, 200],
        "Error": [8.1, 7.4, 7.9, 5.2, 5.8, 4.1, 4.6, 3.2, 3.7],
        "Seconds": [3.1, 4.4, 2.9, 3.8, 5.2, 4.1, 6.3, 4.9, 5.7],
    },
)
FOLDS = Example(
    "Accuracy of two classifiers on the same 10 folds of one data set.",
    {
        "Forest": [0.912, 0.887, 0.934, 0.901, 0.925, 0.879, 0.918, 0.941, 0.896, 0.909],
        "k-NN": [0.894, 0.891, 0.902, 0.883, 0.917, 0.851, 0.921, 0.906, 0.874, 0.898],
    },
    direction="max",
)
MEASURES = Example(
    "Accuracy and recall of two classifiers on 10 data sets.",
    {
        "Forest accuracy": [0.89, 0.96, 0.77, 0.84, 0.97, 0.70, 0.91, 0.81, 0.93, 0.86],
        "Forest recall": [0.85, 0.93, 0.71, 0.80, 0.95, 0.61, 0.90, 0.74, 0.91, 0.79],
        "k-NN accuracy": [0.85, 0.94, 0.75, 0.79, 0.98, 0.65, 0.87, 0.78, 0.90, 0.81],
        "k-NN recall": [0.81, 0.90, 0.73, 0.72, 0.96, 0.58, 0.84, 0.70, 0.88, 0.77],
    },
)
JUDGES = Example(
    "Six judges each score two of four methods.",
    {
        "A": [1, 1, 2, None, None, None],
        "B": [3, None, None, 2, 1, None],
        "C": [None, 4, None, 5, None, 3],
        "D": [None, None, 5, None, 4, 4],
    },
)
CHOICES = Example("How often each of five operators was chosen.", {"Chosen": [31, 18, 22, 9, 20]})
SOLVED = Example("Runs of two optimisers, one per row, by outcome.", {"Solved": [21, 11], "Failed": [9, 19]})
AGREEMENT = Example(
    "Test cases by whether the first classifier (rows: right, wrong) and the second (columns) were right.",
    {"Second right": [152, 7], "Second wrong": [19, 22]},
)
GRADES = Example(
    "Runs of two optimisers, one per row, by the quality of their solution.",
    {"Poor": [3, 9], "Fair": [6, 10], "Good": [11, 7], "Optimal": [10, 4]},
)
P_VALUES = Example("The p-values of all six pairs of four algorithms.", {"p": [0.21, 0.011, 0.0004, 0.19, 0.018, 0.27]})
PLAN = Example("A plan for an experiment.")
