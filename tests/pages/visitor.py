"""One person at a browser."""

import json
import re

from playwright.sync_api import expect

PATIENCE_MS = 30_000
CHOICES = "button.legal, button.move"


def _as_kept(player):
    """The test goes on using the token, so the browser must not bind it to a key."""
    return player.get("/v1/me") | {"token": player.token, "pasted": True}


class Visitor:
    """`player` is signed in already. `tolerating` matches the failed requests that a test brings about.

    Without `sockets`, each WebSocket is closed as it opens. `live_paths` has how tables were followed and moved at.
    Only with `worker` is the service worker installed, which fetches every file.
    """

    def __init__(
        self,
        browser,
        server,
        *,
        player=None,
        width=1280,
        height=800,
        locale="en-GB",
        pace="instant",
        tolerating=None,
        sockets=True,
        worker=False,
        touch=False,
    ):
        self.server, self.errors, self._urls, self._tokens = server, [], set(), set()
        self._tolerating, self.live_paths = tolerating, set()
        kept = {"pace": pace}
        if player:
            kept["player"] = _as_kept(player)
        stored = [{"name": f"kingas.{key}", "value": json.dumps(value)} for key, value in kept.items()]
        context = browser.new_context(
            base_url=server.url,
            viewport={"width": width, "height": height},
            locale=locale,
            has_touch=touch,
            reduced_motion="reduce",
            service_workers="allow" if worker else "block",
            storage_state={"origins": [{"origin": server.url, "localStorage": stored}]},
        )
        context.set_default_timeout(PATIENCE_MS)
        if not sockets:
            context.route_web_socket("**/v1/socket", lambda socket: socket.close())
        self.page = context.new_page()
        self.page.on("websocket", self._connected)
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("request", self._requested)
        self.page.on("framenavigated", lambda frame: self._urls.update({frame.url} - {"about:blank"}))

    def _logged(self, message):
        if message.type == "error" and not (self._tolerating and re.search(self._tolerating, message.text)):
            self.errors.append(f"{message.text} {message.location['url']}")

    def _connected(self, socket):
        self._urls.add(socket.url.replace("ws", "http", 1))
        self.live_paths.add("socket")

    def _requested(self, request):
        self._urls.add(request.url)
        self.live_paths.update(re.findall(r"/v1/partijas/\w+/(stream|moves)", request.url))
        if token := request.headers.get("authorization"):
            self._tokens.add(token.removeprefix("Bearer "))

    def leaks(self):
        """The addresses that held a token, or that were another host's."""
        return [
            url
            for url in self._urls
            if any(token in url for token in self._tokens)
            or not url.removeprefix("blob:").startswith(self.server.url)
        ]

    def open(self, path):
        # A change of the hash alone leaves the old page up for a moment, so wait for another.
        self.page.evaluate("document.querySelector('main h1')?.remove()")
        self.page.goto(path)
        return self.settled()

    def settled(self):
        expect(self.page.locator("main:not([aria-busy]) h1")).to_be_attached()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text)

    def give_key(self, caller):
        self.page.locator("input[type=password]").fill(caller.token)
        self.page.keyboard.press("Enter")
        expect(self.page.locator("input[type=password]")).to_have_count(0)

    def become(self, player):
        self.page.evaluate("me => localStorage.setItem('kingas.player', me)", json.dumps(_as_kept(player)))

    def kept(self, key):
        return json.loads(self.page.evaluate("key => localStorage.getItem(key)", f"kingas.{key}") or "null")

    def cards(self, where):
        """The codes of the cards face up in some part of the page."""
        return self.page.locator(f"{where} .card[data-key]").evaluate_all(
            "all => all.map(it => it.dataset.key)"
        )

    def at_turn(self, turn):
        expect(self.page.locator(".felt")).to_have_attribute("data-turn", str(turn))

    def make_a_move(self):
        """Click the first thing offered, and give the name of the game. None once the partija is over."""
        game = self.page.locator(f".felt:has({CHOICES}), .ending").get_attribute("data-game")
        if game:
            self.page.locator(CHOICES).first.click()
        return game

    def row(self, name):
        """The figures of the first table row with just this heading, after any number or mark."""
        heading = self.page.get_by_role("rowheader", name=re.compile(rf"^\d*\s*(#\w+ )?{re.escape(name)}$"))
        return self.page.get_by_role("row").filter(has=heading).first.locator("td")

    def download(self, button):
        with self.page.expect_download() as downloading:
            self.button(button).click()
        return downloading.value.path()

    def show_all_balances(self):
        more = self.page.locator(".balances + .actions button")
        expect(self.page.locator(".balances")).to_be_visible()
        while more.count():
            shown = self.page.locator(".balances tr").count()
            more.click()
            expect(self.page.locator(".balances tr")).not_to_have_count(shown)
