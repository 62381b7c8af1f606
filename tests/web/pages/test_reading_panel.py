"""The panel "How it was read", and the questions of reading."""

import re

from tests.web.forms import Form, upload

LONG = "framework,task,seed,acc,note\n" + "".join(
    f"{name},t{task},{seed},0.{7 + rank}{task}{seed},fine\n"
    for rank, name in enumerate(("tpot", "h2o"))
    for task in range(1, 4)
    for seed in (1, 2)
)


def shown(client, *files, text=LONG):
    return Form.open(client).submit(list(files) or upload(text.encode()), report="mean")


def table_of(form):
    return form.post(query="?format=json").json()["tables"][0]


def role_field(form, title):
    return re.search(rf'name="(role\[[^"]+\])"[^>]*aria-label="Role of [^>]*{title}', form.response.text)[1]


def logs(functions, error, field="file"):
    """One algorithm's logs, whose names say nothing of it."""
    text = "funcid,dim,milestone,error\n{},10,100,{}\n"
    return [upload(text.format(n, error * n).encode(), f"results_{n}_10.txt", field)[0] for n in functions]


def test_the_users_own_rows_are_shown_with_their_roles_and_reasons(client):
    form = shown(client, text=LONG.replace("tpot", "<b>tpot"))
    cells = dict(re.findall(r'<td data-role="(\w+)"[^>]*>([^<]*)</td>', form.response.text)[5:10])
    assert cells == {"algorithm": "&lt;b&gt;tpot", "problem": "t1", "run": "1", "value": "0.711", "ignored": "fine"}
    assert "Its header says so." in form.text


def test_columns_are_given_other_roles_and_the_answers_can_be_forgotten(client):
    form = shown(client)
    swapped = form.submit(fields={role_field(form, "framework"): "problem", role_field(form, "task"): "algorithm"})
    assert table_of(swapped.submit())["columns"] == ["t1", "t2", "t3"]
    assert table_of(swapped.press("Forget my answers"))["columns"] == ["tpot", "h2o"]


def test_problems_and_metrics_are_renamed_and_keep_what_was_said_of_them(client):
    form = shown(client).submit(fields={"exclude[t1]": "", "direction[acc]": "min"})
    renamed = form.submit(
        fields={"rename_problem[t1]": "Iris", "rename_problem[t2]": "Wine", "rename_metric[acc]": "Gap"}
    )
    assert table_of(renamed)["index"][:2] == ["Wine", "t3"]
    assert renamed.post(query="?format=json").json()["options"]["direction"] == "Gap=min"


def test_a_question_stands_above_the_table_that_it_is_about(client):
    rows = "".join(
        f"{a},{b},0.{n + 1}{k}\n" for n, a in enumerate(("ash", "elm")) for k, b in enumerate(("cod", "eel", "gar"))
    )
    asked = shown(client, text=f"tree,fish,accuracy\n{rows}")
    assert asked.ids.index("question-1") < asked.ids.index("table-plan-1")
    answer = next(b["label"] for b in asked.buttons if b.get("name") == "change" and "fish" in b["label"].split("·")[0])
    assert table_of(asked.press(answer.strip()))["columns"] == ["cod", "eel", "gar"]


def test_many_ignored_columns_are_folded_but_not_one_that_the_user_ignored(client):
    rows = "".join(f"{name},F{n},{n + len(name)},{n},pc,v1,x,y\n" for name in ("A", "BB") for n in range(1, 4))
    form = shown(client, text=f"algorithm,problem,error,time,host,version,user,tag\n{rows}")
    folded = form.submit(fields={"role[column:time]": "ignored"}).response.text.partition("parts that are ignored")[2]
    assert "role[column:host]" in folded
    assert "role[column:time]" not in folded


def test_a_row_that_was_left_out_can_be_kept(client):
    form = shown(client, text="problem,A,B\nF1,100,200\nF2,300,700\nF3,800,900\nMean,400,600\n")
    assert "Mean" not in table_of(form)["index"]
    assert "Mean" in table_of(form.press("Keep it"))["index"]


def test_a_table_is_left_out_and_taken_back(client):
    other = upload(b"alg,F1,F2\nC,500,600\n", "other.csv")
    form = shown(client, *upload(b"problem,A,B\nF1,100,200\nF2,300,700\n"), *other)
    without = form.press("Leave it out: other.csv")
    assert table_of(without)["columns"] == ["A", "B"]
    assert table_of(without.press("Use it"))["columns"] == ["A", "B", "C"]


def test_two_batches_stay_two_algorithms_and_keep_their_names(client):
    first = shown(client, *logs([1, 2], 100)).submit(fields={"rename[results]": "Solis"})
    both = first.submit(logs([1, 2, 3], 1000, "more-file")).submit(fields={"rename[batch 2]": "Random"})
    table = table_of(both)
    assert table["columns"] == ["Solis", "Random"]
    assert table["data"][:3] == [[100, 1000], [200, 2000], [None, 3000]]
    assert table_of(both.submit(remove='["file", 1, null]'))["columns"] == ["Random"]


def test_a_name_never_passes_to_another_batch(client):
    form = (
        shown(client, *logs([1, 2], 100)).submit(logs([1, 2], 200, "more-file")).submit(logs([1, 2], 300, "more-file"))
    )
    form = form.submit(fields={"rename[batch 2]": "Second", "rename[batch 3]": "Third"})
    table = table_of(form.submit(remove='["file", 1, null]'))
    assert (table["columns"], table["data"][0]) == (["Second", "Third"], [200, 300])
    another = form.submit(remove='["file", 3, null]').submit(logs([1, 2], 400, "more-file"))
    assert table_of(another)["columns"] == ["batch 1", "Second", "batch 4"]


def test_a_bad_cell_of_another_metric_blocks_nothing(client):
    text = "algorithm,problem,cost,time\nA,u,1,{}\nB,u,2,7\nA,v,3,6\nB,v,5,9\n"
    form = shown(client, text=text.format(8)).submit(metric="cost")
    edited = form.submit(upload(text.format("oops").encode()))
    assert table_of(edited)["data"][0] == [1, 2]
