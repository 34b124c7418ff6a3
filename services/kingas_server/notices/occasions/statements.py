"""The notices of a club's statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.json import decode
from msgspec.structs import asdict

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.statements.contents import OrderedTransfer
from kingas_domain.books.statements.stream import StatementClosed, StatementState, TransferReported
from kingas_domain.feed import FeedEvent
from kingas_server.books.instalments import Instalments
from kingas_server.books.periods import Periods
from kingas_server.clubs.access import Clubs
from kingas_server.notices.occasions.telling import tell


@dataclass(frozen=True)
class StatementOccasions:
    kind: ClassVar[str] = "statement"
    asks: ClassVar[tuple[NoticeType, ...]] = ("payment_due", "payment_reported")
    clubs: Clubs
    periods: Periods
    instalments: Instalments

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        state, notices = (await self.periods.after(stream, events)).state, []
        for event in events:
            if event.type == StatementClosed.type:
                for it in state.contents.transfers:
                    if it.payer != HOUSE:
                        notices += tell([it.payer], "payment_due", event, **_about(state, it))
            elif event.type == TransferReported.type and (
                transfer := state.transfer(decode(event.data, type=TransferReported).reference)
            ):
                club = (await self.clubs.current(state.contents.club)).state
                treasurers = [who for who in club.members if club.holds(who, "treasurer")]
                payees = treasurers if transfer.to == HOUSE else [transfer.to]
                notices += tell(
                    payees, "payment_reported", event, by=transfer.payer, **_about(state, transfer)
                )
        return notices

    async def awaits(self, stream: str, notice: Notice) -> bool:
        state, reference = (await self.periods.current(stream)).state, notice.reference or ""
        # A report answers the payer's question, and is the payee's.
        if state.next or (reference in state.reported) != (notice.type == "payment_reported"):
            return False
        left = (await self.instalments.left(state))[reference]
        if left and notice.type == "payment_due":
            notice.amount = left
        return bool(left)


def _about(state: StatementState, transfer: OrderedTransfer) -> dict[str, Any]:
    contents = state.contents
    return {
        "club": contents.club,
        "statement": contents.id,
        "currency": contents.currency,
        **asdict(transfer),
    }
