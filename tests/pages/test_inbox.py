"""The inbox, its count, and the front page."""

from typing import get_args

import pytest
from playwright.sync_api import expect

from kingas_client.wire.notices import CredentialsChange, MembershipChange, NoticeType
from tests.api.notices.hearing import noticed
from tests.support.api import Partija, example_partija
from tests.support.clubs import Club

pytestmark = pytest.mark.slow

LONG = "Ąžuolas Žemaitaitis-Šarūnaitis Vyresnysis"
CHANGES = {"membership_changed": MembershipChange, "credentials_changed": CredentialsChange}
DESCRIBE = """async notice => {
    const base = document.querySelector("script[type=module]").src;
    const { sentence, pathOf } = await import(new URL("inbox/notices.js", base));
    const { ROUTES } = await import(new URL("routes.js", base));
    const path = pathOf(notice);
    return [sentence(notice, { a: "Ona", b: "Jonas" }), ROUTES.some(([it]) => it.test(path.split("?")[0])) && path];
}"""


def count(visitor):
    return visitor.page.locator(".inbox-count b")


@pytest.mark.parametrize("locale", ["en-GB", "lt-LT"])
def test_every_type_of_notice_has_its_own_words_and_a_link_to_a_page(visit, locale):
    page = visit("/#/rules", locale=locale).page
    members = {
        "player": "a",
        "club": "c1",
        "by": "b",
        "from": "a",
        "to": "b",
        "amount": 150,
        "currency": "EUR",
    }
    kinds = [
        {"type": kind, "change": change}
        for kind in ("of_a_later_release", *get_args(NoticeType))
        for change in get_args(CHANGES.get(kind)) or [None]
    ]
    sentences = [page.evaluate(DESCRIBE, members | kind)[0] for kind in kinds]
    assert [kind for kind, text in zip(kinds, sentences, strict=True) if sentences.count(text) > 1] == []
    assert [text for text in sentences if "undefined" in text or "{" in text] == []
    for about, path in (
        ({}, "/clubs/c1"),
        ({"partija": "p1"}, "/table/p1"),
        ({"partija": "p1", "dispute": "p1-1"}, "/replay/p1?dispute=p1-1"),
        ({"sheet": "sh1", "dispute": "sh1-1"}, "/sheets/sh1?dispute=sh1-1"),
        ({"statement": "st1"}, "/clubs/c1/money/st1"),
        ({"payment": "m1"}, "/account/a?club=c1"),
        ({"type": "credentials_changed"}, "/me"),
        ({"change": "removed"}, "/clubs"),
    ):
        assert page.evaluate(DESCRIBE, members | about)[1] == path


def test_a_sheet_is_counted_on_every_page_until_it_is_confirmed_and_news_until_it_is_seen(visit, server):
    club = Club(server)
    member = club.members[1]
    club.sheet(confirmed=False)
    club.owner.put(f"{club.path}/members/{member.id}", {"roles": ["auditor"]})
    noticed(server)
    phone = visit("/#/rules", player=member, width=360)
    expect(count(phone)).to_have_text("2")
    count(phone).click()
    lists = phone.page.locator(".notices")
    expect(lists).to_contain_text(["Check a score sheet", "A changed your roles to: Auditor."])
    expect(count(phone)).to_have_text("1")
    lists.first.get_by_role("link").click()
    phone.page.get_by_role("button", name="Confirm").first.click()
    expect(count(phone)).to_have_count(0)
    phone.open("/#/inbox").sees("Nothing needs your answer.")


def test_the_front_page_shows_debts_that_add_up_to_nothing(visit, server):
    _, payer, _, me = example_partija(server).players
    server.admin.post("/v1/payments", {"from": payer.id, "to": me.id, "amount": 12, "currency": "EUR"})
    server.caught_up()
    expect(visit(player=me).page.locator("li.sum b")).to_have_text(["€0.00"])


def test_the_front_page_has_turns_then_the_inbox_then_balances_and_only_then_a_new_game(visit, server):
    club = Club(server, [LONG, "B", "C", "D"], name=LONG)
    club.example()
    me = club.members[1]
    mine, theirs = (Partija(server, club.members, clock={"move_s": 86_400}) for _ in range(2))
    mine.play(until=lambda view: view["to_move"] == 1)
    theirs.play(until=lambda view: view["to_move"] == 2)
    theirs.vote(0)
    club.sheet(confirmed=False)
    noticed(server)
    server.caught_up()
    phone = visit(player=me, width=360, locale="lt-LT")
    expect(phone.page.locator("main :is(h1, h2)")).to_have_text(
        ["Jūsų eilė", "Pranešimai", "Jūsų likučiai", "Jūsų nebaigtos partijos", "Kingas", "Jūsų klubai"]
    )
    expect(phone.page.locator(".sum")).to_contain_text("−0,48")
    expect(count(phone)).to_have_text("3")
    assert phone.page.evaluate("document.documentElement.scrollWidth") <= 360
    phone.page.locator(".listing .primary").click()
    phone.at_turn(mine.view()["turn"])
    expect(count(phone)).to_have_text("2")


def test_one_tap_gives_a_table_a_day_a_move(visit, server):
    ona = visit("/#/new", player=(player := server.player()))
    ona.page.get_by_label("A day a move").check()
    ona.button("Open a table").click()
    ona.page.wait_for_url("**/table/*")
    assert player.get(f"/v1/partijas/{ona.page.url.rpartition('/')[2]}")["clock"]["move_s"] == 86_400
