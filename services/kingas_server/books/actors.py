"""Who stands behind the ids in a book, and who has been let into whose account."""

from kingas_client.wire.books import Actor, IssuedLinkCode
from kingas_client.wire.common import Page
from kingas_domain.club.state import Club
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_store.database import Database

_KEYS = """
    SELECT id, role, name, revoked FROM staff_keys
    WHERE club IS NOT DISTINCT FROM %(club)s AND id > %(after)s ORDER BY id LIMIT %(limit)s
"""
# The first admin's key is a setting, and has no row.
_NAMED = """
    SELECT * FROM (
        SELECT id, role, name, revoked FROM staff_keys WHERE id = ANY(%(ids)s)
            AND (%(club)s::text IS NULL OR club = %(club)s OR role IN ('admin', 'arbiter'))
        UNION ALL SELECT id, 'player', name, false FROM players WHERE id = ANY(%(players)s)
        UNION ALL SELECT 'admin', 'admin', 'admin', false WHERE 'admin' = ANY(%(ids)s)
    ) AS named WHERE id > %(after)s ORDER BY id LIMIT %(limit)s
"""
_LINK_CODES = """
    SELECT id, player, issued_by, as_timestamp(issued_at), as_timestamp(used_at) FROM recoveries
    WHERE {} AND id > %(after)s ORDER BY id LIMIT %(limit)s
"""
_BY_AN_ADMIN = "issuer_role = 'admin'"
_IN_THE_CLUB = f"player = ANY(%(members)s) AND ({_BY_AN_ADMIN} OR issued_by = ANY(%(members)s))"


class Actors:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_actors(
        self, caller: Caller, club: Club | None, paging: Paging, ids: list[str] | None
    ) -> Page[Actor]:
        policy.money.audit_books(caller, club)
        players = [id for id in ids or () if club is None or id in club.members]
        given = {"ids": ids, "players": players, "club": club.id if club else None}
        rows = await self._database.read(_KEYS if ids is None else _NAMED, given | _page(paging))
        page, cursor = paging.split(rows, lambda row: row[0])
        return Page([Actor(*row) for row in page], cursor)

    async def list_link_codes(
        self, caller: Caller, club: Club | None, paging: Paging
    ) -> Page[IssuedLinkCode]:
        policy.money.audit_books(caller, club)
        rows = await self._database.read(
            _LINK_CODES.format(_IN_THE_CLUB if club else _BY_AN_ADMIN),
            {"members": list(club.members) if club else None} | _page(paging),
        )
        page, cursor = paging.split(rows, lambda row: row[0])
        return Page([IssuedLinkCode(*row) for row in page], cursor)


def _page(paging: Paging) -> dict[str, object]:
    return {"after": paging.after or "", "limit": paging.limit + 1}
