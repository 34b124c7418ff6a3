import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from kingas_domain.errors import UserError
from kingas_server.core.settings import read_settings
from tests.api.accounts.authenticator import PRESENT, Authenticator
from tests.api.accounts.signing_in import (
    PASSWORD,
    WRONG,
    account_of,
    attempt,
    link_code,
    put_password,
    sign_in,
    with_password,
)
from tests.support.api import Caller, refusal
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

BAD = (422, "bad_passkey")


def registered(server, **options):
    player, device = server.player(), Authenticator(**options)
    assert device.register(player).status_code == 201
    return player, device


def test_an_answer_is_good_on_any_node_but_only_once_and_for_five_minutes(nodes, clock):
    first, second = nodes
    player, device = registered(first)
    answer, late = device.get(first), device.get(first)
    assert sign_in(second.anonymous, passkey=answer).id == player.id
    assert refusal(attempt(first.anonymous, passkey=answer)) == WRONG
    clock.advance(minutes=5)
    assert refusal(attempt(first.anonymous, passkey=late)) == WRONG


@pytest.mark.parametrize(
    "change",
    [
        {"origin": "https://localhost.example"},
        {"flags": PRESENT},
        {"key": Ed25519PrivateKey.generate()},
        {"id": b"1"},
        {"handle": b"u0123"},
        {"handle": b""},
        {"cross_origin": True},
    ],
    ids=[
        "another origin",
        "nobody verified",
        "another key",
        "another id",
        "another player",
        "no player",
        "in a frame",
    ],
)
def test_an_answer_that_does_not_hold_signs_nobody_in(server, change):
    _, device = registered(server)
    vars(device).update(change)
    assert refusal(attempt(server.anonymous, passkey=device.get(server))) == WRONG


def test_a_counter_that_stands_still_shows_a_copied_key(server):
    _, device = registered(server)
    device.count = 5
    sign_in(server.anonymous, passkey=device.get(server))
    assert refusal(attempt(server.anonymous, passkey=device.get(server))) == WRONG


def test_a_passkey_is_registered_once_by_the_player_who_got_the_challenge_until_it_is_removed(server):
    (player, device), other = registered(server), server.player()
    assert refusal(device.register(other)) == BAD
    for credential in (Authenticator().create(player), {}, {"id": "ą", "response": 1}):
        assert (
            refusal(other.send("POST", f"/v1/players/{other.id}/passkeys", {"credential": credential})) == BAD
        )
        assert refusal(attempt(server.anonymous, passkey=credential)) == WRONG
    [passkey] = account_of(player)["passkeys"]
    assert refusal(other.send("DELETE", f"/v1/players/{other.id}/passkeys/{passkey['id']}")) == (
        404,
        "not_found",
    )
    assert account_of(player)["secured"]
    player.delete(f"/v1/players/{player.id}/passkeys/{passkey['id']}")
    assert refusal(attempt(server.anonymous, passkey=device.get(server))) == WRONG


def test_a_player_has_at_most_twenty(server):
    player = server.player()
    assert {Authenticator().register(player).status_code for _ in range(20)} == {201}
    assert refusal(player.send("POST", f"/v1/players/{player.id}/passkey-challenges")) == (
        409,
        "too_many_passkeys",
    )


def test_with_a_public_url_passkeys_work_there_alone_and_codes_point_there(start_server, server):
    public = start_server(beside=server, public_url="https://Club.example:443/")
    assert public.anonymous.get("/v1/site")["public_url"] == "https://club.example"
    player, device = registered(public, origin="https://club.example")
    assert sign_in(public.anonymous, passkey=device.get(public)).id == player.id
    assert refusal(Authenticator().register(player)) == BAD
    assert player.post(f"/v1/players/{player.id}/link-codes")["url"].startswith("https://club.example/#/")


@pytest.mark.parametrize(
    "url", ["club.example", "https://club.example/kingas", "ftp://club.example", "https://ąž.lt"]
)
def test_a_public_url_that_is_no_origin_is_refused(url):
    with pytest.raises(UserError, match="KINGAS_PUBLIC_URL"):
        read_settings({"KINGAS_PUBLIC_URL": url})


def test_changing_a_way_in_takes_a_fresh_sign_in_and_the_player_is_told(nodes, clock):
    server, stale = nodes[0], (403, "fresh_sign_in_needed")
    player = with_password(server.player())
    by_code = sign_in(server.anonymous, code=link_code(player))
    fresh = sign_in(server.anonymous, login=player.id, password=PASSWORD)
    path, device = f"/v1/players/{player.id}", Authenticator()
    for token in (player, by_code, Caller(server, fresh.post(f"{path}/tokens")["token"])):
        assert refusal(token.send("POST", f"{path}/passkey-challenges")) == stale
        assert refusal(token.send("POST", f"{path}/passkeys", {"credential": device.create(fresh)})) == stale
    passkey = f"{path}/passkeys/{device.register(fresh).json()['id']}"
    clock.advance(minutes=10, seconds=1)
    assert refusal(fresh.send("DELETE", passkey)) == stale
    sign_in(server.anonymous, passkey=device.get(server)).delete(passkey)
    told = ["password_set", "device_linked", "passkey_added", "passkey_removed"]
    eventually(lambda: [it["change"] for it in player.items("/v1/notices")] == told)


def test_a_fresh_passkey_sets_or_replaces_a_password_and_a_token_alone_does_not(nodes, clock):
    server = nodes[0]
    player, device = registered(server)
    clock.advance(minutes=11)
    assert refusal(put_password(player, player.id)) == (403, "fresh_sign_in_needed")
    phone = with_password(sign_in(server.anonymous, passkey=device.get(server)))
    assert put_password(phone, player.id, "a forgotten one").status_code == 204
    clock.advance(minutes=11)
    assert refusal(put_password(phone, player.id, "a third one")) == (403, "wrong_password")
    assert sign_in(server.anonymous, login=player.id, password="a forgotten one").id == player.id
