import random
from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

from kingas_domain.analysis.choices import CODES
from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bits import bits_of
from kingas_domain.analysis.core.bot.choice import bot_move
from kingas_domain.analysis.core.playouts import mean_scores
from kingas_domain.analysis.core.unseen import WAYS, count_deals, deal_after_three, deal_unseen
from kingas_domain.bot import choose_move
from kingas_domain.cards import PACK
from kingas_domain.games.legality import legal_moves
from kingas_domain.terms import Rules
from tests.domain.analysis import brute_force
from tests.domain.analysis.played import choices_in, played

EVERY_DEAL = pytest.mark.parametrize("number", range(1, 13))
SEEDS = range(6)


def endings(number, unseen):
    for choice, states in choices_in(number, SEEDS):
        deal = states[-1].deal
        if deal.phase == "play" and sum(deal.cards_left) - len(deal.hand) <= unseen:
            yield choice, states


@EVERY_DEAL
def test_the_core_has_the_domains_legal_moves_and_scores(number):
    for choice, states in choices_in(number, SEEDS):
        assert tuple(at.MOVES[option] for option in choice.options) == legal_moves(states[-1].deal)
    for deal in (played(seed)[1][number - 1] for seed in SEEDS):
        position = at.opening(number, deal.dealer, deal.pack, deal.rules)
        for turn in deal.turns:
            assert (position[at.MOVER], position[at.OVER]) == (turn.seat, False)
            at.play(position, CODES[turn.move])
        assert position[at.OVER]
        assert tuple(at.score(position, seat) for seat in range(4)) == deal.scores


@EVERY_DEAL
def test_the_compiled_bot_always_makes_the_bots_move(number):
    moves = [
        (at.MOVES[bot_move(position)], choose_move(states[-1]))
        for (_, position, _), states in choices_in(number, range(20))
    ]
    assert len(moves) > 100
    assert [(compiled, plain) for compiled, plain in moves if compiled != plain] == []


@EVERY_DEAL
def test_each_deal_that_fits_has_exactly_one_number(number):
    checked = 0
    for (_, position, _), states in endings(number, unseen=8):
        ways, numbered = np.zeros(WAYS, np.int64), []
        for index in range(count_deals(position, ways)):
            deal_unseen(position, ways, index)
            numbered.append(tuple(position[at.HAND : at.HAND + 4]))
        fitting = [tuple(map(bits_of, hands)) for hands in brute_force.deals_that_fit(states)]
        assert sorted(numbered) == sorted(fitting)
        checked += 1
    assert checked >= 2


@EVERY_DEAL
def test_an_ending_is_the_exact_mean_over_the_deals_that_fit(number):
    checked = 0
    for (_, position, options), states in endings(number, unseen=5):
        state = states[-1]
        deals = [replace(state.deal, hands=hands) for hands in brute_force.deals_that_fit(states)]
        moves = [at.MOVES[at.stand_in(position, option)] for option in options]
        wanted = [
            [brute_force.played_out(replace(state, deal=deal), move) for deal in deals] for move in moves
        ]
        means = mean_scores(position, options, 1000)
        assert means.scores == pytest.approx(np.mean(wanted, axis=1))
        assert not means.errors.any()
        checked += 1
    assert checked


def test_samples_miss_the_exact_mean_by_their_standard_error():
    misses = []
    for number in range(1, 13):
        for (turn, position, options), _ in choices_in(number, SEEDS):
            if 400 < count_deals(position, np.zeros(WAYS, np.int64)) <= 2000 and not position[at.FIRST_THREE]:
                exact, sampled = mean_scores(position, options, 2000), mean_scores(position, options, 400)
                if sampled.errors[0]:
                    misses.append((sampled.scores - exact.scores)[0, turn.seat] / sampled.errors[0])
    assert len(misses) > 50
    assert abs(np.mean(misses)) < 0.25
    assert 0.8 < np.std(misses) < 1.25


def test_before_the_request_every_unseen_card_is_as_likely_in_every_place():
    position, places, samples = at.opening(9, 3, PACK, Rules()), Counter(), 2900
    for chance in random.Random(0).sample(range(2**60), samples):
        deal_after_three(position, chance)
        hands, packet = position[at.HAND : at.HAND + 4].tolist(), position[at.PACKET : at.PACKET + 3].tolist()
        assert [hand.bit_count() for hand in hands] == [8] * 4
        assert sum(hands) == 2**32 - 1
        assert {0, 1, 2, *packet} <= {*at.members(hands[0])}
        places.update(enumerate(packet))
        places.update((3 + seat, card) for seat in (1, 2, 3) for card in at.members(hands[seat]))
    assert len(places) == 6 * 29
    for (place, _), seen in places.items():
        due = samples / 29 * (1 if place < 3 else 8)
        assert abs(seen - due) < 4 * due**0.5


@EVERY_DEAL
def test_nothing_that_the_mover_cannot_see_changes_a_figure(number):
    moved = 0
    for (_, position, options), _ in choices_in(number, range(2)):
        other, ways = position.copy(), np.zeros(WAYS, np.int64)
        if position[at.FIRST_THREE]:
            deal_after_three(other, 1)
        else:
            deal_unseen(other, ways, count_deals(other, ways) // 3)
        moved += (other != position).any()
        here, there = mean_scores(position, options, 30), mean_scores(other, options, 30)
        assert (here.scores == there.scores).all()
        assert (here.errors == there.errors).all()
    assert moved > 5
