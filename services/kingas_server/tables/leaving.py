"""Leaving a table in play: going away, coming back, and ending early."""

from kingas_domain.partija.commands import ComeBack, Command, End, MarkAway, VoteToEnd, WithdrawVote
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.tables.partijas import Partijas, view_for


async def mark_away(
    partijas: Partijas, identities: Identities, caller: Caller, partija: str, seat: int
) -> View:
    def plan(state: Partija, at: Timestamp) -> list[Command]:
        return [MarkAway(seat, policy.tables.make_move(caller, state))]

    return await view_for(identities, caller, await partijas.execute(partija, plan))


async def come_back(partijas: Partijas, caller: Caller, partija: str, seat: int) -> None:
    def plan(state: Partija, at: Timestamp) -> list[Command]:
        policy.tables.come_back(caller, state, seat)
        return [ComeBack(seat)]

    await partijas.execute(partija, plan)


async def ask_to_end(partijas: Partijas, identities: Identities, caller: Caller, partija: str) -> View:
    def plan(state: Partija, at: Timestamp) -> list[Command]:
        if policy.tables.may_end_at_once(caller):
            return [End(caller.actor)]
        return [VoteToEnd(policy.tables.make_move(caller, state))]

    return await view_for(identities, caller, await partijas.execute(partija, plan))


async def withdraw_vote(partijas: Partijas, caller: Caller, partija: str) -> None:
    def plan(state: Partija, at: Timestamp) -> list[Command]:
        return [WithdrawVote(policy.tables.make_move(caller, state))]

    await partijas.execute(partija, plan)
