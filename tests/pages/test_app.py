"""The pages as an installed app: the service worker, and upgrades."""

import re
import shutil
from itertools import takewhile

import pytest
from playwright.sync_api import expect

from kingas_server.http.release import PAGES
from tests.support.clubs import Club
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

NO_NETWORK = "ERR_CONNECTION_REFUSED|ERR_INTERNET_DISCONNECTED"
LOADED = """() => performance.getEntriesByType("resource").map(it => new URL(it.name).pathname)"""
# A tab has a refusal only at `hear()`, which returns when all that follows from it has run.
SLOW_TO_HEAR = """const read = Response.prototype.json;
Response.prototype.json = async function () {
    const body = await read.call(this);
    if (this.status === 422)
        await new Promise(heard => window.hear = () => new Promise(done => { heard(); setTimeout(done); }));
    return body;
};"""


def installed(visitor):
    eventually(
        lambda: visitor.page.evaluate("navigator.serviceWorker.controller?.state") == "activated", within_s=60
    )
    return visitor


def releases_in(visitor):
    return {
        it.split("/")[2] for it in visitor.page.evaluate(LOADED) if re.fullmatch(r"/static/.*\.(js|css)", it)
    }


@pytest.fixture
def upgradable(start_server, tmp_path):
    """A node with a copy of the pages, whose `upgrade()` renames the lobby."""
    shutil.copytree(PAGES, static := tmp_path / "static")
    node = start_server(timeouts={"release.PAGES": str(static)})

    def upgrade():
        node.stop()
        words = static / "js/words/site.js"
        words.write_text(words.read_text().replace('"Lobby"', '"Hall"'))
        node.start()

    node.upgrade = upgrade
    return node


def test_a_browser_finds_it_installable(visit):
    page = installed(visit(worker=True)).page
    session = page.context.new_cdp_session(page)
    faults = {it["errorId"] for it in session.send("Page.getInstallabilityErrors")["installabilityErrors"]}
    # Each test has a private window.
    assert faults <= {"in-incognito"}
    manifest = session.send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["display"]) == ([], "kStandalone")
    width = """src => fetch(src).then(it => it.blob()).then(createImageBitmap).then(it => it.width)"""
    assert [page.evaluate(width, it["url"]) for it in manifest["manifest"]["icons"]] == [192, 512, 512]


def test_a_second_visit_needs_no_server_for_any_page_of_the_shell(visit, start_server):
    node = start_server()
    guest = installed(visit(at=node, worker=True, tolerating=NO_NETWORK))
    node.stop()
    guest.page.context.new_cdp_session(guest.page).send("Network.clearBrowserCache")
    guest.page.reload()
    guest.sees("Play against three bots")
    guest.open("/#/rules").sees("Deal 7: the count")


def test_after_an_upgrade_the_old_release_stays_whole_until_the_new_one_takes_over(visit, upgradable):
    guest = installed(visit(at=upgradable, worker=True))
    [old] = releases_in(guest)
    upgradable.upgrade()
    guest.link("Lobby").click()
    expect(guest.page.locator("h1")).to_have_text("Lobby")
    assert releases_in(guest) == {old}

    guest.page.evaluate("""() => new Promise(taken => {
        navigator.serviceWorker.addEventListener("controllerchange", () => taken());
        dispatchEvent(new Event("online"));
    })""")
    expect(guest.page.locator("h1")).to_have_text("Lobby")
    guest.link("Rules").click()
    expect(guest.link("Hall")).to_be_visible()
    guest.sees("Deal 7: the count")
    [new] = releases_in(guest)
    assert new != old


def test_without_a_service_worker_an_upgrade_reloads_the_pages(visit, upgradable):
    guest = visit(at=upgradable, tolerating="status of 404")
    upgradable.upgrade()
    guest.link("Lobby").click()
    expect(guest.page.locator("h1")).to_have_text("Hall")
    assert len(releases_in(guest)) == 1


