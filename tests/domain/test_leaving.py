import random
from contextlib import suppress

import pytest

from kingas_domain.errors import Refusal
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Cut
from kingas_domain.partija import commands as c
from kingas_domain.partija import events as e
from kingas_domain.partija.clock import deadline
from kingas_domain.partija.due import due_at, is_servers_turn
from kingas_domain.partija.evolve import fold
from kingas_domain.partija.leaving import IDLE_MS, MOST_CHANGES_OF_MIND
from kingas_domain.partija.replay import steps
from kingas_domain.terms import Clock
from kingas_domain.timestamps import later
from tests.domain.proof.forging import record_of, verdict_on
from tests.domain.proof.partijas import CENT, in_deal, let_the_clock_move, rule, until_turn, vote
from tests.domain.refusals import refusal
from tests.support.offline import OfflinePartija


def leave(partija, *seats):
    for seat in seats:
        partija.do(c.MarkAway(seat, seat))
    return partija


def mover_and_other(partija):
    seat = partija.state.deal.to_move
    return seat, (seat + 1) % 4


def test_under_a_clock_a_seat_can_be_marked_only_while_its_latest_move_is_the_clocks():
    partija = OfflinePartija(clock=Clock(300, 0))
    seat, other = mover_and_other(partija)
    partija.wait(200_000)
    assert refusal(partija, c.MarkAway(seat, other)) == "too_early"
    let_the_clock_move(partija)
    assert [mark.seat for mark in partija.view(other).markable] == [seat]
    partija.play(lambda state: state.deal.to_move == seat).move_at_random()
    assert refusal(partija, c.MarkAway(seat, other)) == "too_early"
    let_the_clock_move(partija.play(lambda state: state.deal.to_move == seat))
    assert partija.do(c.MarkAway(seat, other)) == [e.SeatWentAway(seat, other)]


def test_without_a_clock_a_seat_can_be_marked_after_two_minutes_of_its_own_turn():
    partija = OfflinePartija()
    seat, other = mover_and_other(partija)
    partija.wait(119_999)
    assert refusal(partija, c.MarkAway(seat, other)) == "too_early"
    partija.wait(1)
    assert refusal(partija, c.MarkAway(other, seat)) == "too_early"
    assert partija.do(c.MarkAway(seat, other)) == [e.SeatWentAway(seat, other)]


def test_a_seat_that_has_come_back_cannot_be_marked_for_the_moves_made_while_it_was_away():
    partija = OfflinePartija(stake=CENT).play(until_turn(5))
    seat, other = mover_and_other(partija)
    let_the_clock_move(partija)
    leave(partija, seat).play(lambda state: state.turn == 14).do(c.ComeBack(seat))
    assert refusal(partija, c.MarkAway(seat, other)) == "too_early"


@pytest.mark.parametrize(("stake", "right", "wrong"), [(CENT, "clock", "bot"), (None, "bot", "clock")])
def test_the_clocks_rule_moves_for_an_away_seat_at_a_stake_and_otherwise_the_bot(stake, right, wrong):
    partija = OfflinePartija(stake=stake, clock=Clock()).play(in_deal(2))
    turn = partija.state.turn
    seat, _ = mover_and_other(partija)
    leave(partija, seat)
    assert (is_servers_turn(partija.state), partija.view(seat).legal_moves) == (True, ())
    assert refusal(partija, c.MakeMove(turn, seat, Cut(16))) == "seat_away"
    assert refusal(partija, c.MakeMove(turn, seat, Cut(16), wrong)) == "wrong_mover"
    if stake:
        assert refusal(partija, c.MakeMove(turn, seat, Cut(3), right)) == "not_the_clocks_move"
    assert partija.move(Cut(16), right)[0].reserve_ms == 120_000


def test_a_seat_is_shown_the_moves_made_for_it_until_it_moves_itself():
    partija = leave(OfflinePartija(), 2).play(in_deal(2))
    partija.do(c.ComeBack(2))
    made = [each.data for each in partija.log if isinstance(each.data, e.Moved) and each.data.seat == 2]
    assert len(made) >= 8
    assert [(m.deal, m.turn, m.move, m.by) for m in partija.view(2).missed] == [
        (1, moved.turn, moved.move, "bot") for moved in made
    ]
    assert partija.view(1).missed == partija.view(None).missed == ()
    partija.play(lambda state: state.deal.to_move == 2).move_at_random()
    assert partija.view(2).missed == ()


