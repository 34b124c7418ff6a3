"""A node of the first release and a new one hear of each other's changes to accounts."""

import pytest

from kingas_domain.timestamps import later
from tests.api.accounts.signing_in import PASSWORD, WRONG, attempt, is_dead, link_code, sign_in, with_password
from tests.support.api import Caller, refusal
from tests.support.waiting import eventually
from tests.system.compatibility.release import release_program

pytestmark = pytest.mark.slow


def test_revocations_names_expiries_and_erasures_reach_both_releases(start_server, clock):
    new = start_server(clock=clock)
    old = start_server(beside=new, clock=None, command=release_program())
    player = with_password(old.player().on(new))
    laptop = sign_in(new.anonymous, code=link_code(player)).on(old)
    made = new.admin.post(
        "/v1/keys", {"role": "arbiter", "name": "A", "expires_at": later(new.now(), 60_000)}
    )
    key = Caller(old, made["token"])
    assert not is_dead(laptop) and not is_dead(key)
    assert {device["method"] for device in player.items(f"/v1/players/{player.id}/devices")} == {
        None,
        "link_code",
    }

    player.send("PUT", f"/v1/players/{player.id}/name", {"name": "Austėja"})
    eventually(lambda: laptop.get("/v1/me")["name"] == "Austėja")
    player.delete(f"/v1/players/{player.id}/devices")
    eventually(lambda: is_dead(laptop))
    assert not is_dead(key)
    clock.advance(minutes=1)
    eventually(lambda: is_dead(key))

    assert not is_dead(player)
    old.admin.delete(f"/v1/players/{player.id}")
    eventually(lambda: is_dead(player))
    assert refusal(attempt(new.anonymous, login=player.id, password=PASSWORD)) == WRONG
    assert new.sql("SELECT login FROM passwords") == []
