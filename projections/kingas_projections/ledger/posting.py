"""The ledger as a projection: storing entries and balances."""

from typing import Any

from msgspec.json import encode
from psycopg import sql

from kingas_domain.books.ledger import Entry
from kingas_domain.books.payments import PAYMENT
from kingas_domain.chain import GENESIS, Head
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.sheet.decide import SHEET
from kingas_domain.timestamps import to_ms
from kingas_projections.documents import Documents, insert_rows
from kingas_projections.ledger.balances import OF_ACCOUNTS
from kingas_projections.ledger.book import Book, LedgerEvent, Source, club_named_by
from kingas_projections.ledger.scope import LEDGER_TABLES, in_book, table_of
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
    clubs = {None, *(source.club for source in sources.values()), *(club_named_by(it.data) for it in events)}
    newest = {club: await _newest(connection, club) for club in clubs}
    book = Book({club: Head(*row[:2]) for club, row in newest.items()}, sources)
    for event in events:
        book.take(event)
    await _SOURCES.save(connection, sources)
    for stream, was in contestable.items():
        if sources[stream].contestable_until != was:
            await _move_window(connection, stream, sources[stream])
    for club, entries in book.entries.items():
        await _store_entries(connection, club, entries, *newest[club][2:])
        await _store_postings(connection, club, entries, sources)


async def _newest(connection: Connection, club: str | None) -> tuple[Any, ...]:
    query = "SELECT number, hash, latest_ms, skew_ms FROM ledger_entries ORDER BY number DESC LIMIT 1"
    rows = await connection.fetch(*in_book(club, query))
    return rows[0] if rows else (0, GENESIS, 0, 0)


async def _move_window(connection: Connection, partija: str, source: Source) -> None:
    # Each ORDER BY is one that only the right index gives, so the statistics cannot lead to another.
    postings = table_of(source.club, "ledger_postings")
    statement = f"""
        UPDATE {postings} SET contestable_until = %(until)s WHERE ctid = ANY(ARRAY(
            SELECT posting.ctid FROM (
                SELECT number FROM ledger_entries WHERE partija BETWEEN %(partija)s AND %(partija)s ORDER BY partija
            ) AS entry, LATERAL (
                SELECT ctid FROM {postings} WHERE number = entry.number {"AND club = %(club)s" if source.club else ""}
                ORDER BY place
            ) AS posting))
    """
    await connection.fetch(
        *in_book(source.club, statement, {"until": source.contestable_until, "partija": partija})
    )


async def _store_entries(
    connection: Connection, club: str | None, entries: list[Entry], latest_ms: int, skew_ms: int
) -> None:
    rows = []
    for entry in entries:
        latest_ms = max(latest_ms, to_ms(entry.at))
        skew_ms = max(skew_ms, latest_ms - to_ms(entry.at))
        row = {column: getattr(entry, column) for column in _PLAIN_COLUMNS}
        row |= {"stream": entry.source.stream, "seq": entry.source.seq, "source_hash": entry.source.hash}
        rows.append(row | {"latest_ms": latest_ms, "skew_ms": skew_ms, "club": club})
    await insert_rows(connection, table_of(club, "ledger_entries"), rows)


async def _store_postings(
    connection: Connection, club: str | None, entries: list[Entry], sources: dict[str, Source]
) -> None:
    accounts = list({posting.account for entry in entries for posting in entry.postings})
    stored = await connection.fetch(*in_book(club, OF_ACCOUNTS, [accounts]))
    amounts = {(account, currency): amount for account, currency, amount in stored}
    postings, balances = [], dict[tuple[str, str], dict[str, Any]]()
    for entry in entries:
        until = sources[entry.source.stream].contestable_until
        for place, posting in enumerate(entry.postings):
            key = (posting.account, entry.currency)
            amounts[key] = amounts.get(key, 0) + posting.amount
            own = {"club": club, "account": posting.account, "currency": entry.currency}
            balances[key] = own | {"amount": amounts[key], "entry": entry.number}
            postings.append(
                own
                | {"number": entry.number, "place": place, "kind": entry.kind}
                | {"amount": posting.amount, "balance": amounts[key], "contestable_until": until}
            )
    await insert_rows(connection, table_of(club, "ledger_postings"), postings)
    table = table_of(club, "ledger_balances")
    await connection.fetch(
        f"""
        INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, %s::json)
        ON CONFLICT ({"club, " if club else ""}account, currency)
            DO UPDATE SET amount = excluded.amount, entry = excluded.entry
        """,
        [encode(list(balances.values())).decode()],
    )


async def _check_rebuilt(connection: Connection, schema: str) -> None:
    """Checkpoints of the old entries are in auditors' hands, so a rebuild may not change one of them."""
    for table, key in (("ledger_entries", "number"), ("club_ledger_entries", "club, number")):
        query = sql.SQL("""
            SELECT {key} FROM {old} old LEFT JOIN {new} new USING ({key})
            WHERE new.hash IS DISTINCT FROM old.hash ORDER BY {key} LIMIT 1
        """).format(key=sql.SQL(key), old=sql.Identifier(schema, table), new=sql.Identifier("pg_temp", table))
        if changed := await (await connection.execute(query)).fetchone():
            entry = " of club ".join(map(str, reversed(changed)))
            raise CannotApply(
                f"entry {entry} would change or vanish, so the log or the ledger has been altered: run `kingas audit`"
            )


LEDGER = Projection(
    name="ledger",
    tables=("ledger_sources", *LEDGER_TABLES, *(f"club_{table}" for table in LEDGER_TABLES)),
    kinds=(PARTIJA, SHEET, PAYMENT),
    events=LedgerEvent,
    apply=_apply,
    check_rebuilt=_check_rebuilt,
)
