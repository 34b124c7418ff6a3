from kingas_domain import read_record, verify
from tests.support.api import EURO_CENT, Caller, Partija, refusal
from tests.support.clubs import Club

RULING = {"outcome": "adjusted", "scores": [0, -8, 0, 0], "reason": "The king was B's"}


def test_only_members_sit_and_a_public_table_is_public_to_them_alone(server):
    club, stranger = Club(server, "AB"), server.player()
    table = Partija(server, [club.owner], club=club.id, visibility="public", stake=EURO_CENT)
    for caller in (stranger, server.anonymous):
        assert refusal(caller.send("GET", table.path, invite=table.invite)) == (404, "not_found")
    assert refusal(stranger.send("POST", f"{table.path}/seats", {"invite": table.invite})) == (
        404,
        "not_found",
    )
    server.caught_up()
    assert [it["id"] for it in club.members[1].items("/v1/partijas", club=club.id)] == [table.id]
    assert table.id not in [it["id"] for it in server.admin.items("/v1/partijas", status="open")]
    assert club.members[1].post(f"{table.path}/seats")["club"] == club.id


def test_a_table_takes_the_clubs_default_terms_and_keeps_to_its_stakes(server):
    club = Club(server, "A")
    terms = {"per_point": 5, "rules": {"last_trick_penalty": True}, "clock": {"move_s": 60}}
    club.owner.put(f"{club.path}/settings", {"default_terms": terms, "highest_stake": 10})

    def opening(**more):
        return club.owner.send("POST", "/v1/partijas", {"club": club.id} | more)

    view = opening().json()
    assert view["stake"] == {"per_point": 5, "currency": "EUR"}
    assert (view["rules"]["last_trick_penalty"], view["clock"]["move_s"]) == (True, 60)
    assert opening(stake=None).json()["stake"] is None
    assert opening(stake=EURO_CENT | {"per_point": 10}).status_code == 201
    assert refusal(opening(stake=EURO_CENT | {"per_point": 11})) == (422, "stake_too_high")
    assert refusal(opening(stake=EURO_CENT | {"currency": "USD"})) == (422, "wrong_currency")
    too_low = club.owner.send("PUT", f"{club.path}/settings", {"default_terms": terms, "highest_stake": 4})
    assert refusal(too_low) == (422, "stake_too_high")


def test_a_clubs_arbiter_rules_but_never_on_a_partija_in_which_they_sat(server):
    club = Club(server, "ABCDEF", B=["arbiter"], E=["arbiter"])
    a, b, c, _, arbiter, member = club.members
    partija = club.example()
    dispute = c.post(f"{partija.path}/disputes", {"deal": 6, "reason": "I hold the ace"})
    ruling = f"/v1/disputes/{dispute['id']}/ruling"

    def reasons(caller):
        return [it["reason"] for it in caller.items("/v1/disputes", club=club.id)]

    server.caught_up()
    assert [reasons(who) for who in (arbiter, c, b, member)] == [
        ["I hold the ace"],
        ["I hold the ace"],
        ["I hold the ace"],
        [],
    ]
    assert dispute["id"] not in [it["id"] for it in server.admin.items("/v1/disputes")]
    for seated in (a, b, c):
        assert refusal(seated.send("POST", ruling, RULING)) == (403, "forbidden")
    assert refusal(member.send("POST", ruling, RULING)) == (404, "not_found")
    assert arbiter.post(ruling, RULING)["dispute"]["ruling"]["ruled_by"] == arbiter.id
    assert verify(read_record(arbiter.send("GET", f"{partija.path}/record").content)).ok


def test_a_clubs_frontend_and_the_tokens_that_it_makes_reach_that_club_alone(server):
    club, other = Club(server, "AB"), Club(server, "X")
    namesake = server.staff("frontend", "chat").post("/v1/players", {"name": "Other", "external_id": "1"})
    key = club.owner.post(f"{club.path}/keys", {"name": "chat"})
    frontend = Caller(server, key["token"])
    made = frontend.post("/v1/players", {"name": "Ieva", "external_id": "1"})
    assert made["id"] != namesake["id"]
    table = Partija(server, [Caller(server, made["token"])], opener=frontend, club=club.id)
    assert table.view()["seats"][0]["name"] == "Ieva"

    # B is in both clubs and has a table of her own. The token that the frontend gets for her reaches neither.
    b = club.members[1]
    b.post(f"{other.path}/members", {"invite": other.invite})
    own = Partija(server, [b])
    code = b.post(f"/v1/players/{b.id}/link-codes")["code"]
    linked = frontend.post("/v1/sign-ins", {"code": code, "external_id": "2"})["token"]
    for token in (key["token"], linked, frontend.post(f"/v1/players/{b.id}/tokens")["token"]):
        confined = Caller(server, token)
        assert [it["id"] for it in confined.items("/v1/clubs")] == [club.id]
        for path in (other.path, own.path):
            assert refusal(confined.send("GET", path)) == (404, "not_found")
        for method, path in (
            ("POST", "/v1/partijas"),
            ("GET", "/v1/partijas"),
            ("POST", f"/v1/players/{b.id}/link-codes"),
            ("DELETE", f"/v1/players/{b.id}"),
        ):
            assert refusal(confined.send(method, path)) == (403, "forbidden")

    assert refusal(other.owner.send("DELETE", f"{other.path}/keys/{key['id']}")) == (404, "not_found")
    club.owner.delete(f"{club.path}/keys/{key['id']}")
    assert refusal(frontend.send("GET", club.path)) == (401, "unauthenticated")
