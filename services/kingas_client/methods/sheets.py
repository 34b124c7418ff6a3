"""Paper sheets. Their figures are either twelve rows of `scores`, or the `totals`."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator, Sequence
from datetime import date
from typing import Any

from msgspec import UNSET, UnsetType

from kingas_client.both import both
from kingas_client.connection import Connection
from kingas_client.errors import ApiError
from kingas_client.routes import listing, route
from kingas_client.wire.books import PartijaAudit
from kingas_client.wire.sheets import PossibleScores, SheetView
from kingas_client.wire.tables import NewRules
from kingas_domain.events import Signed
from kingas_domain.proof.signatures import sheet_act

Rows = Sequence[Sequence[int]]


class SheetMethods(Connection):
    @both
    async def enter_sheet(
        self,
        club: str,
        players: Sequence[str],
        played_on: date,
        *,
        scores: Rows | None = None,
        totals: Sequence[int] | None = None,
        per_point: int | UnsetType | None = UNSET,
        rules: NewRules | None = None,
        insist: bool | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView:
        """Without `per_point` or `rules`, the club's defaults apply. A `per_point` of None is no stake."""
        sheet = await SheetMethods._enter_sheet(
            self, club, players, played_on, scores, totals, per_point, rules, insist, idempotency_key
        )
        if not (self._key and await self._own_id() in sheet.awaited):
            return sheet
        signed = await self._sign_sheet(sheet, [totals] if totals else scores)
        try:
            return await SheetMethods._confirm_sheet(self, sheet.id, sheet.version, signed=signed)
        except ApiError as error:
            # The request was a repeat, and the sheet has changed since it was entered.
            if error.status != 409:
                raise
            return sheet

    @listing("GET /v1/clubs/{club}/sheets")
    def sheets(self, /, club: str, **filters: Any) -> AsyncIterator[SheetView]: ...

    @route("GET /v1/sheets/{sheet}")
    async def sheet(self, sheet: str) -> SheetView: ...

    @both
    async def confirm_sheet(
        self,
        sheet: str,
        *,
        version: int | None = None,
        player: str | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView:
        """Give the `version` that the player saw, and a later one is refused."""
        signed = None
        if self._key:
            it = await SheetMethods.sheet(self, sheet)
            rows = it.proposal.after if it.proposal else it.scores or [it.totals]
            signed = await self._sign_sheet(it, rows, player)
        return await SheetMethods._confirm_sheet(self, sheet, version, player, signed, idempotency_key)

    @route("POST /v1/sheets/{sheet}/refusals")
    async def refuse_sheet(
        self,
        sheet: str,
        reason: str | None = None,
        *,
        version: int | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView: ...

    @both
    async def correct_sheet(
        self,
        sheet: str,
        reason: str,
        *,
        scores: Rows | None = None,
        totals: Sequence[int] | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView:
        signed = await self._sign_change(sheet, [totals] if totals else scores)
        return await SheetMethods._correct_sheet(self, sheet, reason, scores, totals, signed, idempotency_key)

    @both
    async def void_sheet(self, sheet: str, reason: str, *, idempotency_key: str | None = None) -> SheetView:
        signed = await self._sign_change(sheet, None)
        return await SheetMethods._void_sheet(self, sheet, reason, signed, idempotency_key)

    @route("GET /v1/sheets/{sheet}/audit")
    async def audit_sheet(self, sheet: str) -> PartijaAudit: ...

    @route("GET /v1/clubs/{club}/possible-scores")
    async def possible_scores(self, club: str) -> PossibleScores: ...

    async def _sign_sheet(
        self, sheet: SheetView, rows: Rows | None, player: str | None = None
    ) -> Signed | None:
        act = sheet_act(player or await self._own_id(), sheet.players, rows, sheet.stake)
        return await self._sign(sheet.id, sheet.hash, act)

    async def _sign_change(self, sheet: str, rows: Rows | None) -> Signed | None:
        return await self._sign_sheet(await SheetMethods.sheet(self, sheet), rows) if self._key else None

    @route("POST /v1/clubs/{club}/sheets")
    async def _enter_sheet(
        self,
        club: str,
        players: Sequence[str],
        played_on: date,
        scores: Rows | None = None,
        totals: Sequence[int] | None = None,
        per_point: int | UnsetType | None = UNSET,
        rules: NewRules | None = None,
        insist: bool | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView: ...

    @route("POST /v1/sheets/{sheet}/confirmations")
    async def _confirm_sheet(
        self,
        sheet: str,
        version: int | None = None,
        player: str | None = None,
        signed: Signed | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView: ...

    @route("POST /v1/sheets/{sheet}/corrections")
    async def _correct_sheet(
        self,
        sheet: str,
        reason: str,
        scores: Rows | None = None,
        totals: Sequence[int] | None = None,
        signed: Signed | None = None,
        idempotency_key: str | None = None,
    ) -> SheetView: ...

    @route("POST /v1/sheets/{sheet}/void")
    async def _void_sheet(
        self, sheet: str, reason: str, signed: Signed | None = None, idempotency_key: str | None = None
    ) -> SheetView: ...
