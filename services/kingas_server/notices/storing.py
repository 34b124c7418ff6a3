"""The notifier's statements. Notices are stored in the transaction that moves its place in the feed."""

from msgspec import Struct
from msgspec.json import encode

from kingas_client.wire.notices import Notice
from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import later, to_ms
from kingas_store.database import Database
from kingas_store.feed import HistoryChanged
from kingas_store.now import now

# Longer than the 14 idle days that end a partija, so a turn that is still open never expires.
KEPT_DAYS = 30
EXPIRED_AT_ONCE = 5000
FRONTEND = "frontend:"
# Neither a long absence nor a flood of other notices may keep these from a player's inbox.
_MUST_BE_SEEN = ("payment_recorded", "payment_reversed", "credentials_changed")

_SKIP_AHEAD = """
    WITH old AS (
        SELECT last_id, greatest(last_id + 1, %s) AS start FROM notice_progress WHERE epoch <> feed_epoch() FOR UPDATE
    ), gap AS (INSERT INTO notice_gaps SELECT last_id, start FROM old)
    UPDATE notice_progress SET last_id = start, epoch = feed_epoch() FROM old
"""
# Nothing is written unless the first update finds the progress that was expected.
_STORE = f"""
    WITH moved AS (
        UPDATE notice_progress SET position = %(position)s, last_id = last_id + %(count)s
        WHERE position = %(from)s AND last_id = %(last_id)s AND epoch = %(epoch)s AND epoch = feed_epoch()
        RETURNING 1
    ), over AS (
        DELETE FROM notices WHERE turn_at = ANY(%(turns_over)s::text[]) AND EXISTS (TABLE moved)
    ), served AS (
        DELETE FROM notice_requests WHERE id = ANY(%(served)s::bigint[]) AND EXISTS (TABLE moved)
    ), added AS (
        INSERT INTO notices
        SELECT n.id, reader, n.player, n.club, n.type, CASE WHEN n.type = 'your_turn' THEN n.partija END, n.at, body
        FROM json_array_elements(%(notices)s::json) AS each(body),
            json_to_record(body) AS n(id bigint, player text, club text, type text, partija text, at timestamptz),
            LATERAL (SELECT frontend FROM players WHERE id = n.player AND name IS NOT NULL LIMIT 1) AS p,
            LATERAL (
                SELECT n.player UNION SELECT '{FRONTEND}' || p.frontend WHERE p.frontend IS NOT NULL
                UNION SELECT '{FRONTEND}' || frontend FROM frontend_links WHERE player = n.player
            ) AS readers(reader)
        WHERE EXISTS (TABLE moved)
        RETURNING reader, player, id, club, type, body
    ), unseen AS (
        INSERT INTO unseen_notices SELECT player, id, club, body FROM added
        WHERE reader = player AND type IN {_MUST_BE_SEEN}
    ) TABLE moved
"""
_REQUESTS = """
    SELECT id, array_remove(partija || ARRAY(
        SELECT turn_at FROM notices WHERE reader = asked.player AND type = 'your_turn'
    ), NULL), notice
    FROM notice_requests asked ORDER BY id LIMIT %s
"""
# Times need not rise with ids. Expiry stops at the first young notice, so that its id is still a good cursor.
_EXPIRE = f"""
    WITH gone AS (
        DELETE FROM notices WHERE ctid = ANY(ARRAY(
            SELECT ctid FROM (
                SELECT ctid, max(at) OVER (ORDER BY id) AS latest
                FROM (SELECT ctid, id, at FROM notices ORDER BY id + 0 LIMIT {EXPIRED_AT_ONCE}) AS first
            ) AS oldest WHERE latest < %s
        )) RETURNING id
    )
    UPDATE notice_progress SET expired_id = greatest(expired_id, (SELECT max(id) FROM gone))
    WHERE EXISTS (TABLE gone) RETURNING 1
"""


class NotifierPosition(Struct, frozen=True):
    epoch: str
    position: int
    last_id: int


class Request(Struct, frozen=True):
    """What the feed does not bring: partijas whose open turns are to be told again, or a notice without a stream."""

    id: int
    partijas: list[str]
    notice: str | None


async def resume(database: Database) -> NotifierPosition:
    async with database.connection() as connection:
        await connection.fetch(_SKIP_AHEAD, [1000 * to_ms(now())])
        [row] = await connection.fetch("SELECT epoch, position, last_id FROM notice_progress")
    return NotifierPosition(*row)


async def requests(database: Database, most: int) -> list[Request]:
    return [Request(*row) for row in await database.read(_REQUESTS, [most])]


async def store(
    database: Database,
    progress: NotifierPosition,
    position: int,
    notices: list[Notice],
    turns_over: list[str],
    served: list[int],
) -> NotifierPosition:
    """Gives the notices their ids. Raises `HistoryChanged` if the progress is not what this process believes."""
    for number, notice in enumerate(notices, progress.last_id + 1):
        notice.id = str(number)
    given = {"epoch": progress.epoch, "from": progress.position, "last_id": progress.last_id}
    step = {"position": position, "count": len(notices), "notices": encode(notices).decode()}
    async with database.connection() as connection:
        if not await connection.fetch(_STORE, given | step | {"turns_over": turns_over, "served": served}):
            raise HistoryChanged
    return NotifierPosition(progress.epoch, position, progress.last_id + len(notices))


async def expire(database: Database) -> bool:
    """Delete some of the notices that are too old. True if there were none."""
    async with database.connection() as connection:
        return not await connection.fetch(_EXPIRE, [later(now(), -KEPT_DAYS * DAY_S * 1000)])
