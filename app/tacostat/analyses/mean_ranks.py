"""What the post-hoc report and the single tests share about mean ranks and their z tests."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import best_marks, is_best
from tacostat.analyses.omnibus import RANK_NAMES, Overall, holes_text
from tacostat.analyses.phrases import capitalised, values_text
from tacostat.document import Style, Table
from tacostat.stats import post_hoc
from tacostat.stats.friedman import Ranking
from tacostat.stats.ties import Floats

StandardError = Annotated[
    post_hoc.StandardError,
    Field(
        description="For aligned or Quade ranks, published adds the p-values of García et al. (2010). They miss the "
        "significance level, so conclusions rest on the null variance of the observed scores."
    ),
]


def ranks_table(names: Sequence[str], mean_ranks: Floats, ranking: Ranking, **parts: Any) -> Table:
    """Tabulate mean ranks. `parts` are the table's caption, scope and marks."""
    heading = capitalised(RANK_NAMES[ranking])
    return Table(
        id="mean-ranks",
        title=f"{heading}s",
        guide="Mean ranks give an order, but it depends on who else is compared, and a lead may be chance.",
        index=names,
        columns=[heading],
        data=mean_ranks[:, None].tolist(),
        style=Style.FIXED,
        **parts,
    )


def mean_ranks_table(comparison: Comparison, test: Overall) -> Table:
    basis = f"Each algorithm's {RANK_NAMES[test.ranking]} from {values_text(comparison)}."
    return ranks_table(
        comparison.algorithms,
        test.mean_ranks,
        test.ranking,
        caption=f"{basis} The lowest is best, and is marked.{holes_text(comparison)}",
        scope=comparison.scope,
        marks=best_marks(is_best(test.mean_ranks)[:, None]),
    )


def z_table(tests: post_hoc.PostHoc, names: Sequence[str], **parts: Any) -> Table:
    """Tabulate each pair's z, p-value and adjusted p-value. `parts` are the table's id, texts and marks."""
    return Table(
        index=[f"{names[a]} vs {names[b]}" for a, b in tests.pairs.tolist()],
        columns=["z", "p-value", "Adjusted"],
        data=np.column_stack([tests.z, tests.p_values, tests.adjusted]).tolist(),
        style=[Style.FIXED, Style.P_VALUE, Style.P_VALUE],
        **parts,
    )


def published_table(tests: post_hoc.PostHoc, names: Sequence[str]) -> Table:
    """Tabulate the tests with the published standard error, without marks, since no claim rests on them."""
    return z_table(
        tests,
        names,
        id="published",
        title="Tests with the published standard error",
        caption="Two-sided z tests of the mean ranks, with the standard error of García et al. (2010). It misses the "
        "significance level, so the conclusions do not rest on these p-values.",
        guide="Use these to check numbers from other software.",
    )
