"""What can happen in a partija: the `data` of each type of event. These shapes are stored for ever."""

from typing import ClassVar, Literal

from kingas_domain.cards import Card, Cards, Laid, Suit
from kingas_domain.games.deal import Charge, GameName, Hands
from kingas_domain.games.moves import Cut, Move, Mover, Pass, Play, TrumpRequest
from kingas_domain.terms import Clock, DealNumber, DisputeWindow, Rules, Shuffle, Stake, Visibility
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat, Seat, Value

Outcome = Literal["dismissed", "adjusted", "void"]


class Secret(Value, frozen=True, omit_defaults=True):
    """What lies beside an event because some reader may not see it. Sealing adds the salt."""

    salt: str = ""
    # A reader who lacks a seed or a pack has an empty one in its place.
    seeds: tuple[str, ...] = ()
    packs: tuple[Cards, ...] = ()
    first_dealer: int | None = None
    invite: str | None = None
    hands: Hands | None = None
    reason: str | None = None
    reference: str | None = None

    def __repr__(self) -> str:
        return "Secret(…)"


class Event(Value, frozen=True):
    type: ClassVar[str]


class PartijaOpened(Event, frozen=True):
    type = "partija_opened"
    ruleset: str
    opened_by: str
    rules: Rules
    stake: Stake | None
    clock: Clock | None
    visibility: Visibility
    dispute_window_s: DisputeWindow
    shuffle: Shuffle
    commitments: tuple[str, ...]


class SeatTaken(Event, frozen=True):
    """A bot's `player` is null."""

    type = "seat_taken"
    seat: Seat
    player: str | None
    entropy: str


class SeatLeft(Event, frozen=True):
    type = "seat_left"
    seat: Seat
    player: str | None


class PartijaStarted(Event, frozen=True):
    type = "partija_started"
    first_dealer: Seat
    seed: str


class DealStarted(Event, frozen=True):
    type = "deal_started"
    deal: DealNumber
    game: GameName
    dealer: Seat


class Moved(Event, frozen=True, kw_only=True, omit_defaults=True):
    """The event of a move. The last two members are there only under a clock."""

    turn: int
    seat: Seat
    by: Mover
    deadline: Timestamp | None = None
    reserve_ms: int | None = None

    @property
    def move(self) -> Move:
        raise NotImplementedError


class PackCut(Moved, frozen=True):
    type = "pack_cut"
    at: int

    @property
    def move(self) -> Move:
        return Cut(self.at)


class TrumpRequested(Moved, frozen=True):
    type = "trump_requested"
    request: TrumpRequest

    @property
    def move(self) -> Move:
        return self.request


class CardPlayed(Moved, frozen=True):
    """In deal 7, `count` is the running count with this card."""

    type = "card_played"
    card: Card
    count: int | None = None

    @property
    def move(self) -> Move:
        return Play(self.card)


class Passed(Moved, frozen=True):
    type = "passed"
    false_pass: bool

    @property
    def move(self) -> Move:
        return Pass()


class CardsDealt(Event, frozen=True):
    type = "cards_dealt"
    deal: DealNumber
    counts: BySeat[int]


class TrumpFixed(Event, frozen=True):
    type = "trump_fixed"
    trump: Suit
    turned: Cards


class TrickTaken(Event, frozen=True):
    type = "trick_taken"
    seat: Seat
    cards: tuple[Laid, ...]


class ClockRestarted(Event, frozen=True):
    """After an outage, this move's time starts afresh."""

    type = "clock_restarted"
    turn: int


class DealScored(Event, frozen=True):
    type = "deal_scored"
    deal: DealNumber
    scores: BySeat[int]
    charges: tuple[Charge, ...]
    pack: Cards
    seed: str


class PartijaSettled(Event, frozen=True):
    type = "partija_settled"
    revision: int
    totals: BySeat[int]
    results: BySeat[int]
    amounts: BySeat[int]
    currency: str | None
    contestable_until: Timestamp


class DisputeOpened(Event, frozen=True):
    type = "dispute_opened"
    dispute: str
    deal: DealNumber
    turn: int | None
    opened_by: str


class DisputeRuled(Event, frozen=True):
    type = "dispute_ruled"
    dispute: str
    deal: DealNumber
    ruled_by: str
    outcome: Outcome
    scores: BySeat[int] | None


class PartijaCancelled(Event, frozen=True):
    """`cancelled_by` is null for a table that was still open after a day."""

    type = "partija_cancelled"
    cancelled_by: str | None


class PartijaVoided(Event, frozen=True):
    """If a deal was in play: its number, its seed, and its pack as it lay, cut or not yet."""

    type = "partija_voided"
    deal: DealNumber | None
    seed: str | None
    pack: Cards | None


PartijaEvent = (
    PartijaOpened
    | SeatTaken
    | SeatLeft
    | PartijaStarted
    | DealStarted
    | PackCut
    | CardsDealt
    | TrumpRequested
    | TrumpFixed
    | CardPlayed
    | Passed
    | TrickTaken
    | ClockRestarted
    | DealScored
    | PartijaSettled
    | DisputeOpened
    | DisputeRuled
    | PartijaCancelled
    | PartijaVoided
)

# These never begin a command's events: each follows from the event before it, in the same transaction.
CONSEQUENCES = (
    PartijaStarted,
    DealStarted,
    CardsDealt,
    TrumpFixed,
    TrickTaken,
    DealScored,
    PartijaSettled,
    PartijaVoided,
)
