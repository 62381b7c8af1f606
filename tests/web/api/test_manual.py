"""The examples in docs/api.md, run against a server."""

import json
import re
import shlex
import shutil
import subprocess
import zipfile

import pytest

from tests.support import ROOT


@pytest.fixture
def manual(site, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return (ROOT / "docs" / "api.md").read_text(encoding="utf-8").replace("http://127.0.0.1:8000", site)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_curl_examples(manual, tmp_path):
    report, _, latex, test, of_stored, of_file = (
        subprocess.run([*shlex.split(line), "--fail"], capture_output=True, check=True).stdout
        for line in re.findall(r"^\$ (curl .*)", manual, re.MULTILINE)
    )
    assert b"0.390625" in report
    assert "main.tex" in zipfile.ZipFile(next(tmp_path.glob("paper*.zip"))).namelist()
    assert rb"\toprule" in latex
    assert json.loads(test)["p_value"] == 2 / 2**6
    assert "a row for each run on F05" in json.loads(of_stored)["notes"][0]
    assert "A1 and A3" in json.loads(of_file)["conclusion"]


def test_the_python_example(manual, capsys):
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert re.search(r"Best +1\.0 +4\.0 +2\.0", capsys.readouterr().out)
