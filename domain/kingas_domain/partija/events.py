"""What can happen in a partija: the `data` of each type of event. These shapes are stored for ever.

The events of its settlement and its disputes are a sheet's too, and are declared where both can use them.
"""

from typing import Literal

from kingas_domain.cards import Card, Cards, Laid, Suit
from kingas_domain.disputes.events import ArbiterAccepted as ArbiterAccepted
from kingas_domain.disputes.events import DisputeOpened as DisputeOpened
from kingas_domain.disputes.events import DisputeRuled as DisputeRuled
from kingas_domain.disputes.events import DisputeWithdrawn as DisputeWithdrawn
from kingas_domain.disputes.events import HearingEvent as HearingEvent
from kingas_domain.disputes.events import RemarkAdded as RemarkAdded
from kingas_domain.disputes.events import RemarkWithdrawn as RemarkWithdrawn
from kingas_domain.events import Event, Signable
from kingas_domain.games.deal import Charge, GameName
from kingas_domain.games.moves import Cut, Move, Mover, Pass, Play, TrumpRequest
from kingas_domain.settlement.events import PartijaSettled as PartijaSettled
from kingas_domain.settlement.events import PartijaVoided as PartijaVoided
from kingas_domain.terms import Clock, DealNumber, DisputeWindow, Rules, Shuffle, Stake, Visibility
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat, Seat

EndingCause = Literal["vote", "idle", "admin"]
AbandonCause = Literal["first_move", "restore"]


class PartijaOpened(Event, frozen=True, omit_defaults=True):
    """`safeguarded` says that a pause ends with notice, and that a missed first move voids a staked partija."""

    type = "partija_opened"
    secret_members = ("seeds",)
    optional_secret_members = ("invite", "first_dealer", "packs")
    ruleset: str
    opened_by: str
    rules: Rules
    stake: Stake | None
    clock: Clock | None
    visibility: Visibility
    dispute_window_s: DisputeWindow
    shuffle: Shuffle
    commitments: tuple[str, ...]
    safeguarded: bool = False


class TableSafeguarded(Event, frozen=True):
    """A table that was opened without `safeguarded` has those rules from here on."""

    type = "table_safeguarded"


class ClubAssigned(Event, frozen=True):
    """The table is a club's. It is the second event, appended together with the first."""

    type = "club_assigned"
    club: str


class SeatTaken(Signable, frozen=True):
    """A bot's `player` is null. If `via` is a club's key, `key_held_by` has the member who made it."""

    type = "seat_taken"
    seat: Seat
    player: str | None
    entropy: str
    key_held_by: tuple[str, ...] = ()


class SeatLeft(Event, frozen=True):
    type = "seat_left"
    seat: Seat
    player: str | None


class PartijaStarted(Event, frozen=True):
    type = "partija_started"
    begins_command = False
    first_dealer: Seat
    seed: str


class DealStarted(Event, frozen=True):
    type = "deal_started"
    begins_command = False
    deal: DealNumber
    game: GameName
    dealer: Seat


class Moved(Signable, frozen=True, kw_only=True, omit_defaults=True):
    """The event of a move. The last two members are there only under a clock, and `via` only if it is signed."""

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
    secret_members = ("hands",)
    begins_command = False
    deal: DealNumber
    counts: BySeat[int]


class TrumpFixed(Event, frozen=True):
    type = "trump_fixed"
    begins_command = False
    trump: Suit
    turned: Cards


class TrickTaken(Event, frozen=True):
    type = "trick_taken"
    begins_command = False
    seat: Seat
    cards: tuple[Laid, ...]


class ClockRestarted(Event, frozen=True):
    """After an outage, this move's time starts afresh, or the notice that ends a pause does."""

    type = "clock_restarted"
    turn: int


class DealScored(Event, frozen=True):
    type = "deal_scored"
    begins_command = False
    deal: DealNumber
    scores: BySeat[int]
    charges: tuple[Charge, ...]
    pack: Cards
    seed: str


class PartijaCancelled(Event, frozen=True):
    """`cancelled_by` is null for a table that was still open after a day, and `restore` after a restore."""

    type = "partija_cancelled"
    cancelled_by: str | None


class SeatWentAway(Event, frozen=True):
    """The server moves for this seat until it comes back. `marked_by` is the seat that said so."""

    type = "seat_went_away"
    seat: Seat
    marked_by: Seat


class SeatCameBack(Event, frozen=True):
    type = "seat_came_back"
    seat: Seat


class PlayResumed(Event, frozen=True):
    """The notice that ends a pause has run out, and play goes on without those who are still away."""

    type = "play_resumed"


class PartijaAbandoned(Event, frozen=True):
    """The server voids a staked partija: `seat` missed its first move, or a backup was restored."""

    type = "partija_abandoned"
    cause: AbandonCause
    seat: Seat | None


class VoteCast(Signable, frozen=True):
    """A vote to end the partija. It lapses when the deal is scored, or when its seat goes away."""

    type = "vote_cast"
    seat: Seat


class VoteWithdrawn(Event, frozen=True):
    type = "vote_withdrawn"
    seat: Seat


class PartijaEnded(Event, frozen=True):
    """Play stops early. The deal in play counts for nothing: here are its seed, and its pack as it lay."""

    type = "partija_ended"
    cause: EndingCause
    ended_by: str | None
    deal: DealNumber
    seed: str
    pack: Cards


class RematchOffered(Event, frozen=True):
    """`partija` is the new table."""

    type = "rematch_offered"
    seat: Seat
    partija: str


class SeatsReserved(Event, frozen=True):
    """This table is a rematch, and each seat is kept for its player: null for a bot."""

    type = "seats_reserved"
    rematch_of: str
    players: BySeat[str | None]


# What happens to a partija as a whole. The read models match these exhaustively.
TableEvent = (
    PartijaOpened
    | ClubAssigned
    | SeatTaken
    | SeatLeft
    | PartijaStarted
    | PartijaSettled
    | DisputeOpened
    | DisputeRuled
    | DisputeWithdrawn
    | PartijaCancelled
    | PartijaVoided
    | SeatWentAway
    | SeatCameBack
    | PartijaEnded
    | PartijaAbandoned
    | RematchOffered
    | SeatsReserved
)
# What happens within a deal. These are most of the log, so the read models do not even decode them.
PlayEvent = (
    DealStarted
    | PackCut
    | CardsDealt
    | TrumpRequested
    | TrumpFixed
    | CardPlayed
    | Passed
    | TrickTaken
    | ClockRestarted
    | TableSafeguarded
    | PlayResumed
    | VoteCast
    | VoteWithdrawn
)
PartijaEvent = TableEvent | PlayEvent | DealScored | HearingEvent
