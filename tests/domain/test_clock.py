import pytest

from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Cut, Pass, Play, TurnForHighest
from kingas_domain.partija.clock import clock_move, deadline
from kingas_domain.partija.commands import MakeMove, RestartClock
from kingas_domain.terms import Clock, Stake
from kingas_domain.timestamps import later
from tests.domain.refusals import refusal
from tests.support.cases import EXAMPLE_PACKS
from tests.support.offline import OfflinePartija


@pytest.fixture
def partija():
    return OfflinePartija(clock=Clock(move_s=10, reserve_s=30))


def by_the_clock(partija, move=None):
    deal = partija.state.deal
    return MakeMove(partija.state.turn, deal.to_move, move or clock_move(deal), "clock")


@pytest.mark.parametrize(("thought_ms", "left_ms"), [(10_000, 30_000), (10_001, 29_999), (99_000, 0)])
def test_a_move_eats_its_seats_reserve_only_past_the_time_for_a_move(partija, thought_ms, left_ms):
    began, seat = partija.at, partija.state.deal.to_move
    partija.wait(thought_ms)
    moved = partija.move(Cut(1))[0]
    assert (moved.deadline, moved.reserve_ms, moved.by) == (later(began, 40_000), left_ms, "player")
    assert partija.state.reserves_ms == tuple(left_ms if each == seat else 30_000 for each in range(4))


def test_a_spent_reserve_stays_spent(partija):
    seat = partija.state.deal.to_move
    partija.wait(25_000)
    partija.move(Cut(1))
    partija.play(lambda state: state.deal.to_move == seat)
    assert deadline(partija.state) == later(partija.at, 25_000)


def test_the_clock_moves_at_the_deadline_and_not_before(partija):
    partija.wait(39_999)
    assert refusal(partija, by_the_clock(partija)) == "not_due"
    partija.wait(1)
    assert refusal(partija, by_the_clock(partija, Cut(15))) == "not_the_clocks_move"
    assert partija.do(by_the_clock(partija))[0].reserve_ms == 0


def test_a_restart_gives_the_move_its_time_afresh(partija):
    partija.wait(500_000)
    assert refusal(partija, RestartClock(1)) == "stale_turn"
    partija.do(RestartClock(0))
    assert deadline(partija.state) == later(partija.at, 40_000)
    assert partija.move(Cut(1))[0].reserve_ms == 30_000


def test_without_a_clock_nothing_is_due():
    partija = OfflinePartija()
    partija.wait(10**9)
    assert refusal(partija, by_the_clock(partija)) == "not_due"
    assert refusal(partija, RestartClock(0)) == "no_clock"


def test_a_stake_brings_a_clock_unless_the_packs_are_arranged():
    assert OfflinePartija(stake=Stake(1, "EUR")).state.terms.clock == Clock(30, 120)
    assert OfflinePartija(stake=Stake(1, "EUR"), packs=EXAMPLE_PACKS).state.terms.clock is None


def test_the_clock_plays_a_whole_partija_without_a_choice(partija):
    lowest_first = [Play(rank + suit) for rank in "789TJQKA" for suit in "CDHS"]
    preferred = [Cut(16), TurnForHighest(), *lowest_first, Pass()]
    while deal := partija.state.in_play:
        expected = next(move for move in preferred if move in legal_moves(deal))
        partija.at = deadline(partija.state)
        assert partija.do(by_the_clock(partija))[0].move == expected
    assert (partija.state.status, deadline(partija.state)) == ("finished", None)
