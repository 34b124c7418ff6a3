"""Making a move."""

from kingas_client.wire.tables import MoveAnswer, MoveRequest
from kingas_domain.errors import WrongMoment
from kingas_domain.partija.commands import Command, MakeMove, RestartClock
from kingas_domain.partija.replay import move_at
from kingas_domain.partija.state import Partija
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.tables.partijas import Partijas, readable, view_for
from kingas_server.tables.timekeeper import Timekeeper


async def make_move(
    partijas: Partijas,
    identities: Identities,
    timekeeper: Timekeeper,
    caller: Caller,
    partija: str,
    request: MoveRequest,
) -> MoveAnswer:
    turn = request.turn

    def plan(state: Partija, at: Timestamp) -> tuple[Command, ...]:
        move = MakeMove(turn, policy.tables.make_move(caller, state), request.move)
        return (RestartClock(turn), move) if timekeeper.owes_time(state, at) else (move,)

    try:
        after = await partijas.execute(partija, plan)
    except WrongMoment as refusal:
        if refusal.code == "stale_turn" and (
            answer := await partijas.limits.as_a_read(
                caller.id, lambda: _repeated(partijas, identities, caller, partija, request)
            )
        ):
            return answer
        raise
    return MoveAnswer(turn, after.head.seq, after.head.hash, False, await view_for(identities, caller, after))


async def _repeated(
    partijas: Partijas, identities: Identities, caller: Caller, partija: str, request: MoveRequest
) -> MoveAnswer | None:
    """The answer to a move that this player has already made at this turn."""
    if made := move_at(await partijas.loader.history(partija), request.turn):
        (moved, head), current = made, await readable(partijas, caller, partija)
        if (moved.seat, moved.by, moved.move) == (current.state.seat_of(caller.id), "player", request.move):
            await partijas.confirm_repeat()
            return MoveAnswer(
                request.turn, head.seq, head.hash, True, await view_for(identities, caller, current)
            )
    return None
