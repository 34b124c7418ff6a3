"""Paper sheets, from the pad to the ledger."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.api.money.books import as_superuser, audit
from tests.support.api import refusal
from tests.support.clubs import EXAMPLE_ROWS, Club

AMOUNTS = [56, -48, -20, 12]
# The king of hearts goes to B, not to A.
CORRECTED = [*EXAMPLE_ROWS[:5], [0, -8, 0, 0], *EXAMPLE_ROWS[6:]]
CORRECTED_AMOUNTS = [88, -80, -20, 12]
WHY = {"reason": "A slip of the pen"}


@pytest.fixture
def club(server):
    """A, the owner, plays with B, C and D. T and R are officers who do not play, and M a plain member."""
    return Club(server, "ABCDTRM", T=["treasurer"], R=["arbiter"])


def booked(club):
    balances = club.balances()
    return [balances.get(member.id, 0) for member in club.members[:4]]


def kinds(club):
    return [entry["kind"] for entry in club.owner.items("/v1/ledger/entries", club=club.id)]


def assert_sound(club, path):
    club.server.caught_up()
    verdict = club.owner.get(f"{path}/audit")
    assert [(check["name"], check["ok"]) for check in verdict["checks"]] == [
        ("sheet", True),
        ("ledger", True),
    ]


def test_the_fourth_confirmation_settles_and_books_a_sheet_and_it_counts_as_paper(club):
    a, b, c, d, _, _, member = club.members
    sheet = b.post(f"{club.path}/sheets", club.sheet_body(), key="pad")
    assert b.post(f"{club.path}/sheets", club.sheet_body(), key="pad") == sheet
    assert (sheet["status"], sheet["totals"], sheet["amounts"]) == ("pending", [16, -10, -3, 5], AMOUNTS)
    assert sheet["awaited"] == [a.id, c.id, d.id]
    path = f"/v1/sheets/{sheet['id']}"
    assert [each.send("POST", f"{path}/confirmations").status_code for each in (a, b, c, c)] == [
        201,
        200,
        201,
        200,
    ]
    assert refusal(member.send("POST", f"{path}/confirmations")) == (403, "not_seated")
    assert refusal(c.send("POST", f"{path}/confirmations", {"player": d.id})) == (403, "forbidden")
    assert refusal(c.send("DELETE", f"{club.path}/members/{c.id}")) == (409, "still_playing")
    assert refusal(c.send("DELETE", f"/v1/players/{c.id}")) == (409, "still_playing")
    assert (booked(club), a.items("/v1/leaderboard", club=club.id)) == ([0] * 4, [])
    assert [each["id"] for each in member.items(f"{club.path}/sheets", waiting=True, player=d.id)] == [
        sheet["id"]
    ]

    settled = d.post(f"{path}/confirmations")
    assert (settled["status"], settled["settlement"]["amounts"], booked(club)) == (
        "settled",
        AMOUNTS,
        AMOUNTS,
    )
    assert [(it["player"], it["by"]) for it in settled["confirmations"]][2:] == [
        (c.id, c.id),
        (d.id, d.id),
    ]
    assert member.items(f"{club.path}/sheets") == [member.get(path)] == [settled]
    assert member.items(f"{club.path}/sheets", waiting=True) == []
    assert [row["result"] for row in member.items("/v1/leaderboard", club=club.id, by="result")] == [
        56,
        12,
        -20,
        -48,
    ]
    # It counts on the day that it was played, in the club's time zone.
    [result] = member.items(f"{club.path}/results", since="2026-01-05", before="2026-01-06")
    assert (result["id"], result["paper"], result["at"]) == (sheet["id"], True, "2026-01-05T21:59:59.000Z")
    assert a.items("/v1/ledger/balances") == []
    assert a.get(f"/v1/players/{a.id}")["statistics"]["partijas"] == 0
    assert_sound(club, path)


def test_a_sheet_takes_the_clubs_terms_unless_it_has_its_own(club):
    club.owner.put(f"{club.path}/settings", {"default_terms": {"per_point": 5}, "highest_stake": 10})
    body = club.sheet_body(totals=[16, -10, -3, 5])
    del body["per_point"]
    enter = club.members[6].send
    usual = enter("POST", f"{club.path}/sheets", body).json()
    assert (usual["stake"]["per_point"], usual["scores"], usual["confirmations"]) == (5, None, [])
    assert refusal(enter("POST", f"{club.path}/sheets", body | {"per_point": 11})) == (422, "stake_too_high")
    assert_sound(club, club.sheet(per_point=None))
    assert (kinds(club), len(club.owner.items(f"{club.path}/results"))) == ([], 1)


def test_a_bad_sheet_is_refused_with_its_cause(club):
    ids, stranger = [member.id for member in club.members], club.server.player()
    club.owner.put(f"{club.path}/members/{ids[6]}/suspension")
    later = (datetime.now(ZoneInfo("Europe/Vilnius")) + timedelta(days=2)).date().isoformat()
    for change, code, cause in [
        ({"scores": [*EXAMPLE_ROWS[:11], [9, 6, 6, 6]]}, "impossible_score", "deal 12"),
        ({"rules": {"last_trick_penalty": True}}, "impossible_score", "last trick"),
        ({"scores": None, "totals": [1, 2, 3, 4]}, "impossible_score", "add up to 10"),
        ({"scores": EXAMPLE_ROWS[:11]}, "malformed", "scores"),
        ({"totals": [16, -10, -3, 5]}, "malformed", "either"),
        ({"scores": None}, "malformed", "either"),
        ({"players": [*ids[:3], ids[0]]}, "bad_players", "different"),
        ({"players": [*ids[:3], stranger.id]}, "not_a_member", "Player 4"),
        ({"players": [ids[6], *ids[:3]]}, "not_a_member", "suspended"),
        ({"played_on": later}, "malformed", "played_on"),
        ({"played_on": "0001-01-01"}, "malformed", "played_on"),
        ({"played_on": "2001-01-05", "insist": False}, "date_too_old", "insist"),
    ]:
        response = club.owner.send("POST", f"{club.path}/sheets", club.sheet_body() | change)
        assert (refusal(response)[1], cause in response.json()["detail"]) == (code, True), response.text
    assert club.owner.items(f"{club.path}/sheets") == []


def test_a_correction_of_a_pending_sheet_is_confirmed_anew_and_not_every_player_can_void_it(club):
    a, b, c, *_ = club.members
    path = club.sheet(confirmed=False)
    seen = b.post(f"{path}/confirmations")
    corrected = c.post(f"{path}/corrections", {"scores": CORRECTED} | WHY)
    assert ([it["player"] for it in corrected["confirmations"]], corrected["scores"]) == ([c.id], CORRECTED)
    assert refusal(b.send("POST", f"{path}/confirmations", {"version": seen["version"]})) == (
        409,
        "sheet_changed",
    )
    assert refusal(b.send("POST", f"{path}/corrections", {"totals": [16, -10, -3, 5]} | WHY)) == (
        422,
        "bad_scores",
    )
    assert refusal(b.send("POST", f"{path}/void", WHY)) == (403, "forbidden")
    assert refusal(a.send("POST", f"{path}/void", WHY)) == (403, "forbidden")
    assert club.members[4].post(f"{path}/void", WHY)["status"] == "void"
    assert refusal(b.send("POST", f"{path}/confirmations")) == (409, "already_void")
    assert_sound(club, path)
    assert kinds(club) == []


def test_a_settled_sheet_changes_once_all_four_agree(club):
    a, b, c, d, *_ = club.members
    path = club.sheet()
    assert b.post(f"{path}/void", WHY)["proposal"]["after"] is None
    assert c.post(f"{path}/corrections", {"scores": EXAMPLE_ROWS} | WHY)["proposal"] is None
    # The owner is an arbiter, but played.
    proposed = a.post(f"{path}/corrections", {"scores": CORRECTED} | WHY)
    assert (proposed["scores"], proposed["proposal"]["amounts"]) == (EXAMPLE_ROWS, CORRECTED_AMOUNTS)
    for player in (b, c):
        player.post(f"{path}/confirmations")
    assert booked(club) == AMOUNTS
    agreed = d.post(f"{path}/confirmations")
    assert (agreed["settlement"]["revision"], booked(club)) == (2, CORRECTED_AMOUNTS)
    assert [(change["by"], change["reason"]) for change in agreed["changes"]] == [(a.id, WHY["reason"])]

    b.post(f"{path}/void", WHY)
    assert [each.post(f"{path}/confirmations")["status"] for each in (a, c, d)] == [
        "settled",
        "settled",
        "void",
    ]
    # The last of them may have lost the answer.
    repeat = d.send("POST", f"{path}/confirmations")
    assert (repeat.status_code, repeat.json()["status"]) == (200, "void")
    assert (booked(club), a.items("/v1/leaderboard", club=club.id)) == ([0] * 4, [])
    assert kinds(club) == ["settlement", "reversal"] * 2
    assert_sound(club, path)


def test_an_arbiter_who_did_not_play_corrects_and_voids_at_once(club):
    arbiter, member = club.members[5:]
    path = club.sheet()
    assert refusal(member.send("POST", f"{path}/void", WHY)) == (403, "not_seated")
    impossible = {"scores": [[0] * 4, *CORRECTED[1:]]} | WHY
    assert refusal(arbiter.send("POST", f"{path}/corrections", impossible)) == (422, "impossible_score")
    arbiter.post(f"{path}/corrections", {"scores": CORRECTED} | WHY)
    assert booked(club) == CORRECTED_AMOUNTS
    arbiter.post(f"{path}/void", WHY)
    assert booked(club) == [0] * 4
    assert_sound(club, path)


def test_a_ruling_ends_a_losers_corrections_of_a_pending_sheet(club):
    a, b, c, d, _, arbiter, _ = club.members
    path = f"/v1/sheets/{b.post(f'{club.path}/sheets', club.sheet_body(scores=CORRECTED))['id']}"
    b.post(f"{path}/corrections", {"scores": EXAMPLE_ROWS} | WHY)
    opened = a.post(f"{path}/disputes", {"deal": 6} | WHY)
    arbiter.post(f"/v1/disputes/{opened['id']}/ruling", {"outcome": "adjusted", "scores": CORRECTED[5]} | WHY)
    assert refusal(b.send("POST", f"{path}/corrections", {"scores": EXAMPLE_ROWS} | WHY)) == (
        403,
        "forbidden",
    )
    assert refusal(b.send("POST", f"{path}/void", WHY)) == (403, "forbidden")
    assert refusal(b.send("POST", f"{path}/refusals", WHY)) == (409, "already_confirmed")
    for each in (a, c, d):
        each.post(f"{path}/confirmations")
    assert booked(club) == CORRECTED_AMOUNTS
    assert_sound(club, path)


@pytest.mark.parametrize(
    ("figures", "deal", "before", "after"),
    [
        ({}, 6, [-8, 0, 0, 0], [0, -8, 0, 0]),
        ({"totals": [16, -10, -3, 5]}, None, [16, -10, -3, 5], [24, -18, -3, 5]),
    ],
)
def test_a_sheets_dispute_is_in_the_clubs_queue_and_is_ruled_on_like_any_other(
    club, figures, deal, before, after
):
    a, b, c, _, _, arbiter, member = club.members
    path = club.sheet(**figures)
    opened = b.post(f"{path}/disputes", {"deal": deal} | WHY)
    assert refusal(b.send("POST", f"{path}/disputes", {"deal": deal} | WHY)) == (409, "already_open")
    assert refusal(member.send("POST", f"{path}/disputes", {"deal": deal} | WHY)) == (403, "not_seated")
    assert opened["paper"] == ("scores" if deal else "totals")
    club.server.caught_up()
    assert arbiter.items("/v1/disputes", club=club.id, status="open") == [opened]
    assert [len(each.items("/v1/disputes", club=club.id)) for each in (c, member)] == [1, 0]
    assert len(member.items("/v1/disputes", partija=opened["partija"])) == 1

    at, ruling = f"/v1/disputes/{opened['id']}", {"outcome": "adjusted", "scores": after} | WHY
    assert refusal(a.send("POST", f"{at}/ruling", ruling)) == (403, "forbidden")
    assert arbiter.post(f"{at}/ruling", ruling, preview=True)["amount_changes"] == [32, -32, 0, 0]
    assert booked(club) == AMOUNTS
    assert arbiter.post(f"{at}/ruling", ruling)["amount_changes"] == [32, -32, 0, 0]
    assert (booked(club), c.get(at)["ruling"]["previous_scores"]) == (CORRECTED_AMOUNTS, before)
    assert kinds(club) == ["settlement", "memo", "reversal", "settlement"]
    assert_sound(club, path)


def test_every_route_of_a_sheet_is_404_to_another_clubs_owner(club, server):
    path, other = club.sheet(), Club(server, "X").owner
    opened = club.owner.post(f"{path}/disputes", {"deal": 1} | WHY)
    for route in (
        f"{club.path}/sheets",
        f"{club.path}/possible-scores",
        path,
        f"{path}/audit",
        f"/v1/disputes/{opened['id']}",
    ):
        assert club.owner.send("GET", route).status_code == 200
        assert (
            refusal(other.send("GET", route))
            == refusal(other.send("GET", route.replace(opened["partija"], "sh0").replace(club.id, "c0")))
            == (404, "not_found")
        )
    for route, body in {
        f"{club.path}/sheets": club.sheet_body(),
        f"{path}/confirmations": {"player": club.owner.id},
        f"{path}/corrections": {"scores": CORRECTED} | WHY,
        f"{path}/void": WHY,
        f"{path}/refusals": WHY,
        f"/v1/disputes/{opened['id']}/acceptances": {"arbiter": other.id},
        f"{path}/disputes": WHY,
        f"/v1/disputes/{opened['id']}/ruling": {"outcome": "void"} | WHY,
    }.items():
        assert refusal(other.send("POST", route, body)) == (404, "not_found")
    assert other.items("/v1/disputes", partija=opened["partija"]) == []


def test_the_audit_checks_sheets_and_a_rebuild_gives_the_same(start_server):
    server = start_server()
    club = Club(server, "ABCDR", R=["arbiter"])
    path, _ = club.sheet(), club.sheet(confirmed=False)
    club.members[4].post(f"{path}/corrections", {"scores": CORRECTED} | WHY)
    server.caught_up()
    listed = club.owner.items(f"{club.path}/sheets", limit=1)
    assert server.run("rebuild").returncode == 0
    assert club.owner.items(f"{club.path}/sheets") == listed
    report = audit(server, "--club", club.id, token=club.owner.token)
    assert [report[name] for name in ("faults", "sheets", "entries")] == [[], 2, 3]

    as_superuser(
        server,
        "UPDATE events SET body = replace(body, '\"per_point\":1', '\"per_point\":2') WHERE stream LIKE 'sh%'",
    )
    assert [fault["check"] for fault in audit(server, "--club", club.id)["faults"]] == ["sheet", "sheet"]
    assert not club.owner.get(f"{path}/audit")["ok"]
