"""The notices of a payment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.books.payments import HOUSE, PaymentConfirmed, PaymentReversed, PaymentState
from kingas_domain.feed import FeedEvent
from kingas_store.streams import Streams


@dataclass(frozen=True)
class PaymentOccasions:
    kind: ClassVar[str] = "payment"
    asks: ClassVar[tuple[NoticeType, ...]] = ("payment_recorded",)
    payments: Streams[PaymentState, Any]

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        state, notices = (await self.payments.after(stream, events)).state, []
        paid = state.paid
        about: dict[str, Any] = {"club": state.club, "payment": stream, "payer": paid.payer, "to": paid.to}
        about |= {"amount": paid.amount, "currency": paid.currency}
        for event in (it for it in events if it.type != PaymentConfirmed.type):
            data = decode(event.data)
            kind: NoticeType = (
                "payment_reversed" if event.type == PaymentReversed.type else "payment_recorded"
            )
            # Only what a payee has done on their own device is no news to them.
            untold = (HOUSE, paid.to) if data["recorded_by"] == paid.to and "via" not in data else (HOUSE,)
            notices += [
                Notice("", kind, party, event.at, by=data["recorded_by"], **about)
                for party in (paid.payer, paid.to)
                if party not in untold
            ]
        return notices

    async def awaits(self, stream: str, notice: Notice) -> bool:
        state = (await self.payments.current(stream)).state
        return notice.player == state.paid.to and not (state.confirmed_at or state.reversed_by)
