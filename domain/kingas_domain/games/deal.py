"""One deal as it lies on the table."""

from typing import Literal

from kingas_domain.cards import Cards, Laid, Suit
from kingas_domain.games.moves import Move, TrumpRequest
from kingas_domain.values import SEATS, ZEROS, Seat, Value, left_of

GameName = Literal[
    "no_tricks",
    "no_hearts",
    "no_kings_jacks",
    "no_queens",
    "no_last_two",
    "no_king",
    "count",
    "rows",
    "trumps",
]
Phase = Literal["cut", "trump", "play", "scored"]
Reason = Literal[
    "trick",
    "heart",
    "king_or_jack",
    "queen",
    "last_two",
    "king",
    "last_trick",
    "sweep",
    "mark",
    "last_out",
    "false_pass",
]
Hands = tuple[Cards, ...]
NO_HANDS: Hands = ((), (), (), ())


class Charge(Value, frozen=True, forbid_unknown_fields=True):
    """Points for or against a seat. `turn` is the penalty card's move, or else the move that decided it."""

    seat: Seat
    points: int
    reason: Reason
    turn: int


class Trick(Value, frozen=True):
    """Four cards in the order laid, and the seat that took them."""

    cards: tuple[Laid, ...]
    winner: Seat


class SeatMove(Value, frozen=True):
    seat: Seat
    move: Move


class Deal(Value, frozen=True):
    number: int
    dealer: int
    first_turn: int
    # The pack and the hands are empty for a reader who lacks the seed; `cards_left` is always right.
    pack: Cards
    phase: Phase
    to_move: int
    hands: Hands = NO_HANDS
    just_dealt: Hands = NO_HANDS
    cards_left: tuple[int, ...] = ZEROS
    first_card_turn: int = 0
    request: TrumpRequest | None = None
    turned: Cards = ()
    trump: Suit | None = None
    # The trick so far; in a game without tricks, every card laid.
    table: tuple[Laid, ...] = ()
    tricks: tuple[Trick, ...] = ()
    tricks_won: tuple[int, ...] = ZEROS
    taken: tuple[int, ...] = ZEROS
    last_move: SeatMove | None = None
    false_pass: int | None = None

    @property
    def hand(self) -> Cards:
        """The hand of the seat to move."""
        return self.hands[self.to_move]

    def turn_of(self, trick: int, place: int = 3) -> int:
        """The turn of a trick's card, by default its last. Both count from 0."""
        return self.first_card_turn + 4 * trick + place


def dealt_hands(pack: Cards, dealer: int) -> Hands:
    """Each seat's cards in the order dealt: three, three and two, starting on the dealer's left."""
    places = [(seat - left_of(dealer)) % 4 for seat in SEATS]
    return tuple(
        pack[3 * n : 3 * n + 3] + pack[12 + 3 * n : 15 + 3 * n] + pack[24 + 2 * n : 26 + 2 * n]
        for n in places
    )


def scores_of(charges: tuple[Charge, ...]) -> tuple[int, ...]:
    return tuple(sum(charge.points for charge in charges if charge.seat == seat) for seat in SEATS)
