"""Write the simulated example files. No real algorithm produced these numbers."""

from pathlib import Path

import numpy as np

import tacostat

EXAMPLES = Path(__file__).parent.parent / "examples"

# Orders of magnitude gained over the budget, and how early the gain comes (below 1 is early).
OPTIMISERS = {
    "Proposal": (4.6, 1.2),
    "Evolution": (4.3, 1.0),
    "Swarm": (3.4, 0.45),
    "Annealing": (3.0, 0.8),
    "Random": (1.6, 0.5),
}
# Log-odds of a right answer, above the data set's own.
CLASSIFIERS = {"Proposal": 0.42, "Boosting": 0.34, "Forest": 0.2, "Neighbours": -0.1, "Tree": -0.3}


def optimisers(rng: np.random.Generator, functions: int = 16, runs: int = 15) -> list[str]:
    lines = ["alg,dimension,milestone," + ",".join(f"F{i + 1}" for i in range(functions))]
    start, ease = rng.uniform(2, 6, functions), rng.uniform(0.5, 1.3, functions)
    for name, (gain, lateness) in OPTIMISERS.items():
        suitability = rng.normal(0, 0.45, functions)
        for dimension in (10, 30):
            reach = (gain + suitability + rng.normal(0, 0.35, (runs, functions))) * ease * (10 / dimension) ** 0.3
            for milestone in (1, 10, 25, 50, 100):
                errors = 10 ** (start + np.log10(dimension / 10) - reach * (milestone / 100) ** lateness)
                lines += (f"{name},{dimension},{milestone}," + ",".join(f"{e:.5g}" for e in run) for run in errors)
    return lines


def classifiers(rng: np.random.Generator, data_sets: int = 18, folds: int = 10) -> list[str]:
    lines = ["classifier,dataset,fold,accuracy"]
    ease = rng.uniform(0.6, 2.6, (data_sets, 1)) + rng.normal(0, 0.15, (data_sets, folds))
    for name, skill in CLASSIFIERS.items():
        odds = ease + skill + rng.normal(0, 0.18, (data_sets, 1)) + rng.normal(0, 0.1, (data_sets, folds))
        for (data_set, fold), accuracy in np.ndenumerate(1 / (1 + np.exp(-odds))):
            lines.append(f"{name},set{data_set + 1:02d},{fold + 1},{accuracy:.4f}")
    return lines


def logs(rng: np.random.Generator, runs: int = 10) -> dict[str, list[str]]:
    """Simulate a CEC2017 log for each function at dimension 10, with errors near those of the rerun of L-SHADE."""
    means = tacostat.compare(report="mean", benchmark="cec2017", dimension=10, stored=["DE", "L-SHADE"]).table("mean")
    files = {}
    for problem, curves in means.drop("Best", level=-1).groupby(level=-1):
        function = int(str(problem).removeprefix("F"))
        typical = np.log10(curves["L-SHADE"].to_numpy() + 1e-10) + rng.normal(0, 0.2)
        lines = ["funcid,dim,milestone,error"]
        for _ in range(runs):
            errors = 10 ** (typical + rng.normal(0, 0.15) + rng.normal(0, 0.04, len(curves)))
            points = zip(curves.index.get_level_values("milestone"), np.minimum.accumulate(errors), strict=True)
            lines += (f"{function},10,{milestone:g},{error:.5g}" for milestone, error in points)
        files[f"results_Mine/results_{function}_10.txt"] = lines
    return files


if __name__ == "__main__":
    files = {f"{simulate.__name__}.csv": simulate(np.random.default_rng(1)) for simulate in (optimisers, classifiers)}
    for name, lines in (files | logs(np.random.default_rng(1))).items():
        (EXAMPLES / name).parent.mkdir(exist_ok=True)
        (EXAMPLES / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
