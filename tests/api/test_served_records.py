"""Records as a real server gives them."""

import json
import re

import pytest

from kingas_domain import read_receipt, read_record, verify
from tests.domain.proof.forging import KEY
from tests.support.api import Partija, example_partija
from tests.support.cases import EXAMPLE_ARRANGED, EXAMPLE_PACKS


def fetch(partija, caller):
    return read_record(caller.send("GET", f"{partija.path}/record").content)


def cards_in(events):
    return set(re.findall('"([789TJQKA][CDHS])"', json.dumps(events)))


def since_deal(record, number):
    starts = [event["seq"] for event in record.events if event["type"] == "deal_started"]
    return record.events[starts[number - 1] :]


def rule(server, partija, opener, deal, outcome):
    dispute = opener.post(f"{partija.path}/disputes", {"deal": deal, "reason": "Words of my own"})
    server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", {"outcome": outcome, "reason": "So ruled"})


@pytest.mark.parametrize("terms", [{}, {"arranged": EXAMPLE_ARRANGED}], ids=["shuffled", "arranged"])
def test_an_unfinished_record_reveals_nothing_of_the_deal_in_play(server, terms):
    partija = Partija(server, **terms)
    partija.play(lambda view: view["turn"] == 40)
    for caller in (partija.players[0], server.admin, server.staff("auditor")):
        record = fetch(partija, caller)
        verdict = verify(record, keys=[KEY])
        assert (verdict.status, len(verdict.scores)) == ("playing", 1)
        in_play = since_deal(record, 2)
        assert cards_in(in_play) == {event["data"]["card"] for event in in_play if "card" in event["data"]}
        assert not any("secret" in event or "seed" in event["data"] for event in (record.events[0], *in_play))


def test_a_voided_arranged_record_reveals_its_last_deal_and_no_later_pack(server):
    partija = example_partija(server, moves=40)
    rule(server, partija, server.admin, 2, "void")
    record = fetch(partija, server.admin)
    assert verify(record, keys=[KEY]).status == "void"
    text = json.dumps(record.events)
    assert [json.dumps(pack) in text for pack in EXAMPLE_PACKS] == [True] * 2 + [False] * 10
    assert text.count('"seed') == 3


def test_a_cancelled_arranged_record_reveals_no_card(server):
    partija = Partija(server, [server.player()], arranged=EXAMPLE_ARRANGED)
    partija.opener.delete(partija.path)
    record = fetch(partija, server.admin)
    assert (verify(record, keys=[KEY]).status, cards_in(record.events)) == ("cancelled", set())


def test_a_record_survives_an_erasure_and_a_change_of_key(start_server):
    first = start_server()
    partija = example_partija(first, stake=None)
    rule(first, partija, partija.players[1], 3, "dismissed")
    before = fetch(partija, first.admin)
    saved = read_receipt(first.admin.send("GET", f"{partija.path}/receipt").content)
    first.admin.delete(f"/v1/players/{partija.players[1].id}", force="true")
    first.stop()

    second = start_server(beside=first, signing_key="11" * 32)
    after = fetch(partija, second.admin)
    assert "Words of my own" in json.dumps(before.events)
    assert "Words of my own" not in json.dumps(after.events)
    keys = [item["key"] for item in second.anonymous.items("/v1/signing-keys")]
    verdict = verify(after, keys=keys, receipts=[saved])
    assert (verdict.failure, verdict.seats[1].name) == (None, None)
    assert verdict.signer != KEY
    assert verify(before, keys=keys).ok
