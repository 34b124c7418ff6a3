"""Leaving a table in play: going away, coming back, and ending early."""

from kingas_domain.events import Signed
from kingas_domain.partija.commands import ComeBack, Command, End, MarkAway, VoteToEnd, WithdrawVote
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.clubs.signatures import kept
from kingas_server.core.callers import Caller
from kingas_server.tables.partijas import Partijas


class Leaving:
    def __init__(self, partijas: Partijas) -> None:
        self._partijas = partijas

    async def mark_away(self, caller: Caller, partija: str, seat: int) -> View:
        def plan(state: Partija, at: Timestamp) -> list[Command]:
            return [MarkAway(seat, policy.tables.decide_for_seat(caller, state))]

        return await self._partijas.view_for(caller, await self._partijas.execute_safeguarded(partija, plan))

    async def come_back(self, caller: Caller, partija: str, seat: int) -> None:
        def plan(state: Partija, at: Timestamp) -> list[Command]:
            policy.tables.come_back(caller, state, seat)
            return [ComeBack(seat)]

        await self._partijas.execute_safeguarded(partija, plan)

    async def ask_to_end(self, caller: Caller, partija: str, signed: Signed | None) -> View:
        def plan(state: Partija, at: Timestamp) -> list[Command]:
            if policy.tables.may_end_at_once(caller):
                return [End(caller.actor)]
            seat, own = policy.tables.decide_for_seat(caller, state), kept(signed, state)
            return [VoteToEnd(seat, caller.via if own else None, own)]

        after = await self._partijas.execute_safeguarded(partija, plan, self._partijas.signatures.of(caller))
        return await self._partijas.view_for(caller, after)

    async def withdraw_vote(self, caller: Caller, partija: str) -> None:
        def plan(state: Partija, at: Timestamp) -> list[Command]:
            return [WithdrawVote(policy.tables.decide_for_seat(caller, state))]

        await self._partijas.execute_safeguarded(partija, plan)
