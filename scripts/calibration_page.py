"""The measured tables of docs/calibration.md. Each lies between a comment with its name and the next heading."""

import re
from collections.abc import Iterable
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "calibration.md"


def _find(name: str) -> re.Match[str]:
    marker = f"<!-- make calibrate writes the {name} table below. -->"
    found = re.search(rf"{re.escape(marker)}\n\n(.*?)\n(\n## |\Z)", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert found, f"{PAGE} lacks {marker}"
    return found


def read_table(name: str) -> list[str]:
    return _find(name)[1].splitlines()


def write_table(name: str, lines: Iterable[str]) -> None:
    found = _find(name)
    PAGE.write_text(found.string[: found.start(1)] + "\n".join(lines) + found.string[found.end(1) :], encoding="utf-8")
