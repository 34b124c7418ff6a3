"""Devices that sign, and tokens that have been parted from their keys."""

import copy
import secrets
import time
from datetime import date
from hashlib import sha256

import httpx
import pytest
from msgspec import to_builtins

from kingas_client import ApiError, Client
from kingas_client.wire.tables import MoveAnswer, NewStake
from kingas_domain.proof.audit.sheets import audit_sheet
from kingas_domain.proof.audit.streams import audit_payment
from kingas_domain.proof.signatures import DeviceKey, move_act, request_message, seat_act, vote_act
from tests.api.client.test_client import next_of
from tests.api.front.compatibility import operations
from tests.api.front.snapshot import current
from tests.api.money.books import audit
from tests.domain.proof.forging import Forgery, resigned, verdict_on
from tests.support.api import EURO_CENT, Caller, Partija, refusal
from tests.support.clubs import EXAMPLE_ROWS, Club
from tests.support.waiting import eventually

NEEDED = 403, "signature_needed"
SWAPPED = [*EXAMPLE_ROWS[:-1], [6, 0, 6, 12]]


def device(player):
    """Binds the player's token, which `player` then holds as a thief would."""
    private = secrets.token_hex(32)
    client = Client(player.server.url, player.token, signing_key=private)
    client.key = DeviceKey(bytes.fromhex(private))
    client.me()
    return client


def refused(call, *arguments, **keywords):
    with pytest.raises(ApiError) as caught:
        call(*arguments, **keywords)
    return caught.value.status, caught.value.code


def seated(clients, **terms):
    table = clients[0].open_table(**{"stake": NewStake(1, "EUR")} | terms)
    for client in clients:
        client.sit(table.id, invite=table.invite)
    return table.id


def move(clients, table):
    client = clients[clients[0].view(table).to_move]
    return client.move(view := client.view(table), view.legal_moves[0])


@pytest.fixture
def four(server):
    players = [server.player(name) for name in "ABCD"]
    return players, [device(player) for player in players]


def test_seats_moves_and_votes_are_signed_and_the_verdict_counts_them(server):
    players = [server.player(name) for name in "ABCD"]
    clients = [*map(device, players[:3]), Client(server.url, players[3].token)]
    table = seated(clients)
    for _ in range(5):
        move(clients, table)
    while (seat := clients[0].view(table).to_move) == 3:
        move(clients, table)
    with clients[seat].socket() as socket:
        socket.move(view := clients[seat].view(table), view.legal_moves[0])
        next_of(socket, MoveAnswer)
    for client in clients:
        client.vote_to_end(table)

    record, frames = (players[0].get(f"/v1/partijas/{table}/{it}") for it in ("record", "replay"))
    verdict, made = verdict_on(record), [it["move"] for it in frames["items"] if it["move"]]
    acts = [2 + sum(it["seat"] == seat for it in made) for seat in range(4)]
    assert to_builtins(verdict.signatures) == (
        *({"signed": acts[n], "unsigned": 0, "keys": (clients[n].key.public,)} for n in range(3)),
        {"signed": 0, "unsigned": acts[3], "keys": ()},
    )
    assert verdict.keys == tuple(client.key.public for client in clients[:3])
    assert [it.get("signer") for it in made] == [None if it["seat"] == 3 else "device" for it in made]

    again = clients[1].rematch(table)
    assert again.you == 1
    assert verdict_on(players[1].get(f"/v1/partijas/{again.id}/record")).signatures[1].signed == 1
    assert refusal(players[2].send("POST", f"/v1/partijas/{table}/rematch")) == NEEDED

    forgery = Forgery(record)
    cut = forgery.first("seat_taken", seat=1)
    cut["data"]["signed"]["signature"] = forgery.first("seat_taken", seat=0)["data"]["signed"]["signature"]
    assert (failure := forgery.verdict().failure).seq == cut["seq"] and "falsely signed" in failure.detail
    forgery = Forgery(record)
    forgery.events[0]["data"]["visibility"] = "public"
    assert "another moment" in forgery.verdict().failure.detail


