"""The view, and moves."""

from litestar import get, post
from litestar.params import FromPath, FromQuery, JSONBody

from kingas_client.wire.tables import MoveAnswer, MoveRequest
from kingas_domain.partija.view import View
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected
from kingas_server.tables.playing import Playing


@get("/v1/partijas/{id:str}", guards=[Allow(policy.tables.read_partija)])
async def get_view(
    playing: Injected[Playing],
    caller: Injected[Caller],
    id: FromPath[str],
    invite: FromQuery[str | None] = None,
) -> View:
    """The caller's view, never older than an acknowledged move. An invite shows a table that is still open."""
    return await playing.get_view(caller, id, invite)


# Most moves reach the use case by way of http/fast_path.py instead.
@post(
    "/v1/partijas/{id:str}/moves",
    status_code=200,
    is_a_move=True,
    guards=[Allow(policy.tables.make_move)],
    refusals={
        403: ("not_seated",),
        409: ("stale_turn", "not_playing", "not_your_turn", "seat_away", "paused"),
        422: ("wrong_move", "card_not_held", "must_follow_suit", "must_trump", "does_not_fit", "must_lay"),
    },
)
async def make_move(
    playing: Injected[Playing], caller: Injected[Caller], id: FromPath[str], data: JSONBody[MoveRequest]
) -> MoveAnswer:
    """Make a move. The answer comes once it is durable, and sending the same move again is always safe."""
    return await playing.make_move(caller, id, data)


HANDLERS = [get_view, make_move]
