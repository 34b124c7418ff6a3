"""Opening a table, sitting at it and playing."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from kingas_client.wire.inputs import ClubId, Counter, CurrencyCode, Input
from kingas_domain.cards import PACK, Cards, read_card
from kingas_domain.events import Signed
from kingas_domain.games.moves import Move
from kingas_domain.partija.view import View
from kingas_domain.settlement.currencies import read_currency
from kingas_domain.terms import (
    DEALS,
    DISPUTE_WINDOW_S,
    DisputeWindow,
    MoveSeconds,
    PerPoint,
    ReserveSeconds,
    Status,
    Visibility,
)
from kingas_domain.values import Seat

# In Python, `$` would also match before a final newline.
_Entropy = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{0,64}\Z")]


class NewRules(Input, frozen=True):
    """The house rules."""

    last_trick_penalty: bool = False
    false_pass: Literal["penalise", "refuse"] = "penalise"


class NewStake(Input, frozen=True):
    """What a result point is worth, in minor units of an ISO 4217 currency."""

    per_point: PerPoint
    currency: CurrencyCode

    def __post_init__(self) -> None:
        force_setattr(self, "currency", read_currency(self.currency))


class NewClock(Input, frozen=True):
    """Seconds for each move, and each seat's reserve for the whole partija."""

    move_s: MoveSeconds = 30
    reserve_s: ReserveSeconds = 120


class Arranged(Input, frozen=True):
    """Given packs in place of the shuffle, each with its top card first."""

    first_dealer: Seat
    packs: Annotated[
        tuple[Annotated[Cards, Meta(min_length=32, max_length=32)], ...],
        Meta(min_length=DEALS, max_length=DEALS),
    ]

    def __post_init__(self) -> None:
        packs = tuple(tuple(map(read_card, pack)) for pack in self.packs)
        for number, pack in enumerate(packs, start=1):
            if missing := sorted(set(PACK) - set(pack)):
                raise ValueError(f"Pack {number} has a card twice, and lacks {', '.join(missing)}")
        force_setattr(self, "packs", packs)


class NewPartija(Input, frozen=True):
    """A shuffled table with a stake always has a clock. Only an arbiter may arrange the packs.

    At a `club`'s table, the terms that are left out are the club's defaults.
    """

    rules: NewRules = NewRules()
    stake: NewStake | None = None
    clock: NewClock | None = None
    visibility: Visibility = "private"
    dispute_window_s: DisputeWindow = DISPUTE_WINDOW_S
    arranged: Arranged | None = None
    club: ClubId | None = None


class OpenedView(View, frozen=True):
    """The view of a new table, and the invite that others need to sit at it."""

    invite: str


class Invitation(Struct):
    """A table's invite, which seats its holder while the status is `open`."""

    invite: str
    status: Status


class NewSeat(Input, frozen=True):
    """Give some random `entropy`: then the server cannot have picked the cards."""

    seat: Seat | None = None
    invite: str | None = None
    entropy: _Entropy = ""
    signed: Signed | None = None


class NewRematch(Input, frozen=True):
    """Give some random `entropy`, as when taking a seat. Whoever must sign for the seat takes it afterwards."""

    entropy: _Entropy = ""


class NewBot(Input, frozen=True):
    seat: Seat | None = None


class MoveRequest(Input, frozen=True):
    """`turn` is the one in the view, and `move` one of its `legal_moves`."""

    turn: Counter
    move: Move
    signed: Signed | None = None


class MoveAnswer(Struct, gc=False):
    """`seq` and `hash` are those of the last event that the move caused. `view` is the current one."""

    turn: int
    seq: int
    hash: str
    replayed: bool
    view: View


class Ticket(Struct):
    ticket: str
