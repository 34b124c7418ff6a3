"""Deal 8: open the way to our own far cards, and block the rows that only the others need."""

from kingas_domain.bot.sight import Sight
from kingas_domain.cards import Card, Cards, suit_of

_SIDES = ("QKA", "T987")
# The gain for each card that the others must lay before our last on that side, and for each step to it.
GAP, STEP = 1.0, 0.5
# The gain if our own card comes next, and the loss for each card of the others that is merely set free.
FOLLOWS, FREED = 0.3, 0.6


def build_rows(sight: Sight) -> Card:
    return max(sight.playable, key=lambda card: use_of(card, sight.hand))


def use_of(card: Card, hand: Cards) -> float:
    return sum([_use_on(side, card, hand) for side in _SIDES if card[0] in "J" + side])


def _use_on(side: str, card: Card, hand: Cards) -> float:
    ours = [rank + suit_of(card) in hand for rank in side[side.find(card[0]) + 1 :]]
    if True not in ours:
        return -FREED * len(ours)
    steps = len(ours) - ours[::-1].index(True)
    gaps = ours[:steps].count(False)
    return FOLLOWS * ours[0] + (GAP * gaps + STEP * steps if gaps else 0)
