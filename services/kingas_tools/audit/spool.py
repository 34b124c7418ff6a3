"""Sources and entries, sorted by stream on disk, so that an audit's memory does not grow with the ledger."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from msgspec import Struct
from msgspec.json import decode, encode

from kingas_domain.proof.audit.due import Json


class AuditCase(Struct):
    """A stream to check. It has no `source` if it is newer than the list of sources, or is gone."""

    stream: str
    source: Json | None
    entries: list[Json]

    @property
    def is_payment(self) -> bool:
        return bool(self.source["kind"] == "payment" if self.source else self.entries[0]["partija"] is None)


class Spool:
    def __init__(self) -> None:
        # With no name, SQLite makes a private file and deletes it.
        self._database = sqlite3.connect("")
        self._database.executescript("""
            PRAGMA cache_size = -512;
            CREATE TABLE spooled (stream text, number integer, document blob);
            CREATE INDEX by_stream ON spooled (stream, number);
        """)

    def close(self) -> None:
        self._database.close()

    def add(self, stream: str, number: int | None, document: Json) -> None:
        """Keep the entry of that number, or with no number the stream's source."""
        self._database.execute("INSERT INTO spooled VALUES (?, ?, ?)", [stream, number, encode(document)])

    def count(self) -> int:
        return int(self._database.execute("SELECT count(DISTINCT stream) FROM spooled").fetchone()[0])

    def cases(self) -> Iterator[AuditCase]:
        rows = self._database.execute("SELECT stream, number, document FROM spooled ORDER BY stream, number")
        for stream, own in groupby(rows, itemgetter(0)):
            case = AuditCase(stream, None, [])
            for _, number, document in own:
                if number is None:
                    case.source = decode(document)
                else:
                    case.entries.append(decode(document))
            yield case
