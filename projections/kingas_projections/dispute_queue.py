"""Every dispute, in the order opened."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kingas_domain.partija.events import DisputeOpened, DisputeRuled
from kingas_domain.partija.state import Dispute
from kingas_projections.database import Connection, Database
from kingas_projections.documents import Documents
from kingas_projections.projection import Placed, Projection

DisputeStatus = Literal["open", "ruled"]


class Queued(Struct):
    position: int
    partija: str
    dispute: Dispute


_QUEUE = Documents(
    "dispute_queue",
    Queued,
    lambda q: {
        "position": q.position,
        "partija": q.partija,
        "status": "ruled" if q.dispute.ruled else "open",
    },
)


async def _apply(connection: Connection, placed: Placed) -> None:
    ruled_on = {event.read(DisputeRuled).dispute for _, event in placed if event.type == "dispute_ruled"}
    queue = await _QUEUE.load(connection, ruled_on)
    for position, event in placed:
        if event.type == "dispute_opened":
            opened = event.read(DisputeOpened)
            queue[opened.dispute] = Queued(position, event.stream, Dispute(opened, event.seq, event.at))
        else:
            ruled = event.read(DisputeRuled)
            queued = queue[ruled.dispute]
            queued.dispute = replace(queued.dispute, ruled=ruled, ruled_seq=event.seq, ruled_at=event.at)
    await _QUEUE.save(connection, queue)


DISPUTES = Projection("disputes", ("dispute_queue",), frozenset({"dispute_opened", "dispute_ruled"}), _apply)


async def list_disputes(
    database: Database,
    *,
    member: str | None,
    partija: str | None,
    status: DisputeStatus | None,
    after: int,
    limit: int,
) -> list[Queued]:
    """Oldest first. With a `member`, only those of partijas that they opened or sat at."""
    filters = {
        "position > %s": after,
        "partija = %s": partija,
        "status = %s": status,
        "partija IN (SELECT id FROM scoreboard_members WHERE member = %s)": member,
    }
    given = {condition: value for condition, value in filters.items() if value is not None}
    rows = await database.read(
        f"SELECT document FROM dispute_queue WHERE {' AND '.join(given)} ORDER BY position LIMIT %s",
        [*given.values(), limit],
    )
    return [_QUEUE.decode(document) for (document,) in rows]
