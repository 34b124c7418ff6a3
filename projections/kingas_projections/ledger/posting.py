"""The ledger as a projection: storing entries and balances."""

from typing import Any

from msgspec.json import encode
from psycopg import sql

from kingas_domain.money.ledger import Entry
from kingas_domain.money.payments import PAYMENT
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.proof.chain import GENESIS, Head
from kingas_domain.timestamps import to_ms
from kingas_projections.documents import Documents, insert_rows
from kingas_projections.ledger.book import Book, LedgerEvent, Source
from kingas_projections.ports import Connection
from kingas_projections.projection import CannotApply, Placed, Projection

_SOURCES = Documents("ledger_sources", Source)
_PLAIN_COLUMNS = (
    *("number", "at", "kind", "partija", "currency", "hash"),
    *("reverses", "revision", "shuffle", "paid_on"),
)


async def _apply(connection: Connection, events: list[Placed[LedgerEvent]]) -> None:
    sources = await _SOURCES.load(connection, {event.stream for event in events})
    contestable = {stream: source.contestable_until for stream, source in sources.items() if source.standing}
    newest = await connection.fetch(
        "SELECT number, hash, latest_ms, skew_ms FROM ledger_entries ORDER BY number DESC LIMIT 1"
    )
    number, head_hash, latest_ms, skew_ms = newest[0] if newest else (0, GENESIS, 0, 0)
    book = Book(Head(number, head_hash), sources)
    for event in events:
        book.take(event)
    await _SOURCES.save(connection, sources)
    for stream, was in contestable.items():
        if (until := sources[stream].contestable_until) != was:
            await _move_window(connection, stream, until)
    if book.entries:
        await _store_entries(connection, book.entries, latest_ms, skew_ms)
        await _store_postings(connection, book)


async def _move_window(connection: Connection, partija: str, until: str | None) -> None:
    await connection.fetch(
        """
        UPDATE ledger_postings SET contestable_until = %s
        WHERE number = ANY(ARRAY(SELECT number FROM ledger_entries WHERE partija = %s))
        """,
        [until, partija],
    )


async def _store_entries(connection: Connection, entries: list[Entry], latest_ms: int, skew_ms: int) -> None:
    rows = []
    for entry in entries:
        latest_ms = max(latest_ms, to_ms(entry.at))
        skew_ms = max(skew_ms, latest_ms - to_ms(entry.at))
        row = {column: getattr(entry, column) for column in _PLAIN_COLUMNS}
        row |= {"stream": entry.source.stream, "seq": entry.source.seq, "source_hash": entry.source.hash}
        rows.append(row | {"latest_ms": latest_ms, "skew_ms": skew_ms})
    await insert_rows(connection, "ledger_entries", rows)


async def _store_postings(connection: Connection, book: Book) -> None:
    stored = await connection.fetch(
        "SELECT account, currency, amount FROM ledger_balances WHERE account = ANY(%s)",
        [list({posting.account for entry in book.entries for posting in entry.postings})],
    )
    amounts = {(account, currency): amount for account, currency, amount in stored}
    postings, balances = [], dict[tuple[str, str], dict[str, Any]]()
    for entry in book.entries:
        until = book.sources[entry.source.stream].contestable_until
        for place, posting in enumerate(entry.postings):
            key = (posting.account, entry.currency)
            amounts[key] = amounts.get(key, 0) + posting.amount
            own = {"account": posting.account, "currency": entry.currency}
            balances[key] = own | {"amount": amounts[key], "entry": entry.number}
            postings.append(
                own
                | {"number": entry.number, "place": place, "kind": entry.kind}
                | {"amount": posting.amount, "balance": amounts[key], "contestable_until": until}
            )
    await insert_rows(connection, "ledger_postings", postings)
    await connection.fetch(
        """
        INSERT INTO ledger_balances SELECT * FROM json_populate_recordset(NULL::ledger_balances, %s::json)
        ON CONFLICT (account, currency) DO UPDATE SET amount = excluded.amount, entry = excluded.entry
        """,
        [encode(list(balances.values())).decode()],
    )


async def _check_rebuilt(connection: Connection, schema: str) -> None:
    """Checkpoints of the old entries are in auditors' hands, so a rebuild may not change one of them."""
    cursor = await connection.execute(
        sql.SQL("""
            SELECT min(number) FROM {} old LEFT JOIN pg_temp.ledger_entries new USING (number)
            WHERE new.hash IS DISTINCT FROM old.hash
        """).format(sql.Identifier(schema, "ledger_entries"))
    )
    [(changed,)] = await cursor.fetchall()
    if changed is not None:
        raise CannotApply(
            f"entry {changed} would change or vanish, so the log or the ledger has been altered: "
            "run `kingas audit`"
        )


LEDGER = Projection(
    name="ledger",
    tables=("ledger_sources", "ledger_entries", "ledger_postings", "ledger_balances"),
    kinds=(PARTIJA, PAYMENT),
    events=LedgerEvent,
    apply=_apply,
    check_rebuilt=_check_rebuilt,
)
