import pytest

from tacostat.results import known_direction, problem_name


@pytest.mark.parametrize(
    ("names", "direction"),
    [
        (["accuracy", "test_acc", "BalancedAccuracy", "AUC", "roc_auc", "F1", "f1_macro", "HV", "Precisión"], "max"),
        (["mAP", "mAP@0.5", "mIoU", "R²", "r2", "neg_log_loss", "top1_accuracy", "NDCG@10", "Dice"], "max"),
        (["test_score", "mean_test_score", "neg_brier_score", "matthews_corrcoef", "adjusted_rand_score"], "max"),
        (["mean_score_time", "brier_score", "time in seconds", "time to target"], "min"),
        (["time alive", "time_to_failure", "balancing time", "time in range"], None),
        (["error_free_rate", "errors found", "cost effectiveness", "time_efficiency", "reward variance"], None),
        (["explained_variance"], "max"),
        (["error", "IGD+", "NHV", "Time", "RMSE", "accuracy loss", "1-accuracy", "log HV difference"], "min"),
        (["ep_reward", "ep_rew_mean", "episode_return", "R2", "roc", "Rsquared"], "max"),
        (["EP", "logloss", "mmce", "test_rmse"], "min"),
        (["value", "fitness", "score", "accuracy_std", "error reduction", "return code", "diff", "", None], None),
    ],
)
def test_direction_of_a_metric(names, direction):
    assert {name: known_direction(name) for name in names} == dict.fromkeys(names, direction)


def test_only_numbered_functions_are_respelt():
    assert [problem_name(name) for name in ("F1", "f2", "F03", "F100", "F1a", "f")] == [
        "F01",
        "F02",
        "F03",
        "F100",
        "F1a",
        "f",
    ]
