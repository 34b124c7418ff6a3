import pytest
from playwright.sync_api import expect

from tests.support.api import Partija, example_partija

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_policy_stops_an_inline_script(visit):
    guest = visit(tolerating="Content Security Policy")
    guest.page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
    )
    assert guest.page.evaluate("'ran' in window") is False


def test_a_name_stays_text_in_the_lobby_the_history_the_leaderboard_and_at_the_table(visit, start_server):
    node = start_server()
    players = [node.player(name) for name in (MARKUP, "B", "C", "D")]
    Partija(node, players).seed_play()
    playing, waiting = Partija(node, players), Partija(node, players[:1], visibility="public")
    node.caught_up()
    visitor = visit(at=node, player=players[1])
    for path in (
        "lobby",
        "leaderboard",
        f"history/{players[0].id}",
        f"table/{waiting.id}",
        f"table/{playing.id}",
    ):
        visitor.open(f"/#/{path}")
        expect(visitor.page.locator("main")).to_contain_text(MARKUP)
        expect(visitor.page.locator("main img")).to_have_count(0)


def test_the_lobby_has_a_tab_for_finished_partijas(visit, server):
    partija = example_partija(server, [server.player(f"Lobby {letter}") for letter in "ABCD"])
    server.caught_up()
    ona = visit("/#/lobby", player=partija.players[0])
    expect(ona.page.locator(".listing > li", has_text="Lobby B")).to_have_count(0)
    ona.link("Finished").click()
    ona.page.locator(".listing > li", has_text="Lobby B").get_by_role("link", name="Replay").click()
    ona.at_turn(0)


def test_the_language_follows_the_browser_and_a_choice_is_remembered(visit):
    guest = visit("/#/rules", locale="lt-LT")
    expect(guest.page.locator("html")).to_have_attribute("lang", "lt")
    for word in ("Kozirio rinkėjas", "berniukas", "„Toliau!“", "dalytojas"):
        guest.sees(word)
    guest.button("English").click()
    guest.page.reload()
    guest.sees("Deal 7: the count")
    expect(guest.page.locator("html")).to_have_attribute("lang", "en")


def test_a_dead_token_is_forgotten_and_a_public_replay_still_opens(visit, server, example):
    ona = visit("/#/rules", player=(player := server.player()), tolerating="status of 401")
    player.delete(f"/v1/players/{player.id}/tokens")
    ona.open(f"/#/replay/{example.id}/3").at_turn(3)
    assert ona.kept("player") is None


def test_a_private_table_and_a_wrong_address_say_so(visit, server):
    guest = visit(f"/#/replay/{Partija(server).id}", tolerating="status of 404")
    guest.sees("It does not exist, or it is private.")
    guest.open("/#/table/../keys").sees("There is no page at this address.")


def test_a_player_carries_on_with_a_token_from_their_club(visit, server):
    partija = Partija(server)
    server.caught_up()
    phone = visit("/#/sign-in", width=360)
    phone.page.get_by_text("I have a token or a staff key").click()
    phone.page.get_by_label("Token or key").fill(partija.players[0].token)
    phone.button("Sign in").click()
    expect(phone.page.locator(".near .name")).to_contain_text("A")


def test_equal_wins_share_a_place_on_the_leaderboard(visit, start_server):
    node = start_server()
    partija = Partija(node).seed_play()
    [winner] = partija.view()["settlement"]["winners"]
    node.caught_up()
    board = visit("/#/leaderboard?by=wins", at=node, player=partija.players[winner]).page.locator("tbody th")
    expect(board.locator("> small")).to_have_text(["1", "2", "2", "2"])
    expect(board.first).to_have_text(f"1 {'ABCD'[winner]} you")
