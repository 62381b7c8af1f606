import pytest

from tests.readers.opened import opened, table


@pytest.mark.parametrize(
    "text",
    [
        "alg=DE run=1 best=1.5\nalg=DE run=2 best=2.5\nalg=PSO run=1 best=3.5",
        "alg: DE, run: 1, best: 1.5\nalg: DE, run: 2, best: 2.5\nalg: PSO, run: 1, best: 3.5",
        "alg: DE\nrun: 1\nbest: 1.5\n\nrun: 2\nbest: 2.5\n-----\nalg: PSO\nrun: 1\nbest: 3.5\n",
        "=== alg: DE ===\nrun 1/2: best = 1.5\nrun 2/2: best = 2.5\n=== alg: PSO ===\nrun 1/2: best = 3.5",
        "2024-01-05 10:00:01,123 - INFO - alg: DE | run: 1 | best: 1.5\n"
        "2024-01-05 10:00:02,123 - INFO - alg: DE | run: 2 | best: 2.5\n"
        "\x1b[32mINFO:root:alg: PSO | run: 1 | best: 3.5\x1b[0m",
        "{'alg': 'DE', 'run': 1, 'best': np.float64(1.5)}\n{'alg': 'DE', 'run': 2, 'best': 2.5}\n"
        "{'alg': 'PSO', 'run': 1, 'best': 3.5}",
        "alg:\tDE\n[run 1] best:\t1.5 s\n[run 2] best:\t2.5s\nalg:\tPSO\n[run 1] best:\t3.5",
    ],
)
def test_pairs_become_rows(text):
    assert table({"out.log": text}).replace("5s", "5") == "alg,run,best DE,1,1.5 DE,2,2.5 PSO,1,3.5"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("== DE ==\nbest: 1\nbest: 2\n== Hill Climbing ==\nbest: 3", "key 0,best DE,1 DE,2 Hill Climbing,3"),
        ("Running DE\nbest: 1\nRunning PSO\nbest: 3", "Running,best DE,1 PSO,3"),
        ("Run 1: 0.5\nRun 2: 0.7", "Run,value 1,0.5 2,0.7"),
        ("GA (run 1): 0.5\nGA (run 2): 0.7\nDE run 1: 3", "key 1,run,value GA,1,0.5 GA,2,0.7 DE,1,3"),
        ("DE: [1, 2]\nPSO = [3.5 4.5];", "index 1,DE,PSO 1,1,3.5 2,2,4.5"),
        ("1st run, error = 5\n2nd run, error = 6", "run,error 1,5 2,6"),
        ("GA on p, best: 5\nDE on p, best: 6", "algorithm,problem,best GA,p,5 DE,p,6"),
        ("DE: best=1\nPSO: best=3", "key 1,best DE,1 PSO,3"),
        ("Data: iris\nDE: 1\nPSO: 2\nData: wine\nDE: 3\nPSO: 4", "Data,DE,PSO iris,1,2 wine,3,4"),
        ("Start\nalg: DE\nbest: 1\nSlow\nbest: 2", "key 0,alg,best Start,DE,1 Slow,DE,2"),
        (
            "Epoch 1 - val acc: 91.5% - loss: nan\nEpoch 2 - val acc: 92% - loss: 1e-3",
            "Epoch,val acc,loss 1,91.5%,nan 2,92%,1e-3",
        ),
        ("alg: A\nacc: 1\ntime: 5\nalg: B\ntime: 6", "alg,acc,time A,1,5 B,,6"),
    ],
)
def test_no_name_is_lost_and_no_value_is_carried_to_another_run(text, expected):
    assert table({"out.txt": text}) == expected


@pytest.mark.parametrize(
    "text",
    [
        "alg,problem,error\nDE F=0.5,F1,3.2\nDE F=0.9,F1,4.2",
        "Seed: 1\nalg F1 F2\nDE 1 2",
        "a: 1\nb: 2\nc: 3\nd: 4\ne: 5\nrun,error\n1,0.5",
        ",D=10,D=30\nF1,1,2",
        "DE: 1.2 3.4\nPSO: 5.6 7.8",
        "params;score\n{'C': 1};0.5\n{'C': 2};0.7",
    ],
)
def test_tables_with_such_signs_stay_tables(text):
    assert not opened({"t.txt": text}).grids[0].headed
