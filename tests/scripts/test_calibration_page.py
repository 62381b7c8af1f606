import pytest

from scripts import calibration_page
from scripts.calibration_page import read_table, write_table


@pytest.mark.parametrize("name", ["claims", "spreads", "intervals", "tests"])
def test_writing_one_table_leaves_the_rest_of_the_page(name, tmp_path, monkeypatch):
    text, old = calibration_page.PAGE.read_text(encoding="utf-8"), read_table(name)
    monkeypatch.setattr(calibration_page, "PAGE", page := tmp_path / "calibration.md")
    page.write_text(text, encoding="utf-8")
    write_table(name, ["Method.", "", "| new |"])
    assert old[-1].startswith("|")
    assert page.read_text(encoding="utf-8") == text.replace("\n".join(old), "Method.\n\n| new |")
