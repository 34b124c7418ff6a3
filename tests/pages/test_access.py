"""A phone's width, the keyboard, and what axe-core can find."""

import pytest
from playwright.sync_api import expect

from tests.api.statements.months import close
from tests.pages.visitor import CHOICES
from tests.support.api import EURO_CENT, Partija, example_partija
from tests.support.clubs import Club
from tests.support.screening import plant_tallies

pytestmark = pytest.mark.slow

LONG_NAME = "Ąžuolas" * 8
FAULTS = """async () => {
    const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
    const faults = violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth <= clientWidth) return faults;
    const widest = [...document.querySelectorAll("body *")]
        .findLast(it => it.getBoundingClientRect().right > scrollWidth - 1);
    return [...faults, `${scrollWidth} px wide: ${widest?.parentElement.outerHTML.slice(0, 300)}`];
}"""
SPILLING = """() => [...document.querySelectorAll("main :is(td, dd)")]
    .filter(cell => cell.scrollWidth > cell.clientWidth + 1)
    .map(cell => cell.outerHTML)"""


@pytest.fixture
def faults(tools):
    def faults(visitor):
        if not visitor.page.evaluate("'axe' in window"):
            visitor.page.evaluate((tools / "axe-core/axe.min.js").read_text())
        return visitor.page.evaluate(FAULTS)

    return faults


def test_every_kind_of_move_fits_a_phone_and_passes_axe(visit, server, faults):
    partija = Partija(
        server, [server.player(LONG_NAME) for _ in range(4)], stake=EURO_CENT, clock={"move_s": 9000}
    )
    moments = [
        lambda deal: deal["phase"] == "cut",
        lambda deal: len(deal["trick"]) == 3,
        lambda deal: deal["count"] and deal["count"]["total"] > 25,
        lambda deal: deal["rows"] and 0 < sum(deal["cards_left"]) < 25,
        lambda deal: deal["phase"] == "trump",
        lambda deal: deal["trump"] and deal["last_trick"],
    ]
    phone = visit("/#/rules", width=360, locale="lt-LT")
    for moment in moments:
        view = partija.play(until=lambda view, moment=moment: moment(view["deal"]))
        phone.become(partija.players[view["to_move"]])
        phone.open(f"/#/table/{partija.id}")
        assert faults(phone) == []
        phone.make_a_move()
        phone.at_turn(view["turn"] + 1)
        phone.open("/#/rules")
    partija.seed_play()
    phone.open(f"/#/table/{partija.id}").sees("Atsiskaitymas")
    assert faults(phone) == []


@pytest.mark.parametrize(("width", "locale"), [(360, "lt-LT"), (1280, "en-GB")])
def test_every_page_fits_and_passes_axe(visit, server, faults, width, locale):
    players = [server.player(LONG_NAME) for _ in range(4)]
    partija = example_partija(server, players)
    waiting = Partija(server, players[:1], visibility="public")
    dispute = players[0].post(f"{partija.path}/disputes", {"deal": 8, "reason": LONG_NAME * 3})
    server.caught_up()
    visitor = visit("/#/auditor", player=players[0], width=width, locale=locale)
    assert faults(visitor) == []
    visitor.give_key(server.admin)
    paths = [
        "",
        "new",
        "lobby",
        "history",
        "inbox",
        "leaderboard",
        "rules",
        "check",
        "sign-in",
        "arbiter",
        "auditor",
    ]
    paths += ["me", "arbiter?show=partijas", "auditor?since=2026-01-01"]
    paths += [f"table/{waiting.id}", f"account/{players[1].id}", f"settlement/{partija.id}"]
    for path in [*paths, f"replay/{partija.id}/3", f"replay/{partija.id}/210?dispute={dispute['id']}"]:
        assert faults(visitor.open(f"/#/{path}")) == [], path
    visitor.page.locator("[value=adjusted]").check()
    expect(visitor.page.locator(".preview table")).to_be_visible()
    assert faults(visitor) == []
    visitor.page.locator(".scores button").first.click()
    expect(visitor.page.get_by_role("dialog")).to_be_visible()
    assert faults(visitor) == []


