"""A club's statements, bank accounts and bank files."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator, Sequence
from datetime import date
from typing import Any, Literal

from kingas_client.connection import Connection
from kingas_client.routes import listing, route
from kingas_client.wire.banks import BankBooking, BankPreview, BookedRows, FirstRows
from kingas_client.wire.books import Payment
from kingas_client.wire.statements import BankAccount, HowToPay, OpenPeriod, Statement, StatementTransfer


class StatementMethods(Connection):
    @route("POST /v1/clubs/{club}/statements")
    async def close_period(
        self,
        club: str,
        *,
        before: date | str | None = None,
        insist: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Statement: ...

    @route("GET /v1/clubs/{club}/open-period")
    async def open_period(self, club: str) -> OpenPeriod: ...

    @listing("GET /v1/clubs/{club}/statements")
    def statements(self, /, club: str, **filters: Any) -> AsyncIterator[Statement]: ...

    @route("GET /v1/statements/{statement}")
    async def statement(self, statement: str) -> Statement: ...

    @route("GET /v1/statements/{statement}")
    async def export_statement(
        self, statement: str, format: Literal["csv", "xlsx", "hledger"], *, locale: str | None = None
    ) -> bytes: ...

    @route("GET /v1/statements/{statement}/transfers/{reference}")
    async def how_to_pay(self, statement: str, reference: str) -> HowToPay: ...

    @route("POST /v1/statements/{statement}/transfers/{reference}/report")
    async def report_paid(self, statement: str, reference: str) -> StatementTransfer:
        """The payer's "I have paid". No money moves until the payee marks it as paid."""

    @route("POST /v1/statements/{statement}/transfers/{reference}/payment")
    async def mark_paid(
        self,
        statement: str,
        reference: str,
        *,
        paid_on: date | None = None,
        amount: int | None = None,
        insist: bool | None = None,
        idempotency_key: str | None = None,
    ) -> Payment: ...

    @route("GET /v1/players/{player}/bank-account")
    async def bank_account(self, player: str | None = None) -> BankAccount: ...

    @route("PUT /v1/players/{player}/bank-account")
    async def set_bank_account(self, iban: str, name: str, *, player: str | None = None) -> BankAccount: ...

    @route("DELETE /v1/players/{player}/bank-account")
    async def remove_bank_account(self, player: str | None = None) -> None: ...

    @route("GET /v1/clubs/{club}/bank-account")
    async def club_bank_account(self, club: str) -> BankAccount: ...

    @route("PUT /v1/clubs/{club}/bank-account")
    async def set_club_bank_account(self, club: str, iban: str, name: str) -> BankAccount: ...

    @route("DELETE /v1/clubs/{club}/bank-account")
    async def remove_club_bank_account(self, club: str) -> None: ...

    @route("POST /v1/clubs/{club}/bank-statements")
    async def preview_bank_file(self, /, club: str, file: bytes, **layout: Any) -> BankPreview:
        """Books nothing. `layout` is the route's query, for a file whose columns or dates are in doubt."""

    @route("POST /v1/clubs/{club}/bank-statements/first-rows")
    async def first_rows(self, club: str, file: bytes, *, encoding: str | None = None) -> FirstRows:
        """The top of a bank file as cells, to say which column is which."""

    @route("POST /v1/clubs/{club}/bank-bookings")
    async def book_bank_rows(self, club: str, bookings: Sequence[BankBooking]) -> BookedRows: ...
