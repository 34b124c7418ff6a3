"""All that a bot may know. The modules that choose a move get nothing else."""

from kingas_domain.cards import PACK, Card, Cards, Laid, Suit
from kingas_domain.games import GAMES
from kingas_domain.games.deal import Deal, GameName, Phase, Trick
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Play
from kingas_domain.partija.view import DealView, View
from kingas_domain.values import Value


class Sight(Value, frozen=True):
    """A deal as the seat to move has seen it: its own hand, and what has been laid face up."""

    seat: int
    number: int
    game: GameName
    phase: Phase
    hand: Cards
    playable: Cards
    cards_left: tuple[int, ...]
    trump: Suit | None
    table: tuple[Laid, ...]
    tricks: tuple[Trick, ...]
    taken: tuple[int, ...]

    @property
    def unseen(self) -> Cards:
        """The cards in the other three hands, from the lowest to the highest of each suit."""
        gone = {laid.card for trick in self.tricks for laid in trick.cards}
        gone.update([laid.card for laid in self.table], self.hand)
        return tuple([card for card in PACK if card not in gone])

    def without(self, card: Card) -> Cards:
        return tuple([held for held in self.hand if held != card])


def sight_of(deal: Deal) -> Sight:
    return Sight(
        seat=deal.to_move,
        number=deal.number,
        game=GAMES[deal.number].name,
        phase=deal.phase,
        hand=deal.hand,
        playable=tuple([move.card for move in legal_moves(deal) if isinstance(move, Play)]),
        cards_left=deal.cards_left,
        trump=deal.trump,
        table=deal.table,
        tricks=deal.tricks,
        taken=deal.taken,
    )


def sight_in(view: View, deal: DealView, seat: int, tricks: tuple[Trick, ...]) -> Sight:
    """The same from a seat's view, which has only the last of the tricks."""
    return Sight(
        seat=seat,
        number=deal.number,
        game=deal.game,
        phase=deal.phase,
        hand=deal.hand or (),
        playable=tuple([move.card for move in view.legal_moves if isinstance(move, Play)]),
        cards_left=deal.cards_left,
        trump=deal.trump,
        table=deal.count.cards if deal.count else deal.trick,
        tricks=tricks,
        taken=deal.taken,
    )