def test_a_clubs_pages_fit_a_phone_and_pass_axe(visit, server, faults):
    club = Club(server, [LONG_NAME] * 4, name=LONG_NAME)
    club.played()
    club.owner.post(
        f"{club.path}/seasons", {"name": LONG_NAME, "since": "2020-01-01", "before": "2100-01-01"}
    )
    server.caught_up()
    phone, home = visit("/#/rules", width=360, locale="lt-LT"), f"clubs/{club.id}"
    assert faults(phone.open(f"/#/{home}?invite={club.invite}")) == []
    phone.become(club.owner)
    paths = [f"{home}{page}" for page in ("", "/new", "/standings", "/settings", "/settings?show=seasons")]
    for path in ["clubs", *paths, f"auditor?club={club.id}", f"{home}/members"]:
        assert faults(phone.open(f"/#/{path}")) == [], path
    phone.page.locator(".listing button").last.click()
    expect(phone.page.get_by_role("dialog")).to_be_visible()
    assert faults(phone) == []


def test_the_screening_fits_a_phone_and_passes_axe(visit, server, faults):
    club = Club(server, [LONG_NAME] * 4)
    players = [member.id for member in club.members]
    plant_tallies(server, club.played().id, players[:2], players[2:3])
    server.caught_up()
    phone = visit("/#/rules", width=360, locale="lt-LT")
    phone.become(club.owner)
    phone.open(f"/#/clubs/{club.id}/screening").page.locator("main summary").click()
    assert faults(phone) == []


def test_the_accessibility_check_can_fail(visit, faults):
    guest = visit()
    guest.page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert faults(guest) == ["button-name: <button></button>"]


def test_a_deal_is_played_and_its_score_opened_by_keyboard_alone(visit):
    ona = visit()
    keys = ona.page.keyboard
    keys.type("Ona")
    keys.press("Enter")
    while True:
        expect(ona.page.locator(f":is({CHOICES}):focus")).to_have_count(1)
        if ona.page.locator(".scores button").count():
            break
        keys.press("ArrowLeft")
        expect(ona.page.locator(CHOICES).last).to_be_focused()
        keys.press("Enter")
    for _ in range(12):
        if not ona.page.locator(".scores button:focus").count():
            keys.press("Tab")
    keys.press("Enter")
    expect(ona.page.get_by_role("dialog")).to_contain_text("As played")
    keys.press("Escape")
    expect(ona.page.locator(".scores button").first).to_be_focused()


def test_suits_differ_by_shape_and_by_name(visit, example):
    guest = visit(f"/#/replay/{example.id}")
    outlines = {guest.page.locator(f"#card-7{suit} path").first.get_attribute("d") for suit in "SHDC"}
    names = guest.page.locator(".hand .card").evaluate_all(
        "all => all.map(it => it.getAttribute('aria-label'))"
    )
    assert (len(outlines), len(set(names))) == (4, 32)
    assert "king of hearts" in names


def test_the_pages_of_paper_sheets_fit_a_phone_and_pass_axe(visit, server, faults):
    club = Club(server, [LONG_NAME] * 4)
    path = club.sheet()
    club.members[1].post(f"{path}/void", {"reason": LONG_NAME})
    page, sheets = path.removeprefix("/v1"), f"/clubs/{club.id}/sheets"
    phone = visit(player=club.owner, width=360, locale="lt-LT")
    for address in (sheets, f"{sheets}/new", page, f"{page}/correct"):
        assert faults(phone.open(f"/#{address}")) == [], address


def test_the_largest_amounts_fit_a_phone_and_lie_over_no_other(visit, server, faults):
    club = Club(server, [LONG_NAME] * 4)
    ona, jonas = club.members[:2]
    partija = club.played(stake={"per_point": 10**6, "currency": "EUR"})
    sheet = club.sheet(per_point=10**6).removeprefix("/v1")
    club.pay(jonas, ona, 10**12)
    server.caught_up()
    statement, home = close(club), f"/clubs/{club.id}"
    books = [f"/auditor?club={club.id}", f"/account/{ona.id}?club={club.id}"]
    paths = ["/", "/inbox", "/history", sheet, *books, *(f"{it}&since=2020-01-01" for it in books)]
    paths += [f"/{page}/{partija.id}" for page in ("table", "settlement")]
    paths += [f"{home}{page}" for page in ("", "/members", "/history", "/standings", "/sheets", "/money")]
    paths += [f"{home}/money?show=payments", f"{home}/money/{statement['id']}"]
    phone = visit("/#/rules", player=ona, width=360, locale="lt-LT")
    for path in paths:
        assert faults(phone.open(f"/#{path}")) + phone.page.evaluate(SPILLING) == [], path
