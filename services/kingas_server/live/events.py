"""Events as a reader gets them: without secrets, but with the cards that were dealt to that reader."""

from msgspec import Struct
from msgspec.json import encode

from kingas_domain.games.deal import Hands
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
