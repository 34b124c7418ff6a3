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
from kingas_projections.ledger.debts import store_debts
from kingas_projections.ledger.entries import NEWEST_ENTRY
from kingas_projections.ledger.reader import IN_BOOK, book_key
from kingas_projections.ledger.tree import grow_tree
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
        await store_debts(connection, club, entries)
        await grow_tree(connection, club, entries)


async def _newest(connection: Connection, club: str | None) -> tuple[Any, ...]:
    query = f"SELECT number, hash, latest_ms, skew_ms {NEWEST_ENTRY}"
    rows = await connection.fetch(query, {"book": book_key(club)})
    return rows[0] if rows else (0, GENESIS, 0, 0)


async def _move_window(connection: Connection, partija: str, source: Source) -> None:
    # Each ORDER BY is one that only the right index gives, so the statistics cannot lead to another.
    await connection.fetch(
        f"""
        UPDATE ledger_postings SET contestable_until = %(until)s WHERE ctid = ANY(ARRAY(
            SELECT posting.ctid FROM (
                SELECT number FROM ledger_entries
                WHERE {IN_BOOK} AND partija BETWEEN %(partija)s AND %(partija)s ORDER BY partija
            ) AS entry, LATERAL (
                SELECT ctid FROM ledger_postings WHERE {IN_BOOK} AND number = entry.number ORDER BY place
            ) AS posting))
        """,
        {"book": book_key(source.club), "until": source.contestable_until, "partija": partija},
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
        rows.append(row | {"latest_ms": latest_ms, "skew_ms": skew_ms, "book": book_key(club)})
    await insert_rows(connection, "ledger_entries", rows)


async def _store_postings(
    connection: Connection, club: str | None, entries: list[Entry], sources: dict[str, Source]
) -> None:
    accounts = list({posting.account for entry in entries for posting in entry.postings})
    stored = await connection.fetch(OF_ACCOUNTS, {"book": book_key(club), "accounts": accounts})
    amounts = {(account, currency): amount for account, currency, amount in stored}
    postings, balances = [], dict[tuple[str, str], dict[str, Any]]()
    for entry in entries:
        until = sources[entry.source.stream].contestable_until
        for place, posting in enumerate(entry.postings):
            key = (posting.account, entry.currency)
            amounts[key] = amounts.get(key, 0) + posting.amount
            own = {"book": book_key(club), "account": posting.account, "currency": entry.currency}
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
        ON CONFLICT (book, account, currency) DO UPDATE SET amount = excluded.amount, entry = excluded.entry
        """,
        [encode(list(balances.values())).decode()],
    )


async def _check_rebuilt(connection: Connection, schema: str) -> None:
    """Checkpoints of the old entries are in auditors' hands, so a rebuild may not change one of them."""
    query = sql.SQL("""
        SELECT book, number FROM {} old LEFT JOIN pg_temp.ledger_entries new USING (book, number)
        WHERE new.hash IS DISTINCT FROM old.hash ORDER BY book, number LIMIT 1
    """).format(sql.Identifier(schema, "ledger_entries"))
    if changed := await (await connection.execute(query)).fetchone():
        club, number = changed
        entry = f"{number} of club {club}" if club else number
        raise CannotApply(
            f"entry {entry} would change or vanish, so the log or the ledger has been altered: run `kingas audit`"
        )


LEDGER = Projection(
    name="ledger",
    tables=(
        "ledger_sources",
        "ledger_entries",
        "ledger_postings",
        "ledger_balances",
        "ledger_debts",
        "ledger_tree",
    ),
    kinds=(PARTIJA, SHEET, PAYMENT),
    events=LedgerEvent,
    apply=_apply,
    check_rebuilt=_check_rebuilt,
)
