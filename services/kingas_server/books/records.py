"""Records for an audit. Postgres puts them together, and the node neither decodes nor folds an event."""

from collections.abc import Sequence
from typing import Any

from msgspec import Raw

from kingas_client.wire.books import SettledRecords
from kingas_client.wire.history import PartijaRecord
from kingas_domain.chain import Head
from kingas_domain.club.state import Club
from kingas_domain.receipt import Signer
from kingas_server import policy
from kingas_server.core.callers import Caller
from kingas_store.database import Database
from kingas_store.now import now

MOST_RECORDS = 10

# Once a partija is settled, every hand is open to its readers. That leaves the first event's secret, which never
# opens, and free text, which depends on the reader. `type` is the last member of a stored event.
_SETTLED = """
    SELECT id, newest.seq, newest.hash, convert_to(array_to_string(ARRAY(
        SELECT CASE WHEN s.body IS NULL THEN envelope(e.hash, e.body)
            ELSE left(envelope(e.hash, e.body), -1) || ',"secret":' || s.body || '}' END
        FROM events e LEFT JOIN (
            SELECT seq, body FROM secrets WHERE stream = id AND seq > 1 ORDER BY seq OFFSET 0
        ) s ON s.seq = e.seq
        WHERE e.stream = id ORDER BY e.seq
    ), ','), 'UTF8')
    FROM unnest(%(ids)s::text[]) AS wanted,
        LATERAL (SELECT id, kind, club FROM streams WHERE id = wanted LIMIT 1) AS found,
        LATERAL (SELECT seq, hash, body FROM events WHERE stream = id ORDER BY seq DESC LIMIT 1) AS newest
    WHERE kind = 'partija' AND club IS NOT DISTINCT FROM %(club)s
        AND newest.body ~ '"type":"(partija_settled|rematch_offered)".$'
        AND (SELECT count(author) FROM secrets WHERE stream = id) = 0
"""


async def settled_records(
    database: Database, signer: Signer, caller: Caller, club: Club | None, partijas: Sequence[str]
) -> SettledRecords:
    policy.money.audit_books(caller, club)
    records = {}
    rows = await database.read(_SETTLED, {"ids": list(set(partijas)), "club": club.id if club else None})
    for partija, seq, head, envelopes in rows:
        events: list[Any] = [Raw(envelopes)]
        records[partija] = PartijaRecord(
            "kingas-record/1", events, signer.receipt(partija, Head(seq, head), now()), {}
        )
    return SettledRecords(records)
