"""Performance profiles, and the share of targets reached by milestone."""

from tacostat.analyses.direction import is_time
from tacostat.analyses.options import ReportOptions
from tacostat.analyses.study import Study, by_milestone
from tacostat.analyses.targets.cutoff import Cutoff, with_cutoff
from tacostat.analyses.targets.distribution import add_distribution
from tacostat.analyses.targets.profiles import add_profile
from tacostat.analyses.targets.progress import Progress
from tacostat.document import Body
from tacostat.reports.declaration import ReportType
from tacostat.reports.needs import PROBLEMS, RIVALS


class ProfilesOptions(ReportOptions):
    cutoff: Cutoff = None


def build(study: Study, options: ProfilesOptions) -> Body:
    """How often each algorithm is within a factor of the best (Dolan and Moré), and how fast it reaches targets.

    A run that failed or met the time limit is within no factor. Errors have 51 targets from 1e2 to 1e-8. Times have
    none. Other values have 51 on each problem, from the whole distance between the worst and the best run down to
    1e-5 of it.
    """
    body = Body()
    times = [metric for metric in study.results.metrics if is_time(metric)]
    timed = set()
    for comparison in study.comparisons():
        metric = comparison.scope.metric
        if comparison.direction == "min" and (metric in times or (options.cutoff is not None and not times)):
            timed.add(metric)
            add_profile(body, with_cutoff(comparison, options.cutoff, body.notes))
        else:
            add_profile(body, comparison)
    for scope, comparisons in by_milestone(study.comparisons(milestone="all")):
        if scope.metric not in timed:
            add_distribution(body, Progress.of(study, scope, comparisons[-1].direction, final_results=True))
    if timed:
        body.notes.append("Times have no targets to reach. The report targets gives the problems solved and PAR10.")
    return body


REPORT = ReportType(
    id="profiles",
    title="Performance profiles",
    question="How often is each algorithm close to the best, and how soon does it reach targets?",
    group="Benchmarks and budgets",
    order=230,
    options=ProfilesOptions,
    build=build,
    needs=(RIVALS, PROBLEMS),
)
