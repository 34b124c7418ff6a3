"""Forged money, rulings, clocks and seats, by someone who holds the signing key."""

import pytest

from kingas_domain.timestamps import later
from tests.domain.proof.forgeries import Forgeries, assert_caught, change, drop
from tests.domain.proof.partijas import cancelled, ruled, shuffled, voided

forgery = Forgeries()


@forgery(shuffled, "outcomes", "`amounts` is [1, -1, 0, 0]")
def changed_amounts(f):
    return change(f.first("partija_settled"), amounts=[1, -1, 0, 0])


@forgery(shuffled, "outcomes", "`amounts`")
def a_changed_stake(f):
    change(f.events[0], stake={"per_point": 100, "currency": "EUR"})
    return f.first("partija_settled")


@forgery(shuffled, "outcomes", "`currency`")
def a_changed_currency(f):
    return change(f.first("partija_settled"), currency="USD")


@forgery(shuffled, "outcomes", "`contestable_until`")
def a_shortened_dispute_window(f):
    return change(f.first("partija_settled"), contestable_until=f.events[-1]["at"])


@forgery(shuffled, "outcomes", "partija_settled event is missing: the record ends")
def a_missing_settlement(f):
    f.events.pop()
    return {"seq": len(f.events) + 1}


@forgery(ruled, "outcomes", "partija_settled event is missing")
def a_ruling_without_its_settlement(f):
    f.events.pop()
    return {"seq": len(f.events) + 1}


@forgery(ruled, "outcomes", "Nothing before it leads")
def a_second_settlement_without_a_ruling(f):
    return drop(f, f.first("dispute_ruled"))


@forgery(shuffled, "outcomes", "Nothing before it leads")
def a_void_without_a_ruling(f):
    return f.insert_after(f.events[-1], "partija_voided", {"deal": None, "seed": None, "pack": None})


@forgery(ruled, "outcomes", "`totals`")
def a_ruling_that_its_settlement_does_not_follow(f):
    change(f.first("dispute_ruled"), scores=[0, 0, -8, 0])
    return f.events[-1]


@forgery(ruled, "moves", "has not been opened")
def a_ruling_without_a_dispute(f):
    return drop(f, f.first("dispute_opened"))


@forgery(ruled, "moves", "cannot rule on its own")
def a_ruling_by_a_player(f):
    return change(f.first("dispute_ruled"), ruled_by="a")


@forgery(ruled, "outcomes", "`deal` is 5")
def a_ruling_on_another_deal(f):
    return change(f.first("dispute_ruled"), deal=5)


@forgery(ruled, "moves", "-100 to 100")
def a_ruling_beyond_the_limit(f):
    return change(f.first("dispute_ruled"), scores=[101, 0, 0, 0])


@forgery(ruled, "moves", "Disputes closed")
def a_dispute_by_a_seat_after_the_window(f):
    for event in f.events[-3:]:
        event["at"] = later(event["at"], 3 * 86_400_000 + 1)
    return change(f.first("dispute_opened"), opened_by="a")


@forgery(shuffled, "moves", "before the seat's time had run out")
def a_clock_move_that_was_not_due(f):
    return change(f.first("card_played", 3), by="clock")


@forgery(shuffled, "moves", "before the seat's time had run out")
def a_clock_move_one_millisecond_early(f):
    move = f.first("card_played", by="clock")
    move["at"] = later(move["at"], -1)
    return move


@forgery(shuffled, "moves", "before the seat's time had run out")
def a_clock_move_that_ignores_a_restart(f):
    move = f.first("card_played", by="clock")
    f.insert_after(f.events[f.events.index(move) - 1], "clock_restarted", {"turn": 50}, at=move["at"])
    return move


@forgery(shuffled, "moves", "did not make the move that the rules give")
def a_clock_move_of_the_servers_choosing(f):
    return change(f.first("card_played", by="clock"), card="AC")


@forgery(ruled, "moves", "before the seat's time had run out")
def a_clock_move_at_a_table_without_a_clock(f):
    return change(f.first("card_played"), by="clock")


@forgery(shuffled, "outcomes", "`deadline`")
def a_dropped_restart(f):
    return drop(f, f.first("clock_restarted"))


@forgery(shuffled, "outcomes", "`reserve_ms`")
def a_stolen_reserve(f):
    return change(f.first("card_played"), reserve_ms=0)


@forgery(shuffled, "moves", "is not a bot's")
def a_players_move_put_down_to_a_bot(f):
    return change(f.first("card_played"), by="bot")


@forgery(shuffled, "chain", "Time goes back")
def time_going_back(f):
    f.events[100]["at"] = later(f.events[99]["at"], -1)
    return f.events[100]


@forgery(shuffled, "outcomes", "time of its cause")
def a_settlement_dated_into_the_next_period(f):
    f.events[-1]["at"] = "2026-02-01T00:00:00.000Z"
    return f.events[-1]


@forgery(shuffled, "chain", "another stream")
def an_event_of_another_partija(f):
    f.events[50]["stream"] = "ab" * 16
    return f.events[50]


@forgery(shuffled, "chain", "unknown field `bonus`")
def an_extra_member(f):
    return change(f.first("partija_settled"), bonus=1)


@forgery(shuffled, "chain", "`rules` is")
def a_house_rule_left_out(f):
    del f.events[0]["data"]["rules"]["false_pass"]
    return f.events[0]


@forgery(shuffled, "chain", "has no secret")
def a_secret_where_none_belongs(f):
    f.first("card_played")["secret"] = {"salt": "0" * 32}
    return f.first("card_played")


@forgery(shuffled, "chain", "not shaped like")
def a_secret_without_salt(f):
    del f.first("cards_dealt")["secret"]["salt"]
    return f.first("cards_dealt")


@forgery(shuffled, "moves", "always has a clock")
def a_stake_without_a_clock(f):
    return change(f.events[0], clock=None)


@forgery(cancelled, "moves", "takes no bots")
def a_bot_at_a_staked_table(f):
    change(f.events[0], stake={"per_point": 1, "currency": "EUR"}, clock={"move_s": 1, "reserve_s": 0})
    return f.first("seat_taken", player=None)


@forgery(cancelled, "moves", "entropy")
def a_bot_that_gives_entropy(f):
    return change(f.first("seat_taken", player=None), entropy="picked")


@forgery(cancelled, "moves", "changes nothing")
def one_player_in_two_seats(f):
    return change(f.first("seat_taken", player=None), player="a")


@forgery(cancelled, "moves", "not been open for a day")
def a_table_expired_early(f):
    return change(f.events[-1], cancelled_by=None)


@forgery(shuffled, "moves", "All four seats are taken")
def a_sitter_swapped_after_the_end(f):
    return f.insert_after(f.events[-1], "seat_taken", {"seat": 0, "player": "z", "entropy": ""})


@forgery(voided, "moves", "not in play")
def a_move_after_a_void(f):
    return f.insert_after(
        f.events[-1], "passed", {"turn": 45, "seat": 0, "by": "player", "false_pass": False}
    )


@pytest.mark.parametrize("case", forgery)
def test_a_forged_table_fails_at_the_right_place(case):
    assert_caught(*case)
