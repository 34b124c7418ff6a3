"""What has been played: score sheets, scored deals, records and the leaderboard."""

from typing import Literal

from msgspec import Struct

from kingas_client.wire.common import Names
from kingas_domain.cards import Cards, Suit
from kingas_domain.games.deal import Charge, GameName
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.events import EndingCause
from kingas_domain.partija.view import SeatView
from kingas_domain.receipt import Receipt
from kingas_domain.settlement.results import Settlement
from kingas_domain.terms import Clock, Rules, Shuffle, Stake, Status, Visibility
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat, Seat


class Scoreboard(Struct):
    """`ended` says why play stopped early, if it did."""

    status: Status
    seats: BySeat[SeatView | None]
    scores: list[BySeat[int]]
    totals: BySeat[int]
    settlement: Settlement | None
    away: list[Seat]
    ended: EndingCause | None


class PartijaSummary(Struct):
    """`amounts` are those of the settlement that stands, in minor units. `rulings` counts dismissals too."""

    id: str
    status: Status
    opened_at: Timestamp
    seats: BySeat[SeatView | None]
    rules: Rules
    stake: Stake | None
    clock: Clock | None
    shuffle: Shuffle
    visibility: Visibility
    totals: BySeat[int]
    amounts: BySeat[int] | None
    open_disputes: int
    rulings: int


class Ranking(Struct):
    """Players who are equal in the figure that the list is ordered by share a `place`: 1, 2, 2, 2, 5."""

    player: str
    name: str | None
    rating: float
    partijas: int
    wins: int
    result: int
    place: int


class ScoredDeal(Struct):
    """`scores` are as played, and `charges` add up to them. `hands` are as dealt."""

    number: int
    game: GameName
    dealer: Seat
    first_turn: int
    last_turn: int
    trump: Suit | None
    hands: BySeat[Cards]
    scores: BySeat[int]
    charges: tuple[Charge, ...]
    ruled_scores: BySeat[int] | None


class PartijaRecord(Struct):
    """`names` are a courtesy that no hash covers."""

    format: Literal["kingas-record/1"]
    events: list[PartijaEnvelope]
    receipt: Receipt
    names: Names


class KeyVoucher(Struct):
    """The signature of the older key `by`, which says that this one follows it."""

    by: str
    signature: str


class SigningKey(Struct, omit_defaults=True):
    """An Ed25519 public key in hex."""

    key: str
    vouchers: tuple[KeyVoucher, ...] = ()
