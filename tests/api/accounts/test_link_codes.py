from functools import partial

import pytest

from tests.api.accounts.signing_in import THROTTLED, WRONG, account_of, attempt, link_code, sign_in
from tests.support.api import Caller, refusal
from tests.support.racing import at_once

pytestmark = pytest.mark.slow


def test_a_code_signs_in_once_even_in_a_race_between_nodes(nodes):
    player = nodes[0].player()
    code = link_code(player)
    answers = at_once([partial(attempt, node.anonymous, code=code) for node in nodes * 2])
    assert sorted(answer.status_code for answer in answers) == [201, 401, 401, 401]
    assert [answer.json()["id"] for answer in answers if answer.is_success] == [player.id]


def test_a_code_may_be_typed_in_any_case_and_with_letters_for_its_digits(server):
    player = server.player()
    typed = link_code(player).lower().replace("-", " ").replace("0", "o").replace("1", "l")
    assert sign_in(server.anonymous, code=f" {typed}\n").get("/v1/me")["id"] == player.id


def test_a_code_lasts_ten_minutes_and_guessing_is_throttled_across_nodes(nodes, clock):
    server, other = nodes
    player = server.player()
    early, late = link_code(player), link_code(player)
    clock.advance(minutes=9, seconds=30)
    sign_in(server.anonymous, code=early)
    clock.advance(seconds=30)
    guesses = [attempt(node.anonymous, code=late) for node in (server, other) * 11]
    assert list(map(refusal, guesses)) == [WRONG] * 20 + [THROTTLED] * 2
    clock.advance(seconds=int(guesses[-1].headers["retry-after"]))
    assert sign_in(other.anonymous, code=link_code(player)).id == player.id


def test_only_the_player_their_frontend_and_an_admin_get_a_code_and_revoking_ends_it(server):
    player = server.player()
    for stranger in (server.player(), server.staff("frontend"), server.staff("arbiter")):
        assert refusal(stranger.send("POST", f"/v1/players/{player.id}/link-codes")) == (403, "forbidden")
    code = link_code(player, server.admin)
    player.delete(f"/v1/players/{player.id}/tokens")
    assert refusal(attempt(server.anonymous, code=code)) == WRONG


def test_one_person_is_one_player_in_every_frontend_that_redeems_a_code(server):
    player, chat, app = server.player(), server.staff("frontend", "chat"), server.staff("frontend", "app")
    for frontend in (chat, app):
        assert sign_in(frontend, code=link_code(player), external_id="linked").id == player.id
        again = frontend.send("POST", "/v1/players", {"name": "Other", "external_id": "linked"})
        assert (again.status_code, again.json()["id"], again.json()["name"]) == (200, player.id, "Ona")
        assert frontend.post(f"/v1/players/{player.id}/tokens")["id"] == player.id
    code = link_code(server.player())
    assert refusal(attempt(chat, code=code, external_id="linked")) == (409, "already_linked")
    assert refusal(attempt(server.anonymous, code=code, external_id="free")) == (403, "forbidden")
    sign_in(chat, code=code, external_id="free")


def test_the_player_sees_an_admins_code_and_when_it_was_used_but_not_their_own(server):
    player, admin = server.player(), server.staff("admin", "Vyriausioji")
    link_code(player)
    code = link_code(player, admin)
    [seen] = account_of(player)["recoveries"]
    assert [seen[it] for it in ("issued_by", "issuer_name", "used_at")] == [admin.id, "Vyriausioji", None]
    sign_in(server.anonymous, code=code)
    assert account_of(player)["recoveries"][0]["used_at"] >= seen["issued_at"]


def test_the_code_is_in_the_links_fragment_which_no_server_is_sent(server):
    player = server.player()
    made = player.post(f"/v1/players/{player.id}/link-codes")
    assert made["url"] == f"{server.url}/#/sign-in?code={made['code']}"
    assert made["qr"].startswith("data:image/svg+xml")


def test_a_frontend_that_is_unlinked_loses_its_tokens_and_gets_no_more(server):
    player, chat, other = server.player(), server.staff("frontend", "chat"), server.staff("frontend", "other")
    first = sign_in(chat, code=link_code(player), external_id="unlinked")
    second = Caller(server, chat.post(f"/v1/players/{player.id}/tokens")["token"])
    kept = sign_in(other, code=link_code(player))
    player.delete(f"/v1/players/{player.id}/frontends", name="chat")
    assert [it.send("GET", "/v1/me").status_code for it in (first, second, kept)] == [401, 401, 200]
    player.delete(f"/v1/players/{player.id}/frontends", name="other")
    assert kept.send("GET", "/v1/me").status_code == 401
    assert not account_of(player)["secured"]
    assert refusal(chat.send("POST", f"/v1/players/{player.id}/tokens")) == (403, "forbidden")
    assert chat.post("/v1/players", {"name": "Ona", "external_id": "unlinked"})["id"] != player.id
