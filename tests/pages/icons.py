"""Draws the app's icons from icon.svg: `python -m tests.pages.icons`."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from kingas_server.http.release import PAGES
from tests.support.programs import program

STATIC = Path(PAGES)
# A phone may cut an icon down to a circle of four fifths of its width.
PAGE = "<body style='margin: 0; padding: 19vw; background: #14201b; line-height: 0'>"

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        for size in (192, 512):
            page = browser.new_page(viewport={"width": size, "height": size})
            page.set_content(PAGE + (STATIC / "icon.svg").read_text())
            page.screenshot(path=STATIC / "icons" / f"{size}.png")
