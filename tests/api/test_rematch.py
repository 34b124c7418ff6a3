from kingas_domain import read_record, verify
from tests.support.api import EURO_CENT, Partija, example_partija, refusal
from tests.support.clubs import Club
from tests.support.racing import at_once

TERMS = {
    "rules": {"last_trick_penalty": True, "false_pass": "refuse"},
    "stake": {"per_point": 3, "currency": "JPY"},
    "clock": {"move_s": 600, "reserve_s": 7},
    "visibility": "public",
    "dispute_window_s": 600,
}


def ended(partija):
    partija.server.admin.post(f"{partija.path}/ending")
    return partija


def tap(player, partija):
    return player.post(f"{partija.path}/rematch", {"entropy": "fresh"})


def test_taps_at_once_on_two_nodes_start_one_table_with_the_same_terms_and_seats(server, second_server):
    partija = ended(Partija(server, **TERMS))
    tappers = [player.on(node) for player in partija.players for node in (server, second_server)]
    [table] = {view["id"] for view in at_once(lambda each=each: tap(each, partija) for each in tappers)}
    view = partija.opener.get(f"/v1/partijas/{table}")
    assert (view["status"], {name: view[name] for name in TERMS}) == ("playing", TERMS)
    assert [seat["player"] for seat in view["seats"]] == [player.id for player in partija.players]
    assert (partija.view()["rematch"], view["reserved"]["rematch_of"]) == (table, partija.id)
    assert server.sql(
        "SELECT count(*) FROM events WHERE seq < 4 AND body ~ %s", [f'"rematch_of":"{partija.id}']
    ) == [(1,)]
    for each in (partija.id, table):
        assert verify(read_record(server.admin.send("GET", f"/v1/partijas/{each}/record").content)).ok


def test_nobody_else_takes_a_seat_of_a_rematch_or_finds_it_in_the_lobby(server):
    partija, stranger = ended(Partija(server, visibility="public")), server.player()
    view = tap(partija.players[2], partija)
    path = f"/v1/partijas/{view['id']}"
    assert (view["status"], view["you"]) == ("open", 2)
    assert refusal(stranger.send("POST", f"{partija.path}/rematch", {})) == (403, "not_seated")
    for caller, route, body in [
        (stranger, "seats", {}),
        (partija.players[2], "bots", {}),
        (partija.players[0], "seats", {"seat": 1}),
    ]:
        assert refusal(caller.send("POST", f"{path}/{route}", body)) == (409, "seat_reserved")
    server.caught_up()
    for caller, listed in ((stranger, False), (partija.players[0], True)):
        assert (view["id"] in [item["id"] for item in caller.items("/v1/partijas", status="open")]) == listed


def test_a_cancelled_rematch_can_be_offered_again_and_its_people_need_no_invite(server):
    partija = ended(Partija(server, stake=EURO_CENT))
    first, second, *_ = partija.players
    cancelled = tap(first, partija)["id"]
    assert second.post(f"/v1/partijas/{cancelled}/seats", {})["you"] == 1
    first.delete(f"/v1/partijas/{cancelled}")
    assert tap(second, partija)["id"] == tap(first, partija)["id"] == partija.view()["rematch"] != cancelled


def test_bots_sit_down_again_and_arranged_packs_give_way_to_a_shuffle(server):
    with_bots = Partija(server, bots=3)
    assert refusal(with_bots.opener.send("POST", f"{with_bots.path}/rematch", {})) == (409, "not_finished")
    assert tap(with_bots.opener, ended(with_bots))["status"] == "playing"
    arranged = ended(example_partija(server, moves=0))
    view = tap(arranged.players[0], arranged)
    assert (view["shuffle"], view["stake"], view["clock"]["move_s"]) == ("committed", EURO_CENT, 30)


def test_a_clubs_rematch_is_the_clubs_with_the_old_terms_if_the_club_still_allows_them(server):
    club = Club(server)
    free, dear = (
        ended(Partija(server, club.members, club=club.id, stake=stake))
        for stake in (None, EURO_CENT | {"per_point": 9})
    )
    club.owner.put(f"{club.path}/settings", {"default_terms": {"per_point": 5}, "highest_stake": 5})
    view = [tap(member, free) for member in club.members][-1]
    assert (view["status"], view["club"], view["stake"]) == ("playing", club.id, None)
    assert verify(read_record(server.admin.send("GET", f"/v1/partijas/{view['id']}/record").content)).ok
    assert refusal(club.owner.send("POST", f"{dear.path}/rematch", {})) == (422, "stake_too_high")
