"""The package as a guest in someone's program, and its documentation."""

import doctest
import inspect
import os
import pydoc
import re
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
import xlsxwriter.workbook
from nbclient import NotebookClient

import tacostat
from scripts.write_keywords import MODULE, keywords_text
from tests.support import ROOT

GUEST = """
import logging, os, sys, warnings
import matplotlib, numpy, pandas

matplotlib.rcParams.update({"font.size": 31, "svg.fonttype": "path", "pdf.fonttype": 3})
def state():
    root = logging.getLogger()
    settings = {name: matplotlib.rcParams[name] for name in matplotlib.rcParams if name != "backend"}
    draw = numpy.random.get_state()[1].tolist()
    return settings, root.handlers[:], root.level, os.getcwd(), os.listdir(), numpy.geterr(), draw
before = state()

import tacostat
report = tacostat.compare(pandas.read_csv(sys.argv[1]), "paper")
report.figure("cd"), report._repr_html_(), report.save(sys.argv[2])
assert tacostat.compare(sys.argv[3], "mean").tables
assert state() == before
assert not {"sqlalchemy", "fastapi", "matplotlib.pyplot", "app"} & set(sys.modules)
"""


@pytest.fixture
def _beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def run_python(code, *args, cwd):
    done = subprocess.run([sys.executable, "-c", code, *args], cwd=cwd, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_it_changes_nothing_around_it_and_works_beside_an_app_py(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "app.py").write_text("raise SystemExit('the user\\'s own app')")
    workbook = ROOT / "static" / "templates" / "sheet-per-algorithm.xlsx"
    run_python(GUEST, ROOT / "examples" / "classifiers.csv", tmp_path / "paper.zip", workbook, cwd=folder)
    assert sorted(os.listdir(tmp_path)) == ["paper.zip", "project"]  # noqa: PTH208


def test_libraries_load_only_when_they_are_used(tmp_path):
    loaded = "print(*{'numpy', 'pandas', 'pydantic', 'matplotlib'} & set(sys.modules), sep=',')"
    code = f"import sys, tacostat; {loaded}; tacostat.compare(sys.argv[1], 'posthoc').claims; {loaded}"
    at_import, after_a_file = run_python(code, ROOT / "examples" / "classifiers.csv", cwd=tmp_path).splitlines()
    assert (at_import, set(after_a_file.split(","))) == ("", {"numpy", "pydantic"})


def test_the_keywords_are_fresh():
    assert MODULE.read_text(encoding="utf-8") == keywords_text(), "run: make docs"


def test_help_lists_the_keywords():
    assert {"control", "alpha", "benchmark", "sheet"} <= inspect.signature(tacostat.compare).parameters.keys()
    assert "How many samples" in pydoc.render_doc(tacostat.run_test)
    assert "compare" in dir(tacostat)


def documented():
    yield tacostat
    for name in set(tacostat.__all__) - {"InputError"}:
        yield (public := getattr(tacostat, name))
        if inspect.isclass(public):
            yield from (f for name, f in inspect.getmembers(public, inspect.isfunction) if not name.startswith("_"))


@pytest.mark.usefixtures("_beside_the_examples")
@pytest.mark.parametrize("public", sorted(set(documented()), key=lambda public: public.__name__ + public.__doc__))
def test_each_public_docstring_has_an_example_that_runs(public):
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(public), {"tacostat": tacostat}, public.__name__, None, 0)
    outcome = doctest.DocTestRunner().run(test)
    assert outcome.attempted and not outcome.failed


@pytest.mark.usefixtures("_beside_the_examples")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    exec("\n".join(blocks), names := {})
    assert names["report"].findings


@pytest.mark.usefixtures("_beside_the_examples")
def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(tmp_path / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path / "examples"}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("significantly better" in data.get("text/html", "") for data in shown)
    assert any("image/png" in data for data in shown)
    assert (tmp_path / "examples" / "paper.zip").exists()


def test_a_type_checker_accepts_the_manuals_calls_and_refuses_a_misspelt_keyword(tmp_path):
    pages = "".join((ROOT / page).read_text(encoding="utf-8") for page in ("README.md", "docs/python.md"))
    lines = "\n".join(re.findall(r"```python\n(.*?)```", pages, re.DOTALL)).splitlines()
    (script := tmp_path / "script.py").write_text("\n".join([*lines, 'tacostat.compare("a.csv", contrl="A")']), "utf-8")
    command = [sys.executable, "-m", "mypy", script]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert re.findall(r"script.py:(\d+): error", checked.stdout) == [str(len(lines) + 1)], checked.stdout


def test_saving_a_workbook_leaves_xlsxwriter_as_it_was(tmp_path):
    tacostat.compare(ROOT / "examples/optimisers.csv", "mean").save(tmp_path / "mean.xlsx")
    assert xlsxwriter.workbook.ZipFile is zipfile.ZipFile
