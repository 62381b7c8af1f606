import pytest

from tacostat.errors import InputError
from tacostat.procedures import procedure, procedures
from tacostat.service.testing import answer_typed
from tacostat.service.testing_requests import SingleTestRequest
from tests.procedures.asking import ask

LOW, HIGH = [1 + i / 7 for i in range(12)], [5 + i / 5 for i in range(12)]
OF_TWO = [each.id for each in procedures() if {"y", "direction"} <= each.request.model_fields.keys()]


@pytest.mark.parametrize("test", OF_TWO)
def test_with_a_direction_a_test_of_two_says_which_is_better(test):
    assert "claims" not in ask(test, x=LOW, y=HIGH)
    for x, y, direction, better in [(LOW, HIGH, "min", "x"), (LOW, HIGH, "max", "y"), (HIGH, LOW, "max", "x")]:
        found = ask(test, x=x, y=y, direction=direction)
        assert [claim["better"] for claim in found["claims"]] == [better]
        assert f"so {better} is better than" in found["conclusion"]


@pytest.mark.parametrize("request_", [{"y": LOW[::-1]}, {"y": HIGH, "alternative": "greater"}])
def test_without_evidence_for_the_chosen_alternative_neither_is_better(request_):
    found = ask("mann-whitney", x=LOW, direction="min", **request_)
    assert (found["claims"], "better" in found["conclusion"]) == ([], False)


def test_a_post_hoc_test_lists_the_pairs_that_differ():
    found = ask("nemenyi", matrix=[[1, 2, 3]] * 6, direction="max")
    assert [(claim["better"], claim["worse"]) for claim in found["claims"]] == [("Column 2", "Column 0")]


def typed(test, **fields):
    return answer_typed(SingleTestRequest.parse(procedure(test), {name: [text] for name, text in fields.items()}))


def test_typed_columns_are_never_one_sample_or_the_wrong_groups():
    tabbed = "\n".join(f"{i}\t{10 + i}\t{20 + i}" for i in range(6))
    assert typed("kruskal-wallis", groups=tabbed).values["mean_ranks"] == [3.5, 9.5, 15.5]
    assert typed("sign", x=tabbed).values["statistic"] == 0
    with pytest.raises(InputError, match="holds a table"):
        typed("mann-whitney", x=tabbed, y="1 2 3")
    spaced = tabbed.replace("\t", " ")
    with pytest.raises(InputError, match="Where are the samples"):
        typed("kruskal-wallis", groups=spaced)
    assert [typed("kruskal-wallis", groups=spaced, samples_in=way).values["df"] for way in ("columns", "lines")] == [
        2,
        5,
    ]
    assert len(typed("shapiro-wilk", x=spaced, samples_in="one").request.x) == 18
