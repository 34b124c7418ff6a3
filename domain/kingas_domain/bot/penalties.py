"""Deals 1 to 4 and 6: duck, and shed the cards that would take a costly trick later."""

from kingas_domain.bot.odds import Odds
from kingas_domain.bot.sight import Sight
from kingas_domain.bot.sweep import card_for_sweep
from kingas_domain.bot.ties import cheapest, highest
from kingas_domain.cards import SUITS, Card, Cards, of_suit, suit_of
from kingas_domain.games import GAMES
from kingas_domain.games.penalties import PenaltyGame

# The weights here and in the other games were tuned by play against random and simple players.
# How often a player who could duck takes the trick all the same.
OVERTAKES = 0.3
# Being on lead costs this share of an average trick.
LEAD = 0.2
# What a lower card of ours in its suit leaves of a card's danger: the lowest card, and the highest.
BEST_GUARD, WORST_GUARD = 0.25, 0.6
# The chance that any one card which the others hold of a suit is never led.
UNLED = 0.55
# The share of a hand's danger that we can throw away on a void suit. Each card left in the suit halves it.
VOID = 0.2
# What a later trick costs: times the average, if we take it with a penalty card, and for one that it draws.
LATER, OWN, DRAWN = 1.4, 0.65, 0.45


def avoid_penalties(sight: Sight) -> Card:
    odds, game = Odds(sight), GAMES[sight.number]
    costly = game.penalty_cards if isinstance(game, PenaltyGame) else frozenset()
    if sight.game != "no_king" and (sweep := card_for_sweep(odds, costly)):
        return sweep
    # Costs are counted in penalty cards. Deal 1 has none, and there each trick counts as one.
    average = len(costly.intersection(odds.unseen)) / len(sight.hand) if costly else 1.0

    def cost(card: Card) -> float:
        now = chance_to_take(odds, card) * (_in_trick(odds, card, costly) + LEAD * average)
        return now + _danger(odds, sight.without(card), costly, average)

    return highest(cheapest(sight.playable, cost))


def chance_to_take(odds: Odds, card: Card) -> float:
    """The chance that a card takes this trick, among players who would rather not."""
    if not odds.is_best_so_far(card):
        return 0.0
    lower, higher = odds.split(card)
    overtaken = 0.0
    for seat in odds.later:
        share = odds.share(seat, suit_of(card))
        forced = (1 - share) ** lower
        overtaken += share * (forced + OVERTAKES * (1 - forced))
    return (1 - overtaken) ** higher


def _costly_under(odds: Odds, card: Card, costly: frozenset[Card]) -> int:
    """How many penalty cards the others hold below this one in its suit."""
    return sum([other in costly for other in odds.out[suit_of(card)][: odds.split(card)[0]]])


def _in_trick(odds: Odds, card: Card, costly: frozenset[Card]) -> float:
    """What this trick is likely to hold, if this card takes it."""
    if not costly:
        return 1.0
    suit, under = suit_of(card), _costly_under(odds, card, costly)
    elsewhere = sum([suit_of(other) != suit for other in costly.intersection(odds.unseen)])
    held = float(sum([laid.card in costly for laid in odds.sight.table]) + (card in costly))
    for seat in odds.later:
        can_drop = 1 - (1 - odds.share(seat, suit)) ** under
        can_throw = odds.lacks(seat, suit) * (1 - (2 / 3) ** elsewhere)
        held += can_drop + can_throw
    return held


def _danger(odds: Odds, hand: Cards, costly: frozenset[Card], average: float) -> float:
    """What a hand is likely to cost in the tricks after this one."""
    danger, thrown_away = 0.0, 0.0
    # Nobody else can lead a suit of which we hold all that is left.
    for suit in filter(odds.out.get, SUITS):
        cards = of_suit(hand, suit)
        thrown_away += VOID / 2 ** len(cards)
        exposed = 1 - UNLED ** len(odds.out[suit])
        for card in reversed(cards):
            standing, drawn = odds.standing(card), min(2, _costly_under(odds, card, costly))
            danger += exposed * standing**2 * (LATER * average + OWN * (card in costly) + DRAWN * drawn)
            exposed *= BEST_GUARD + (WORST_GUARD - BEST_GUARD) * standing
    return danger * (1 - thrown_away)
