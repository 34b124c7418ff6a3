"""The ledger and payments. With `club=`, they are a club's."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator
from datetime import date
from typing import Any, Literal

from kingas_client.both import both
from kingas_client.connection import Connection
from kingas_client.routes import listing, route
from kingas_client.wire.books import (
    AccountBalance,
    Actor,
    ClubEventPage,
    Currency,
    DebtParts,
    IssuedLinkCode,
    LedgerEntry,
    LedgerSource,
    Payment,
    PeriodBalance,
    SettledRecords,
    SuggestedTransfer,
    TreeProof,
)
from kingas_domain.events import Signed
from kingas_domain.proof.signatures import payment_act
from kingas_domain.receipt import Receipt


class BookMethods(Connection):
    @listing("GET /v1/ledger/balances")
    def balances(self, /, **filters: Any) -> AsyncIterator[AccountBalance]: ...

    @listing("GET /v1/ledger/entries")
    def entries(self, /, **filters: Any) -> AsyncIterator[LedgerEntry]: ...

    @route("GET /v1/ledger/entries")
    async def export_entries(self, /, format: Literal["csv", "hledger"], **filters: Any) -> bytes: ...

    @listing("GET /v1/ledger/transfers")
    def transfers(self, /, **filters: Any) -> AsyncIterator[SuggestedTransfer]: ...

    @route("GET /v1/ledger/transfers/{payer}/{to}/{currency}")
    async def explain_transfer(
        self, payer: str, to: str, currency: str, *, club: str | None = None
    ) -> DebtParts: ...

    @listing("GET /v1/ledger/totals")
    def period_totals(self, /, **filters: Any) -> AsyncIterator[PeriodBalance]: ...

    @listing("GET /v1/currencies")
    def currencies(self, /, **filters: Any) -> AsyncIterator[Currency]: ...

    @listing("GET /v1/payments")
    def payments(self, /, **filters: Any) -> AsyncIterator[Payment]: ...

    @route("POST /v1/payments")
    async def record_payment(
        self,
        payer: str,
        to: str,
        amount: int,
        currency: str,
        *,
        paid_on: date | None = None,
        reference: str | None = None,
        club: str | None = None,
        insist: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Payment:
        """With an `idempotency_key` of your own, even a second run of your program books it only once."""

    @route("GET /v1/payments/{payment}")
    async def payment(self, payment: str) -> Payment: ...

    @both
    async def confirm_payment(self, payment: str) -> Payment:
        signed = None
        if self._key:
            it = await BookMethods.payment(self, payment)
            signed = await self._sign(payment, it.hash, payment_act(it.payer, it.to, it.amount, it.currency))
        return await BookMethods._confirm_payment(self, payment, signed)

    @route("POST /v1/payments/{payment}/confirmation")
    async def _confirm_payment(self, payment: str, signed: Signed | None = None) -> Payment: ...

    @route("POST /v1/payments/{payment}/restoration")
    async def restore_payment(self, payment: str, *, idempotency_key: str | None = None) -> Payment: ...

    @route("POST /v1/payments/{payment}/reversal")
    async def reverse_payment(
        self, payment: str, reason: str, *, idempotency_key: str | None = None
    ) -> Payment: ...

    @route("GET /v1/ledger/checkpoint")
    async def checkpoint(self, *, club: str | None = None) -> Receipt: ...

    @route("GET /v1/ledger/tree")
    async def tree_head(self, *, club: str | None = None, size: int | None = None) -> str:
        """A signed note. Keep it for `kingas audit --receipt`."""

    @route("GET /v1/ledger/tree/inclusion")
    async def inclusion_proof(self, number: int, size: int, *, club: str | None = None) -> TreeProof: ...

    @route("GET /v1/ledger/tree/consistency")
    async def consistency_proof(self, from_size: int, size: int, *, club: str | None = None) -> TreeProof: ...

    @listing("GET /v1/ledger/sources")
    def ledger_sources(self, /, **filters: Any) -> AsyncIterator[LedgerSource]: ...

    @route("GET /v1/ledger/records")
    async def settled_records(self, /, **filters: Any) -> SettledRecords: ...

    @listing("GET /v1/ledger/actors")
    def actors(self, /, **filters: Any) -> AsyncIterator[Actor]: ...

    @route("GET /v1/clubs/{club}/events")
    async def club_events(self, club: str, /, **paging: Any) -> ClubEventPage: ...

    @listing("GET /v1/ledger/link-codes")
    def issued_link_codes(self, /, **filters: Any) -> AsyncIterator[IssuedLinkCode]: ...
