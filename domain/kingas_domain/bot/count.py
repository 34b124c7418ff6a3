"""Deal 7: lay the big cards while it is safe, and keep blanks for when the count is just under a mark."""

from collections import Counter

from kingas_domain.bot.sight import Sight
from kingas_domain.bot.ties import cheapest
from kingas_domain.cards import Card, Cards
from kingas_domain.games.count import MARKS, PIPS, total

# In points: the gain from being rid of a pip, and the loss of a blank.
PIP, BLANK = 0.07, 0.5
# The others avoid marks too, so they leave us under one more often than chance would.
CORNERED = 1.4


def avoid_marks(sight: Sight) -> Card:
    count, rises = total(sight.table), _rises(sight.unseen)
    held = [PIPS[card] for card in sight.hand]

    def cost(card: Card) -> float:
        pips, kept = PIPS[card], held.copy()
        kept.remove(pips)
        least = min(kept, default=0)
        later = sum([chance * _charge(count + pips + rise, least) for rise, chance in rises.items()])
        return _charge(count, pips) + CORNERED * later - PIP * pips + BLANK * (pips == 0)

    one_of_each = tuple([sight.hand[held.index(pips)] for pips in sorted(set(held))])
    return cheapest(one_of_each, cost)[0]


def _charge(count: int, pips: int) -> int:
    return sum([price for mark, price in MARKS.items() if count < mark <= count + pips])


def _rises(unseen: Cards) -> dict[int, float]:
    """The chance of each amount that the other three may add before our next turn."""
    counts = Counter(PIPS[card] for card in unseen)
    rises = {0: 1.0}
    for _ in range(3):
        before, rises = rises, {}
        for rise, chance in before.items():
            for pips, cards in counts.items():
                rises[rise + pips] = rises.get(rise + pips, 0) + chance * cards / len(unseen)
    return rises
