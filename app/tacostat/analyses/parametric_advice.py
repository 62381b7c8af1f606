"""Whether parametric tests are safe. The advice rests on Shapiro and Wilk's test and on Levene's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property
from scipy import special

from tacostat.analyses.comparison import Comparison
from tacostat.analyses.marks import is_significant
from tacostat.analyses.phrases import NAMES_LISTED
from tacostat.document.prose import counted, listing, p_equals
from tacostat.stats.adjust import adjusted_p_values
from tacostat.stats.anova import additive_fit
from tacostat.stats.moments import Moments
from tacostat.stats.normality import SHAPIRO_SIZES, shapiro_p_values
from tacostat.stats.ties import Floats
from tacostat.stats.variance import levene_tests

# With fewer values, the normality tests miss even a strong skew most of the time.
_ENOUGH = 10

NOT_NORMAL, UNEQUAL, CONSTANT, UNKNOWN, SAFE = (
    "Not normal",
    "Unequal variances",
    "No variation",
    "Cannot tell",
    "No evidence against",
)


@dataclass(frozen=True, eq=False)
class RunChecks:
    """The assumptions of the tests within each problem. Arrays are [problem, algorithm, run], or their first axes."""

    comparison: Comparison
    alpha: float
    shared: bool
    """Shared folds go to a paired test, which does not need equal variances."""

    @property
    def runs(self) -> Floats:
        return self.comparison.cube.values.transpose(1, 0, 2)

    @cached_property
    def moments(self) -> Moments:
        return Moments.of(self.runs)

    @cached_property
    def shapiro(self) -> Floats:
        return shapiro_p_values(self.runs)

    @cached_property
    def levene(self) -> Floats:
        return levene_tests(self.runs).p_value

    @cached_property
    def degenerate(self) -> NDArray[np.bool_]:
        """Runs that all give one value, or include infinity, are not normal, though no test can take them."""
        return np.asarray((self.moments.count >= SHAPIRO_SIZES[0]) & ~(self.moments.deviation > 0))

    @cached_property
    def not_normal(self) -> NDArray[np.bool_]:
        return self.degenerate | is_significant(adjusted_p_values(self.shapiro), self.alpha)

    @cached_property
    def verdicts(self) -> list[str]:
        conditions = {
            CONSTANT: (self.moments.deviation == 0).all(axis=1),
            NOT_NORMAL: self.not_normal.any(axis=1),
            UNEQUAL: is_significant(self.levene, self.alpha) & (not self.shared),
            UNKNOWN: ((self.moments.count < _ENOUGH) | np.isnan(self.shapiro)).any(axis=1),
        }
        verdicts: list[str] = np.select(list(conditions.values()), list(conditions), SAFE).tolist()
        return verdicts

    def advice(self) -> str:
        total = len(self.verdicts)
        if len(self._problems(CONSTANT)) == total:
            return "Within problems, no algorithm's runs vary at all, so t tests and ANOVA do not apply."
        failed, unequal, unknown = (self._problems(verdict) for verdict in (NOT_NORMAL, UNEQUAL, UNKNOWN))
        certain = self.degenerate[np.array(self.verdicts) == NOT_NORMAL].any()
        if certain or self._beyond_chance(failed, self.shapiro):
            instead = (
                "Prefer the rank tests across problems" if self.shared else "Use the rank tests of the runs report"
            )
            return (
                f"Within problems, parametric tests are not safe: some algorithm's runs are not normal on "
                f"{self._share(failed)}. {instead}."
            )
        if self._beyond_chance(unequal, self.levene):
            return (
                f"Within problems, ANOVA and Student's t test are not safe: the variances differ on "
                f"{self._share(unequal)}. Use Welch's t test, which allows for that."
            )
        if len(unknown) > total / 2:
            return (
                f"Within problems, it cannot be told whether parametric tests are safe: the checks need {_ENOUGH} to "
                f"{SHAPIRO_SIZES[-1]:,} runs of each algorithm. Rank tests do not need them."
            )
        assumed = "normal runs" if self.shared or self.runs.shape[1] == 1 else "normal runs with equal variances"
        flagged = failed + unequal
        alarms = f" The checks flag {self._share(flagged)}, which chance alone could explain." if flagged else ""
        return f"Within problems, parametric tests look safe: there is no evidence against {assumed}.{alarms}"

    def _problems(self, verdict: str) -> list[str]:
        return [name for name, found in zip(self.comparison.problems, self.verdicts, strict=True) if found == verdict]

    def _beyond_chance(self, flagged: list[str], p_values: Floats) -> bool:
        """Whether the alarms are too many, or one too strong, given that each problem raises one with chance α."""
        if not flagged:
            return False
        too_many = special.bdtrc(len(flagged) - 1, len(self.verdicts), self.alpha)
        too_strong = np.nanmin(p_values) * np.count_nonzero(~np.isnan(p_values))
        return bool(is_significant(min(too_many, too_strong), self.alpha))

    def _share(self, names: list[str]) -> str:
        if len(self.verdicts) == 1:
            return names[0]
        if len(names) == len(self.verdicts):
            return f"all {len(names):,} problems"
        return f"{len(names):,} of {len(self.verdicts):,} problems ({listing(names, limit=NAMES_LISTED)})"


@dataclass(frozen=True, eq=False)
class ProblemChecks:
    """The assumption of the tests across problems: that what problem and algorithm leave unexplained is normal."""

    comparison: Comparison
    alpha: float

    @cached_property
    def residuals(self) -> Floats:
        """[algorithm, problem]. With two algorithms they are the differences, centred and scaled."""
        return additive_fit(self.comparison.weighable_values)[1].T

    def advice(self) -> str:
        problems = len(self.comparison.problems)
        instead = "Use the rank tests of the non-parametric or the post-hoc report."
        if not np.isfinite(self.residuals).all():
            return f"Across problems, parametric tests are not safe: some differences are infinite. {instead}"
        if not self.residuals.any():
            return (
                "Across problems, the differences between the algorithms do not vary at all, "
                "so t tests and ANOVA do not apply."
            )
        adjusted = adjusted_p_values(shapiro_p_values(self.residuals))
        cause = ", as happens when the problems' scales differ" * (not self.comparison.relative)
        if is_significant(adjusted, self.alpha).any():
            return (
                "Across problems, parametric tests are not safe: the differences between the algorithms are not normal "
                f"(Shapiro-Wilk, adjusted {p_equals(float(np.nanmin(adjusted)))}){cause}. {instead}"
            )
        if problems < _ENOUGH or np.isnan(adjusted).all():
            return (
                f"Across problems, it cannot be told whether parametric tests are safe: the check needs {_ENOUGH} to "
                f"{SHAPIRO_SIZES[-1]:,} problems, and the data holds {counted(problems, 'problem')}. {instead}"
            )
        proviso = ", provided that the results of all problems are in one unit" * (not self.comparison.relative)
        return (
            f"Across problems, parametric tests look safe{proviso}: "
            "there is no evidence against normal differences between the algorithms."
        )
