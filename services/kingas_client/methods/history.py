"""What has been played: scores, replays, analyses and proofs."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator
from typing import Any

from kingas_client.connection import Connection
from kingas_client.routes import listing, route
from kingas_client.wire.books import PartijaAudit
from kingas_client.wire.history import Ranking, Scoreboard, ScoredDeal, SigningKey
from kingas_client.wire.luck import Luck
from kingas_domain.analysis.results import Analysis
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.replay import Frame
from kingas_domain.receipt import Receipt


class HistoryMethods(Connection):
    @route("GET /v1/partijas/{partija}/scoreboard")
    async def scoreboard(self, partija: str) -> Scoreboard: ...

    @listing("GET /v1/leaderboard")
    def leaderboard(self, /, **filters: Any) -> AsyncIterator[Ranking]: ...

    @listing("GET /v1/partijas/{partija}/events")
    def events(self, /, partija: str, **filters: Any) -> AsyncIterator[PartijaEnvelope]: ...

    @listing("GET /v1/partijas/{partija}/replay")
    def replay(
        self, /, partija: str, *, deal: int | None = None, seat: int | None = None, **filters: Any
    ) -> AsyncIterator[Frame]: ...

    @route("GET /v1/partijas/{partija}/replay/{turn}")
    async def frame(self, partija: str, turn: int, *, seat: int | None = None) -> Frame: ...

    @route("GET /v1/partijas/{partija}/deals/{number}")
    async def deal(self, partija: str, number: int) -> ScoredDeal: ...

    @route("GET /v1/partijas/{partija}/deals/{deal}/analysis")
    async def analysis(self, partija: str, deal: int) -> Analysis: ...

    @route("GET /v1/players/{player}/luck")
    async def luck(self, player: str | None = None, *, club: str | None = None) -> Luck: ...

    @route("GET /v1/partijas/{partija}/receipt")
    async def receipt(self, partija: str) -> Receipt: ...

    @route("GET /v1/partijas/{partija}/record")
    async def record(self, partija: str) -> bytes:
        """The file to keep, or to give to `kingas_domain.read_record`."""

    @listing("GET /v1/signing-keys")
    def signing_keys(self, /, **filters: Any) -> AsyncIterator[SigningKey]: ...

    @route("GET /v1/partijas/{partija}/audit")
    async def audit_partija(self, partija: str) -> PartijaAudit: ...
