"""Between which accounts money has moved. No table holds this, so a process remembers how far it has read."""

from collections import Counter, OrderedDict

from kingas_projections.ledger.reader import BookReader

# So many entries are read in one statement, and whole pages of them are remembered.
PAGE = 1000
MOST_BOOKS = 100

_MOVED = """SELECT currency, accounts, sum(CASE kind WHEN 'reversal' THEN -1 ELSE 1 END) FROM (
        SELECT min(currency) AS currency, min(kind) AS kind, array_agg(account ORDER BY account) AS accounts
        FROM ledger_postings WHERE book = %(book)s AND number > %(after)s AND number <= %(upto)s
            AND amount <> 0 GROUP BY number
    ) AS moved GROUP BY currency, accounts
"""
_HASHES = (
    "SELECT hash FROM ledger_entries WHERE book = %(book)s AND number = ANY(%(numbers)s) ORDER BY number"
)

_Counts = Counter[tuple[str, tuple[str, ...]]]
# By the hash of the last entry counted. It covers all before it, so no other book or restored history has it.
_remembered: OrderedDict[str, _Counts] = OrderedDict()


async def links(book: BookReader, upto: int) -> dict[str, list[tuple[str, ...]]]:
    """By currency, the accounts of each entry up to this one that moved money and has not been reversed."""
    hashes = [digest for (digest,) in await book.read(_HASHES, numbers=list(range(PAGE, upto + 1, PAGE)))]
    known = max((page for page, digest in enumerate(hashes, start=1) if digest in _remembered), default=0)
    counts = _remembered[hashes[known - 1]].copy() if known else _Counts()
    for page in range(known, len(hashes)):
        await _count(book, counts, page * PAGE, (page + 1) * PAGE)
    if known < len(hashes):
        for digest in hashes:
            _remembered.pop(digest, None)
        _remembered[hashes[-1]] = counts.copy()
        if len(_remembered) > MOST_BOOKS:
            _remembered.popitem(last=False)
    await _count(book, counts, len(hashes) * PAGE, upto)
    found: dict[str, list[tuple[str, ...]]] = {}
    for currency, accounts in +counts:
        found.setdefault(currency, []).append(accounts)
    return found


async def _count(book: BookReader, counts: _Counts, after: int, upto: int) -> None:
    for currency, accounts, count in await book.read(_MOVED, after=after, upto=upto):
        counts[currency, tuple(accounts)] += count
