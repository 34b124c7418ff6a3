"""What verifying a record finds."""

from collections.abc import Sequence
from typing import Any, Literal

from kingas_domain.partija.view import SeatView
from kingas_domain.settlement.results import Settlement
from kingas_domain.terms import Shuffle, Stake, Status
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Value

CheckName = Literal["chain", "receipt", "shuffle", "moves", "outcomes"]


class Check(Value, frozen=True):
    name: CheckName
    ok: bool
    detail: str


class Failure(Value, frozen=True):
    """The first thing found wrong. For a missing event, `seq` is the one that it should have had."""

    check: CheckName
    seq: int
    deal: int | None
    turn: int | None
    detail: str

    def __str__(self) -> str:
        places = (("seq", self.seq), ("deal", self.deal), ("turn", self.turn))
        return f"At {', '.join(f'{name} {at}' for name, at in places if at is not None)}: {self.detail}"


class VerifiedRuling(Value, frozen=True):
    """`reason` is null if it was erased or withheld."""

    seq: int
    at: Timestamp
    deal: int
    ruled_by: str
    outcome: str
    scores: tuple[int, ...] | None
    reason: str | None


class SeatSignatures(Value, frozen=True):
    """Counts taking the seat, and its own moves and votes. `keys` are in the order of their first use."""

    signed: int
    unsigned: int
    keys: tuple[str, ...]


class Verdict(Value, frozen=True):
    """`checks` ends at the one that failed. The members after `failure` are filled only if `ok`."""

    ok: bool
    partija: str | None
    checks: tuple[Check, ...]
    failure: Failure | None = None
    signer: str | None = None
    signer_proven: bool = False
    as_of: Timestamp | None = None
    status: Status | None = None
    shuffle: Shuffle | None = None
    stake: Stake | None = None
    seats: tuple[SeatView | None, ...] = ()
    scores: tuple[tuple[int, ...], ...] = ()
    rulings: tuple[VerifiedRuling, ...] = ()
    settlement: Settlement | None = None
    # What a reader should know before relying on a sound record.
    notes: tuple[str, ...] = ()
    signatures: tuple[SeatSignatures, ...] = ()
    # The keys of all four seats.
    keys: tuple[str, ...] = ()


class Fault(Exception):
    """Raised by a check at the first thing that it finds wrong."""

    def __init__(self, check: CheckName, seq: int, detail: str) -> None:
        super().__init__(detail)
        self.check, self.seq, self.detail = check, seq, detail

    def placed_in(self, events: Sequence[dict[str, Any]]) -> Failure:
        """Add the deal and the turn. The events may be of any shape, since the chain may be what failed."""
        deal: int | None = None
        turn: int | None = None
        for seq, event in enumerate(events[: self.seq], start=1):
            data = event["data"] if isinstance(event["data"], dict) else {}
            numbers = {name: value for name, value in data.items() if type(value) is int}
            if event["type"] == "deal_started":
                deal, turn = numbers.get("deal"), 0 if turn is None else turn + 1
            elif "by" in data:
                turn = numbers.get("turn")
            elif "dispute" in data and seq == self.seq:
                deal, turn = numbers.get("deal"), None
        return Failure(self.check, self.seq, deal, turn, self.detail)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
