"""Before play: opening a table, taking and leaving its seats, and cancelling it."""

import secrets
from collections.abc import Collection, Sequence

from msgspec.structs import asdict

from kingas_client.wire.tables import Invitation, NewPartija, NewSeat, OpenedView
from kingas_domain.club.state import Club
from kingas_domain.events import Secret
from kingas_domain.partija import opening
from kingas_domain.partija.commands import AssignClub, Cancel, Command, LeaveSeat, TakeSeat
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.shuffle import SEEDS
from kingas_domain.terms import Clock, Rules, Stake
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.accounts.tokens import hold_player
from kingas_server.clubs.signatures import kept
from kingas_server.clubs.terms import with_club_terms
from kingas_server.core.callers import Caller
from kingas_server.tables.partijas import Partijas
from kingas_server.tables.running import RunningTables
from kingas_store.database import Connection
from kingas_store.idempotency import IdempotencyKey
from kingas_store.streams import Plan


class Seating:
    def __init__(self, partijas: Partijas, running: RunningTables) -> None:
        self._partijas = partijas
        self._running = running

    async def open_partija(
        self,
        caller: Caller,
        new: NewPartija,
        given: Collection[str],
        key: IdempotencyKey | None,
        then: Sequence[Command] = (),
    ) -> OpenedView:
        """The commands `then` are stored together with the opening.

        `given` names the members that the request spelled out. A club's default terms fill in the others.
        """
        club = await self._partijas.clubs.load(new.club)
        policy.tables.open_partija(caller, club, arranged=new.arranged is not None)
        if club:
            new = with_club_terms(club, new, given)
        command = opening.OpenPartija(
            opened_by=caller.actor,
            secret=Secret(
                seeds=tuple(secrets.token_hex(32) for _ in range(SEEDS)),
                packs=new.arranged.packs if new.arranged else (),
                first_dealer=new.arranged.first_dealer if new.arranged else None,
                invite=secrets.token_urlsafe(16),
            ),
            rules=Rules(new.rules.last_trick_penalty, new.rules.false_pass),
            stake=Stake(new.stake.per_point, new.stake.currency) if new.stake else None,
            clock=Clock(new.clock.move_s, new.clock.reserve_s) if new.clock else None,
            visibility=new.visibility,
            dispute_window_s=new.dispute_window_s,
        )
        partija, fact = opening.open_partija(command)
        async with self._running.room_for(caller, partija, key):
            opened = await self._partijas.start(
                partija, fact, [AssignClub(club.id), *then] if club else then, key=key
            )
        # A repeated request gets the table as it is by now.
        view = await self._partijas.view_for(
            caller, await self._partijas.current(opened.state.id) if key else opened
        )
        return OpenedView(**asdict(view), invite=opened.state.secret.invite or "")

    async def get_invitation(self, caller: Caller, partija: str, invite: str | None) -> Invitation:
        state = (await self._partijas.current(partija)).state
        policy.tables.read_invitation(caller, state, await self._partijas.club_of(partija), invite)
        return Invitation(state.secret.invite or "", state.status)

    async def cancel_partija(self, caller: Caller, partija: str) -> None:
        club = await self._partijas.club_of(partija)

        def plan(state: Partija, at: Timestamp) -> list[Command]:
            policy.tables.cancel_partija(caller, state, club)
            return [Cancel(caller.actor)]

        await self._partijas.execute(partija, plan)

    async def take_seat(self, caller: Caller, partija: str, new: NewSeat) -> tuple[View, bool]:
        """The caller's view, and whether they were seated already."""
        was_seated = False
        club = await self._partijas.club_of(partija)

        def plan(state: Partija, at: Timestamp) -> list[Command]:
            nonlocal was_seated
            policy.tables.take_seat(caller, state, club, new.invite)
            policy.tables.limit_changes_of_seat(caller, state, club, new.invite)
            was_seated = state.seat_of(caller.id) is not None
            return [
                TakeSeat(
                    caller.id, new.seat, new.entropy, caller.via, caller.key_holders, kept(new.signed, state)
                )
            ]

        return await self.sit(caller, partija, club, plan), was_seated

    async def sit(
        self, caller: Caller, partija: str, club: Club | None, plan: Plan[Partija, Command]
    ) -> View:
        """Store a plan that seats the caller, unless they have meanwhile left the club or been erased."""

        def check(club: Club) -> None:
            policy.clubs.see_club(caller, club)
            policy.clubs.require_active(caller, club)

        async def still_there(connection: Connection) -> None:
            await self._partijas.clubs.provided(club.id if club else None, check)(connection)
            await hold_player(connection, caller.id)

        vet = self._partijas.signatures.of(caller)
        after = await self._partijas.execute(partija, plan, also=still_there, vet=vet)
        return await self._partijas.view_for(caller, after)

    async def seat_bot(
        self,
        caller: Caller,
        partija: str,
        seat: int | None,
        key: IdempotencyKey | None,
    ) -> View:
        club = await self._partijas.club_of(partija)

        def plan(state: Partija, at: Timestamp) -> list[Command]:
            policy.tables.seat_bot(caller, state, club)
            return [TakeSeat(None, seat)]

        await self._partijas.execute(partija, plan, key=key)
        return await self._partijas.view_for(caller, await self._partijas.current(partija))

    async def leave_seat(self, caller: Caller, partija: str, seat: int) -> None:
        club = await self._partijas.club_of(partija)

        def plan(state: Partija, at: Timestamp) -> list[Command]:
            policy.tables.free_seat(caller, state, club, seat)
            sitter = state.seats[seat]
            return [LeaveSeat(seat, sitter.player if sitter else None)]

        await self._partijas.execute(partija, plan)
