"""Picking a card so that rounding never decides. The solver's copy of the bot then makes the very same moves."""

from collections.abc import Callable

from kingas_domain.cards import HEIGHT, Card, Cards

# Figures this close are equal.
TIE = 1e-12


def cheapest(cards: Cards, cost: Callable[[Card], float]) -> list[Card]:
    """The cards that cost least, in the order given."""
    costs = [cost(card) for card in cards]
    least = min(costs)
    return [card for card, own in zip(cards, costs, strict=True) if own < least + TIE]


def highest(cards: list[Card]) -> Card:
    return max(cards, key=HEIGHT.__getitem__)


def lowest(cards: list[Card]) -> Card:
    return min(cards, key=HEIGHT.__getitem__)
