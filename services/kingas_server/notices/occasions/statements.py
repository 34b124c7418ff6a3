"""The notices of a club's statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.statements.stream import StatementClosed
from kingas_domain.feed import FeedEvent
from kingas_server.books.payments import Payments
from kingas_server.books.periods import Periods
from kingas_server.notices.occasions.telling import tell


@dataclass(frozen=True)
class StatementOccasions:
    kind: ClassVar[str] = "statement"
    asks: ClassVar[tuple[NoticeType, ...]] = ("payment_due",)
    periods: Periods
    payments: Payments

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        notices = []
        for event in events:
            if event.type == StatementClosed.type:
                contents = decode(event.data, type=StatementClosed).contents
                about = {"club": contents.club, "statement": contents.id, "currency": contents.currency}
                for it in contents.transfers:
                    if it.payer != HOUSE:
                        transfer = {"to": it.to, "amount": it.amount, "reference": it.reference}
                        notices += tell([it.payer], "payment_due", event, **about, **transfer)
        return notices

    async def awaits(self, stream: str, notice: Notice) -> bool:
        state = (await self.periods.current(stream)).state
        return state.next is None and notice.reference not in await self.payments.paid([state])
