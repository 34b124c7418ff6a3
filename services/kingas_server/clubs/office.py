"""Creating a club, reading it and its history, and changing its name, invitation, settings and seasons."""

import secrets
from collections.abc import Sequence
from functools import partial

from msgspec import UNSET, convert, to_builtins
from msgspec.structs import replace

from kingas_client.wire.clubs import (
    ClubChange,
    ClubView,
    NewClub,
    NewClubSettings,
    NewSeason,
    Season,
)
from kingas_client.wire.common import Page
from kingas_domain.club import commands as c
from kingas_domain.club import decide as rules
from kingas_domain.club.events import ClubSettings
from kingas_domain.club.state import Club
from kingas_domain.events import Secret
from kingas_projections.clubs import all_clubs, clubs_of
from kingas_projections.ledger.balances import clubs_with_account
from kingas_projections.progress import caught_up
from kingas_projections.sheets import sheets_of
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.tokens import hold_player
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.history import read_history
from kingas_server.clubs.members import require_room_for_a_club, status_of
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging, in_parts
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log


class ClubOffice:
    def __init__(self, database: Database, clubs: Clubs, log: Log, identities: Identities) -> None:
        self._database = database
        self._clubs = clubs
        self._log = log
        self._identities = identities

    async def create(self, caller: Caller, new: NewClub, key: IdempotencyKey | None) -> ClubView:
        policy.clubs.create_club(caller)
        await require_room_for_a_club(self._database, caller.id)
        # The letter keeps a spreadsheet from reading an id as a number.
        club = "c" + secrets.token_hex(12)
        fact = rules.create_club(caller.id, new.name, new.time_zone, new.currency, _new_invite(), caller.via)
        founder = partial(hold_player, player=caller.id)
        made = await self._clubs.start(club, fact, [c.AdoptSafeguards()], key=key, author=club, also=founder)
        return await self._view(caller, made.state)

    async def page(self, caller: Caller, paging: Paging, *, former: bool) -> Page[ClubView]:
        await caught_up(self._database, "clubs", within_s=2)
        player, after = policy.clubs.only_clubs_of(caller), paging.after or ""
        with_account = set[str]()
        if player is None:
            ids = await all_clubs(self._database, after, paging.limit + 1)
        else:
            with_account = set(await clubs_with_account(self._database, player) if former else ())
            own = sorted({*await clubs_of(self._database, player), *with_account})
            own = [caller.confined_to] if caller.confined_to else own
            ids = [club for club in own if club > after]
        page, cursor = paging.split(ids, str)
        found = [
            club
            for club in await self._clubs.loader.states(page)
            if policy.clubs.may_see_club(caller, club)
            or (club.id in with_account and policy.clubs.has_belonged_to(caller, club))
        ]
        return Page(await self._views(caller, found, former=former), cursor)

    async def get(self, caller: Caller, club: str, invite: str | None, *, former: bool) -> ClubView:
        state = (await self._clubs.current(club)).state
        if not (
            policy.clubs.may_see_club(caller, state, invite)
            or (former and await self._has_affairs_in(caller, state))
        ):
            raise NotFound("club")
        return (await self._views(caller, [state], former=former))[0]

    async def _has_affairs_in(self, caller: Caller, club: Club) -> bool:
        """Whether the club's books or sheets name a former member, whose pages then need its name and its zone."""
        if not policy.clubs.has_belonged_to(caller, club):
            return False
        await caught_up(self._database, "ledger", within_s=2)
        return club.id in await clubs_with_account(self._database, caller.id) or bool(
            await sheets_of(self._database, club.id, player=caller.id, limit=1)
        )

    @in_parts
    async def history(self, caller: Caller, club: str, paging: Paging) -> Page[ClubChange]:
        current = await self._clubs.current(club)
        policy.clubs.see_club(caller, current.state)
        return await read_history(self._log, self._identities, current, paging)

    async def rename(self, caller: Caller, club: str, name: str) -> ClubView:
        return await self._view(caller, await self._clubs.as_owner(caller, club, c.Rename(caller.id, name)))

    async def replace_invite(self, caller: Caller, club: str) -> ClubView:
        return await self._view(
            caller, await self._clubs.as_owner(caller, club, c.ReplaceInvite(caller.id, _new_invite()))
        )

    async def change_settings(self, caller: Caller, club: str, new: NewClubSettings) -> ClubView:
        settings = replace(
            convert(to_builtins(new), ClubSettings), requires_signatures=new.requires_signatures or UNSET
        )
        command = c.ChangeSettings(caller.id, settings)
        return await self._view(caller, await self._clubs.as_owner(caller, club, command))

    async def name_season(
        self, caller: Caller, club: str, new: NewSeason, key: IdempotencyKey | None
    ) -> Season:
        since, before = new.since.isoformat(), new.before.isoformat()
        state = await self._clubs.as_owner(
            caller, club, c.NameSeason(caller.id, new.name, since, before), key
        )
        return Season(max(state.seasons), new.name, since, before)

    async def remove_season(self, caller: Caller, club: str, season: int) -> None:
        await self._clubs.as_owner(caller, club, c.RemoveSeason(caller.id, season))

    async def _view(self, caller: Caller, club: Club) -> ClubView:
        return (await self._views(caller, [club]))[0]

    async def _views(self, caller: Caller, found: Sequence[Club], *, former: bool = False) -> list[ClubView]:
        texts = await self._log.secrets(
            [(club.id, seq) for club in found for seq in {club.name_seq, club.invite_seq, *club.seasons}]
        )

        def secret(club: Club, seq: int) -> Secret:
            return texts.get((club.id, seq), Secret())

        return [
            ClubView(
                id=club.id,
                name=secret(club, club.name_seq).name,
                time_zone=club.time_zone,
                currency=club.currency,
                invite=secret(club, club.invite_seq).invite
                if "owner" in policy.clubs.roles_in(caller, club)
                else None,
                roles=list(policy.clubs.roles_in(caller, club)),
                status=status_of(member)
                if (member := club.members.get(caller.id)) and (former or not member.left)
                else None,
                members=sum(not member.left for member in club.members.values()),
                settings=club.settings,
                seasons=[
                    Season(seq, secret(club, seq).name, season.since, season.before)
                    for seq, season in sorted(club.seasons.items(), key=lambda item: item[1].since)
                ],
            )
            for club in found
        ]


def _new_invite() -> str:
    return secrets.token_urlsafe(16)
