"""Partijas that between them hold every type of event."""

from functools import cache

from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.partija.clock import clock_move, deadline
from kingas_domain.partija.commands import Cancel, LeaveSeat, MarkAway, RestartClock, TakeSeat, VoteToEnd
from kingas_domain.terms import Clock, Stake
from tests.domain.proof.forging import record_of
from tests.support.offline import PLAYERS, OfflinePartija, example_partija

CENT = Stake(1, "EUR")


def rule(partija, deal, outcome, scores=None):
    [opened] = partija.do(OpenDispute("arbiter", deal, None, "Nutrūko ryšys"))
    partija.do(Rule(opened.dispute, "arbiter", outcome, scores, "Peržiūrėta"))
    return partija


def let_the_clock_move(partija):
    partija.at = deadline(partija.state)
    partija.move(clock_move(partija.state.deal), by="clock")


def until_turn(turn):
    return lambda state: state.turn == turn


def in_deal(number, turns=0):
    return lambda state: state.deal.number == number and state.turn >= state.deal.first_turn + turns


def vote(partija, *seats):
    for seat in seats:
        partija.do(VoteToEnd(seat))
    return partija


@cache
def shuffled():
    """Staked and clocked: someone leaves before play, the clock restarts at turn 40 and moves at turn 50."""
    partija = OfflinePartija(7, players=("x",), stake=CENT, clock=Clock(5, 10))
    partija.do(LeaveSeat(0, "x"))
    for player in PLAYERS:
        partija.do(TakeSeat(player, entropy=f"from-{player}"))
    partija.play(until_turn(40))
    partija.wait(60_000)
    partija.do(RestartClock(40))
    let_the_clock_move(partija.play(until_turn(50)))
    return record_of(partija.play())


@cache
def ruled():
    """The example at a cent a point. Its deal 6 is then ruled against seat 1."""
    return record_of(rule(example_partija(stake=CENT), 6, "adjusted", (0, -8, 0, 0)))


@cache
def voided():
    return record_of(rule(OfflinePartija(3).play(until_turn(45)), 2, "void"))


@cache
def unfinished():
    """Five tricks into deal 9."""
    partija = OfflinePartija(5, clock=Clock())
    return record_of(partija.play(lambda state: state.deal.number == 9 and len(state.deal.tricks) == 5))


@cache
def cancelled():
    partija = OfflinePartija(2, players=("a", None))
    partija.do(Cancel("opener"))
    return record_of(partija)


@cache
def left():
    """Staked: seat 3 goes away in deal 2, and the others end the partija in deal 3."""
    partija = OfflinePartija(11, stake=CENT).play(in_deal(2, turns=3))
    partija.do(MarkAway(3, 3))
    return record_of(vote(partija.play(in_deal(3, turns=7)), 0, 1, 2))


EVERY_KIND = (left, shuffled, ruled, voided, unfinished, cancelled)
