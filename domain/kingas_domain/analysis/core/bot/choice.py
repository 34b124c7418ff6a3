"""The bot's move in any position."""

import numpy as np

from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bits import highest, lowest
from kingas_domain.analysis.core.bot.count import count_card
from kingas_domain.analysis.core.bot.penalties import last_two_cost, penalty_cost, sweep_chance
from kingas_domain.analysis.core.bot.rows import rows_card
from kingas_domain.analysis.core.bot.trumps import request, trump_gain
from kingas_domain.analysis.core.compiling import Ints, compiled, inner
from kingas_domain.bot.sweep import WORTH_STARTING, WORTH_TRYING
from kingas_domain.bot.ties import TIE


@inner
def _trick_card(position: Ints, cards: int, hand: int, unseen: int) -> int:
    number, own = position[at.NUMBER], position[at.TAKEN + position[at.MOVER]]
    costly = at.PENALTY_CARDS[number]
    taken = position[at.TAKEN] + position[at.TAKEN + 1] + position[at.TAKEN + 2] + position[at.TAKEN + 3]
    may_sweep = number <= at.NO_QUEENS and own == taken
    best, least, preferred = 0, np.inf, 0
    sweeper, likeliest = -1, WORTH_TRYING if own else WORTH_STARTING
    while cards:
        # Equivalent cards are judged once.
        low = lowest(cards)
        card = at.stand_in(position, low)
        cards &= -2 << card
        preference = card & 7
        if number >= at.FIRST_TRUMPS:
            card, preference = low, -(low & 7)
            cost = -trump_gain(position, card, hand, unseen)
        elif number == at.NO_LAST_TWO:
            cost = last_two_cost(position, card, hand, unseen)
        else:
            cost = penalty_cost(position, card, hand, unseen, costly)
        # A tie goes to the higher card, or with trumps to the lower.
        if cost < least - TIE or (cost < least + TIE and preference >= preferred):
            best, least, preferred = card, cost, preference
        if may_sweep:
            chance = sweep_chance(position, card, hand, unseen, costly)
            if chance > likeliest + TIE or (
                sweeper >= 0 and chance > likeliest - TIE and preference >= sweeper & 7
            ):
                sweeper, likeliest = card, chance
    return sweeper if sweeper >= 0 else best


@compiled
def bot_move(position: Ints) -> int:
    moves = at.legal(position)
    if not moves & moves - 1:
        return int(highest(moves))
    if position[at.FIRST_THREE]:
        return request(position[at.FIRST_THREE])
    hand = position[at.HAND + position[at.MOVER]]
    unseen = at.held(position) ^ hand
    if position[at.NUMBER] == at.THE_COUNT:
        return count_card(hand, unseen, position[at.COUNT])
    if position[at.NUMBER] == at.THE_ROWS:
        return rows_card(hand, moves)
    return _trick_card(position, moves, hand, unseen)
