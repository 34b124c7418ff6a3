"""What can be asked in a dispute. Who may ask is the server's concern."""

from typing import Annotated

from msgspec import Meta

from kingas_domain.disputes.events import Outcome
from kingas_domain.values import Value

RuledScore = Annotated[int, Meta(ge=-100, le=100)]


class OpenDispute(Value, frozen=True):
    """An opener who has no seat is an arbiter."""

    opened_by: str
    deal: int
    turn: int | None
    reason: str
    via: str | None = None


class Rule(Value, frozen=True):
    dispute: str
    ruled_by: str
    outcome: Outcome
    scores: tuple[int, ...] | None
    reason: str
    via: str | None = None


class WithdrawDispute(Value, frozen=True):
    dispute: str
    via: str | None = None


class AcceptArbiter(Value, frozen=True):
    dispute: str
    seat: int
    arbiter: str
    via: str | None = None


class AddRemark(Value, frozen=True):
    dispute: str
    seat: int
    text: str


class WithdrawRemark(Value, frozen=True):
    dispute: str
    remark: int


# What the players can do in a dispute between its opening and its ruling.
HearingCommand = WithdrawDispute | AcceptArbiter | AddRemark | WithdrawRemark
