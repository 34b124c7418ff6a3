"""Takes the README's picture from a real server and browser: `make pictures`."""

from base64 import b64encode
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.pages.visitor import Visitor
from tests.support.api import example_partija
from tests.support.programs import program
from tests.support.server import Server
from tests.support.stores import shared_stores

PICTURE = Path(__file__).parents[2] / "docs" / "table-and-replay.jpg"
NAMES = ("Ona", "Žilvinas", "Rūta", "Jonas")
# In the worked example, the last card of a trick in the deal of kings and jacks.
TURN = 75
HEIGHT = 790
STYLE = """
    body { margin: 0; padding: 20px; display: flex; gap: 20px; width: max-content; background: #faf3e3 }
    img { border-radius: 18px }
"""


def screenshot(browser, server, path, player, width):
    visitor = Visitor(browser, server, player=player, width=width, height=HEIGHT).open(path)
    visitor.at_turn(TURN)
    visitor.page.evaluate("document.fonts.ready")
    return visitor.page.screenshot()


def save_side_by_side(browser, screenshots):
    page = browser.new_page()
    images = "".join(f"<img src='data:image/png;base64,{b64encode(it).decode()}'>" for it in screenshots)
    page.set_content(f"<!doctype html><style>{STYLE}</style>{images}")
    page.locator("body").screenshot(path=PICTURE, quality=85)


def main():
    with (
        shared_stores(durable=False) as stores,
        Server(stores.new_database(), stores.redis_url) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        players = [server.player(name) for name in NAMES]
        finished = example_partija(server, players, stake=None)
        live = example_partija(server, players, stake=None, moves=TURN)
        mover, _ = live.mover()
        table = screenshot(browser, server, f"/#/table/{live.id}", mover, width=390)
        # Or the replay would open under a call back to this table.
        live.vote(0, 1, 2, 3)
        replay = screenshot(browser, server, f"/#/replay/{finished.id}/{TURN}", players[0], width=1280)
        save_side_by_side(browser, [table, replay])


if __name__ == "__main__":
    main()
