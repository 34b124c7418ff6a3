"""Deals 1 to 4: with a hand too high to duck, try to take everything."""

from kingas_domain.bot.odds import Odds
from kingas_domain.bot.ties import TIE, cheapest, highest
from kingas_domain.cards import SUITS, Card, of_suit, suit_of

# A sweep turns a heavy loss into a gain, so a small chance is worth trying. With nothing taken yet, there is
# more to lose.
WORTH_TRYING, WORTH_STARTING = 0.05, 0.3
# How often a higher card is laid on ours.
OVERTAKES = 0.9
# How often a higher card is still out after one more round of its suit.
SURVIVES = 0.55
# How often a later lead of ours gets past one higher card.
SLIPS_BY = 0.5


def card_for_sweep(odds: Odds, costly: frozenset[Card]) -> Card | None:
    """The best card for a sweep, if one is worth trying."""
    sight = odds.sight
    own = sight.taken[sight.seat]
    if sum(sight.taken) > own:
        return None
    chances = {
        card: _chance_after(odds, card, costly) for card in sight.playable if odds.is_best_so_far(card)
    }
    if max(chances.values(), default=0.0) < (WORTH_TRYING if own else WORTH_STARTING) + TIE:
        return None
    return highest(cheapest(tuple(chances), lambda card: -chances[card]))


def _chance_after(odds: Odds, card: Card, costly: frozenset[Card]) -> float:
    """The chance of taking this trick, and then all that counts by leading each suit from the top."""
    later = sum([odds.share(seat, suit_of(card)) for seat in odds.later])
    chance = (1 - OVERTAKES * later) ** odds.split(card)[1]
    kept = odds.sight.without(card)
    left = len(costly.intersection((*kept, *odds.unseen)))
    if costly and not left:
        return chance
    # A trick without a penalty card can be lost, if we then get the lead back.
    harmless = (1 - 1 / len(kept)) ** left / 2 if costly else 0.0
    for suit in SUITS:
        for rounds, held in enumerate(of_suit(kept, suit)[: len(odds.out[suit])]):
            takes = SLIPS_BY ** (odds.split(held)[1] * SURVIVES**rounds)
            chance *= takes + (1 - takes) * harmless
    return chance
