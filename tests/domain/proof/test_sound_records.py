import json

import pytest

from kingas_domain.disputes.commands import OpenDispute
from kingas_domain.terms import Clock, Rules
from tests.domain.proof.forging import KEY, Forgery, receipt_for, record_of, verdict_on
from tests.domain.proof.partijas import (
    CENT,
    EVERY_KIND,
    cancelled,
    let_the_clock_move,
    rule,
    ruled,
    shuffled,
    unfinished,
    until_turn,
    voided,
)
from tests.support.cases import EXAMPLE_PACKS
from tests.support.offline import OfflinePartija, example_partija


def notes_on(record, **options):
    return " ".join(verdict_on(record, **options).notes)


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_an_honest_record_passes_all_five_checks_with_its_secrets_or_without(kind):
    for record in (kind(), Forgery(kind()).without_secrets().record):
        verdict = verdict_on(record, keys=[KEY.upper()])
        assert (verdict.ok, verdict.failure, verdict.signer_proven) == (True, None, True)
        names = [check.name for check in verdict.checks if check.ok]
        assert names == ["chain", "receipt", "shuffle", "moves", "outcomes"]


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_the_forgers_tools_alone_spoil_nothing(kind):
    assert Forgery(kind()).verdict() == verdict_on(kind())


def test_the_verdict_says_who_owes_what_after_the_rulings():
    verdict = verdict_on(ruled())
    assert (verdict.settlement.revision, verdict.settlement.amounts) == (2, (88, -80, -20, 12))
    [ruling] = verdict.rulings
    assert (ruling.deal, ruling.scores, ruling.reason) == (6, (0, -8, 0, 0), "Peržiūrėta")
    assert [(seat.player, seat.name) for seat in verdict.seats][:2] == [("a", "Ona"), ("b", "Žilvinas")]


def test_a_partija_voided_after_its_end_has_no_settlement():
    verdict = verdict_on(record_of(rule(example_partija(stake=CENT), 1, "void")))
    assert (verdict.ok, verdict.status, verdict.settlement) == (True, "void", None)


def test_the_verdict_says_what_it_cannot_vouch_for():
    assert "signer is unproven" in notes_on(shuffled())
    assert "unproven" not in notes_on(shuffled(), keys=[KEY])
    assert "1 outage" in notes_on(shuffled())
    assert "The clock made 1," in verdict_on(shuffled()).checks[3].detail
    assert "arranged" in notes_on(ruled())
    assert "unfinished, at turn 279, with 8 deals verified in full" in notes_on(unfinished())
    assert "ruled void" in notes_on(voided())
    assert "cancelled" in notes_on(cancelled())
    disputed = example_partija()
    disputed.do(OpenDispute("a", 3, None, "?"))
    assert "1 dispute open" in notes_on(record_of(disputed))
    backdated = receipt_for(ruled()["events"][-1] | {"at": "2020-01-01T00:00:00.000Z"})
    assert "dated before the last event" in notes_on(ruled() | {"receipt": backdated})


@pytest.mark.parametrize("packs", [None, EXAMPLE_PACKS], ids=["shuffled", "arranged"])
def test_an_unfinished_record_is_sound_wherever_it_stops(packs):
    rules = Rules(last_trick_penalty=bool(packs))
    partija = OfflinePartija(11, players=("a", None, "c", "d"), packs=packs, clock=Clock(1, 2), rules=rules)
    while partija.state.in_play:
        deal = partija.state.deal
        if deal.phase != "play" or partija.random.random() < 0.12:
            record = record_of(partija, every_secret=partija.random.random() < 0.3)
            assert verdict_on(record).failure is None, partija.state
        if partija.random.random() < 0.3:
            let_the_clock_move(partija)
        else:
            partija.move_at_random()
    assert verdict_on(record_of(partija, every_secret=True)).status == "finished"


@pytest.mark.parametrize("turn", [0, 1, 45])
@pytest.mark.parametrize("packs", [None, EXAMPLE_PACKS], ids=["shuffled", "arranged"])
def test_a_partija_voided_in_play_is_sound_and_reveals_no_later_deal(packs, turn):
    partija = OfflinePartija(4, packs=packs).play(until_turn(turn))
    number = partija.state.deal.number
    record = record_of(rule(partija, number, "void"))
    assert verdict_on(record).status == "void"
    text = json.dumps(record)
    assert [seed in text for seed in partija.state.secret.seeds] == [n <= number for n in range(13)]


def test_a_penalised_false_pass_is_sound():
    partija = OfflinePartija(1).play(lambda state: state.deal.number == 8 and "JS" in state.deal.hand)
    assert partija.move("pass")[0].false_pass
    assert verdict_on(record_of(partija)).scores == partija.state.scores
