"""The stand-in for benchmarks that have no official score."""

import numpy as np

from tacostat.benchmarks.scores.rule import Column, Contest, ScoreRule, Scores


def _mean_rank(contest: Contest) -> Scores:
    values = np.vstack(list(contest.values.values()))
    # Errors on different functions share no scale, so only accuracies are averaged over problems.
    parts = [Column("Mean accuracy", values.mean(axis=0))] if contest.protocol.measure == "accuracy" else []
    return Scores(parts, Column("Score", contest.ranks.mean(axis=0)))


MEAN_RANK = ScoreRule(
    title="Mean rank",
    method="The benchmark has no official score, so Score is the mean rank over the problems that all "
    "algorithms share; 1 is best, and ties share their mean rank.",
    compute=_mean_rank,
    best="min",
    official=False,
)
