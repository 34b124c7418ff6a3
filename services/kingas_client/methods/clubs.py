"""Clubs, their members, seasons and keys."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator, Sequence
from datetime import date
from typing import Any

from kingas_client.connection import Connection
from kingas_client.routes import listing, route
from kingas_client.wire.accounts import KeyToken, StaffKey
from kingas_client.wire.clubs import ClubChange, ClubMember, ClubResult, ClubView, NewDefaultTerms, Season
from kingas_client.wire.screening import ClubScreening
from kingas_domain.club.events import ClubRole, SettlesWith


class ClubMethods(Connection):
    @route("POST /v1/clubs")
    async def create_club(
        self, name: str, *, time_zone: str, currency: str, idempotency_key: str | None = None
    ) -> ClubView: ...

    @route("GET /v1/clubs/{club}")
    async def club(self, club: str, *, invite: str | None = None, former: bool | None = None) -> ClubView: ...

    @listing("GET /v1/clubs")
    def clubs(self, /, **filters: Any) -> AsyncIterator[ClubView]: ...

    @route("PUT /v1/clubs/{club}/name")
    async def rename_club(self, club: str, name: str) -> ClubView: ...

    @route("POST /v1/clubs/{club}/invite")
    async def replace_invite(self, club: str) -> ClubView: ...

    @route("PUT /v1/clubs/{club}/settings")
    async def change_settings(
        self,
        club: str,
        *,
        default_terms: NewDefaultTerms | None = None,
        highest_stake: int | None = None,
        settles_with: SettlesWith | None = None,
        requires_signatures: bool | None = None,
    ) -> ClubView:
        """All of the settings: one that is left out goes back to its default."""

    @route("POST /v1/clubs/{club}/members")
    async def join_club(self, club: str, invite: str) -> ClubMember: ...

    @route("POST /v1/clubs/{club}/members")
    async def add_guest(self, club: str, name: str, *, idempotency_key: str | None = None) -> ClubMember: ...

    @listing("GET /v1/clubs/{club}/members")
    def members(self, /, club: str, **filters: Any) -> AsyncIterator[ClubMember]: ...

    @route("PUT /v1/clubs/{club}/members/{player}")
    async def set_roles(self, club: str, player: str, roles: Sequence[ClubRole]) -> ClubMember: ...

    @route("DELETE /v1/clubs/{club}/members/{player}")
    async def leave_club(self, club: str) -> None: ...

    @route("DELETE /v1/clubs/{club}/members/{player}")
    async def remove_member(self, club: str, player: str, *, force: bool | None = None) -> None: ...

    @route("PUT /v1/clubs/{club}/members/{player}/suspension")
    async def suspend_member(self, club: str, player: str) -> None: ...

    @route("DELETE /v1/clubs/{club}/members/{player}/suspension")
    async def lift_suspension(self, club: str, player: str) -> None: ...

    @route("POST /v1/clubs/{club}/seasons")
    async def add_season(
        self, club: str, name: str, since: date, before: date, *, idempotency_key: str | None = None
    ) -> Season: ...

    @route("DELETE /v1/clubs/{club}/seasons/{season}")
    async def remove_season(self, club: str, season: int) -> None: ...

    @listing("GET /v1/clubs/{club}/history")
    def club_history(self, /, club: str, **filters: Any) -> AsyncIterator[ClubChange]: ...

    @listing("GET /v1/clubs/{club}/results")
    def club_results(self, /, club: str, **filters: Any) -> AsyncIterator[ClubResult]: ...

    @route("GET /v1/clubs/{club}/screening")
    async def screening(self, /, club: str, **filters: Any) -> ClubScreening: ...

    @listing("GET /v1/clubs/{club}/keys")
    def club_keys(self, /, club: str, **filters: Any) -> AsyncIterator[StaffKey]: ...

    @route("POST /v1/clubs/{club}/keys")
    async def add_club_key(self, club: str, name: str) -> KeyToken: ...

    @route("DELETE /v1/clubs/{club}/keys/{key}")
    async def revoke_club_key(self, club: str, key: str) -> None: ...
