"""Leaving a table in play."""

from litestar import delete, post, put
from litestar.params import FromPath, JSONBody

from kingas_client.wire.inputs import NewSignature
from kingas_domain.partija.view import View
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.routing.guards import Allow
from kingas_server.routing.parameters import Injected, SeatInPath
from kingas_server.tables.leaving import Leaving

_AWAY = "/v1/partijas/{id:str}/seats/{seat:str}/away"
_ENDING = "/v1/partijas/{id:str}/ending"
_CHANGE_OF_MIND = {403: ("not_seated",), 409: ("not_playing", "too_many")}


@put(
    _AWAY,
    guards=[Allow(policy.tables.make_move)],
    refusals={403: ("not_seated",), 409: ("not_playing", "too_early", "seat_away")},
)
async def mark_away(
    leaving: Injected[Leaving], caller: Injected[Caller], id: FromPath[str], seat: SeatInPath
) -> View:
    """Have the server move for a seat: your own at any time, or another that the view lists as `markable`."""
    return await leaving.mark_away(caller, id, seat)


@delete(_AWAY, guards=[Allow(policy.tables.come_back)], refusals=_CHANGE_OF_MIND)
async def come_back(
    leaving: Injected[Leaving], caller: Injected[Caller], id: FromPath[str], seat: SeatInPath
) -> None:
    """Play your own seat again. At a paused table, the first one back starts ten minutes' notice to the others."""
    await leaving.come_back(caller, id, seat)


@post(
    _ENDING,
    status_code=200,
    guards=[Allow(policy.tables.make_move)],
    refusals={403: ("not_seated",), 409: ("not_playing", "seat_away", "paused")},
)
async def ask_to_end(
    leaving: Injected[Leaving], caller: Injected[Caller], id: FromPath[str], data: JSONBody[NewSignature]
) -> View:
    """Vote to stop. The partija ends once every person who is not away has voted, or at once if an admin asks."""
    return await leaving.ask_to_end(caller, id, data.signed)


@delete(_ENDING, guards=[Allow(policy.tables.make_move)], refusals=_CHANGE_OF_MIND)
async def withdraw_vote(leaving: Injected[Leaving], caller: Injected[Caller], id: FromPath[str]) -> None:
    """Take back your vote to stop."""
    await leaving.withdraw_vote(caller, id)


HANDLERS = [mark_away, come_back, ask_to_end, withdraw_vote]
