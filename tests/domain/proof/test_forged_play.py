"""Forged cards, moves and scores, by someone who holds the signing key."""

import pytest

from kingas_domain.cards import PACK
from tests.domain.proof.forgeries import Forgeries, assert_caught, change, drop
from tests.domain.proof.partijas import ruled, shuffled, unfinished, voided

forgery = Forgeries()


def revoke(forged, deal):
    """Swap a card that followed suit with a card of another suit that its seat laid later."""
    plays = forged.all("card_played", deal)
    for index, play in enumerate(plays):
        led, data = plays[index - index % 4]["data"]["card"][1], play["data"]
        for other in (each["data"] for each in plays[index:]):
            if index % 4 and other["seat"] == data["seat"] and data["card"][1] == led != other["card"][1]:
                data["card"], other["card"] = other["card"], data["card"]
                return play
    raise AssertionError("The deal has no card to revoke with.")


@forgery(shuffled, "outcomes", "`scores`")
def changed_scores(f):
    return change(f.first("deal_scored", 4), scores=[0, 0, 0, 0])


@forgery(shuffled, "outcomes", "`charges[1]`")
def a_charge_moved_to_another_turn(f):
    f.first("deal_scored", 9)["data"]["charges"][1]["turn"] += 1
    return f.first("deal_scored", 9)


@forgery(shuffled, "outcomes", "In trick_taken, `seat`")
def a_changed_trick_winner(f):
    trick = f.first("trick_taken", 3)
    return change(trick, seat=(trick["data"]["seat"] + 1) % 4)


@forgery(shuffled, "outcomes", "`trump`")
def a_changed_trump(f):
    fixed = f.first("trump_fixed", 10)
    return change(fixed, trump="S" if fixed["data"]["trump"] != "S" else "H")


@forgery(shuffled, "outcomes", "`count`")
def a_changed_count(f):
    return change(f.first("card_played", 7), count=99)


@forgery(ruled, "outcomes", "`charges")
def a_changed_house_rule(f):
    f.events[0]["data"]["rules"]["last_trick_penalty"] = True
    scored = f.first("deal_scored", 1)
    scored["data"]["scores"][f.all("trick_taken", 1)[-1]["data"]["seat"]] -= 1
    return scored


@forgery(shuffled, "shuffle", "give another pack")
def a_changed_cut(f):
    cut = f.first("pack_cut", 5)
    change(cut, at=cut["data"]["at"] % 31 + 1)
    return f.first("deal_scored", 5)


@forgery(shuffled, "moves", "does not hold that card")
def a_changed_cut_with_its_pack_and_no_hands_shown(f):
    cut, scored = f.without_secrets().first("pack_cut", 1), f.first("deal_scored", 1)
    pack, old = scored["data"]["pack"], cut["data"]["at"]
    shift = 3 if old < 29 else -3
    change(cut, at=old + shift)
    pack = change(scored, pack=pack[shift:] + pack[:shift])["data"]["pack"]
    assert f.first("card_played")["data"]["card"] not in pack[:3] + pack[12:15] + pack[24:26]
    return f.first("card_played")


@forgery(shuffled, "shuffle", "players' entropy")
def changed_entropy(f):
    change(f.first("seat_taken", player="b"), entropy="other")
    return f.first("partija_started")


@forgery(shuffled, "shuffle", "first dealer")
def a_changed_lot(f):
    started = f.first("partija_started")
    return change(started, first_dealer=(started["data"]["first_dealer"] + 1) % 4)


@forgery(ruled, "shuffle", "not the one that was arranged")
def a_changed_arranged_dealer(f):
    return change(f.first("partija_started"), first_dealer=1)


@forgery(ruled, "shuffle", "not the one that was arranged")
def a_changed_arranged_pack(f):
    return change(f.first("deal_scored", 2), pack=list(PACK))


@forgery(shuffled, "shuffle", "hands dealt")
def changed_hands(f):
    dealt = f.first("cards_dealt", 2)
    hands = dealt["secret"]["hands"]
    hands[0][0], hands[1][0] = hands[1][0], hands[0][0]
    return dealt


@forgery(voided, "shuffle", "hands dealt")
def changed_hands_in_a_voided_deal(f):
    f.first("cards_dealt", 2)["secret"]["hands"].reverse()
    return f.first("cards_dealt", 2)


@forgery(shuffled, "shuffle", "not the one that the server committed to")
def another_seed(f):
    return change(f.first("deal_scored", 3), seed="ab" * 32)


@forgery(shuffled, "shuffle", "not 32 bytes")
def a_withheld_seed(f):
    return change(f.first("deal_scored", 3), seed="")


@forgery(voided, "outcomes", "`deal` is null")
def a_void_that_withholds_its_deal(f):
    return change(f.first("partija_voided"), deal=None, seed=None, pack=None)


@forgery(shuffled, "shuffle", "id does not come from")
def a_changed_commitment(f):
    f.events[0]["data"]["commitments"][12] = "ab" * 32
    return f.events[0]


@forgery(shuffled, "shuffle", "13 different")
def one_seed_for_two_deals(f):
    f.events[0]["data"]["commitments"][2] = f.events[0]["data"]["commitments"][1]
    return f.events[0]


@forgery(shuffled, "shuffle", "Seed 0")
def an_opening_secret_with_other_seeds(f):
    f.events[0]["secret"] = {"salt": "0" * 32, "seeds": ["ab" * 32] * 13}
    return f.events[0]


@forgery(shuffled, "shuffle", "not partija_opened")
def a_dropped_opening(f):
    return drop(f, f.events[0])


@forgery(shuffled, "moves", "revoke")
def a_revoke(f):
    return revoke(f, 2)


@forgery(unfinished, "moves", "revoke")
def a_revoke_in_the_deal_in_play(f):
    return revoke(f, 9)


@forgery(unfinished, "moves", "does not hold that card")
def a_card_laid_twice_in_the_deal_in_play(f):
    plays = f.all("card_played", 9)
    return change(plays[-4], card=plays[0]["data"]["card"])


@forgery(unfinished, "outcomes", "cannot have turned")
def too_few_cards_turned_in_the_deal_in_play(f):
    change(f.first("trump_requested"), request={"type": "turn_for_highest"})
    return f.first("trump_fixed")


@forgery(unfinished, "outcomes", "one pack")
def a_card_in_two_hands_of_the_deal_in_play(f):
    dealt = f.all("cards_dealt", 9)[0]
    dealt["secret"] = {"salt": "0" * 32, "hands": [["AS"] * count for count in dealt["data"]["counts"]]}
    return dealt


@forgery(shuffled, "moves", "a move is missing")
def a_dropped_move(f):
    return drop(f, f.all("card_played", 4)[5])


@forgery(shuffled, "moves", "a move is missing")
def a_dropped_move_that_completed_a_trick(f):
    return drop(f, f.all("card_played", 4)[7])


@forgery(shuffled, "shuffle", "nobody has cut")
def a_dropped_cut(f):
    return drop(f, f.first("pack_cut", 6))


@forgery(shuffled, "outcomes", "deal_scored event is missing")
def a_deal_left_unscored_to_hide_its_seed(f):
    return drop(f, f.first("deal_scored", 3))


@pytest.mark.parametrize("case", forgery)
def test_forged_play_fails_at_the_right_place(case):
    assert_caught(*case)
