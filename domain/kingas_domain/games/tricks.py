"""Playing for tricks: follow suit, else trump if there is one, else throw anything."""

from kingas_domain.cards import HEIGHT, Cards, Laid, Suit, of_suit, suit_of
from kingas_domain.errors import AgainstTheRules
from kingas_domain.games.deal import Deal
from kingas_domain.games.game import Game
from kingas_domain.terms import Rules

WHOLE_TRICK = 3


def winner(trick: tuple[Laid, ...], trump: Suit | None) -> int:
    """The highest trump, or else the highest card of the suit led."""
    best = trick[0]
    for laid in trick[1:]:
        if suit_of(laid.card) == suit_of(best.card):
            if HEIGHT[laid.card] > HEIGHT[best.card]:
                best = laid
        elif suit_of(laid.card) == trump:
            best = laid
    return best.seat


class TrickGame(Game):
    has_tricks = True

    def playable(self, deal: Deal) -> Cards:
        hand = deal.hand
        if not deal.table:
            return hand
        return of_suit(hand, suit_of(deal.table[0].card)) or of_suit(hand, deal.trump) or hand

    def objection(self, deal: Deal) -> AgainstTheRules:
        led = suit_of(deal.table[0].card)
        if of_suit(deal.hand, led):
            return AgainstTheRules("must_follow_suit", f"The suit led is {led}, and you must follow it.")
        return AgainstTheRules(
            "must_trump", f"You cannot follow {led}, so you must play a trump, {deal.trump}."
        )

    def is_over(self, deal: Deal, rules: Rules) -> bool:
        return len(deal.tricks) == 8
