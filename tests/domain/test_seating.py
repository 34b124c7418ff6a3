import pytest

from kingas_domain.cards import PACK
from kingas_domain.errors import AgainstTheRules
from kingas_domain.partija.commands import Cancel, LeaveSeat, TakeSeat
from kingas_domain.terms import Stake
from tests.domain.refusals import refusal
from tests.support.offline import OfflinePartija


def test_the_default_seat_is_the_lowest_free_one_and_the_fourth_starts_play():
    partija = OfflinePartija(players=("a", "b", "c"))
    partija.do(LeaveSeat(1, "b"))
    assert refusal(partija, TakeSeat("d", 0)) == "seat_taken"
    assert [event.seat for event in partija.do(TakeSeat("d"))] == [1]
    assert [event.type for event in partija.do(TakeSeat(None))] == [
        "seat_taken",
        "partija_started",
        "deal_started",
    ]
    assert partija.do(TakeSeat("a")) == []
    assert refusal(partija, TakeSeat("e")) == "table_full"
    assert refusal(partija, LeaveSeat(0, "a")) == refusal(partija, Cancel("opener")) == "not_open"


def test_a_late_request_to_leave_does_not_unseat_the_next_sitter():
    assert refusal(OfflinePartija(players=("b",)), LeaveSeat(0, "a")) == "seat_taken"


def test_a_table_with_a_stake_takes_no_bots():
    assert refusal(OfflinePartija(players=(), stake=Stake(1, "EUR")), TakeSeat(None)) == "no_bots_for_stakes"


def test_a_table_expires_after_a_day():
    partija = OfflinePartija(players=("a",))
    partija.wait(86_399_999)
    assert refusal(partija, Cancel(None)) == "not_due"
    partija.wait(1)
    partija.do(Cancel(None))
    assert refusal(partija, TakeSeat("b")) == "not_open"


@pytest.mark.parametrize("packs", [[PACK] * 11, [PACK] * 11 + [(*PACK[1:], "AS")]], ids=["eleven", "a twin"])
def test_an_arranged_partija_takes_twelve_whole_packs(packs):
    with pytest.raises(AgainstTheRules, match="twelve packs"):
        OfflinePartija(packs=packs)
