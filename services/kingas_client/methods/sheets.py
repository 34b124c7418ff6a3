"""Paper sheets. Their figures are either twelve rows of `scores`, or the `totals`."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator, Sequence
from datetime import date
from typing import Any

from msgspec import UNSET, UnsetType

from kingas_client.connection import Connection
from kingas_client.routes import listing, route
from kingas_client.wire.books import PartijaAudit
from kingas_client.wire.sheets import PossibleScores, SheetView
from kingas_client.wire.tables import NewRules


class SheetMethods(Connection):
    @route("POST /v1/clubs/{club}/sheets")
    async def enter_sheet(
        self,
        club: str,
        players: Sequence[str],
        played_on: date,
        *,
        scores: Sequence[Sequence[int]] | None = None,
        totals: Sequence[int] | None = None,
        per_point: int | UnsetType | None = UNSET,
        rules: NewRules | None = None,
        insist: bool | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView:
        """Without `per_point` or `rules`, the club's defaults apply. A `per_point` of None is no stake."""

    @listing("GET /v1/clubs/{club}/sheets")
    def sheets(self, /, club: str, **filters: Any) -> AsyncIterator[SheetView]: ...

    @route("GET /v1/sheets/{sheet}")
    async def sheet(self, sheet: str) -> SheetView: ...

    @route("POST /v1/sheets/{sheet}/confirmations")
    async def confirm_sheet(
        self,
        sheet: str,
        *,
        version: int | None = None,
        player: str | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView:
        """Give the `version` that the player saw, and a later one is refused."""

    @route("POST /v1/sheets/{sheet}/refusals")
    async def refuse_sheet(
        self,
        sheet: str,
        reason: str | None = None,
        *,
        version: int | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView: ...

    @route("POST /v1/sheets/{sheet}/corrections")
    async def correct_sheet(
        self,
        sheet: str,
        reason: str,
        *,
        scores: Sequence[Sequence[int]] | None = None,
        totals: Sequence[int] | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView: ...

    @route("POST /v1/sheets/{sheet}/void")
    async def void_sheet(
        self, sheet: str, reason: str, *, idempotency_key: str | None = None
    ) -> SheetView: ...

    @route("GET /v1/sheets/{sheet}/audit")
    async def audit_sheet(self, sheet: str) -> PartijaAudit: ...

    @route("GET /v1/clubs/{club}/possible-scores")
    async def possible_scores(self, club: str) -> PossibleScores: ...