def test_a_signature_survives_the_acts_of_others_and_counts_once(four):
    players, clients = four
    opened = clients[0].open_table(stake=NewStake(1, "EUR"))
    table, path = opened.id, f"/v1/partijas/{opened.id}"
    signed = clients[0].key.sign_act(table, opened.hash, seat_act(players[0].id, "e", opened))
    sit = ("POST", f"{path}/seats", {"entropy": "e", "signed": signed})
    clients[1].sit(table, invite=opened.invite, seat=1)
    assert refused(clients[0].request, *sit[:2], sit[2] | {"entropy": "f"}) == (422, "bad_signature")
    assert [clients[0].request(*sit).status_code for _ in range(2)] == [201, 200]
    clients[0].leave_seat(table)
    assert refused(clients[0].request, *sit) == (409, "stale_signature")
    for client in clients:
        client.sit(table, invite=opened.invite)

    mover = clients[seat := clients[0].view(table).to_move]
    voter, view = clients[seat - 1], mover.view(table)
    signed = voter.key.sign_act(table, view.hash, vote_act((seat - 1) % 4))
    vote = ("POST", f"{path}/ending", {"signed": signed})
    for _ in range(2):
        voter.request(*vote)
    assert [mover.move(view, view.legal_moves[0]).replayed for _ in range(2)] == [False, True]
    voter.withdraw_vote(table)
    assert refused(voter.request, *vote) == (409, "stale_signature")

    mover = clients[seat := mover.view(table).to_move]
    chosen = (now := mover.view(table)).legal_moves[0]
    for key, seen, expected in (
        (mover.key, view.hash, (409, "stale_signature")),
        (mover.key, "0" * 64, (409, "stale_signature")),
        (DeviceKey(bytes(32)), now.hash, (422, "bad_signature")),
    ):
        body = {
            "turn": now.turn,
            "move": chosen,
            "signed": key.sign_act(table, seen, move_act(seat, now.turn, chosen)),
        }
        assert refused(mover.request, "POST", f"{path}/moves", body) == expected
    assert verdict_on(players[0].get(f"{path}/record")).ok


def test_a_token_without_its_key_changes_nothing_at_a_table_with_a_stake(server, four):
    players, clients = four
    path = f"/v1/partijas/{(table := seated(clients))}"
    thief = players[seat := clients[0].view(table).to_move]
    view = thief.get(path)
    other = Partija(server, [server.player()], stake=EURO_CENT)
    for request in (
        ("POST", f"{path}/moves", {"turn": 0, "move": view["legal_moves"][0]}),
        ("PUT", f"{path}/seats/{seat}/away"),
        ("DELETE", f"{path}/seats/{seat}/away"),
        ("POST", f"{path}/ending"),
        ("DELETE", f"{path}/ending"),
        ("POST", f"{other.path}/seats", {"invite": other.invite}),
        ("PUT", "/v1/me/key", {"key": DeviceKey(bytes(32)).public}),
    ):
        assert refusal(thief.send(*request)) == NEEDED, request
    with_own_key = Client(server.url, thief.token, signing_key="ab" * 32)
    assert refused(with_own_key.sit, other.id, invite=other.invite) == NEEDED
    assert "set-cookie" not in thief.send("PUT", "/v1/me/key", {"key": clients[seat].key.public}).headers
    assert thief.get(path)["seq"] == view["seq"]


