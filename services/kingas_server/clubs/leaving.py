"""Leaving a club. Nobody slips away from a debt or a claim."""

from collections.abc import Awaitable, Callable

from kingas_domain.club import commands as c
from kingas_domain.club.state import Club
from kingas_domain.errors import WrongMoment
from kingas_domain.timestamps import Timestamp
from kingas_projections.clubs import clubs_of
from kingas_projections.ledger.balances import clubs_with_account, contestable_partijas
from kingas_projections.ledger.reader import BookReader
from kingas_projections.scoreboard import is_at_a_table
from kingas_projections.sheets import sheets_of
from kingas_server import policy
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import as_the_player_stands, require_caught_up
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.now import now
from kingas_store.writer import Also


class Departures:
    def __init__(
        self,
        database: Database,
        clubs: Clubs,
        is_outstanding: Callable[[str, str], Awaitable[bool]],
        can_be_ruled_on: Callable[[Club, str], Awaitable[bool]],
    ) -> None:
        """`is_outstanding` says whether, in a club, a player has anything to pay or to collect.

        `can_be_ruled_on` says whether anybody in a club could still rule on a partija or a sheet.
        """
        self._can_be_ruled_on = can_be_ruled_on
        self._is_outstanding = is_outstanding
        self._database = database
        self._clubs = clubs

    async def remove_member(self, caller: Caller, club: str, player: str, *, force: bool) -> None:
        state = await self._clubs.visible(caller, club)
        policy.clubs.remove_member(caller, state, player, force=force)
        if force or player != caller.id:
            policy.players.bind_money(caller)
        if player not in state.members:
            raise NotFound("member")

        def plan(state: Club, at: Timestamp) -> list[c.ClubCommand]:
            policy.clubs.remove_member(caller, state, player, force=force)
            return [c.Leave(caller.id, player, via=caller.via)]

        async def attempt(has_not_acted: Also) -> None:
            await require_caught_up(self._database, "scoreboard")
            if await is_at_a_table(self._database, player, club):
                raise WrongMoment(
                    "still_playing", "The member sits at one of the club's tables that is open or in play."
                )
            if not force:
                # In this order, a sheet that is settled meanwhile cannot slip past both.
                await self._require_no_pending_sheet(club, player)
                await require_caught_up(self._database, "ledger")
                await self._require_square(club, player, "an owner")
            await self._clubs.execute(club, plan, also=has_not_acted)

        await as_the_player_stands(self._database, player, attempt)

    async def leave_every_club(self, caller: Caller, player: str, force: bool, erase: Also) -> None:
        """In one transaction with the player's erasure. If any club would refuse, nothing is stored."""
        await require_caught_up(self._database, "clubs")
        clubs = await clubs_of(self._database, player)
        if not force:
            for club in {*clubs, *await clubs_with_account(self._database, player)}:
                await self._require_no_pending_sheet(club, player)
            await require_caught_up(self._database, "ledger")
            for club in await clubs_with_account(self._database, player):
                await self._require_square(club, player, "an admin")

        def plan(state: Club) -> c.Leave | None:
            # A founder whom nobody joined stays the owner, without a name.
            has_others = any(not it.left and it.player != player for it in state.members.values())
            return c.Leave(caller.id, player, via=caller.via) if has_others and state.member(player) else None

        await self._clubs.execute_in_each(clubs, plan, erase)

    async def _require_no_pending_sheet(self, club: str, player: str) -> None:
        """A sheet that the player has not confirmed holds nobody, since anybody may enter one."""
        await require_caught_up(self._database, "sheets")
        for listed in await sheets_of(self._database, club, player=player, waiting=True):
            if not (sheet := listed.sheet).may_yet_bind(player):
                continue
            if sheet.proposal:
                detail = f"A change of sheet {sheet.id} is proposed. The member can confirm or refuse it."
                raise WrongMoment("money_contestable", detail)
            detail = f"The member has confirmed sheet {sheet.id}, which has a stake and is still pending."
            raise WrongMoment("still_playing", detail)

    async def _require_square(self, club: str, player: str, forcer: str) -> None:
        book, remedy = BookReader(self._database, club), f"or have {forcer} add `?force=true`."
        if await self._is_outstanding(club, player):
            raise WrongMoment(
                "balance_outstanding",
                f"The member owes money in club {club}, or is owed some. Settle it, {remedy}",
            )
        state = (await self._clubs.current(club)).state
        for partija in await contestable_partijas(book, player, now()):
            # A dispute on which nobody may rule would otherwise hold its players for ever.
            if await self._can_be_ruled_on(state, partija):
                raise WrongMoment(
                    "money_contestable",
                    f"A ruling could still change the member's money in club {club}. Wait, {remedy}",
                )
