"""Events as a reader gets them: without secrets, but with the cards that were dealt to that reader."""

from typing import Any

from msgspec import Raw, Struct
from msgspec.json import encode

from kingas_client.wire.common import Page
from kingas_domain.games.deal import Hands
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging, in_parts
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.log import Log, decode_secret, with_member


class VisibleEvent(Struct, frozen=True, gc=False):
    seq: int
    envelope: bytes
    dealt: Hands | None

    def to(self, seat: int | None) -> bytes:
        """Seats never change once cards are dealt, so the reader's seat now is the one they had then."""
        if self.dealt is None or seat is None or not self.dealt[seat]:
            return self.envelope
        return with_member(self.envelope, "private", encode({"cards": self.dealt[seat]}))


async def read_visible(log: Log, partija: str, after: int, upto: int) -> list[VisibleEvent]:
    return [
        VisibleEvent(event.seq, event.envelope, decode_secret(event.secret).hands if event.secret else None)
        for event in await log.stored(partija, after, upto)
    ]


@in_parts
async def list_events(
    partijas: Partijas, log: Log, caller: Caller, partija: str, paging: Paging
) -> Page[Any]:
    current, after = await readable(partijas, caller, partija), paging.number()
    upto, seat = min(current.head.seq, after + paging.limit), current.state.seat_of(caller.id)
    events = await read_visible(log, partija, after, upto) if after < upto else []
    return Page([Raw(event.to(seat)) for event in events], str(upto) if upto < current.head.seq else None)
