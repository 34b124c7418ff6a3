"""Paper sheets: partijas that a club played with real cards."""

from datetime import date
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from kingas_client.wire.common import Names
from kingas_client.wire.inputs import Counter, Input, Text, check_text
from kingas_client.wire.tables import NewRules
from kingas_domain.events import Signed
from kingas_domain.partija.view import SeatView
from kingas_domain.settlement.results import Settlement
from kingas_domain.sheet.state import SheetStatus
from kingas_domain.terms import DEALS, DealNumber, PerPoint, Rules, Stake
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat

_Player = Annotated[str, Meta(min_length=1, max_length=64)]
_Points = Annotated[int, Meta(ge=-10_000, le=10_000)]


class _Figures(Input, frozen=True, kw_only=True):
    scores: Annotated[tuple[BySeat[_Points], ...], Meta(min_length=DEALS, max_length=DEALS)] | None = None
    totals: BySeat[_Points] | None = None

    def __post_init__(self) -> None:
        if (self.scores is None) == (self.totals is None):
            raise ValueError("Give either `totals` or twelve rows of `scores`")

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        return (self.totals,) if self.totals else self.scores or ()


class NewSheet(_Figures, frozen=True):
    """Either `totals` or twelve rows of `scores`, each in the order of `players`.

    Without `per_point` or `rules`, the club's defaults apply. A `per_point` of null is no stake.
    A `played_on` that is over a year ago takes `insist`.
    """

    players: BySeat[_Player]
    played_on: date
    per_point: PerPoint | UnsetType | None = UNSET
    rules: NewRules | None = None
    insist: bool = False


class NewConfirmation(Input, frozen=True):
    """A treasurer may name a guest as `player`. Give the `version` that you read, and a later one is refused."""

    player: _Player | None = None
    version: Counter | None = None
    signed: Signed | None = None


class NewRefusal(Input, frozen=True):
    """Give the `version` that you read, and a later one is not refused unseen."""

    reason: Text | None = None
    version: Counter | None = None

    def __post_init__(self) -> None:
        check_text("reason", self.reason)


class NewCorrection(_Figures, frozen=True):
    """All of the sheet's `scores`, or its `totals` if it has only those. A player signs them as confirmed."""

    reason: Text
    signed: Signed | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text("reason", self.reason)


class NewVoid(Input, frozen=True):
    reason: Text
    signed: Signed | None = None

    def __post_init__(self) -> None:
        check_text("reason", self.reason)


class NewSheetDispute(Input, frozen=True):
    """A sheet of totals has no deals. Leave `deal` out: its one row counts as deal 1."""

    reason: Text
    deal: DealNumber | None = None

    def __post_init__(self) -> None:
        check_text("reason", self.reason)


class SheetConfirmation(Struct):
    """`by` is the player, or the treasurer who confirmed for a guest."""

    player: str
    by: str
    at: Timestamp


class SheetRefusal(Struct):
    player: str
    at: Timestamp
    reason: str | None


class SheetChange(Struct):
    """A correction, a void or the ruling on a `dispute`, with the sheet's rows `before` and `after` it.

    A sheet of totals has one row. `after` is null for a void, and `amounts` are what it leaves each seat with.
    """

    by: str
    at: Timestamp
    reason: str | None
    dispute: str | None
    before: list[BySeat[int]]
    after: list[BySeat[int]] | None
    amounts: BySeat[int]
    confirmations: list[SheetConfirmation]


class SheetView(Struct):
    """`scores` is null for a sheet of totals. `amounts` are what it comes to, also while it is pending.

    `awaited` have yet to confirm the sheet, or the `proposal` to change it if there is one. It waits for them
    until `lapses_at`. `refusals` are of the pending sheet, or of the last proposal. A sheet that `lapsed` is void.
    A treasurer may confirm for the `guests`. The club's `arbiters` who may rule on it can also change it at once.
    `hash` is that of its newest event.
    """

    id: str
    club: str
    status: SheetStatus
    version: int
    players: BySeat[str]
    seats: BySeat[SeatView | None]
    played_on: str
    rules: Rules
    stake: Stake | None
    entered_by: str
    entered_at: Timestamp
    scores: list[BySeat[int]] | None
    totals: BySeat[int]
    amounts: BySeat[int]
    confirmations: list[SheetConfirmation]
    awaited: list[str]
    proposal: SheetChange | None
    changes: list[SheetChange]
    settlement: Settlement | None
    open_disputes: int
    names: Names
    refusals: list[SheetRefusal]
    lapses_at: Timestamp | None
    lapsed: bool
    guests: list[str]
    arbiters: list[str]
    hash: str


class PossibleScores(Struct):
    """For each deal, the rows that play can give, without and with the last-trick rule.

    Each row is sorted, and is possible in any order of the seats.
    """

    plain: list[list[BySeat[int]]]
    last_trick_penalty: list[list[BySeat[int]]]
