"""Build the wheel, install it in an empty environment, and use it from another folder.

The paper on each file must be the same from the command, a notebook, the API and the page. Arguments name the files.
"""

import json
import os
import re
import socket
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
import nbformat
from nbclient import NotebookClient

from tests.support import ROOT, SHARED
from tests.web.forms import Form, upload

Paper = dict[str, Any]

_USER_FILES = (
    "cec2017-d10-seven-sheets.xlsx",
    "classifiers-long.csv",
    "logs-three-algorithms.zip",
    "mean-std-signs.csv",
)
_COMPARED = ("findings", "claims", "tables", "figures", "notes")
# Only the kernel is borrowed from this environment. It comes last on the path, so the wheel's libraries are used.
_KERNEL = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r}); import ipykernel.kernelapp as k; k.main()"
_CELL = """
import json, sys, tacostat
assert tacostat.__file__.startswith(sys.prefix), tacostat.__file__
report = tacostat.compare({path!r}, "paper", direction="min")
print(json.dumps(report.to_dict()))
report
"""
_BESIDE_AN_APP = """
import pandas, tacostat
report = tacostat.compare(pandas.read_csv({path!r}), "posthoc")
report.figure("cd"), report.table("pairs"), report._repr_html_()
"""


def install(folder: Path) -> Path:
    """Return the installed command."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"tacostat"}
    assert "tacostat/py.typed" in names
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    pip = [folder / "env/bin/pip", "install", "-q"]
    subprocess.run([*pip, "--require-hashes", "-r", ROOT / "requirements.txt"], check=True)
    subprocess.run([*pip, wheel], check=True)
    return folder / "env/bin/tacostat"


@contextmanager
def serving(command: Path) -> Iterator[httpx2.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    patient = httpx2.HTTPTransport(retries=8)  # It connects again until the server has started.
    with subprocess.Popen([command, "serve", "--port", str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", transport=patient, timeout=120) as client:
                yield client
        finally:
            server.terminate()


def check_command_and_python(command: Path) -> None:
    example = ROOT / "examples/three-algorithms.csv"
    printed = subprocess.check_output([command, "report", "mean", example, "--format", "json"])
    assert json.loads(printed)["tables"][0]["data"][-1] == [1, 4, 2]
    stored = ["--benchmark", "cec2017", "--dimension", "10", "--stored", "DE", "--stored", "PSO"]
    subprocess.run([command, "report", "paper", *stored, "-o", "paper.zip"], check=True)
    subprocess.run([command, "reproduce", "paper.zip"], check=True)
    Path("app.py").write_text("raise SystemExit(1)")
    subprocess.run([command.with_name("python"), "-c", _BESIDE_AN_APP.format(path=str(example))], check=True)


def check_pages(client: httpx2.Client) -> None:
    paths = ("/", "/generic", "/benchmark", "/tests", "/my-results", "/help", "/docs")
    pages = "".join(client.get(path, follow_redirects=True).raise_for_status().text for path in paths)
    assets = set(re.findall(r'(?:href|src)="(/(?:static|examples)/[^"]+)"', pages))
    assert assets
    for asset in assets:
        assert client.get(asset).raise_for_status().content, asset


def from_command(command: Path, files: Sequence[Path]) -> list[Paper]:
    words = [command, "report", "paper", "--direction", "min", "--format", "json"]
    return [json.loads(subprocess.check_output([*words, file])) for file in files]


def from_notebook(command: Path, files: Sequence[Path]) -> list[Paper]:
    (kernel := Path("kernels/wheel")).mkdir(parents=True)
    words = [str(command.with_name("python")), "-c", _KERNEL, "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": words, "display_name": "Wheel", "language": "python"}))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(_CELL.format(path=str(f))) for f in files])
    NotebookClient(notebook, timeout=600, kernel_name="wheel").execute()
    papers = []
    for cell in notebook.cells:
        *printed, shown = cell.outputs
        assert "<table" in shown.data["text/html"]
        papers.append(json.loads("".join(output.text for output in printed)))
    return papers


def from_api(client: httpx2.Client, file: Path) -> Paper:
    files = upload(file.read_bytes(), file.name)
    return client.post("/api/v1/reports/paper", files=files, data={"direction": "min"}).raise_for_status().json()


def from_page(client: httpx2.Client, file: Path) -> Paper:
    """Send the page's form, and then its button for JSON."""
    page = Form.open(client).submit(upload(file.read_bytes(), file.name), report="paper", direction="min")
    paper = page.post(query="?format=json").raise_for_status().json()
    assert paper["findings"][1].rpartition(": ")[2] in page.text  # The page has the scope as a heading.
    return paper


def check_agreement(command: Path, client: httpx2.Client, files: Sequence[Path]) -> None:
    with ThreadPoolExecutor(1) as pool:
        commands = pool.submit(from_command, command, files)
        papers = {
            "notebook": from_notebook(command, files),
            "API": [from_api(client, file) for file in files],
            "page": [from_page(client, file) for file in files],
        }
    for interface, own in papers.items():
        for file, paper, expected in zip(files, own, commands.result(), strict=True):
            assert expected["tables"], file.name
            differing = [key for key in _COMPARED if paper[key] != expected[key]]
            assert not differing, f"{file.name}: the {interface} and the command differ in {differing}"


def default_files() -> list[Path]:
    if SHARED.is_dir():
        return [SHARED / "user-files/inputs" / name for name in _USER_FILES]
    print("Other people's data, ../shared, is not here, so the examples stand in for it.")
    return [ROOT / "examples" / name for name in ("optimisers.csv", "classifiers.csv")]


if __name__ == "__main__":
    chosen = [Path(word).resolve() for word in sys.argv[1:]] or default_files()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.pop("PYTHONPATH", None)
        os.environ.update(
            TACOSTAT_DATABASE_URL=f"sqlite:///{scratch}/tacostat.db", JUPYTER_PATH=scratch, IPYTHONDIR=scratch
        )
        installed = install(Path(scratch))
        with serving(installed) as served:
            check_command_and_python(installed)
            check_pages(served)
            check_agreement(installed, served, chosen)
    print(f"From the wheel, a notebook, the command, the API and the page agree on {len(chosen)} files.")
