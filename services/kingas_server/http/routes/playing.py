"""The view, and moves."""

from msgspec import Struct

from kingas_domain.errors import WrongMoment
from kingas_domain.games.moves import Move
from kingas_domain.partija.commands import Command, MakeMove, RestartClock
from kingas_domain.partija.replay import move_at
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_server.accounts.callers import ANYONE, SIGNED_IN, is_invited, require_reader
from kingas_server.errors import Denied
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Counter, Input


class ViewQuery(Input, frozen=True):
    invite: str | None = None


class MoveRequest(Input, frozen=True):
    """`turn` is the one in the view, and `move` one of its `legal_moves`."""

    turn: Counter
    move: Move


class MoveAnswer(Struct, gc=False):
    """`seq` and `hash` are those of the last event that the move caused. `view` is the current one."""

    turn: int
    seq: int
    hash: str
    replayed: bool
    view: View


@endpoint("GET", "/v1/partijas/{id}", ANYONE)
async def get_view(call: Call, id: str, query: ViewQuery) -> View:
    """The caller's view, never older than an acknowledged move. An invite shows a table that is still open."""
    table = await call.node.tables.current(id)
    if not (table.state.status == "open" and is_invited(table.state, query.invite)):
        require_reader(call.caller, table.state)
    return await call.view(table)


@endpoint(
    "POST",
    "/v1/partijas/{id}/moves",
    SIGNED_IN,
    refusals={
        403: ("not_seated",),
        409: ("stale_turn", "not_playing", "not_your_turn"),
        422: ("wrong_move", "card_not_held", "must_follow_suit", "must_trump", "does_not_fit", "must_lay"),
    },
)
async def make_move(call: Call, id: str, body: MoveRequest) -> MoveAnswer:
    """Make a move. The answer comes once it is durable, and sending the same move again is always safe."""
    node, caller, turn = call.node, call.caller, body.turn

    def plan(state: Partija, at: str) -> tuple[Command, ...]:
        seat = state.seat_of(caller.id)
        if seat is None:
            require_reader(caller, state)
            raise Denied(403, "not_seated", "You have no seat at this table.")
        move = MakeMove(turn, seat, body.move)
        return (RestartClock(turn), move) if node.timekeeper.owes_time(state, at) else (move,)

    try:
        table = await node.tables.execute(id, plan)
    except WrongMoment as refusal:
        if refusal.code == "stale_turn" and (replayed := await _replayed(call, id, body)):
            return replayed
        raise
    return MoveAnswer(turn, table.head.seq, table.head.hash, False, await call.view(table))


async def _replayed(call: Call, partija: str, body: MoveRequest) -> MoveAnswer | None:
    """The answer to a move that this player has already made at this turn."""
    if made := move_at(await call.node.tables.history(partija), body.turn):
        (moved, head), table = made, await call.table(partija)
        if (moved.seat, moved.by, moved.move) == (table.state.seat_of(call.caller.id), "player", body.move):
            return MoveAnswer(body.turn, head.seq, head.hash, True, await call.view(table))
    return None
