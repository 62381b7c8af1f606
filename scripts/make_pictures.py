"""Follow docs/tutorial.md in Chromium and write the manual's pictures.

Start a server, then run `python -m scripts.make_pictures http://127.0.0.1:8000`. It needs pdflatex and pdftoppm.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs" / "pictures"
RIVALS = ("DE", "PSO", "L-SHADE")


def follow_tutorial(page: Page, bundle: Path) -> Iterator[tuple[str, bytes]]:
    """Take the tutorial's steps, save its download as `bundle`, and yield each picture's name and PNG on the way."""
    page.set_viewport_size({"width": 1180, "height": 900})
    page.goto("/")
    page.get_by_role("link", name="Compare on a benchmark").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(ROOT / "examples" / "results_Mine")
    page.get_by_text("How it was read").click()
    yield "reading", _top_of(page, "#reading", 468)

    page.get_by_text("How it was read").click()
    for rival in RIVALS:
        page.check(f'[name="stored"][value="{rival}"]')
        _wait_for_update(page)
    page.get_by_label("Your algorithm", exact=True).select_option("Mine")
    _wait_for_update(page)
    page.get_by_label("Venue").select_option(label="IEEE")
    yield "verdict", _top_of(page, "body", 758)

    page.get_by_text("Download report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Everything").click()
    download.value.save_as(bundle)


def first_page(bundle: Path) -> bytes:
    """Compile a bundle, and return the top of its first page as PNG."""
    folder = bundle.with_suffix("")
    shutil.unpack_archive(bundle, folder)
    latex = ["pdflatex", "-interaction=nonstopmode", "main"]
    for command in (latex, ["bibtex", "main"], latex, latex):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    draw = ["pdftoppm", "-png", "-r", "100", "-H", "660", "-singlefile", "main.pdf"]
    return subprocess.run(draw, cwd=folder, check=True, capture_output=True).stdout


def _wait_for_update(page: Page) -> None:
    page.wait_for_selector("#workspace:not(.working)")


def _top_of(page: Page, selector: str, height: int) -> bytes:
    _wait_for_update(page)
    page.evaluate("scrollTo(0, 0)")
    box = page.locator(selector).bounding_box()
    assert box is not None
    return page.screenshot(full_page=True, animations="disabled", clip={**box, "height": height})


def _save(name: str, png: bytes) -> None:
    """Save with a palette, which makes the file much smaller."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256).save(PICTURES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        saved = Path(scratch) / "paper.zip"
        for step in follow_tutorial(browser.new_page(base_url=sys.argv[1]), saved):
            _save(*step)
        _save("section", first_page(saved))
