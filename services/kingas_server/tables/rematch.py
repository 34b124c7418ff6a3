"""A rematch: whoever asks first opens the table, and each who asks sits down at it."""

from msgspec import convert, to_builtins

from kingas_client.wire.tables import NewPartija, NewRematch
from kingas_domain.partija.commands import Command, OfferRematch, ReserveSeats, TakeSeat
from kingas_domain.partija.rematch import require_offerable
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import SEATS
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.tables.partijas import Partijas
from kingas_server.tables.seating import Seating
from kingas_store.idempotency import IdempotencyKey

# Arranged packs are not kept: everyone has seen them.
_KEPT = ("rules", "stake", "clock", "visibility", "dispute_window_s")


class Rematches:
    def __init__(self, partijas: Partijas, seating: Seating) -> None:
        self._partijas = partijas
        self._seating = seating

    async def join_rematch(self, caller: Caller, partija: str, new: NewRematch) -> View:
        finished = (await self._partijas.current(partija)).state
        seat = policy.tables.make_move(caller, finished)
        policy.disputes.bind_stake(caller, finished.terms.stake)
        table = finished.rematches[-1] if finished.rematches else None
        if table is None or (await self._partijas.current(table)).state.status == "cancelled":
            table = await self._offer(caller, finished, seat)

        club = await self._partijas.club_of(table)

        def plan(state: Partija, at: Timestamp) -> list[Command]:
            policy.tables.take_seat(caller, state, club, None)
            # Nobody can sign for a seat before they have seen its table.
            if state.terms.stake and caller.key:
                return []
            # The bots sit down first, so that the last entropy is a person's.
            bots = [TakeSeat(None, bot) for bot in SEATS if finished.is_bot(bot) and not state.seats[bot]]
            return [*bots, TakeSeat(caller.id, seat, new.entropy, caller.via, caller.key_holders)]

        return await self._seating.sit(caller, table, club, plan)

    async def _offer(self, caller: Caller, finished: Partija, seat: int) -> str:
        require_offerable(finished)
        # Everyone who asks for this rematch has the same key, so that they open one table between them.
        key = IdempotencyKey("rematch", f"{finished.id}-{len(finished.rematches)}", "")
        kept = to_builtins({name: getattr(finished.terms, name) for name in _KEPT})
        if club := await self._partijas.clubs.load(finished.club):
            least = club.settings.default_terms.dispute_window_s
            kept["dispute_window_s"] = max(finished.terms.dispute_window_s, least)
        terms = convert(kept | {"club": finished.club}, NewPartija)
        reserve = ReserveSeats(
            finished.id, tuple(sitter.player if sitter else None for sitter in finished.seats)
        )
        table = (await self._seating.open_partija(caller, terms, _KEPT, key, then=[reserve])).id

        def plan(state: Partija, at: Timestamp) -> list[Command]:
            return [] if table in state.rematches else [OfferRematch(seat, table)]

        await self._partijas.execute(finished.id, plan)
        return table
