"""Deals 9 to 12: the request, and what a card gains."""

from kingas_domain.analysis.core.bits import SUIT, above, highest, lowest, size, suit_with
from kingas_domain.analysis.core.bot.odds import is_best_so_far, lacks, power, share
from kingas_domain.analysis.core.compiling import Ints, inner
from kingas_domain.analysis.core.position import LAID, LED, NAME, TRUMPS, TURN_FOR, TURN_FOR_HIGHEST
from kingas_domain.bot.trumps import (
    DRAWS,
    FORCES,
    OVERTAKES,
    PROMOTES,
    SIDE,
    SIDE_BEATEN,
    TRUMP,
    TRUMP_BEATEN,
)

ROOT_OF_HALF = 0.5**0.5


@inner
def request(three: int) -> int:
    best = most = 0
    for suit in range(4):
        weight = 0
        for height in range(8):
            weight += (10 + height) * (three >> 8 * suit + height & 1)
        if weight > most:
            best, most = suit, weight
    cards = three >> 8 * best & SUIT
    strength = size(cards) + (highest(cards) >= 4)
    return NAME + best if strength > 2 else TURN_FOR + best if strength == 2 else TURN_FOR_HIGHEST


@inner
def _gain_now(position: Ints, card: int, hand: int, unseen: int) -> float:
    if not is_best_so_far(position, card):
        return 0.0
    suit, trump = card >> 3, lowest(position[TRUMPS]) >> 3
    led = lowest(position[LED]) >> 3 if position[LAID] else suit
    can_beat, untrumped = 0.0, 1.0
    for step in range(1, 4 - position[LAID]):
        can_beat += share(position, step, suit) * (1.0 if suit == led else lacks(position, step, led, unseen))
        if suit != trump:
            untrumped *= 1 - lacks(position, step, led, unseen) * (1 - lacks(position, step, trump, unseen))
    unbeaten = power(1 - OVERTAKES * can_beat, size(unseen & above(card)))
    gain: float = PROMOTES * (1 - unbeaten) * (size(hand & suit_with(card)) > 1)
    if suit == trump:
        return gain + unbeaten * (1 + DRAWS if not position[LAID] and unseen & position[TRUMPS] else 1.0)
    return gain + unbeaten * untrumped + FORCES * (1 - untrumped)


@inner
def _worth(cards: int, unseen: int, trump_suit: int) -> float:
    """How many of the later tricks these cards of one suit are likely to take."""
    worth, trumps_about = 0.0, 1 - power(2 / 3, size(unseen & trump_suit))
    for rounds in range(size(cards)):
        card = highest(cards)
        cards ^= 1 << card
        higher = size(unseen & above(card))
        if trump_suit >> card & 1:
            worth += TRUMP + (1 - TRUMP) * power(TRUMP_BEATEN, higher)
        else:
            trumped = trumps_about * power(ROOT_OF_HALF, max(0, size(unseen & suit_with(card)) - 2 * rounds))
            worth += SIDE * power(SIDE_BEATEN, higher) * (1 - trumped)
    return worth


@inner
def trump_gain(position: Ints, card: int, hand: int, unseen: int) -> float:
    cards, trump_suit = hand & suit_with(card), position[TRUMPS]
    spent = _worth(cards, unseen, trump_suit) - _worth(cards ^ 1 << card, unseen, trump_suit)
    return _gain_now(position, card, hand, unseen) - spent
