"""Deal 5: spend the high cards on the six free tricks, and be off lead with two low ones."""

from kingas_domain.bot.odds import Odds
from kingas_domain.bot.penalties import chance_to_take
from kingas_domain.bot.sight import Sight
from kingas_domain.bot.ties import cheapest, highest
from kingas_domain.cards import Card, suit_of

# What taking a trick costs, by the cards in hand. An early one is a gain: its taker picks the next suit.
TAKING = {2: 1.5, 3: 0.65}
TAKING_EARLY = -0.15
# A card of a suit that nobody else has takes a trick only if we are on lead.
ALONE = 0.1


def avoid_last_two(sight: Sight) -> Card:
    odds = Odds(sight)
    taking = TAKING.get(len(sight.hand), TAKING_EARLY)

    def cost(card: Card) -> float:
        out = len(odds.out[suit_of(card)])
        danger = odds.standing(card) * (1 - 0.5**out) if out else ALONE
        return taking * chance_to_take(odds, card) - danger

    return highest(cheapest(sight.playable, cost))
