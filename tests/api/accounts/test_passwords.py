import unicodedata
from functools import partial

import pytest

from tests.api.accounts.signing_in import (
    PASSWORD,
    THROTTLED,
    WRONG,
    account_of,
    attempt,
    link_code,
    put_password,
    sign_in,
    with_password,
)
from tests.support.api import Caller, refusal
from tests.support.clubs import Club
from tests.support.racing import at_once

WRONG_OLD = (403, "wrong_password")


def test_a_password_is_stored_as_argon2id_and_works_however_a_keyboard_spells_it(server):
    player = server.player()
    assert not account_of(player)["secured"]
    assert put_password(player, "Žydrūnė ").status_code == 204
    [(stored,)] = server.sql("SELECT hash FROM passwords WHERE player = %s", [player.id])
    assert stored.startswith("$argon2id$v=19$m=65536,t=3,")
    login, password = (unicodedata.normalize("NFD", text) for text in ("žYDRŪNĖ", PASSWORD))
    assert sign_in(server.anonymous, login=login, password=password).id == player.id
    assert [account_of(player)[it] for it in ("secured", "login")] == [True, "Žydrūnė"]


def test_a_wrong_login_and_a_wrong_password_get_the_same_answers_also_when_throttled(nodes):
    player = with_password(nodes[0].player())
    for login in (player.id, "nobody"):
        answers = [attempt(node.anonymous, login=login, password="x") for node in nodes * 6]
        assert list(map(refusal, answers)) == [WRONG] * 10 + [THROTTLED] * 2
        assert answers[0].json()["detail"] == "The login or the password is wrong."


def test_guesses_made_at_once_gain_nothing_and_right_ones_are_not_counted(nodes):
    player = with_password(nodes[0].player())
    for node in nodes * 6:
        sign_in(node.anonymous, login=player.id, password=PASSWORD)
    answers = at_once([partial(attempt, node.anonymous, login=player.id, password="x") for node in nodes * 8])
    assert sorted(map(refusal, answers)) == [WRONG] * 10 + [THROTTLED] * 6


def test_one_strangers_guesses_stop_only_that_stranger(nodes):
    server = nodes[0]
    player = with_password(server.player())
    for _ in range(35):
        attempt(server.anonymous, login=player.id, password="x")
    assert refusal(attempt(server.anonymous, login=player.id, password=PASSWORD)) == THROTTLED
    assert sign_in(server.staff("frontend"), login=player.id, password=PASSWORD).id == player.id


def test_a_clubs_key_which_anyone_can_make_brings_no_more_guesses(nodes):
    server, club = nodes[0], Club(nodes[0], "A")
    frontend = Caller(server, club.owner.post(f"{club.path}/keys", {"name": "chat"})["token"])
    for _ in range(10):
        attempt(server.anonymous, login="ona", password="x")
    assert refusal(attempt(frontend, login="ona", password="x")) == THROTTLED


def test_many_strangers_guesses_leave_a_signed_in_device_able_to_do_everything(nodes, clock):
    server = nodes[0]
    player = with_password(server.player())
    for stranger in [server.staff("frontend", name) for name in "ABC"] * 10:
        assert refusal(attempt(stranger, login=player.id, password="x")) == WRONG
    assert refusal(attempt(server.anonymous, login=player.id, password=PASSWORD)) == THROTTLED
    assert sign_in(server.anonymous, code=link_code(player)).id == player.id
    assert put_password(player, player.id, "another one", old_password=PASSWORD).status_code == 204
    clock.advance(seconds=30)
    assert sign_in(server.anonymous, login=player.id, password="another one").id == player.id


def test_changing_a_password_takes_the_old_one_and_guessing_that_is_throttled_too(nodes, clock):
    server = nodes[0]
    player = with_password(with_password(server.player()))
    assert refusal(put_password(player, player.id, "another one")) == WRONG_OLD
    guesses = [
        put_password(player.on(node), player.id, "another one", old_password="x") for node in nodes * 5
    ]
    assert list(map(refusal, guesses)) == [WRONG_OLD] * 9 + [THROTTLED]
    clock.advance(minutes=2)
    assert put_password(player, player.id, "another one", old_password=PASSWORD).status_code == 204
    assert refusal(attempt(server.anonymous, login=player.id, password=PASSWORD)) == WRONG


def test_only_an_admins_code_lets_a_forgotten_password_be_replaced_and_only_once(nodes, clock):
    server = nodes[0]
    player = with_password(server.player())
    clock.advance(seconds=1)
    assert (
        refusal(put_password(sign_in(server.anonymous, code=link_code(player)), player.id, "12345678"))
        == WRONG_OLD
    )
    recovered = sign_in(server.anonymous, code=link_code(player, server.admin))
    assert (account_of(player)["needs_old_password"], account_of(recovered)["needs_old_password"]) == (
        True,
        False,
    )
    assert put_password(recovered, player.id, "another one").status_code == 204
    assert refusal(put_password(recovered, player.id, "a third one")) == WRONG_OLD


def test_a_login_is_one_players_and_nobody_else_sets_a_password(nodes):
    server = nodes[0]
    first, second = with_password(server.player()), with_password(server.player())
    assert refusal(put_password(second, first.id.upper())) == (409, "login_taken")
    assert sign_in(server.anonymous, login=second.id, password=PASSWORD).id == second.id
    for caller in (first, server.admin):
        answer = caller.send("PUT", f"/v1/players/{second.id}/password", {"login": "a", "password": PASSWORD})
        assert refusal(answer) == (403, "forbidden")


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"login": "a"},
        {"password": "a"},
        {"login": "a", "password": "a", "code": "a"},
        {"external_id": "1"},
    ],
)
def test_a_sign_in_gives_just_one_kind_of_credential(server, body):
    assert refusal(attempt(server.anonymous, **body)) == (400, "malformed")


@pytest.mark.parametrize(
    ("login", "password"), [("a", "1234567"), ("a", "x" * 257), ("\u200b", PASSWORD), ("\0", PASSWORD)]
)
def test_a_login_and_a_password_have_limits(server, login, password):
    answer = put_password(server.player(), login, password)
    assert refusal(answer) == (400, "malformed") and password not in answer.text


@pytest.mark.parametrize(
    "password", ["password", "12345678", "Slaptazodis", "x" * 200, "zydrune.k@pastas.lt"]
)
def test_a_password_that_is_easy_to_guess_is_refused(server, password):
    answer = put_password(server.player(), "Zydrune.K@pastas.lt", password)
    assert refusal(answer) == (422, "weak_password")


def test_the_wait_doubles_as_wrong_guesses_go_on_and_many_sources_get_few_in_a_day(nodes, clock):
    server = nodes[0]
    player = with_password(server.player())

    def guess_until_throttled(sources):
        made = 0
        while (
            answer := attempt(sources[made % len(sources)], login=player.id, password="x")
        ).status_code == 401:
            made += 1
        return made, int(answer.headers["retry-after"])

    waits = []
    for _ in range(4):
        waits.append(guess_until_throttled([server.anonymous])[1])
        clock.advance(seconds=waits[-1])
    assert waits == pytest.approx([120, 240, 480, 960], abs=10)

    strangers, guessed, waited = [server.staff("frontend", f"guesser {n}") for n in range(9)], 0, 0
    while waited < 3 * 3600:
        strangers.append(strangers.pop(0))
        made, wait_s = guess_until_throttled(strangers)
        guessed, waited = guessed + made, waited + wait_s
        clock.advance(seconds=wait_s)
    assert guessed < 35 and wait_s > 900