def test_a_table_needs_no_module_that_the_front_page_does_not_name(visit, server, example):
    named = set(re.findall(r'"(/static/[^"]+)"', server.http.get("/").text))
    loaded = visit(f"/#/table/{example.id}").page.evaluate(LOADED)
    # That one is asked for once the page has been drawn.
    before_it = takewhile(lambda it: not it.endswith("/app/background.js"), loaded)
    loaded = {it for it in before_it if it.endswith((".js", ".css"))}
    assert len(loaded) > 20
    assert loaded <= named
    answer = server.http.get(min(loaded))
    assert answer.headers["content-encoding"] == "gzip"
    assert "immutable" in answer.headers["cache-control"]
    assert server.http.get("/static/js/client/index.js").headers["cache-control"] == "no-cache"


def fill_pad(visitor, club, totals):
    visitor.link("Naujas lapas").click()
    for seat in (1, 2, 3):
        visitor.page.locator(".pad-terms select").nth(seat).select_option(club.members[seat].id)
    visitor.page.locator("form [type=checkbox]").last.check()
    for seat, total in enumerate(totals):
        visitor.page.locator(".pad input").nth(seat).fill(str(total))
    visitor.page.locator("form button.primary").click()


def test_the_front_page_brings_a_new_member_to_the_pad_for_use_without_a_signal(visit, server):
    club = Club(server)
    phone = installed(visit("/#/rules", player=club.owner, worker=True))

    def names():
        kept = (phone.kept("remembered") or {}).get("answers", {})
        return kept.get(f"pad.{club.id}", {}).get("names", {})

    eventually(names)
    newcomer = club.member("Ona")
    server.caught_up()
    phone.open("/#/").sees("Members: 5")
    eventually(lambda: newcomer.id in names())


def test_sheets_are_filled_in_without_a_signal_and_each_is_sent_once_or_comes_back(visit, start_server):
    club = Club(node := start_server(), name="Ąžuolų alėjos kingo mėgėjų draugija prie Nemuno")
    lost = f"{NO_NETWORK}|ERR_FAILED|status of 422"
    phone = installed(
        visit(at=node, player=club.owner, worker=True, width=360, locale="lt-LT", tolerating=lost)
    )
    eventually(lambda: f"pad.{club.id}" in phone.kept("remembered")["answers"])
    phone.page.context.set_offline(True)
    node.stop()
    phone.page.context.add_init_script(SLOW_TO_HEAR)
    phone.page.reload()
    waiting = phone.page.locator(".home .outbox li")
    # No play gives the second sheet's totals, which only the server can tell.
    for count, totals in enumerate(([16, -10, -3, 5], [17, -10, -3, 5]), start=1):
        fill_pad(phone, club, totals)
        expect(waiting).to_have_count(count)

    other_tab = phone.page.context.new_page()
    other_tab.goto("/")
    node.start()
    phone.page.context.set_offline(False)
    expect(waiting).to_have_count(1)
    eventually(lambda: all(tab.evaluate("'hear' in window") for tab in (phone.page, other_tab)), within_s=60)
    phone.page.evaluate("hear()")
    phone.button("Taisyti lapą").click()
    expect(phone.page.locator(".pad input").first).to_have_value("+17")
    expect(other_tab.locator(".outbox li")).to_have_count(0)
    other_tab.evaluate("hear()")
    assert [it for it in other_tab.evaluate("Object.keys(localStorage)") if "outbox" in it] == []
    assert [it["totals"] for it in club.owner.items(f"{club.path}/sheets")] == [[16, -10, -3, 5]]


def test_what_is_kept_for_want_of_a_signal_goes_with_its_player(visit, server):
    club = Club(server)
    ona = visit(player=club.owner, tolerating="status of 401")
    assert club.id in repr(eventually(lambda: ona.kept("remembered")))
    club.owner.delete(f"/v1/players/{club.owner.id}/tokens")
    ona.page.evaluate("dispatchEvent(new Event('online'))")
    eventually(lambda: ona.kept("player") is None)
    assert ona.kept("remembered") is None
