import json
import pickle
import re
import threading
from datetime import UTC, datetime

import httpx
import pytest

import kingas_client
from kingas_client import ApiError, Client, ClientError, Refused, Update
from kingas_client.wire.tables import MoveAnswer
from kingas_domain import read_record, verify
from tests.api.front.guide import ROOT
from tests.support.api import Partija, example_partija
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/clients.md").read_text()


def client_of(caller):
    return Client(caller.server.url, caller.token)


def next_of(socket, kind):
    while not isinstance(news := socket.receive(30), kind):
        assert news is not None and not isinstance(news, Refused), news
    return news


def test_every_public_name_and_method_is_documented():
    methods = {name for name in dir(Client) if name[0] != "_"} - {"close", "from_environment"}
    assert [name for name in (*kingas_client.__all__, *methods) if not re.search(rf"`{name}\b", PAGE)] == []


def test_the_examples_run(server, monkeypatch, capsys):
    monkeypatch.setenv("KINGAS_URL", server.url)
    monkeypatch.delenv("KINGAS_TOKEN", raising=False)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    server.caught_up()
    lines, ona = capsys.readouterr().out.splitlines(), names["ona"]
    results = [str(ona.view(it.id).settlement.results) for it in ona.tables(player=ona.me().id)]
    assert len(results) == 4
    assert sorted(line for line in lines if line.startswith("(")) == sorted(results)
    assert "čirvų karalius" in lines


def test_a_payment_whose_answer_is_lost_is_booked_once(server):
    admin, payer, lost = client_of(server.admin), server.player(), []

    def lose_the_first(response):
        if not lost:
            lost.append(response.status_code)
            raise httpx.ReadError("The answer was lost.")

    admin.me()
    admin._http.event_hooks["response"].append(lose_the_first)
    payment = admin.record_payment(payer.id, "house", 7, "EUR")
    server.caught_up()
    assert lost == [201]
    assert [it.source.stream for it in admin.entries(player=payer.id)] == [payment.id]
    assert [it.amount for it in admin.balances(player=payer.id)] == [7]


def test_an_unknown_code_is_an_api_error_that_goes_by_its_status():
    client, statuses = Client(), [503, 418]

    def answer(request):
        problem = {"code": "novel", "detail": "New.", "more": 1}
        return httpx.Response(statuses.pop(0), content=json.dumps(problem), headers={"Retry-After": "0"})

    client._http = httpx.Client(base_url=client.url, transport=httpx.MockTransport(answer))
    with pytest.raises(ApiError) as raised:
        client.me()
    copied = pickle.loads(pickle.dumps(raised.value))
    assert (copied.status, copied.code, copied.detail) == (418, "novel", "New.")


def test_disputes_and_clubs_with_lists_of_several_pages(server):
    partija = example_partija(server)
    ona, admin = client_of(partija.players[0]), client_of(server.admin)
    opened = [ona.dispute(partija.id, deal, "Revoke") for deal in (1, 2, 3)]
    assert admin.rule(opened[0].id, "dismissed", "No").dispute.status == "ruled"
    club = ona.create_club("Vakaras", time_zone="Europe/Vilnius", currency="EUR")
    client_of(partija.players[1]).join_club(club.id, club.invite)
    server.caught_up()
    assert {it.id for it in admin.disputes(partija=partija.id, limit=2)} == {it.id for it in opened}
    assert {it.player for it in ona.members(club.id)} == {it.id for it in partija.players[:2]}
    assert [it.name for it in ona.clubs()] == [ona.club(club.id).name] == ["Vakaras"]


def test_a_socket_tells_of_refusals_and_raises_for_a_bad_token(server):
    partija = Partija(server).seed_play(until=lambda state: state.turn == 3)
    mover, _ = partija.mover()
    with client_of(mover).socket() as socket:
        for unknown, code in (("f" * 32, "not_found"), ("No Id", "malformed")):
            socket.follow(unknown)
            refused = socket.receive(30)
            assert (refused.partija, refused.turn, refused.error.code) == (unknown, None, code)
        socket.follow(partija.id)
        view = next_of(socket, Update).view
        socket.unfollow(partija.id)
        socket.move(view, view.legal_moves[0])
        answer = next_of(socket, MoveAnswer)
        socket.move(answer.view, view.legal_moves[0])
        refused = socket.receive(30)
        assert (answer.turn, refused.turn, refused.error.code) == (3, 4, "not_your_turn")
        assert socket.receive(0) is None
    with pytest.raises(ApiError, match="401"):
        Client(server.url, "no-such-token").socket()


