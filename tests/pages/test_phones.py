"""The table on small screens, under a thumb, and after sleep."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.test_table import sit_at
from tests.pages.visitor import CHOICES
from tests.support.api import Partija, example_partija
from tests.support.cases import EXAMPLE_MOVES

pytestmark = pytest.mark.slow

NAMES = ("Žygimantas Augustinavičius", "Gabrielė Kazlauskaitė-Petrauskienė", "Konstantinas", "Ona")
SHORT_SCREENS = [(800, 340), (375, 553), (568, 320), (667, 375), (360, 640), (1366, 650), (390, 740)]
# What a player needs at once and cannot see: it is off the screen, or something else covers it.
OUT_OF_SIGHT = """() => {
    const all = what => [...document.querySelectorAll(what)];
    const needed = all(".goal, .near .card, .near .clock, .centre :is(.card, button, .track), .prompt > *");
    const box = it => it.getBoundingClientRect();
    const meet = (a, b) => a.left < b.right - 2 && b.left < a.right - 2 && a.top < b.bottom - 2 && b.top < a.bottom - 2;
    const around = all(".plate, .near .card, .prompt > *").map(box);
    return needed.filter(it => {
        const { top, bottom, left, right } = box(it);
        const covered = it.closest(".centre") && around.some(other => meet(box(it), other));
        const clipped = it.matches(".goal") && it.scrollHeight > it.clientHeight + 1;
        return covered || clipped || top < 0 || left < 0 || bottom > innerHeight || right > innerWidth;
    }).map(it => it.outerHTML.slice(0, 80));
}"""
# Amounts anywhere, and words in a sheet's headings, that run over two lines.
BROKEN = r"""() => {
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const broken = [];
    for (let text; (text = walker.nextNode()); ) {
        const whole = text.parentElement.closest("thead") ? /\p{L}+/gu : /[+−]?€?\d[\d.,\u00a0]*€?/g;
        for (const { 0: part, index } of text.data.matchAll(whole)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + part.length);
            if (new Set([...range.getClientRects()].map(line => line.top)).size > 1) broken.push(part);
        }
    }
    return broken;
}"""
# Each keeps the next connection open but silent, as it is after the device has slept.
DEAD_SOCKET = """() => {
    const real = WebSocket;
    window.WebSocket = class extends real {
        constructor(url) {
            super(url);
            window.WebSocket = real;
            this.addEventListener("message", it => it.data.includes("welcome") || it.stopImmediatePropagation());
        }
    };
}"""
DEAD_STREAM = """() => {
    window.WebSocket = undefined;
    const real = fetch;
    window.fetch = async (url, init) => {
        if (!url.includes("/stream")) return real(url, init);
        window.fetch = real;
        const start = body => init.signal.addEventListener("abort", () => body.error());
        return new Response(new ReadableStream({ start }));
    };
}"""


def test_every_kind_of_move_fits_short_screens_and_no_name_or_amount_breaks(visit, server):
    players = [server.player(name) for name in NAMES]
    partija = Partija(server, players, stake={"per_point": 250, "currency": "EUR"}, clock={"move_s": 9000})
    moments = {
        "cut": lambda deal: deal.phase == "cut",
        "trick": lambda deal: len(deal.table) == 3,
        "count": lambda deal: deal.number == 7 and len(deal.table) == 7,
        "one-row": lambda deal: deal.number == 8 and len(deal.table) == 1,
        "rows": lambda deal: deal.number == 8 and len(deal.table) == 6,
        "trump": lambda deal: deal.phase == "trump",
        "trumps": lambda deal: deal.trump and len(deal.table) == 3,
    }
    phone, hidden = visit("/#/rules", locale="lt-LT"), []
    for name, moment in moments.items():
        partija.seed_play(until=lambda state, moment=moment: moment(state.deal))
        phone.become(partija.mover()[0])
        phone.open(f"/#/table/{partija.id}?{name}")
        expect(phone.page.locator(".near .clock")).to_be_visible()
        for width, height in SHORT_SCREENS:
            phone.page.set_viewport_size({"width": width, "height": height})
            hidden += [(name, width, it) for it in phone.page.evaluate(OUT_OF_SIGHT)]
    partija.seed_play()
    for language in ("lt", "en"):
        phone.page.evaluate("it => localStorage.setItem('kingas.language', JSON.stringify(it))", language)
        phone.open(f"/#/table/{partija.id}?{language}")
        expect(phone.page.locator(".settled")).to_contain_text("€")
        assert phone.page.evaluate(BROKEN) == []
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 390
    assert hidden == []


def test_a_double_tap_plays_one_card_even_if_the_turn_has_come_round_again(visit, server):
    partija = example_partija(server, moves=0)
    ona = sit_at(visit, partija, 1)
    ona.page.clock.install()
    ona.page.clock.pause_at(ona.page.evaluate("Date.now() / 1000") + 1)
    ona.page.locator("button.legal[data-key='7D']").click()
    ona.at_turn(1)
    view = partija.play(until=lambda view: view["to_move"] == 1)
    ona.at_turn(view["turn"])
    ona.page.clock.run_for(400)
    expect(ona.page.locator(".near button:enabled")).to_have_count(0)
    ona.page.clock.run_for(100)
    expect(ona.page.locator(CHOICES)).to_have_count(len(partija.view(1)["legal_moves"]))


@pytest.mark.parametrize(
    "dead", [DEAD_SOCKET, pytest.param(DEAD_STREAM, marks=pytest.mark.slow)], ids=["socket", "stream"]
)
def test_a_page_that_wakes_goes_straight_to_the_present_and_its_title_calls_the_player(visit, server, dead):
    partija = example_partija(server, moves=0)
    ona = visit("/#/rules", player=partija.players[1], pace="calm")
    # With its timers stopped, the page can neither give up on a silent stream nor sit out a pause.
    ona.page.clock.install()
    ona.page.clock.pause_at(ona.page.evaluate("Date.now() / 1000") + 1)
    ona.page.evaluate(dead)
    ona.open(f"/#/table/{partija.id}")
    expect(ona.page).to_have_title("● Your turn · Table · Kingas")

    partija.play_moves(EXAMPLE_MOVES[:5])
    ona.at_turn(0)
    ona.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ona.at_turn(5)
    expect(ona.page).to_have_title("Table · Kingas")

    view = partija.play(until=lambda view: view["to_move"] == 1)
    ona.page.clock.fast_forward(10_000)
    ona.at_turn(view["turn"])
    expect(ona.page).to_have_title(re.compile("^● Your turn"))
    expect(ona.open("/#/rules").page).to_have_title("● Your turn · Rules · Kingas")
