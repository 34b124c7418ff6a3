"""The notice that ends a pause, the first move that nobody else may make, and a restore."""

import pytest

from kingas_domain.games.moves import Cut
from kingas_domain.partija import commands as c
from kingas_domain.partija import events as e
from kingas_domain.partija.clock import clock_move, deadline
from kingas_domain.partija.due import due_at, is_servers_turn
from kingas_domain.partija.evolve import NOTICE_MS
from kingas_domain.partija.replay import steps
from kingas_domain.screening.first_moves import MissedStart, causers
from kingas_domain.terms import Clock
from kingas_domain.timestamps import later
from tests.domain.proof.forging import Forgery, record_of, verdict_on
from tests.domain.proof.partijas import CENT, in_deal, let_the_clock_move, until_turn, vote
from tests.domain.refusals import refusal
from tests.domain.test_leaving import leave
from tests.support.offline import OfflinePartija


def first_one_back(**terms):
    partija = leave(OfflinePartija(**{"stake": CENT} | terms).play(in_deal(2, turns=3)), 0, 1, 2, 3)
    partija.wait(3_600_000)
    partija.do(c.ComeBack(seat := partija.state.deal.to_move))
    return partija, seat


@pytest.mark.parametrize("stake", [CENT, None])
def test_during_the_notice_nothing_moves_and_nobody_can_end_it(stake):
    partija, seat = first_one_back(stake=stake)
    state, until = partija.state, later(partija.at, 600_000)
    view = partija.view(seat)
    assert (view.resumes_at, due_at(state)) == (until, until)
    assert (view.legal_moves, view.markable, view.deadline, is_servers_turn(state)) == ((), (), None, False)
    partija.wait(NOTICE_MS - 1)
    for command in (c.MakeMove(state.turn, seat, clock_move(state.deal)), c.VoteToEnd(seat), c.End("admin")):
        assert refusal(partija, command) == "paused"
    assert refusal(partija, c.Resume()) == "not_due"
    partija.wait(1)
    partija.do(c.Resume())
    assert deadline(partija.state) == (stake and later(until, 150_000))
    assert verdict_on(record_of(vote(partija, seat))).status == "finished"


def test_the_others_coming_back_neither_shortens_nor_lengthens_it_until_the_last_does():
    partija, seat = first_one_back()
    until, (*others, last) = partija.state.resumes_at, partija.state.away
    for other in others:
        partija.wait(1000)
        partija.do(c.ComeBack(other))
        assert refusal(partija, c.MarkAway(seat, other)) == "too_early"
    leave(partija, seat).do(c.ComeBack(seat))
    assert partija.state.resumes_at == until
    partija.do(c.ComeBack(last))
    assert (partija.state.resumes_at, deadline(partija.state)) == (None, later(partija.at, 150_000))


def test_a_notice_cannot_be_run_down_from_afar():
    partija, seat = first_one_back()
    leave(partija, seat).wait(NOTICE_MS)
    assert refusal(partija, c.Resume()) == "not_due"
    partija.do(c.ComeBack(seat))
    assert partija.state.resumes_at == later(partija.at, NOTICE_MS)


def test_one_person_among_bots_needs_no_notice():
    partija = leave(OfflinePartija(players=("a", None, None, None)), 0)
    partija.do(c.ComeBack(0))
    assert not partija.state.paused


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("how", ["late", "away"])
def test_a_missed_first_move_voids_a_staked_partija(turn, how):
    partija = OfflinePartija(stake=CENT, clock=Clock(1, 0))
    partija.play(lambda state: len(state.yet_to_move) == 4 - turn and state.deal.to_move in state.yet_to_move)
    deal = partija.state.deal
    assert refusal(partija, c.Abandon("first_move")) == "not_due"
    if how == "away":
        leave(partija, deal.to_move)
    else:
        partija.wait(1000)
    by_the_clock = c.MakeMove(partija.state.turn, deal.to_move, clock_move(deal), "clock")
    assert refusal(partija, by_the_clock) == "wrong_mover"
    assert partija.do(c.Abandon("first_move"))[0] == e.PartijaAbandoned("first_move", deal.to_move)
    verdict = verdict_on(record_of(partija))
    assert (verdict.status, verdict.settlement) == ("void", None)
    assert f"Seat {deal.to_move} missed its first move" in verdict.notes[1]
    assert list(steps(partija.log, partija.state.secret))[-1].state == partija.state


def test_nothing_else_lets_a_loser_have_it_voided():
    moved = OfflinePartija(stake=CENT).play(until_turn(5))
    leave(moved, moved.state.deal.to_move)
    assert refusal(moved, c.Abandon("first_move")) == "not_due"
    assert refusal(leave(OfflinePartija(stake=CENT), 0, 1, 2, 3), c.Abandon("first_move")) == "paused"
    assert refusal(leave(OfflinePartija(), 0, 1, 2), c.Abandon("restore")) == "no_stake"
    assert refusal(OfflinePartija(stake=CENT).play(), c.Abandon("restore")) == "not_playing"


def test_an_old_table_keeps_the_old_rules_until_its_log_says_otherwise():
    partija = OfflinePartija(stake=CENT, safeguarded=False)
    assert b"safeguarded" not in partija.sealed[0].body
    let_the_clock_move(partija)
    leave(partija, 0, 1, 2, 3).do(c.ComeBack(0))
    assert not partija.state.paused
    partija.do(c.Safeguard())
    leave(partija, 0).do(c.ComeBack(0))
    assert partija.state.paused
    assert verdict_on(record_of(partija)).ok


def test_the_verifier_refuses_under_the_new_rules_what_it_accepts_under_the_old():
    clocked = OfflinePartija(stake=CENT, safeguarded=False)
    clocked.at = deadline(clocked.state)
    clocked.move(Cut(16), "clock")
    ended, seat = first_one_back(safeguarded=False)
    for partija, why in ((clocked, "never makes a seat's first move"), (vote(ended, seat), "is paused")):
        forgery = Forgery(record_of(partija))
        assert forgery.verdict().ok
        forgery.events[0]["data"]["safeguarded"] = True
        assert why in forgery.verdict().failure.detail


def test_screening_counts_those_who_stay_away_and_those_who_start_on_them():
    missed = [MissedStart(f"p{n}", absent, "cheat") for n, absent in enumerate(["a", "b", "a", "cheat"])]
    found = [(it.player, it.absent, it.started, it.flagged) for it in causers(missed)]
    assert found == [("cheat", 1, 3, True), ("a", 2, 0, False), ("b", 1, 0, False)]
