"""An audit's entries and streams in SQLite, so that its memory does not grow with the ledger.

The file of an ordinary audit is temporary. Kept, it is the state from which the next audit goes on.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import MsgspecError, Struct
from msgspec.json import decode, encode

from kingas_domain.books.ledger import Entry
from kingas_domain.chain import GENESIS, Head
from kingas_domain.errors import UserError, os_error_as
from kingas_domain.proof.audit.due import Json
from kingas_tools.audit.scope import Checkpoint

FORMAT = "kingas-audit-state/1"

_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS progress (format text NOT NULL, document blob NOT NULL)",
    "CREATE TABLE IF NOT EXISTS entries (number integer PRIMARY KEY, stream text, true_hash text, document blob)",
    "CREATE INDEX IF NOT EXISTS entries_by_stream ON entries (stream, number)",
    "CREATE TABLE IF NOT EXISTS verified (stream text PRIMARY KEY, seq integer, hash text) WITHOUT ROWID",
    "CREATE TEMP TABLE cases (stream text PRIMARY KEY, source blob, wanted, asked DEFAULT false) WITHOUT ROWID",
)


class Progress(Struct):
    """Where the last sound audit ended."""

    checkpoint: Checkpoint
    # Of the server's feed: the ledger had taken in all up to here.
    position: int
    # Each account and currency, with the sum of its postings and the last entry among them.
    totals: list[tuple[str, str, int, int]]
    # A hash of the statements, if the ledger bore out all that they say.
    statements: str | None
    # The old is read again a slice at a time, and the next slice begins after these.
    reread_entry: int
    reread_stream: str


class AuditCase(Struct):
    """A stream to check. It has no `source` if it is newer than the list of sources, or is gone.

    It is `wanted` if it is new or changed, and in the period. It is `asked` for if it is known to exist.
    `verified` is how far an earlier audit with this state had come in it.
    """

    stream: str
    source: Json | None
    entries: list[Json]
    wanted: bool
    asked: bool
    verified: Head | None

    @property
    def kind(self) -> str:
        if self.source:
            return str(self.source["kind"])
        if not self.entries or self.entries[0]["shuffle"]:
            return "partija"
        return "sheet" if self.entries[0]["partija"] else "payment"


def lasting(entry: Json) -> Json:
    """Without the names and the free text, which can be changed or erased."""
    return {member: entry[member] for member in Entry.__struct_fields__}


class Spool:
    """All that is written is one transaction, which only `keep` commits."""

    def __init__(self, database: sqlite3.Connection, progress: Progress | None) -> None:
        self._database, self.progress = database, progress

    def keep(self, progress: Progress) -> None:
        self._database.execute("DELETE FROM progress")
        self._database.execute("INSERT INTO progress VALUES (?, ?)", [FORMAT, encode(progress)])
        self._database.commit()

    def add_case(self, stream: str, source: Json | None, *, wanted: bool, asked: bool = False) -> None:
        self._database.execute(
            """
            INSERT INTO cases VALUES (?, ?, ?, ?) ON CONFLICT (stream) DO UPDATE SET
                source = coalesce(excluded.source, source),
                wanted = wanted OR excluded.wanted, asked = asked OR excluded.asked
            """,
            [stream, source and encode(source), wanted, asked],
        )

    def add_entry(self, entry: Json, true_hash: str) -> None:
        row = [entry["number"], entry["source"]["stream"], true_hash, encode(lasting(entry))]
        self._database.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", row)

    def add_verified(self, stream: str, head: Head) -> None:
        self._database.execute(
            "INSERT OR REPLACE INTO verified VALUES (?, ?, ?)", [stream, head.seq, head.hash]
        )

    def true_hash(self, number: int) -> str | None:
        """That of the chain up to this entry, as the contents give it."""
        row = self._database.execute("SELECT true_hash FROM entries WHERE number = ?", [number]).fetchone()
        return GENESIS if number == 0 else row and row[0]

    def entries(self, after: int = 0, upto: int = 2**62) -> Iterator[Json]:
        query = "SELECT document FROM entries WHERE number > ? AND number <= ? ORDER BY number"
        return (decode(document) for (document,) in self._database.execute(query, [after, upto]))

    def verified_after(self, stream: str, limit: int) -> list[str]:
        query = "SELECT stream FROM verified WHERE stream > ? ORDER BY stream LIMIT ?"
        return [found for (found,) in self._database.execute(query, [stream, limit])]

    def count(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM cases WHERE wanted OR asked").fetchone()[0])

    def cases(self) -> Iterator[AuditCase]:
        execute = self._database.execute
        for stream, source, wanted, asked in execute(
            "SELECT * FROM cases WHERE wanted OR asked ORDER BY stream"
        ):
            rows = execute("SELECT document FROM entries WHERE stream = ? ORDER BY number", [stream])
            entries = [decode(document) for (document,) in rows]
            head = execute("SELECT seq, hash FROM verified WHERE stream = ?", [stream]).fetchone()
            yield AuditCase(
                stream, source and decode(source), entries, bool(wanted), bool(asked), head and Head(*head)
            )


@contextmanager
def open_spool(state: Path | None) -> Iterator[Spool]:
    """In the directory `state`, or else temporary."""
    if state:
        with os_error_as(f"Cannot keep the state in {state}"):
            state.mkdir(exist_ok=True)
    # With no name, SQLite makes a private file and deletes it.
    path = state / "state.sqlite" if state else ""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.execute("PRAGMA cache_size = -512")
            database.execute("PRAGMA temp.cache_size = -512")
            database.execute("BEGIN EXCLUSIVE")
            for statement in _SCHEMA:
                database.execute(statement)
            yield Spool(database, _progress(database, path))
    except sqlite3.DatabaseError as error:
        cause = "another audit is using it" if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else error
        raise UserError(f"Cannot use {path or 'a temporary file'}: {cause}.") from None


def _progress(database: sqlite3.Connection, path: Path | str) -> Progress | None:
    if (row := database.execute("SELECT format, document FROM progress").fetchone()) is None:
        return None
    if row[0] != FORMAT:
        raise UserError(f"Cannot use {path}: its format is {row[0]}, not {FORMAT}.")
    try:
        return decode(row[1], type=Progress)
    except MsgspecError as error:
        raise UserError(f"Cannot use {path}: it is damaged. {error}.") from None
