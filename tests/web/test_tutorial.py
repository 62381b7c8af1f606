"""docs/tutorial.md, followed as it is written: in the browser and in a terminal."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

from scripts.make_pictures import PICTURES, follow_tutorial
from tests.reports.paper.test_venues import need
from tests.support import ROOT, needs_tex

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
PROGRAMS = {"tacostat": [sys.executable, "-m", "tacostat"], "python": [sys.executable]}


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.DOTALL))


def run(line, folder):
    program, *arguments = shlex.split(line)
    command = [*PROGRAMS.get(program, [program]), *arguments]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert done.returncode == 0, (line, done.stdout[-2000:], done.stderr)
    return done.stdout


def report_in(bundle):
    return json.loads(zipfile.ZipFile(bundle).read("report.json"))


def test_the_log_is_quoted_as_it_is():
    log = ROOT / "examples" / "results_Mine" / "results_1_10.txt"
    assert log.read_text(encoding="utf-8").startswith(blocks("csv"))


@needs_tex
def test_the_steps_give_what_the_tutorial_says(page, tmp_path):
    need("IEEEtran.cls")
    steps = {name: page.text_content("body") for name, _ in follow_tutorial(page, tmp_path / "download.zip")}
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (unpacked := tmp_path / "results").mkdir()
    (unpacked / "paper.tex").write_text(blocks("latex"), encoding="utf-8")
    folder, printed = tmp_path, []
    for line in blocks("sh").replace("\\\n", " ").splitlines():
        if line.startswith("cd "):
            folder /= line.removeprefix("cd ")
        else:
            printed.append(run(line, folder))

    before = [page.request.get(path).text() for path in ("/", "/benchmark")]
    seen = " ".join(" ".join([*before, *steps.values(), *printed]).split())
    quoted = re.findall(r"^> (.*)", TUTORIAL, re.MULTILINE) + re.findall(r"\*\*(.+?)\*\*", TUTORIAL)
    assert len(quoted) > 15
    assert [text for text in quoted if text not in seen] == []
    assert {path.stem for path in PICTURES.iterdir()} == {*steps, "section"}

    assert report_in(tmp_path / "download.zip")["claims"] == report_in(tmp_path / "results.zip")["claims"] != []
    assert "undefined" not in (unpacked / "paper.log").read_text(encoding="utf-8", errors="replace")
    paper = " ".join(run("pdftotext paper.pdf -", unpacked).split())
    assert "23 wins, 2 ties and 4 losses" in paper
    assert (unpacked / "supplement.pdf").exists()
