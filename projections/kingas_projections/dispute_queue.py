"""Every dispute, in the order opened."""

from msgspec import Struct

from kingas_domain.disputes.events import DisputeOpened, DisputeRuled, DisputeWithdrawn, HearingEvent
from kingas_domain.disputes.state import Dispute, DisputeStatus
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.sheet.decide import SHEET
from kingas_projections.documents import Documents
from kingas_projections.ports import Connection, Database
from kingas_projections.projection import Placed, Projection


class Queued(Struct):
    position: int
    partija: str
    dispute: Dispute
    club: str | None = None


_QUEUE = Documents(
    "dispute_queue",
    Queued,
    lambda q: {
        "position": q.position,
        "partija": q.partija,
        "club": q.club,
        "status": q.dispute.status,
    },
)
_Event = DisputeOpened | DisputeRuled | DisputeWithdrawn | HearingEvent


async def _apply(connection: Connection, events: list[Placed[_Event]]) -> None:
    queue = await _QUEUE.load(connection, {event.data.dispute for event in events})
    for event in events:
        match data := event.data:
            case DisputeOpened():
                dispute = Dispute(data, event.seq, event.at)
                queue[data.dispute] = Queued(event.position, event.stream, dispute, event.club)
            case _:
                queued = queue[data.dispute]
                queued.dispute = queued.dispute.after(data, event.seq, event.at)
    await _QUEUE.save(connection, queue)


DISPUTES = Projection("disputes", ("dispute_queue",), (PARTIJA, SHEET), _Event, _apply)


async def list_disputes(
    database: Database,
    *,
    club: str | None,
    member: str | None,
    partija: str | None,
    status: DisputeStatus | None,
    after: int,
    limit: int,
) -> list[Queued]:
    """Oldest first. With a `member`, only those of partijas that they opened or sat at."""
    filters = {
        "position > %s": after,
        "club = %s": club,
        "partija = %s": partija,
        "status = %s": status,
        """EXISTS (
            SELECT FROM (
                SELECT member FROM scoreboard_members WHERE id = partija
                UNION ALL SELECT unnest(players) FROM sheets WHERE id = partija
            ) AS members WHERE member = %s)""": member if club else None,
        "partija IN (SELECT id FROM scoreboard_members WHERE member = %s)": None if club else member,
    }
    given = {condition: value for condition, value in filters.items() if value is not None}
    where = " AND ".join([*given, "true" if club else "club IS NULL"])
    rows = await database.read(
        f"SELECT document FROM dispute_queue WHERE {where} ORDER BY position LIMIT %s",
        [*given.values(), limit],
    )
    return [_QUEUE.decode(document) for (document,) in rows]


async def count_rulings(database: Database, partijas: list[str]) -> dict[str, int]:
    rows = await database.read(
        "SELECT partija, count(*) FILTER (WHERE status = 'ruled') FROM dispute_queue"
        " WHERE partija = ANY(%s) GROUP BY partija",
        [partijas],
    )
    return dict(rows)
