"""Reading entries. No query here costs more as the ledger grows."""

from collections.abc import AsyncIterator

from msgspec import Struct
from msgspec.json import Decoder

from kingas_domain.books.ledger import Entry
from kingas_domain.chain import GENESIS, Head
from kingas_domain.timestamps import END_OF_TIME, Timestamp, to_ms
from kingas_projections.ledger.reader import IN_BOOK, BookReader
from kingas_projections.ports import Reader

ENTRIES_AT_A_TIME = 100
NO_LIMIT = 2**62

_LAST_BEFORE = f"""
    coalesce((
        SELECT number FROM ledger_entries WHERE {IN_BOOK} AND latest_ms < {{}}
        ORDER BY latest_ms DESC, number DESC LIMIT 1
    ), 0)
"""
NEWEST_ENTRY = f"FROM ledger_entries WHERE {IN_BOOK} ORDER BY number DESC LIMIT 1"
_SKEW = f"(SELECT skew_ms {NEWEST_ENTRY})"
# Another index ends in `number`. A range in order keeps the planner to the primary key, whatever its statistics.
ENTRY_NUMBERED = f"FROM ledger_entries WHERE {IN_BOOK} AND number BETWEEN {{0}} AND {{0}} ORDER BY number"
# OFFSET 0 keeps the planner to one look-up for each number, and ORDER BY place to the postings' primary key.
_ENTRIES = f"""
    SELECT json_build_object(
        'number', number, 'at', at, 'kind', kind, 'partija', partija,
        'source', json_build_object('stream', stream, 'seq', seq, 'hash', source_hash),
        'currency', currency, 'postings', coalesce(postings, '[]'), 'hash', hash, 'reverses', reverses,
        'revision', revision, 'shuffle', shuffle, 'paid_on', paid_on, 'balances', coalesce(balances, '[]'))::text
    FROM ({{picked}} ORDER BY number {{order}} LIMIT %(limit)s) AS picked(wanted),
        LATERAL (SELECT * {ENTRY_NUMBERED.format("wanted")} OFFSET 0) AS entry,
        LATERAL (
            SELECT json_agg(json_build_object('account', account, 'amount', amount) ORDER BY place) AS postings,
                json_agg(balance ORDER BY place) AS balances
            FROM (SELECT * FROM ledger_postings WHERE {IN_BOOK} AND number = wanted ORDER BY place) AS own
        ) AS posted
    ORDER BY wanted {{order}}
"""
_decode = Decoder(Entry).decode


class Cut(Struct, frozen=True):
    """An entry lies before the cut if it is older than `at`, unless it came after entry `upto` had closed that time."""

    at: Timestamp
    upto: int = NO_LIMIT


class Selection(Struct, frozen=True):
    """`since` is included and `before` is not."""

    account: str | None = None
    partija: str | None = None
    since: Cut | None = None
    before: Cut | None = None
    payments_only: bool = False
    # Payments and their reversals, of all accounts.
    without_partijas: bool = False
    # The entries of the partijas and sheets that have a dispute open.
    disputed_only: bool = False


async def ledger_head(book: BookReader) -> Head:
    rows = await book.read(f"SELECT number, hash {NEWEST_ENTRY}")
    return Head(*rows[0]) if rows else Head()


async def hashes_before(book: BookReader, numbers: list[int]) -> dict[int, str]:
    """The hash of the entry before each of these."""
    before = f"SELECT hash {ENTRY_NUMBERED.format('wanted - 1')}"
    rows = await book.read(
        f"SELECT wanted, ({before}) FROM unnest(%(numbers)s::bigint[]) AS wanted", numbers=numbers
    )
    return {number: hash or GENESIS for number, hash in rows}


async def ledger_position(database: Reader) -> tuple[int, str | None]:
    """The position of the feed that the ledger has reached, and why it has stopped there, if it has."""
    query = "SELECT position, stopped FROM checkpoints WHERE projection = 'ledger'"
    [(position, stopped)] = await database.read(query)
    return position, stopped


async def around(book: BookReader, cut: Cut) -> tuple[int, int]:
    """Every entry up to the first number lies before the cut, and none after the second does."""
    [(surely, possibly)] = await book.read(
        f"SELECT {_LAST_BEFORE.format('%(ms)s')}, {_LAST_BEFORE.format(f'%(ms)s + {_SKEW}')}",
        ms=to_ms(cut.at),
    )
    return min(surely, cut.upto), min(possibly, cut.upto)


async def list_entries(
    book: BookReader,
    selection: Selection,
    *,
    after: int,
    limit: int,
    upto: int = NO_LIMIT,
    newest_first: bool = False,
) -> list[Entry]:
    if selection.since:
        after = max(after, (await around(book, selection.since))[0])
    if selection.before:
        upto = min(upto, (await around(book, selection.before))[1])
    given: dict[str, object] = {"account": selection.account, "partija": selection.partija}
    for name, cut in (("since", selection.since), ("before", selection.before)):
        given |= {name: cut.at, f"{name}_upto": cut.upto} if cut else {}
    rows = await book.read(
        _ENTRIES.format(picked=_pick(selection), order="DESC" if newest_first else "ASC"),
        **given,
        after=after,
        upto=upto,
        limit=limit,
    )
    return [_decode(entry) for (entry,) in rows]


async def pages_of_entries(
    book: BookReader, selection: Selection, *, after: int = 0, upto: int = NO_LIMIT
) -> AsyncIterator[list[Entry]]:
    while found := await list_entries(book, selection, after=after, upto=upto, limit=ENTRIES_AT_A_TIME):
        yield found
        after = found[-1].number


def _pick(selection: Selection) -> str:
    """A query for the numbers, led by the index that narrows them most."""
    table, at, conditions = "ledger_entries", "at", [IN_BOOK, "number > %(after)s", "number <= %(upto)s"]
    if selection.partija is not None:
        conditions.append("partija = %(partija)s")
        if selection.account is not None:
            posted = f"SELECT account FROM ledger_postings WHERE {IN_BOOK} AND number = found.number"
            conditions.append(f"%(account)s = ANY(ARRAY({posted}))")
    elif selection.account is not None:
        table, at = "ledger_postings", f"(SELECT at {ENTRY_NUMBERED.format('found.number')})"
        conditions.append("account = %(account)s")
    if selection.since:
        conditions.append(f"({at} >= %(since)s OR number > %(since_upto)s)")
    if selection.before:
        conditions.append(f"{at} < %(before)s")
    if selection.without_partijas:
        conditions.append("partija IS NULL")
    if selection.disputed_only:
        table = "ledger_postings"
        conditions.append(f"contestable_until = '{END_OF_TIME}' AND place = 0")
    if selection.payments_only:
        conditions.append("kind = 'payment'")
    return f"SELECT number FROM {table} found WHERE {' AND '.join(conditions)}"
