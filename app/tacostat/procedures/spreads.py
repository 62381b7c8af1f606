"""Puts the leads of a test of independent samples' ranks through the reports' check of unequal spreads."""

from collections.abc import Mapping, Sequence

import numpy as np

from tacostat.analyses.marks import is_significant
from tacostat.analyses.runs.spreads import lead_p_values
from tacostat.document import Claim
from tacostat.document.claim import Doubt
from tacostat.procedures.answer import Answer
from tacostat.procedures.families.post_hoc import DunnRequest
from tacostat.procedures.families.two_samples import RankSumRequest
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.ties import Floats


def spread_doubts(
    answer: Answer, claims: Sequence[Claim], samples: Mapping[str, Floats] | None = None
) -> dict[Claim, Doubt | None]:
    """Give each of a test's claims the doubt of spreads, if they could explain it.

    `samples` replace the request's own, by name, where those hold stand-ins for failed runs.
    """
    request = answer.request
    if not claims or not answer.procedure.checks_spreads or answer.is_classic:
        return dict.fromkeys(claims)
    if samples is None:
        context, arrays = answer.context, request.arrays
        names = context.headings("groups", len(arrays)) if "groups" in request.inputs() else map(context.name, "xy")
        samples = dict(zip(names, arrays, strict=True))
    sign = -1 if request.better == "max" else 1
    index = {name: index for index, name in enumerate(samples)}
    p_values = lead_p_values(
        [sign * sample[~np.isnan(sample)] for sample in samples.values()],
        np.array([(index[claim.better], index[claim.worse]) for claim in claims]),
        of_rank_sum=isinstance(request, RankSumRequest),
    )
    if isinstance(request, DunnRequest):
        # As in the reports, the whole family is adjusted again. The claims are its significant pairs, in order.
        raised, claimed = np.array(answer.values["p_values"]), is_significant(answer.values["adjusted"], request.alpha)
        raised[claimed] = np.maximum(raised[claimed], p_values)
        p_values = adjusted_p_values(raised, request.adjust, alpha=request.alpha)[claimed]
    holds = is_significant(p_values, answer.two_sided_alpha)
    return {claim: None if held else "spreads" for claim, held in zip(claims, holds, strict=True)}