def test_while_every_person_is_away_nothing_moves_and_no_time_runs():
    partija = leave(OfflinePartija(players=("a", None, "c", None), clock=Clock()), 0, 2)
    state = partija.state
    assert (state.status, deadline(state), is_servers_turn(state)) == ("playing", None, False)
    assert refusal(partija, c.MakeMove(0, state.deal.to_move, Cut(16), "bot")) == "paused"
    partija.wait(3_600_000)
    partija.do(c.ComeBack(0))
    partija.do(c.ComeBack(2))
    assert deadline(partija.state) == later(partija.at, 150_000)


def test_going_away_and_coming_back_wins_no_time_while_others_wait():
    partija = OfflinePartija(stake=CENT)
    seat, due = partija.state.deal.to_move, deadline(partija.state)
    partija.wait(100_000)
    leave(partija, seat).do(c.ComeBack(seat))
    assert deadline(partija.state) == due


def test_the_last_vote_settles_on_the_deals_scored_and_reveals_the_deal_in_play_alone():
    partija = OfflinePartija(stake=CENT).play(in_deal(3, turns=6))
    before = vote(leave(partija, 3), 0, 1).state
    assert (before.status, before.is_revealed(3)) == ("playing", False)
    _, ended, settled = partija.do(c.VoteToEnd(2))
    assert ended == e.PartijaEnded("vote", None, 3, before.secret.seeds[3], before.deal.pack)
    assert settled.totals == tuple(a + b for a, b in zip(*before.scores, strict=True))
    assert settled.amounts == tuple(4 * total - sum(settled.totals) for total in settled.totals)
    view = partija.view(0)
    assert (view.status, view.ended, view.away, view.to_move) == ("finished", "vote", (3,), None)
    assert [partija.state.is_revealed(deal) for deal in (3, 4)] == [True, False]
    assert (partija.do(c.VoteToEnd(2)), due_at(partija.state)) == ([], None)
    assert refusal(partija, c.ComeBack(3)) == refusal(partija, c.WithdrawVote(0)) == "not_playing"


def test_a_vote_can_be_taken_back_and_lapses_with_the_deal():
    partija = vote(OfflinePartija(), 0, 1, 2)
    partija.do(c.WithdrawVote(1))
    assert vote(partija, 3).state.votes == (0, 2, 3)
    assert vote(partija.play(in_deal(2)), 1).state.votes == (1,)


def test_whoever_votes_and_then_leaves_has_no_vote_and_is_away_at_the_end():
    partija = vote(leave(vote(OfflinePartija(), 0), 0), 1, 2)
    assert (partija.state.status, partija.state.votes) == ("playing", (1, 2))
    assert refusal(partija, c.VoteToEnd(0)) == "seat_away"
    assert (vote(partija, 3).state.status, partija.state.away) == ("finished", (0,))


def test_the_partija_ends_when_the_only_one_who_has_not_voted_leaves():
    state = leave(vote(OfflinePartija(), 0, 1, 2), 3).state
    assert (state.status, state.away) == ("finished", (3,))


def test_an_away_seat_marks_nobody_and_a_bot_is_never_away():
    partija = OfflinePartija()
    seat, other = mover_and_other(partija)
    leave(partija, other).wait(120_000)
    assert refusal(partija, c.MarkAway(seat, other)) == "seat_away"
    bots = OfflinePartija(players=("a", None, None, None)).play(lambda state: state.deal.to_move == 1)
    bots.wait(120_000)
    assert refusal(bots, c.MarkAway(1, 0)) == "too_early"
    assert vote(bots, 0).state.status == "finished"


def test_only_a_move_puts_off_the_idle_end():
    partija = leave(OfflinePartija().play(in_deal(2)), 0, 1, 2, 3)
    partija.wait(IDLE_MS - 1)
    for seat in range(4):
        partija.do(c.ComeBack(seat))
    assert refusal(partija, c.End(None)) == "not_due"
    partija.wait(1)
    assert due_at(partija.state, exact=True) == partija.at
    assert partija.do(c.End(None))[0].cause == "idle"