def test_a_stream_and_a_socket_resume_after_a_crash_and_a_move_made_meanwhile_is_sent(start_server):
    server = start_server()
    partija = Partija(server).seed_play(until=lambda state: state.turn == 3)
    mover, _ = partija.mover()
    client, losses, streamed = client_of(mover), [], []

    def follow():
        for update in client.follow(partija.id, on_lost=lambda: losses.append(1)):
            streamed.extend(update.events)
            if update.view.turn == 4:
                return

    (thread := threading.Thread(target=follow, daemon=True)).start()
    with client.socket() as socket:
        socket.follow(partija.id)
        first = next_of(socket, Update)
        eventually(lambda: streamed)
        server.kill()
        socket.move(first.view, first.view.legal_moves[0])
        assert socket.receive(1) is None
        server.start()
        news = {type(it): it for it in (socket.receive(30), socket.receive(30))}
    thread.join(30)
    assert (news[MoveAnswer].turn, news[Update].view.turn, losses) == (3, 4, [1])
    assert first.events + news[Update].events == streamed
    assert [it.seq for it in streamed] == list(range(1, partija.view()["seq"] + 1))


def test_a_frontends_socket_plays_through_a_rate_limit(start_server):
    server = start_server(rate_limit=2)
    frontend = client_of(server.staff("frontend"))
    made = frontend.sign_up("Ona", external_id="1")
    ona = Client(server.url, made.token)
    table = ona.open_table().id
    ona.sit(table)
    for _ in range(3):
        ona.add_bot(table)
    with frontend.socket() as socket:
        socket.follow(table, player=made.id)
        while not (update := next_of(socket, Update)).view.legal_moves:
            pass
        for _ in range(8):
            socket.move(update.view, update.view.legal_moves[0], player=update.player)
        answers = [next_of(socket, MoveAnswer) for _ in range(8)]
    assert sorted(it.replayed for it in answers) == [False] + [True] * 7


def test_a_clubs_month_from_a_sheet_to_the_bank_file(server):
    ona, *others = clients = [client_of(server.player(name)) for name in ("Ona", "Rūta", "Jonas", "Lina")]
    ids, club = [it.me().id for it in clients], ona.create_club("Vakaras", time_zone="UTC", currency="EUR")
    for other in others:
        other.join_club(club.id, club.invite)
    today = datetime.now(UTC).date()
    assert ona.enter_sheet(club.id, ids, today, totals=[16, -10, -3, 5], per_point=None).stake is None
    sheet = ona.enter_sheet(club.id, ids, today, totals=[16, -10, -3, 5], per_point=5)
    for other in others:
        sheet = other.confirm_sheet(sheet.id, version=sheet.version)
    assert (sheet.status, sheet.amounts) == ("settled", (280, -240, -100, 60))
    ona.set_bank_account("LT12 1000 0111 0100 1000", "Ona")
    statement = ona.close_period(club.id)
    first = next(it for it in statement.transfers if it.to == ids[0])
    payer = clients[ids.index(first.payer)]
    assert payer.how_to_pay(statement.id, first.reference).account.iban == ona.bank_account().iban
    assert ona.export_statement(statement.id, "xlsx").startswith(b"PK")
    file = f"Date,Name,Amount,Details\n{today},Somebody,{first.amount / 100:.2f},{first.reference}\n".encode()
    [row] = ona.preview_bank_file(club.id, file).rows
    assert [it.status for it in ona.book_bank_rows(club.id, [row.booking]).rows] == ["booked"]
    server.caught_up()
    assert [(it.payer, it.amount) for it in ona.payments(club=club.id)] == [(first.payer, first.amount)]


def test_replays_records_and_link_codes(server):
    partija = example_partija(server)
    ona, phone = client_of(partija.players[0]), Client(server.url)
    frames = list(ona.replay(partija.id, deal=1))
    assert ona.frame(partija.id, 5) == frames[5]
    assert verify(read_record(ona.record(partija.id))).scores[0] == ona.deal(partija.id, 1).scores
    assert [it.seq for it in ona.events(partija.id)][-1] == ona.receipt(partija.id).seq
    phone.sign_in(code=ona.link_code().code)
    phone.rename("Onutė")
    assert ona.account().name == "Onutė"


@pytest.mark.parametrize("id", ["", "..", None])
def test_a_missing_id_never_becomes_another_route(id):
    with pytest.raises(ClientError, match="`device` must be an id"):
        Client().revoke_device(id, player="a")
