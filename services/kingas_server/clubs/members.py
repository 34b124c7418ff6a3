"""Joining a club, its list of members, their roles, and suspension."""

from collections.abc import Sequence
from functools import partial

from kingas_client.wire.clubs import ClubMember, MemberStatus
from kingas_client.wire.common import Page
from kingas_domain.club import commands as c
from kingas_domain.club.events import ClubRole
from kingas_domain.club.state import Club, Member
from kingas_domain.errors import WrongMoment
from kingas_domain.timestamps import Timestamp
from kingas_projections.clubs import clubs_of
from kingas_projections.progress import caught_up
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import add_unclaimed_player, unclaimed_among
from kingas_server.accounts.tokens import hold_player, new_id
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey

MOST_CLUBS_OF_A_PLAYER = 100


async def require_room_for_a_club(database: Database, player: str) -> None:
    if len(await clubs_of(database, player)) >= MOST_CLUBS_OF_A_PLAYER:
        raise WrongMoment("too_many", f"A player may be in {MOST_CLUBS_OF_A_PLAYER} clubs.")


class Members:
    def __init__(
        self, database: Database, clubs: Clubs, identities: Identities, *, open_signup: bool
    ) -> None:
        self._open_signup = open_signup
        self._database = database
        self._clubs = clubs
        self._identities = identities

    async def join(self, caller: Caller, club: str, invite: str) -> tuple[ClubMember, bool]:
        """The caller as a member, and whether they were one already."""
        before = await self._clubs.visible(caller, club, invite)
        if not before.member(caller.id):
            await require_room_for_a_club(self._database, caller.id)

        def plan(state: Club, at: Timestamp) -> list[c.ClubCommand]:
            policy.clubs.add_member(caller, state, invite)
            return [c.Join(caller.id, via=caller.via)]

        after = (await self._clubs.execute(club, plan, also=partial(hold_player, player=caller.id))).state
        return await self._view(after, caller.id), before.member(caller.id) is not None

    async def add_guest(
        self,
        caller: Caller,
        club: str,
        name: str,
        key: IdempotencyKey | None,
    ) -> ClubMember:
        policy.clubs.manage_club(caller, await self._clubs.visible(caller, club))
        policy.players.make_player(caller, open_signup=self._open_signup)
        # The club decides first, so that a refusal leaves no player behind, and a repeat finds the first one's id.
        state = await self._clubs.as_owner(caller, club, c.Join(new_id(), caller.id), key)
        guest = list(state.members)[-1]
        await add_unclaimed_player(self._database, guest, name)
        return await self._view(state, guest)

    async def page(self, caller: Caller, club: str, paging: Paging) -> Page[ClubMember]:
        members, start = list((await self._clubs.visible(caller, club)).members.values()), paging.number()
        page, cursor = paging.split(members[start:], lambda _: start + paging.limit)
        return Page(await self._views(page), cursor)

    async def change_roles(
        self,
        caller: Caller,
        club: str,
        player: str,
        roles: Sequence[ClubRole],
    ) -> ClubMember:
        state = await self._clubs.visible(caller, club)
        policy.clubs.manage_club(caller, state)
        if state.member(player) is None:
            raise NotFound("member")
        # Otherwise an owner could leave the club to somebody who can never sign in.
        if roles and await unclaimed_among(self._database, [player]):
            raise WrongMoment(
                "still_a_guest", "A guest must claim their account before they can have a role."
            )
        state = await self._clubs.as_owner(caller, club, c.ChangeRoles(caller.id, player, frozenset(roles)))
        return await self._view(state, player)

    async def change_suspension(self, caller: Caller, club: str, player: str, *, suspended: bool) -> None:
        if player not in (await self._clubs.visible(caller, club)).members:
            raise NotFound("member")
        await self._clubs.as_owner(caller, club, c.ChangeSuspension(caller.id, player, suspended))

    async def _view(self, club: Club, player: str) -> ClubMember:
        return (await self._views([club.members[player]]))[0]

    async def _views(self, members: Sequence[Member]) -> list[ClubMember]:
        names = await self._identities.names(member.player for member in members)
        guests = await unclaimed_among(
            self._database, [member.player for member in members if member.added_by]
        )
        return [
            ClubMember(
                it.player,
                names[it.player],
                it.roles,
                status_of(it),
                it.player in guests,
                it.joined_at,
                it.suspended,
            )
            for it in members
        ]


async def is_owners_guest(database: Database, clubs: Clubs, caller: Caller, player: str) -> bool:
    await caught_up(database, "clubs", within_s=2)
    own = await clubs.loader.states(await clubs_of(database, player))
    return any(policy.players.may_hand_over_guest(caller, club, player) for club in own)


async def enrol_frontends_player(clubs: Clubs, caller: Caller, player: str) -> None:
    """A player whom a club's frontend signs up is a member at once. One who has left stays out."""
    if caller.confined_to:
        await clubs.execute(
            caller.confined_to,
            lambda state, _: [] if player in state.members else [c.Join(player, caller.id)],
        )


def status_of(member: Member) -> MemberStatus:
    if member.left:
        return "left"
    return "suspended" if member.suspended else "active"