def test_the_due_time_of_a_partija_without_a_clock_stays_the_same_all_day():
    partija, seen = OfflinePartija(), set()
    partija.play(lambda state: seen.add(due_at(state)))
    assert seen == {"2026-01-19T00:00:00.000Z"}


def test_a_seat_that_has_used_up_its_changes_of_mind_can_still_leave():
    partija = OfflinePartija()
    for _ in range(MOST_CHANGES_OF_MIND):
        vote(partija, 0).do(c.WithdrawVote(0))
    assert refusal(vote(partija, 0), c.WithdrawVote(0)) == "too_many"
    assert refusal(leave(partija, 0), c.ComeBack(0)) == "too_many"


def test_after_an_early_end_a_scored_deal_can_be_adjusted_and_the_unfinished_one_voided():
    partija = vote(OfflinePartija(stake=CENT).play(in_deal(2, turns=5)), 0, 1, 2, 3)
    assert rule(partija, 1, "adjusted", (0, -8, 0, 0)).state.settled.amounts == (8, -24, 8, 8)
    assert refusal(partija, c.OpenDispute("a", 3, None, "")) == "not_scored"
    [opened] = partija.do(c.OpenDispute("a", 2, partija.state.turn, "I was there"))
    assert refusal(partija, c.Rule(opened.dispute, "arbiter", "adjusted", (0,) * 4, "")) == "not_scored"
    assert partija.do(c.Rule(opened.dispute, "arbiter", "void", None, ""))[1] == e.PartijaVoided(
        None, None, None
    )
    assert verdict_on(record_of(partija)).status == "void"


def test_a_replay_marks_the_moves_made_for_an_away_seat_and_its_last_frame_is_settled():
    partija = OfflinePartija(stake=CENT).play(in_deal(2))
    left_at = partija.state.turn
    vote(leave(partija, 1).play(in_deal(2, turns=9)), 0, 2, 3)
    *moves, last = steps(partija.log, partija.state.secret)
    assert [step.move.away for step in moves] == [
        step.move.seat == 1 and step.state.turn >= left_at for step in moves
    ]
    assert (last.move, last.state, last.head) == (None, partija.state, partija.head)


def test_a_rematch_gives_each_player_their_old_seat_and_nobody_else_any():
    table = OfflinePartija(players=())
    table.do(c.ReserveSeats("0" * 32, ("a", None, "c", "d")))
    assert refusal(table, c.TakeSeat("x")) == refusal(table, c.TakeSeat("c", 0)) == "seat_reserved"
    assert [table.do(c.TakeSeat(player))[0].seat for player in ("d", None)] == [3, 1]
    assert refusal(table, c.TakeSeat(None)) == "seat_reserved"
    assert refusal(OfflinePartija(), c.OfferRematch(0, table.state.id)) == "not_finished"


@pytest.mark.parametrize("seed", range(12))
def test_any_coming_going_and_voting_folds_to_the_same_state_and_verifies(seed):
    dice = random.Random(seed)
    partija = OfflinePartija(seed, stake=CENT if seed % 2 else None, clock=Clock() if seed % 3 else None)
    while (state := partija.state).status == "playing" and state.turn < 40 + 12 * seed:
        seat = dice.randrange(4)
        if dice.random() < 0.15 or state.paused:
            asked = [
                c.MarkAway(seat, dice.choice([seat, 0])),
                c.ComeBack(seat),
                c.VoteToEnd(seat),
                c.WithdrawVote(seat),
                c.Resume(),
            ]
            partija.wait(200_000 if state.resumes_at else 0)
            with suppress(Refusal):
                partija.do(dice.choice(asked))
        elif state.must_move_itself(state.deal.to_move) and is_servers_turn(state):
            partija.do(c.Abandon("first_move"))
        elif state.terms.clock and state.turn > 4 and not is_servers_turn(state) and dice.random() < 0.1:
            let_the_clock_move(partija)
        else:
            assert legal_moves(state.deal)
            partija.move_at_random()
        assert not set(partija.state.votes) & set(partija.state.away)
    assert fold(partija.log, partija.state.secret) == partija.state
    assert verdict_on(record_of(partija)).failure is None
