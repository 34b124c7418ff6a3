"""Forged absences, votes and endings, by someone who holds the signing key."""

import pytest

from tests.domain.proof.forgeries import Forgeries, assert_caught, change, drop
from tests.domain.proof.forging import verdict_on
from tests.domain.proof.partijas import left, shuffled

forgery = Forgeries()


@forgery(shuffled, "moves", "can be marked away only once")
def a_seat_marked_away_while_it_was_playing(f):
    return f.insert_after(f.first("trick_taken"), "seat_went_away", {"seat": 0, "marked_by": 1})


@forgery(left, "moves", "before the seat's time had run out")
def moves_for_a_seat_that_never_left(f):
    drop(f, f.first("seat_went_away"))
    return f.first("card_played", seat=3, by="clock")


@forgery(left, "moves", "the clock moves for an away seat")
def a_move_of_the_servers_own_choice_at_a_stake(f):
    return change(f.first("card_played", seat=3, by="clock"), by="bot")


@forgery(left, "moves", "must come back first")
def a_move_in_the_name_of_an_away_seat(f):
    return change(f.first("card_played", seat=3, by="clock"), by="player")


@forgery(left, "outcomes", "Nothing before it leads")
def an_ending_that_lacks_a_vote(f):
    return drop(f, f.all("vote_cast")[-1])


@forgery(left, "moves", "not yet 14 days old")
def an_idle_ending_of_a_partija_in_play(f):
    return change(drop(f, f.all("vote_cast")[-1]), cause="idle")


@forgery(left, "moves", "can only vote")
def an_ending_by_one_seat(f):
    return change(drop(f, f.all("vote_cast")[-1]), cause="admin", ended_by="a")


@forgery(left, "outcomes", "partija_ended event is missing")
def a_unanimous_vote_that_is_ignored(f):
    del f.events[-2:]
    return {"seq": len(f.events) + 1}


@forgery(left, "shuffle", "not the one that the server committed to")
def another_seed_for_the_unfinished_deal(f):
    return change(f.first("partija_ended"), seed="ab" * 32)


@forgery(left, "outcomes", "`amounts`")
def a_leaver_let_off(f):
    return change(f.events[-1], amounts=[0, 0, 0, 0])


@pytest.mark.parametrize("case", forgery)
def test_it_is_caught(case):
    assert_caught(*case)


def test_the_verdict_says_who_left_and_how_it_ended():
    verdict = verdict_on(left())
    assert "The partija was ended early, by a vote. Deal 3 counts for nothing." in verdict.notes
    assert "Seat 3 was away at the end." in verdict.notes
    moves = verdict.checks[3].detail
    assert "for seats that were away" in moves
    assert "never before time ran out" not in moves