def test_nor_anywhere_else_but_it_can_still_play_for_nothing_and_sign_out(server):
    own = device(player := server.player())
    for line, _ in operations(current()):
        method, template = line.split()
        harmless = ("/v1/partijas", "/v1/notices", "/v1/sign-ins", "/v1/passkey-challenges", "/v1/me/key")
        if method != "GET" and not template.startswith(harmless) and line != "DELETE /v1/players/{id}/tokens":
            path = template.replace("{id}", player.id).replace("{", "").replace("}", "")
            assert refusal(player.send(method, path))[0] == 403, line
    for path in ("tokens", "link-codes"):
        assert refusal(player.send("POST", f"/v1/players/{player.id}/{path}")) == NEEDED

    table = Partija(server, [player], bots=3)
    table.play(until=lambda view: view["turn"] > 8)
    eventually(lambda: own.view(table.id).legal_moves)
    own.move(view := own.view(table.id), view.legal_moves[0])
    assert not any("signed" in event["data"] for event in player.items(f"{table.path}/events"))
    [listed] = own.devices()
    assert listed.key == own.key.public
    player.delete(f"/v1/players/{player.id}/devices/{listed.id}")


def test_a_proof_fits_one_request_for_five_minutes(server):
    key = device(player := server.player()).key
    path, body, now = f"/v1/players/{player.id}/name", b'{"name":"Ona"}', int(time.time())

    def status(at=now, target=path, signed=body):
        message = request_message(sha256(player.token.encode()).digest(), at, "PUT", target, signed)
        return player.send(
            "PUT", path, body, headers={"Kingas-Proof": f"{at}.{key.sign(message)}"}
        ).status_code

    assert [status(), status(at=now - 400), status(target=f"{path}s"), status(signed=b"{}")] == [
        204,
        403,
        403,
        403,
    ]
    assert refusal(player.send("PUT", path, body, headers={"Kingas-Proof": "x"})) == NEEDED


def test_a_device_that_has_lost_its_key_binds_another_with_its_cookie_and_the_player_is_told(server):
    player, keys = server.player(), [DeviceKey(secrets.token_bytes(32)).public for _ in range(3)]

    def told():
        return [it["change"] for it in player.items("/v1/notices")]

    with httpx.Client(base_url=server.url, headers=player.headers, trust_env=False) as browser:
        first = browser.put("/v1/me/key", json={"key": keys[0]})
        assert "httponly" in first.headers["set-cookie"].lower() and told() == []
        assert browser.put("/v1/me/key", json={"key": keys[1]}).status_code == 200
    used = {"Cookie": first.headers["set-cookie"].partition(";")[0]}
    assert refusal(player.send("PUT", "/v1/me/key", {"key": keys[2]}, headers=used)) == NEEDED
    assert [it["key"] for it in player.items(f"/v1/players/{player.id}/devices")] == [keys[1]]
    eventually(lambda: told() == ["device_key"])


def test_a_client_never_takes_the_servers_key_for_its_own(server, monkeypatch):
    for name, value in {"URL": server.url, "TOKEN": server.player().token, "SIGNING_KEY": "ab" * 32}.items():
        monkeypatch.setenv(f"KINGAS_{name}", value)
    assert [it.key for it in Client.from_environment().devices()] == [None]
    monkeypatch.setenv("KINGAS_DEVICE_KEY", "00" * 32)
    assert [it.key for it in Client.from_environment().devices()] == [DeviceKey(bytes(32)).public]


def test_a_frontend_signs_for_its_players_and_the_replay_says_so(server):
    frontend = server.staff("frontend")
    made = [frontend.post("/v1/players", {"name": name}) for name in "ABCD"]
    table = Partija(server, [Caller(server, it["token"], it["id"]) for it in made], stake=EURO_CENT)
    player, _ = table.mover()
    view = Client(server.url, player.token).view(table.id)
    with device(frontend).socket() as socket:
        socket.move(view, view.legal_moves[0], player=player.id)
        next_of(socket, MoveAnswer)
    assert player.items(f"{table.path}/replay")[0]["move"]["signer"] == "frontend"


def enter(club, client):
    players = [it.id for it in club.members]
    return client.enter_sheet(
        club.id, players, date(2026, 1, 5), scores=EXAMPLE_ROWS, per_point=1, insist=True
    )


