"""Deals 9 to 12: ask for a long trump, strip the others of theirs, and take tricks cheaply."""

from math import prod

from kingas_domain.bot.odds import Odds
from kingas_domain.bot.sight import Sight
from kingas_domain.bot.ties import cheapest, lowest
from kingas_domain.cards import HEIGHT, SUITS, Card, Cards, Suit, of_suit, suit_of
from kingas_domain.games.moves import NameTrump, TrumpRequest, TurnForHighest, TurnForSuit

# How often a player who holds a higher card lays it.
OVERTAKES = 0.9
# The rest are in tricks. The gains from leading a trump that wins, from making somebody spend a trump on our
# side card, and from driving out a higher card of a suit in which we have more.
DRAWS, FORCES, PROMOTES = 1.9, 1.5, 0.25
# What the lowest trump is worth, and a top card of a side suit.
TRUMP, SIDE = 0.3, 0.35
# What each higher card that is still out leaves of a trump's further worth, and of a side card's.
TRUMP_BEATEN, SIDE_BEATEN = 0.7, 0.8


def request_trump(sight: Sight) -> TrumpRequest:
    """Name a suit that is good already. Turning gives one more trump, but perhaps of another suit."""
    suit = max(SUITS, key=lambda suit: sum([10 + HEIGHT[card] for card in of_suit(sight.hand, suit)]))
    held = of_suit(sight.hand, suit)
    strength = len(held) + (held[0][0] in "AKQJ")
    if strength > 2:
        return NameTrump(suit)
    return TurnForSuit(suit) if strength == 2 else TurnForHighest()


def take_tricks(sight: Sight) -> Card:
    odds, trump = Odds(sight), sight.trump or ""

    def cost(card: Card) -> float:
        return -_gain_now(odds, card, trump) - _worth(odds, sight.without(card), trump)

    return lowest(cheapest(sight.playable, cost))


def _gain_now(odds: Odds, card: Card, trump: Suit) -> float:
    if not odds.is_best_so_far(card):
        return 0.0
    sight, suit, led = odds.sight, suit_of(card), odds.led(card)
    # Someone can overtrump only if they too are out of the suit led.
    can_beat = sum([odds.share(s, suit) * (1 if suit == led else odds.lacks(s, led)) for s in odds.later])
    unbeaten = (1 - OVERTAKES * can_beat) ** odds.split(card)[1]
    gain = PROMOTES * (1 - unbeaten) * (len(of_suit(sight.hand, suit)) > 1)
    if suit == trump:
        draws = not sight.table and bool(odds.out[trump])
        return gain + unbeaten * (1 + DRAWS * draws)
    untrumped = prod([1 - odds.lacks(seat, led) * (1 - odds.lacks(seat, trump)) for seat in odds.later])
    return gain + unbeaten * untrumped + FORCES * (1 - untrumped)


def _worth(odds: Odds, hand: Cards, trump: Suit) -> float:
    """How many of the later tricks a hand is likely to take."""
    worth, trumps_about = 0.0, 1 - (2 / 3) ** len(odds.out[trump])
    for suit in SUITS:
        for rounds, card in enumerate(of_suit(hand, suit)):
            lower, higher = odds.split(card)
            if suit == trump:
                worth += TRUMP + (1 - TRUMP) * TRUMP_BEATEN**higher
            else:
                trumped = trumps_about * 0.5 ** max(0, (lower + higher) / 2 - rounds)
                worth += SIDE * SIDE_BEATEN**higher * (1 - trumped)
    return worth
