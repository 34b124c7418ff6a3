"""How soon a phone on a slow line can play at a table: the first time, and the second."""

from statistics import median

from playwright.sync_api import sync_playwright

from tests.bench.report import show_aim
from tests.bench.sizes import size
from tests.pages.visitor import CHOICES, Visitor
from tests.support.api import Partija
from tests.support.programs import program
from tests.support.server import Server
from tests.support.stores import shared_stores
from tests.support.waiting import eventually

ROUNDS = size(5, 1)
LINE = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
# The page's own clock, so that the driver's round trips are not counted.
STOPWATCH = f"""new MutationObserver(() => {{
    if (document.querySelector("{CHOICES}")) window.playableMs ??= performance.now();
}}).observe(document, {{ childList: true, subtree: true, attributes: true }})"""
FETCHED = """() => performance.getEntriesByType("resource")
    .filter(it => it.responseEnd < playableMs).map(it => it.transferSize)"""


def _playable_s(page, path):
    page.goto("about:blank")
    page.goto(path)
    return eventually(lambda: page.evaluate("window.playableMs"), within_s=60) / 1000


def main():
    first, second = [], []
    with (
        shared_stores() as stores,
        Server(stores.new_database(), stores.redis_url) as server,
        sync_playwright() as playwright,
    ):
        browser, partija = playwright.chromium.launch(executable_path=program("chromium")), Partija(server)
        partija.play(until=lambda view: view["turn"] == 3)
        for _ in range(ROUNDS):
            page = Visitor(browser, server, player=partija.mover()[0], width=390, worker=True).page
            page.add_init_script(STOPWATCH)
            page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", LINE)
            first.append(_playable_s(page, f"/#/table/{partija.id}"))
            fetched = page.evaluate(FETCHED)
            eventually(lambda page=page: page.evaluate("!!navigator.serviceWorker.controller"), within_s=120)
            second.append(_playable_s(page, f"/#/table/{partija.id}"))
            page.context.close()
    print(
        f"  1.6 Mbit/s, 150 ms, HTTP/1.1: {len(fetched)} requests and {sum(fetched) / 1000:.0f} kB at first"
    )
    show_aim("seconds, the first time", median(first), at_most=3)
    show_aim("seconds, the second time", median(second), at_most=1)


if __name__ == "__main__":
    main()
