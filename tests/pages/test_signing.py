"""The browser's key: it signs unasked, no script can read it, and losing it locks nobody out."""

import json

import pytest
from playwright.sync_api import expect

from tests.api.test_signatures import NEEDED
from tests.domain.proof.forging import Forgery, resigned, verdict_on
from tests.support.api import EURO_CENT, Partija, refusal
from tests.support.clubs import Club
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

KEY = "id => import('/static/js/core/device-key.js').then(it => it.deviceKey(id, false))"


def own_browser(visit, player, **options):
    visitor = visit(**options)
    kept = player.get("/v1/me") | {"token": player.token}
    visitor.page.evaluate("me => localStorage.setItem('kingas.player', me)", json.dumps(kept))
    return visitor


def test_a_browser_signs_its_play_also_after_losing_its_key_and_the_pages_check_that(server, visit, tmp_path):
    ona = server.player("Ona")
    ona.put(f"/v1/players/{ona.id}/password", {"login": ona.id, "password": "four odd words marmot"})
    others = [server.player(name) for name in "BCD"]
    table = Partija(server, others, stake=EURO_CENT, clock={"move_s": 600})
    browser = own_browser(visit, ona)
    browser.open(f"/#/table/{table.id}?invite={table.invite}").button("Sit down").click()
    eventually(lambda: table.view()["status"] == "playing")
    assert browser.page.evaluate(f"{KEY}.then(pair => pair.privateKey.extractable)", ona.id) is False
    assert refusal(ona.send("POST", f"{table.path}/ending")) == NEEDED

    def take_a_turn():
        while (view := table.view())["to_move"] != 3:
            table.play_moves(table.view(view["to_move"])["legal_moves"][:1])
        browser.at_turn(view["turn"])
        browser.make_a_move()
        eventually(lambda: table.view()["turn"] > view["turn"])
        return view["turn"]

    take_a_turn()
    browser.page.evaluate("new Promise(done => indexedDB.deleteDatabase('kingas-keys').onsuccess = done)")
    browser.page.reload()
    turn = take_a_turn()

    record = ona.get(f"{table.path}/record")
    own = verdict_on(record).signatures[3]
    assert (own.signed, own.unsigned, len(own.keys)) == (3, 0, 2)
    browser.open(f"/#/replay/{table.id}/{turn}").sees("the player's device")
    browser.open("/#/me").sees(own.keys[1][:16])

    forgery = Forgery(record)
    forgery.first("seat_taken", seat=3)["data"]["signed"]["key"] = own.keys[1]
    # This one has kept no receipt, which would give the forgery away sooner.
    browser = visit("/#/check")
    for document, words in ((record, "Ona 3 of 3"), (resigned(forgery.record), "does not fit this act")):
        (file := tmp_path / "record.json").write_text(json.dumps(document))
        browser.page.locator("input[type=file]").set_input_files(file)
        expect(browser.page.locator(".report")).to_contain_text(words)


def test_the_javascript_client_signs_sheets_payments_votes_and_rematches(server, visit):
    club = Club(server)
    club.owner.put(f"{club.path}/settings", {"requires_signatures": True})
    payment = club.pay(club.members[1], club.members[2], 5)
    script = """async ([tokens, club, body, payment]) => {
        const { createClient } = await import("/static/js/client/index.js");
        const url = location.origin;
        const all = tokens.map((token, n) => createClient({ url, token, signingKey: `${n}`.repeat(64) }));
        const sheet = await all[0].enterSheet(club, body);
        await all[1].correctSheet(sheet.id, { scores: body.scores.with(11, [6, 0, 6, 12]), reason: "Ąžuolas" });
        for (const client of all) await client.confirmSheet(sheet.id);
        const proposed = await all[2].voidSheet(sheet.id, { reason: "So" });
        const paid = await all[2].confirmPayment(payment);
        const { id, invite } = await all[0].openPartija({ club, stake: { per_point: 1, currency: "EUR" } });
        for (const client of all) await client.takeSeat(id, { invite });
        await all[(await all[0].getView(id)).to_move].makeMove(id, { turn: 0, move: { type: "cut", at: 5 } });
        for (const client of all) await client.askToEnd(id);
        return [sheet.awaited.length, proposed.awaited.length, !!paid.confirmed_at, (await all[3].joinRematch(id)).you];
    }"""
    given = [[it.token for it in club.members], club.id, club.sheet_body(), payment["id"]]
    assert visit().page.evaluate(script, given) == [3, 3, True, 3]


def test_a_host_who_cannot_sign_is_told_so_and_leaves_no_empty_table(server, visit):
    club = Club(server)
    club.owner.put(f"{club.path}/settings", {"requires_signatures": True, "default_terms": {"per_point": 1}})
    host = visit(f"/#/clubs/{club.id}/new", player=club.owner, tolerating="status of 403")
    host.page.evaluate("id => localStorage.setItem('kingas.unsecured', JSON.stringify(id))", club.owner.id)
    host.page.locator("form button.primary").click()
    expect(host.page.locator("form .fault")).to_contain_text("sign")
    server.caught_up()
    assert [it["status"] for it in club.owner.items("/v1/partijas", club=club.id)] == ["cancelled"]