def test_confirmations_are_signed_and_a_false_one_is_a_fault(server):
    club = Club(server)
    clients = [device(member) for member in club.members]
    sheet = enter(club, clients[0])
    assert sheet.awaited == [it.id for it in club.members[1:]]
    assert refused(clients[1].request, "POST", f"/v1/sheets/{sheet.id}/confirmations") == NEEDED
    clients[1].correct_sheet(sheet.id, "A slip", scores=SWAPPED)
    for client in clients:
        client.confirm_sheet(sheet.id)
    clients[2].void_sheet(sheet.id, "Never played")
    assert [client.confirm_sheet(sheet.id).status for client in clients] == ["settled"] * 3 + ["void"]
    payment = clients[0].record_payment(club.members[1].id, club.members[2].id, 5, "EUR", club=club.id)
    assert clients[2].confirm_payment(payment.id).confirmed_at
    server.caught_up()

    sources = clients[0].get("/v1/ledger/sources", club=club.id)["items"]
    for stream, check, count in ((sheet.id, audit_sheet, 9), (payment.id, audit_payment, 1)):
        [events] = [it["events"] for it in sources if it["id"] == stream]
        confirmations = [it for it in events if it["type"].endswith("_confirmed")]
        assert ["signed" in it["data"] for it in confirmations] == [True] * count
        assert check(stream, None, [], events, club.id).findings == []
        forged = copy.deepcopy(events[: confirmations[0]["seq"]])
        forged[-1]["data"]["signed"]["key"] = clients[3].key.public
        [fault] = check(stream, None, [], resigned({"events": forged})["events"], club.id).findings
        assert "signature does not fit" in fault.detail


def test_a_club_may_require_signatures_but_strands_nobody_at_a_table(server):
    club = Club(server)
    playing, required = (
        Partija(server, club.members, club=club.id, stake=EURO_CENT),
        (403, "signature_required"),
    )
    payment = club.pay(club.members[1], club.members[2], 5)
    assert "requires_signatures" not in club.owner.get(club.path)["settings"]
    assert club.owner.put(f"{club.path}/settings", {"requires_signatures": True})["settings"][
        "requires_signatures"
    ]
    playing.play(until=lambda view: view["turn"] > 2)
    Partija(server, club.members, club=club.id)

    table = Partija(server, [], opener=club.owner, club=club.id, stake=EURO_CENT)
    sheet = club.sheet(confirmed=False)
    assert len(club.owner.get(sheet)["awaited"]) == 4
    own = {"from": club.members[1].id, "to": club.owner.id, "amount": 1, "currency": "EUR", "club": club.id}
    for member, path, body in (
        (club.owner, f"{table.path}/seats", None),
        (club.owner, f"{sheet}/confirmations", None),
        (club.owner, f"{sheet}/corrections", {"scores": SWAPPED, "reason": "So"}),
        (club.owner, "/v1/payments", own),
        (club.members[2], f"/v1/payments/{payment['id']}/confirmation", None),
    ):
        assert refusal(member.send("POST", path, body)) == required, path
    assert device(club.owner).sit(table.id).you == 0


@pytest.mark.slow
def test_the_review_lists_a_new_key_and_a_missing_signature(server, tmp_path):
    club = Club(server)
    ona, saved = club.members[1], tmp_path / "checkpoint.json"
    bare, other = (Caller(server, ona.post(f"/v1/players/{ona.id}/tokens")["token"]) for _ in range(2))

    def confirm_with(client):
        client.confirm_payment(club.pay(club.members[2], ona, 7)["id"])

    def review(*options):
        server.caught_up()
        report = audit(server, "--club", club.id, *options, save=saved, token=club.owner.token)
        assert report["faults"] == []
        return [(*it["kinds"], it["by"], it["amount"]) for it in report["review"]]

    confirm_with(Client(server.url, ona.token))
    confirm_with(device(ona))
    assert review() == []
    (earlier := tmp_path / "earlier.json").write_bytes(saved.read_bytes())
    confirm_with(Client(server.url, bare.token))
    confirm_with(device(other))
    assert review("--since", earlier) == [("unsigned", ona.id, 7), ("new_device_key", ona.id, 7)]
