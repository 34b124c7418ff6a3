"""A player's inbox: their open turns, what waits for their answer, and the latest of the rest."""

from collections.abc import Sequence

from kingas_client.wire.notices import Inbox, Notice
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.notices.occasions.telling import Occasions, unless_unreadable
from kingas_server.notices.reading import READABLE, decode_notice, reader_of
from kingas_store.database import Database

MOST_WAITING = 100
MOST_NEWS = 50
# These are listed, but never unread: the player saw them happen, or they only asked for something that is now done.
_NO_NEWS = frozenset(
    {
        "partija_started",
        "partija_settled",
        "vote_cast",
        "rematch_offered",
        "sheet_to_confirm",
        "payment_due",
        "dispute_opened",
        "dispute_to_rule",
        "play_resuming",
    }
)
# Not worth making a phone ring for.
_CAN_WAIT = frozenset(
    {"vote_cast", "rematch_offered", "roles_changed", "settings_changed", "membership_changed"}
)

_ROWS = f"SELECT body FROM notices n WHERE {READABLE}"
_READ = f"""
    SELECT last_id, coalesce((SELECT id FROM inboxes_seen WHERE player = %(reader)s), 0),
        ARRAY({_ROWS} AND type = 'your_turn' ORDER BY id LIMIT {MOST_WAITING}),
        ARRAY({_ROWS} AND type = ANY(%(asks)s) AND NOT answered ORDER BY id DESC LIMIT {MOST_WAITING}),
        ARRAY({_ROWS} AND type <> 'your_turn' ORDER BY id DESC LIMIT {MOST_WAITING + MOST_NEWS}),
        ARRAY(SELECT body FROM unseen_notices WHERE player = %(reader)s AND (%(club)s::text IS NULL OR club = %(club)s)
            ORDER BY id LIMIT {MOST_WAITING})
    FROM notice_progress
"""
_ANSWERED = "UPDATE notices SET answered = true WHERE reader = %s AND id = ANY(%s::bigint[])"
_SEE = """
    WITH seen AS (DELETE FROM unseen_notices WHERE player = %(player)s AND id <= %(cursor)s)
    INSERT INTO inboxes_seen SELECT %(player)s, least(%(cursor)s, last_id) FROM notice_progress
    ON CONFLICT (player) DO UPDATE SET id = greatest(inboxes_seen.id, excluded.id)
"""


class Inboxes:
    def __init__(self, database: Database, identities: Identities, occasions: Sequence[Occasions]) -> None:
        self._database = database
        self._identities = identities
        self._occasions = occasions
        self._asks = sorted({kind for each in occasions for kind in each.asks})

    async def read(self, caller: Caller) -> Inbox:
        policy.notices.read_inbox(caller)
        [(cursor, seen, *lists)] = await self._database.read(
            _READ, reader_of(caller)._asdict() | {"asks": self._asks}
        )
        turns, asked, latest, unseen = ([decode_notice(body) for body in bodies] for bodies in lists)
        waiting = await self._still_waiting(caller.id, asked)
        open_ids = {it.id for it in waiting}
        shown = {it.id: it for it in ([it for it in latest if it.id not in open_ids][:MOST_NEWS] + unseen)}
        news = sorted((it for it in shown.values() if it.id not in open_ids), key=lambda it: -int(it.id))
        if len(unseen) == MOST_WAITING:
            # Marking this as seen must not pass over those that found no room.
            cursor = unseen[-1].id
        unread = [it.id for it in news if int(it.id) > seen and it.type not in _NO_NEWS]
        named = {who for it in (*waiting, *news) for who in (it.by, it.payer, it.to) if who}
        return Inbox(turns, waiting, news, unread, str(cursor), await self._identities.names(sorted(named)))

    async def mark_seen(self, caller: Caller, cursor: str) -> None:
        policy.notices.tend_inbox(caller)
        async with self._database.connection() as connection:
            await connection.fetch(_SEE, {"player": caller.id, "cursor": int(cursor)})

    async def needs_a_person(self, notice: Notice) -> bool:
        """Whether it is to be pushed."""
        if notice.type in _CAN_WAIT:
            return False
        if notice.type in _NO_NEWS and notice.type in self._asks:
            return await self._awaits(notice)
        return notice.type not in _NO_NEWS

    async def _awaits(self, notice: Notice) -> bool:
        occasions, stream = self._asker(notice)
        with unless_unreadable(stream):
            return await occasions.awaits(stream, notice)
        return True

    def _asker(self, notice: Notice) -> tuple[Occasions, str]:
        return next(
            (each, stream)
            for each in self._occasions
            if notice.type in each.asks and (stream := getattr(notice, each.kind))
        )

    async def _still_waiting(self, player: str, asked: Sequence[Notice]) -> list[Notice]:
        """The streams are asked, so an answer counts at once. What is answered is marked, and not asked about again."""
        waiting: dict[tuple[object, ...], Notice] = {}
        answered = []
        for notice in asked:
            # Three votes at one table are one question.
            question = (notice.type, self._asker(notice)[1], notice.dispute, notice.reference)
            if question not in waiting and await self._awaits(notice):
                waiting[question] = notice
            else:
                answered.append(int(notice.id))
        if answered:
            async with self._database.connection() as connection:
                await connection.fetch(_ANSWERED, [player, answered])
        return list(waiting.values())
