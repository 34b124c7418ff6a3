"""What can be asked of a sheet. Who may ask is the server's concern."""

from kingas_domain.disputes.commands import HearingCommand, OpenDispute, Rule
from kingas_domain.events import Signed
from kingas_domain.sheet.events import Rows
from kingas_domain.values import Value


class Confirm(Value, frozen=True):
    """With a `version`, it is refused if the sheet has changed since."""

    player: str
    by: str
    version: int | None = None
    via: str | None = None
    signed: Signed | None = None


class Refuse(Value, frozen=True):
    player: str
    reason: str | None = None
    version: int | None = None
    via: str | None = None


class Amend(Value, frozen=True):
    """No `rows` means a void. A `binding` amendment is that of an arbiter who did not play.

    A player who amends a sheet confirms the amendment, and `signed` is for that confirmation.
    """

    by: str
    rows: Rows | None
    reason: str
    binding: bool = False
    via: str | None = None
    signed: Signed | None = None


class Lapse(Value, frozen=True):
    """Does nothing before its time."""


class CloseDispute(Value, frozen=True):
    """Does nothing unless the dispute is open, and has nothing left to decide."""

    dispute: str


SheetCommand = Confirm | Refuse | Amend | Lapse | CloseDispute | OpenDispute | Rule | HearingCommand
