"""Reading notices on a caller's behalf, and what a change of an account does to them."""

from typing import NamedTuple

from msgspec.json import Decoder, encode

from kingas_client.wire.common import Page
from kingas_client.wire.notices import CredentialsChange, Notice, NoticePage
from kingas_domain.errors import WrongMoment
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.notices.storing import FRONTEND, KEPT_DAYS
from kingas_store.database import Connection, Database
from kingas_store.now import now

decode_notice = Decoder(Notice).decode

# The rows `n` of a reader, in a club if one is given. A frontend's are checked as they are read, so that
# it hears no more of a player who has unlinked it or been erased.
READABLE = f"""
    n.reader = %(reader)s AND (%(club)s::text IS NULL OR n.club = %(club)s) AND (n.reader = n.player OR (
        SELECT n.reader = '{FRONTEND}' || p.frontend OR n.reader = ANY(ARRAY(
            SELECT '{FRONTEND}' || frontend FROM frontend_links WHERE player = p.id))
        FROM players p WHERE p.id = n.player AND p.name IS NOT NULL))
"""
# One statement, so that `last_id` and the rows are of the same moment.
_AFTER = f"""
    SELECT last_id, expired_id,
        (SELECT before FROM notice_gaps WHERE after < %(after)s ORDER BY after DESC LIMIT 1),
        ARRAY(SELECT body FROM notices n WHERE {READABLE} AND id > %(after)s ORDER BY id LIMIT %(limit)s)
    FROM notice_progress
"""
_START_AGAIN = "Read again without `after`, which also gives every turn that is still open."


class NoticeReader(NamedTuple):
    """Whose notices are read, and the one club that they are limited to, if any."""

    reader: str
    club: str | None


def reader_of(caller: Caller) -> NoticeReader:
    policy.players.read_notices(caller)
    frontend = policy.players.frontend_of(caller)
    return NoticeReader(FRONTEND + frontend if frontend else caller.id, caller.confined_to)


class Notices:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, caller: Caller, paging: Paging) -> NoticePage:
        after = paging.number()
        [(last_id, expired_id, gap_end, bodies)] = await self._database.read(
            _AFTER, reader_of(caller)._asdict() | {"after": after, "limit": paging.limit + 1}
        )
        if after and after < expired_id:
            raise WrongMoment("cursor_expired", f"Notices are kept for {KEPT_DAYS} days. {_START_AGAIN}")
        if after > last_id or (gap_end and after < gap_end):
            detail = "The cursor is another server's, or this one has been restored from an earlier backup."
            raise WrongMoment("cursor_expired", f"{detail} {_START_AGAIN}")
        notices, following = paging.split([decode_notice(body) for body in bodies], lambda notice: notice.id)
        return NoticePage(list(notices), following, following or str(last_id))

    async def tables_waiting_for(self, player: str) -> list[str]:
        rows = await self._database.read(
            "SELECT array_remove(array_agg(turn_at), NULL) FROM notices WHERE reader = %s", [player]
        )
        return rows[0][0] or []


async def own_notices(database: Database, me: Caller, paging: Paging) -> Page[Notice]:
    page = await Notices(database).page(me, paging)
    return Page(page.items, page.next)


async def erase_notices(connection: Connection, player: str) -> None:
    await connection.fetch(
        "DELETE FROM notices WHERE id + 0 = ANY(ARRAY(SELECT id FROM notices WHERE reader = %s))", [player]
    )
    for table in ("inboxes_seen", "unseen_notices"):
        await connection.fetch(f"DELETE FROM {table} WHERE player = %s", [player])


async def announce_turns_again(connection: Connection, player: str) -> None:
    """For a frontend that has just been linked, whose cursor is already past the player's open turns."""
    await connection.fetch("INSERT INTO notice_requests (player) VALUES (%s)", [player])


async def tell_of_credentials(connection: Connection, player: str, change: CredentialsChange) -> None:
    """The notice is given if, and only if, the transaction that makes the change commits."""
    notice = Notice("", "credentials_changed", player, now(), change=change)
    await connection.fetch("INSERT INTO notice_requests (notice) VALUES (%s)", [encode(notice).decode()])
