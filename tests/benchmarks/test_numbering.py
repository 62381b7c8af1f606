"""A partial CEC2017 upload fits both numberings by its names. Its errors can tell them apart."""

import pytest

import tacostat

CEC = {"benchmark": "cec2017", "dimension": 10}


def first_functions(algorithm, *, revised):
    frame = tacostat.read(stored=algorithm, **CEC).to_frame().query("milestone == 100")
    means = frame.groupby("problem").value.mean().tolist()
    if not revised:
        means.insert(1, 1e9)
    return {"Mine": {f"F{number}": value for number, value in enumerate(means[:13], 1)}}


@pytest.mark.parametrize("algorithm", ["SSA", "L-SHADE"])
def test_errors_that_fit_the_revised_numbering_are_asked_about(algorithm):
    mine = first_functions(algorithm, revised=True)
    with pytest.raises(tacostat.InputError, match="one higher") as refusal:
        tacostat.read(mine, stored=["DE", "PSO"], **CEC)
    revised, original = (choice.options for choice in refusal.value.questions[0].choices)
    assert tacostat.read(mine, stored=["DE", "PSO"], **CEC, **revised).problems[-1] == "F14"
    assert tacostat.read(mine, stored=["DE", "PSO"], **CEC, **original).problems[-1] == "F13"


@pytest.mark.parametrize("algorithm", ["SSA", "L-SHADE", "AEO", "jSO-rerun"])
def test_errors_in_the_original_numbering_need_no_answer(algorithm):
    mine = first_functions(algorithm, revised=False)
    assert tacostat.read(mine, stored=["DE", "PSO"], **CEC).problems[-1] == "F13"
