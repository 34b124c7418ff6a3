"""What can happen to a sheet. Its settlements, disputes and rulings are the very events of a partija."""

from typing import Annotated

from msgspec import Meta

from kingas_domain.disputes.events import DisputeOpened, DisputeRuled, DisputeWithdrawn, HearingEvent
from kingas_domain.events import Act, Event, Signable
from kingas_domain.settlement.events import PartijaSettled, PartijaVoided
from kingas_domain.terms import DEALS, DisputeWindow, Rules, Stake
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat

# A row for each deal, or a single row of totals.
Rows = Annotated[tuple[BySeat[int], ...], Meta(min_length=1, max_length=DEALS)]


class SheetEntered(Act, frozen=True):
    """`played_at` is a moment of the day `played_on` in the club's time zone. The standings go by it."""

    type = "sheet_entered"
    club: str
    entered_by: str
    players: BySeat[str]
    played_on: str
    played_at: Timestamp
    rules: Rules
    stake: Stake | None
    dispute_window_s: DisputeWindow
    rows: Rows


class SheetConfirmed(Signable, frozen=True):
    """`by` is the player, or the treasurer who confirmed for a guest."""

    type = "sheet_confirmed"
    player: str
    by: str


class SheetAmended(Act, frozen=True):
    """A correction, or with null `rows` a void. Of a settled sheet it is only a proposal, unless it is `binding`."""

    type = "sheet_amended"
    secret_members = ("reason",)
    by: str
    rows: Rows | None
    binding: bool


class SheetRefused(Act, frozen=True):
    """A player will not confirm a pending sheet. Or they turn down, and so end, a proposal to change one."""

    type = "sheet_refused"
    optional_secret_members = ("reason",)
    player: str


class SheetLapsed(Event, frozen=True):
    """A pending sheet, which is then voided, or a proposal has waited too long for its confirmations."""

    type = "sheet_lapsed"


SheetEvent = (
    SheetEntered
    | SheetConfirmed
    | SheetAmended
    | SheetRefused
    | SheetLapsed
    | PartijaSettled
    | PartijaVoided
    | DisputeOpened
    | DisputeRuled
    | DisputeWithdrawn
    | HearingEvent
)
