"""Disputes about partijas and sheets, and rulings."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator, Sequence
from typing import Any

from kingas_client.connection import Connection
from kingas_client.routes import listing, route
from kingas_client.wire.disputes import DisputeView, RulingAnswer
from kingas_domain.disputes.events import Outcome


class DisputeMethods(Connection):
    @route("POST /v1/partijas/{partija}/disputes")
    async def dispute(
        self,
        partija: str,
        deal: int,
        reason: str,
        *,
        turn: int | None = None,
        idempotency_key: str | None = None,
    ) -> DisputeView: ...

    @route("POST /v1/sheets/{sheet}/disputes")
    async def dispute_sheet(
        self, sheet: str, reason: str, *, deal: int | None = None, idempotency_key: str | None = None
    ) -> DisputeView: ...

    @listing("GET /v1/disputes")
    def disputes(self, /, **filters: Any) -> AsyncIterator[DisputeView]: ...

    @route("GET /v1/disputes/{dispute}")
    async def get_dispute(self, dispute: str) -> DisputeView: ...

    @route("DELETE /v1/disputes/{dispute}")
    async def withdraw_dispute(self, dispute: str) -> None: ...

    @route("POST /v1/disputes/{dispute}/remarks")
    async def add_remark(
        self, dispute: str, text: str, *, idempotency_key: str | None = None
    ) -> DisputeView: ...

    @route("DELETE /v1/disputes/{dispute}/remarks/{number}")
    async def withdraw_remark(self, dispute: str, number: int) -> None: ...

    @route("POST /v1/disputes/{dispute}/acceptances")
    async def accept_arbiter(
        self, dispute: str, arbiter: str, *, idempotency_key: str | None = None
    ) -> DisputeView: ...

    @route("POST /v1/disputes/{dispute}/ruling?preview")
    async def rule(
        self,
        dispute: str,
        outcome: Outcome,
        reason: str,
        *,
        scores: Sequence[int] | None = None,
        preview: bool | None = None,
        previous_scores: Sequence[int] | None = None,
        idempotency_key: str | None = None,
    ) -> RulingAnswer: ...
