"""The options of a paper."""

from typing import Literal

from pydantic import Field

from tacostat.analyses.options import AcrossProblemsOptions, Folds, Proposal
from tacostat.analyses.runs.resampling import HeldOutShare
from tacostat.analyses.table_options import TableOptions
from tacostat.document import VenueName


class PaperOptions(TableOptions, AcrossProblemsOptions):
    control: Proposal = None
    similar: str | None = Field(
        None,
        title="Most similar rival",
        description="The rival that is most like your algorithm, such as the one that it extends. For the checklist.",
        json_schema_extra={"picks": "algorithms"},
    )
    folds: Folds = None
    test_share: HeldOutShare = None
    venue: VenueName = Field(
        "plain",
        description="The LaTeX class that the section must fit: ieee (IEEEtran), elsevier (elsarticle), springer "
        "(sn-jnl), lncs (llncs) or acm (acmart). It sets the widths, floats, figure fonts and bibliography.",
    )
    proposal_column: Literal["first", "last"] = Field(
        "first", title="Your algorithm's column", description="Where your algorithm stands in the tables."
    )
