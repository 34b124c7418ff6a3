"""Making a move."""

from kingas_client.wire.tables import MoveAnswer, MoveRequest
from kingas_domain.errors import WrongMoment
from kingas_domain.partija.commands import Command, MakeMove, RestartClock
from kingas_domain.partija.replay import move_at
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.timestamps import Timestamp
from kingas_server import policy
from kingas_server.clubs.signatures import kept
from kingas_server.core.callers import Caller
from kingas_server.core.rate_limits import RateLimits
from kingas_server.tables.partijas import Partijas
from kingas_server.tables.timekeeper import Timekeeper


class Playing:
    def __init__(self, partijas: Partijas, timekeeper: Timekeeper, limits: RateLimits) -> None:
        self._partijas = partijas
        self._timekeeper = timekeeper
        self._limits = limits

    async def get_view(self, caller: Caller, partija: str, invite: str | None) -> View:
        return await self._partijas.view_for(caller, await self._partijas.readable(caller, partija, invite))

    async def make_move(
        self,
        caller: Caller,
        partija: str,
        request: MoveRequest,
    ) -> MoveAnswer:
        turn = request.turn

        def plan(state: Partija, at: Timestamp) -> tuple[Command, ...]:
            seat, signed = policy.tables.make_move(caller, state), kept(request.signed, state)
            move = MakeMove(turn, seat, request.move, "player", caller.via, signed)
            return (RestartClock(turn), move) if self._timekeeper.owes_time(state, at) else (move,)

        try:
            after = await self._partijas.execute(partija, plan, vet=self._partijas.signatures.of(caller))
        except WrongMoment as refusal:
            if refusal.code == "stale_turn" and (
                answer := await self._limits.as_a_read(
                    caller.id, lambda: self._repeated(caller, partija, request)
                )
            ):
                return answer
            raise
        return MoveAnswer(
            turn, after.head.seq, after.head.hash, False, await self._partijas.view_for(caller, after)
        )

    async def _repeated(self, caller: Caller, partija: str, request: MoveRequest) -> MoveAnswer | None:
        """The answer to a move that this player has already made at this turn."""
        if made := move_at(await self._partijas.loader.history(partija), request.turn):
            (moved, head), current = made, await self._partijas.readable(caller, partija)
            if (moved.seat, moved.by, moved.move) == (
                current.state.seat_of(caller.id),
                "player",
                request.move,
            ):
                await self._partijas.confirm_repeat()
                return MoveAnswer(
                    request.turn, head.seq, head.hash, True, await self._partijas.view_for(caller, current)
                )
        return None
