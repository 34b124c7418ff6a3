"""Changes by someone without the key, and histories that only a saved receipt exposes."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from kingas_domain import read_receipt
from tests.domain.proof.forging import KEY, Forgery, receipt_for, resigned, verdict_on
from tests.domain.proof.partijas import ruled, shuffled

OTHER_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))


def saved(event, **options):
    return read_receipt(json.dumps(receipt_for(event, **options)))


def place(verdict):
    return verdict.failure.check, verdict.failure.seq


def test_a_failure_names_the_check_the_seq_the_deal_and_the_turn():
    forged = Forgery(shuffled())
    play = forged.all("card_played", 3)[2]
    play["data"]["card"] = "XX"
    verdict = verdict_on(forged.record)
    assert (*place(verdict), verdict.failure.deal, verdict.failure.turn) == ("chain", play["seq"], 3, 69)
    assert verdict.checks[0].detail.startswith(f"At seq {play['seq']}, deal 3, turn 69: ")


def test_a_failure_in_a_ruling_names_the_deal_ruled_on():
    forged = Forgery(ruled())
    forged.first("dispute_ruled")["secret"]["reason"] = "Something else"
    failure = verdict_on(forged.record).failure
    assert (failure.check, failure.deal, failure.turn) == ("chain", 6, None)
    assert "not the one that was sealed" in failure.detail


def test_removed_and_reordered_events_break_the_chain():
    events = shuffled()["events"]
    for changed in (events[:20] + events[21:], [*events[:20], events[21], events[20], *events[22:]]):
        assert place(verdict_on(shuffled() | {"events": changed})) == ("chain", 21)


def test_an_event_hashed_again_is_not_linked_to_by_the_next():
    forged = Forgery(shuffled())
    forged.events[1]["data"]["entropy"] = "z"
    events = resigned(forged.record)["events"][:2] + shuffled()["events"][2:]
    assert place(verdict_on(shuffled() | {"events": events})) == ("chain", 3)


def test_a_rewrite_without_the_key_fails_at_the_receipt():
    forged = Forgery(ruled())
    del forged.events[-3:]
    last = len(forged.events)
    assert place(verdict_on(forged.record)) == ("receipt", last)
    forged.events[0]["data"]["visibility"] = "public"
    rewritten = resigned(forged.record)
    theirs = rewritten | {"receipt": receipt_for(forged.events[-1], OTHER_KEY)}
    assert verdict_on(theirs).signer_proven is False
    assert "not a key that you trust" in verdict_on(theirs, keys=[KEY]).failure.detail
    genuine = receipt_for(ruled()["events"][last - 1])
    assert "rewritten" in verdict_on(rewritten | {"receipt": genuine}).failure.detail
    assert "no receipt" in verdict_on(rewritten | {"receipt": None}).failure.detail


@pytest.mark.parametrize(
    "change",
    [{"at": "2027-01-01T00:00:00.000Z"}, {"signature": "00" * 64}, {"signature": "?"}, {"key": KEY.upper()}],
    ids=str,
)
def test_a_changed_receipt_is_not_well_signed(change):
    record = ruled() | {"receipt": ruled()["receipt"] | change}
    assert verdict_on(record).failure.detail == "The receipt's signature is not good."


def test_a_consistent_rewrite_fails_only_against_a_receipt_saved_earlier():
    forged = Forgery(ruled())
    forged.events[0]["data"]["stake"]["per_point"] = 100
    for settled in forged.all("partija_settled"):
        settled["data"]["amounts"] = [100 * amount for amount in settled["data"]["amounts"]]
    assert forged.verdict(keys=[KEY]).settlement.amounts == (8800, -8000, -2000, 1200)
    assert place(forged.verdict(receipts=[saved(ruled()["events"][29])])) == ("receipt", 30)


def test_a_cut_off_ruling_fails_only_against_a_receipt_saved_earlier():
    forged = Forgery(ruled())
    del forged.events[-3:]
    assert forged.verdict().settlement.revision == 1
    verdict = forged.verdict(receipts=[read_receipt(json.dumps(ruled()))])
    assert place(verdict) == ("receipt", len(forged.events) + 1)
    assert "cut off" in verdict.failure.detail


def test_a_saved_receipt_still_counts_after_a_change_of_key():
    verdict = verdict_on(ruled(), keys=[KEY], receipts=[saved(ruled()["events"][9], private=OTHER_KEY)])
    assert verdict.ok
    assert "agrees with 1 receipt saved earlier" in verdict.checks[1].detail


def test_a_saved_receipt_must_be_signed_and_for_this_partija():
    of_another = saved(shuffled()["events"][9])
    assert "not for this partija" in verdict_on(ruled(), receipts=[of_another]).failure.detail
    unsigned = read_receipt(json.dumps(ruled()["receipt"] | {"signature": "00" * 64}))
    assert "saved receipt's signature" in verdict_on(ruled(), receipts=[unsigned]).failure.detail


def test_a_receipt_whose_time_was_spelled_anew_is_refused_for_that():
    respelled = ruled()["receipt"] | {"at": ruled()["receipt"]["at"].replace("Z", "+00:00")}
    verdict = verdict_on(ruled(), receipts=[read_receipt(json.dumps(respelled))])
    assert "is not as a server writes it" in verdict.failure.detail
