import random

import pytest
from msgspec.structs import replace

from kingas_domain.bot import Bot, choose_move
from kingas_domain.cards import PACK, as_hand
from kingas_domain.games.legality import legal_moves
from kingas_domain.partija.view import view_of
from kingas_domain.terms import Rules
from tests.domain.bot.matches import against_random
from tests.support.offline import OfflinePartija


def view_for_mover(partija):
    return view_of(partija.state, partija.log[-1], {}, partija.state.deal.to_move)


def with_the_unseen_cards_dealt_anew(state, chance):
    deal = state.deal
    unseen = [card for card in PACK if card not in (*deal.hand, *deal.turned)]
    if deal.phase == "play":
        unseen = [card for card in unseen if any(card in hand for hand in deal.hands)]
    swap = dict(zip(unseen, chance.sample(unseen, len(unseen)), strict=True))

    def swapped(cards):
        return tuple(swap.get(card, card) for card in cards)

    hands = tuple(as_hand(swapped(hand)) for hand in deal.hands)
    deal = replace(
        deal, pack=swapped(deal.pack), hands=hands, just_dealt=tuple(map(swapped, deal.just_dealt))
    )
    return replace(state, deal=deal, secret=replace(state.secret, seeds=(chance.randbytes(32).hex(),) * 13))


@pytest.mark.parametrize("seed", range(6))
def test_four_bots_make_only_honest_moves_whatever_the_cards_that_they_have_not_seen(seed):
    partija = OfflinePartija(seed, players=[None] * 4, rules=Rules(last_trick_penalty=seed % 2 == 1))
    chance = random.Random(seed)
    while deal := partija.state.in_play:
        move = choose_move(partija.state)
        assert move in legal_moves(deal)
        for _ in range(2):
            assert choose_move(with_the_unseen_cards_dealt_anew(partija.state, chance)) == move
        partija.move(move)
    assert partija.state.status == "finished"


def test_one_bot_makes_the_same_moves_from_the_views_of_many_tables():
    bot, partijas = Bot(), [OfflinePartija(seed) for seed in range(3)]
    while playing := [partija for partija in partijas if partija.state.in_play]:
        for partija in playing:
            move = bot(view_for_mover(partija))
            assert move == choose_move(partija.state)
            partija.move(move)


def test_a_bot_that_joins_late_still_makes_legal_moves():
    partija = OfflinePartija(1)
    while deal := partija.state.in_play:
        move = Bot()(view_for_mover(partija))
        assert move in legal_moves(deal)
        partija.move(move)


def test_the_bot_beats_random_players_in_every_deal():
    by_deal = [against_random(seed) for seed in range(1000, 1060)]
    assert min(map(sum, zip(*by_deal, strict=True))) > 0
    assert sum(map(sum, by_deal)) / len(by_deal) > 75


def test_there_is_no_move_when_no_deal_is_in_play():
    with pytest.raises(ValueError, match="No deal"):
        choose_move(OfflinePartija(players=()).state)
