"""Deals 9 to 12: the chooser asks for a trump on three cards, and every trick earns three points."""

from collections.abc import Iterator

from kingas_domain.cards import HEIGHT, Cards, Suit, suit_of
from kingas_domain.games.deal import Charge, Deal, Trick
from kingas_domain.games.moves import NameTrump, TrumpRequest, TurnForHighest, TurnForSuit
from kingas_domain.games.tricks import WHOLE_TRICK, TrickGame
from kingas_domain.terms import Rules

REWARD = 3
REQUESTS: tuple[TrumpRequest, ...] = (*map(NameTrump, "SHDC"), *map(TurnForSuit, "SHDC"), TurnForHighest())


def fix_trump(request: TrumpRequest, pack: Cards) -> tuple[Suit, Cards]:
    """The trump, and the cards that were turned to find it."""
    if isinstance(request, NameTrump):
        return request.suit, ()
    packet = pack[12:15]
    for turned, card in enumerate(packet, start=1):
        found = suit_of(card) == request.suit if isinstance(request, TurnForSuit) else card[0] == "A"
        if found:
            return suit_of(card), packet[:turned]
    # Of equally high cards, max gives the first.
    return suit_of(max(packet, key=HEIGHT.__getitem__)), packet


class Trumps(TrickGame):
    name = "trumps"
    has_trump = True

    def counted(self, trick: Trick, index: int) -> list[int]:
        return [WHOLE_TRICK]

    def charges(self, deal: Deal, rules: Rules, last_turn: int) -> Iterator[Charge]:
        for index, trick in enumerate(deal.tricks):
            yield Charge(trick.winner, REWARD, "trick", deal.turn_of(index))
