"""Names that turn text around, and names that could be taken for one another."""

import pytest
from playwright.sync_api import expect

from tests.pages.visitor import Visitor
from tests.support.api import example_partija

pytestmark = pytest.mark.slow

LABELS = """async names => {
    const { accountName } = await import("/static/js/core/names.js");
    return Object.keys(names).map(id => accountName(id, names).replace(/[\\u2068\\u2069]/g, ""));
}"""
# Where each letter of " wins 12" is drawn, after a name that stands in the same text.
PLACES = """async name => {
    const { accountName } = await import("/static/js/core/names.js");
    const { h } = await import("/static/js/core/dom.js");
    const line = h("p", {}, `${accountName("u1", { u1: name })} 12 wins`);
    document.querySelector("main").append(line);
    const text = line.firstChild, range = document.createRange();
    const left = (from, to) => {
        range.setStart(text, from);
        range.setEnd(text, to);
        return Math.max(...[...range.getClientRects()].map(box => box.left));
    };
    const start = text.length - 7;
    return [left(0, start - 1), ...[0, 1, 2, 3, 4, 5, 6].map(n => left(start + n, start + n + 1))];
}"""


@pytest.fixture(scope="module")
def page(browser, server):
    visitor = Visitor(browser, server).open("/#/rules")
    yield visitor.page
    visitor.page.context.close()


@pytest.mark.parametrize("name", ["Ona\u202e", "\u2069\u202eOna", "Ona\u2067", "\u2069\u2068אבי", "אבי"])
def test_no_name_turns_the_rest_of_its_sentence_around(page, name):
    places = page.evaluate(PLACES, name)
    assert places == sorted(set(places))


@pytest.mark.parametrize(
    "twin", ["Rūta Ilona", "ruta  ilona", "Rūt\u0430 Il\u043ena", "Rūta lI0na", "Rū\u200dta Ilona"]
)
def test_look_alikes_are_marked_and_others_are_not(page, twin):
    names = {"u1111aaa": "Rūta Ilona", "u2222bbb": twin, "u3333ccc": "Rita Ilona"}
    assert page.evaluate(LABELS, names) == ["#u1111 Rūta Ilona", f"#u2222 {twin}", "Rita Ilona"]


def test_a_mark_grows_until_it_differs_and_no_name_can_pose_as_one(page):
    names = {"u1111a": "Ona", "u1111b": "Ona", "u2222": "Bot A", "u3333": "Jonas (you)", "u4444": None}
    assert page.evaluate(LABELS, names) == [
        *("#u1111a Ona", "#u1111b Ona", "#u2222 Bot A", "#u3333 Jonas (you)", "#u4444 Erased player")
    ]


def test_names_that_are_cut_to_the_same_start_are_marked_at_a_table_but_not_in_a_list(page):
    names = {
        "u1111": "Žydrūnė Kazlauskaitė",
        "u2222": "Žydrūnė Kazlauskienė",
        "u3333": "Jonas A",
        "u4444": "Jonas B",
    }
    assert [it[0] for it in page.evaluate(LABELS, names)] == [*"##JJ"]
    assert page.evaluate(LABELS, names | {"u5555": "Ona"}) == [*names.values(), "Ona"]


def test_namesakes_who_pay_each_other_are_told_apart_and_so_are_you(visit, server):
    partija = example_partija(server, [server.player(name) for name in ("Ona", "Ona", "Rūta", "Jonas")])
    winner, loser = (f"#{player.id[:5]} Ona" for player in partija.players[:2])
    ona = visit(f"/#/table/{partija.id}", player=partija.players[0])
    ona.sees(f"{winner} (you) wins the partija")
    expect(ona.page.locator("li.sum").first).to_have_text(f"{loser} pays {winner} you€0.26")
