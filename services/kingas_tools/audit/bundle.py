"""A bundle: a ZIP file of the answers that an audit checked, so that it can be made again with no server."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from msgspec import Meta, MsgspecError, Struct, convert, field, to_builtins
from msgspec.json import decode, encode

from kingas_client.wire.books import (
    AccountBalance,
    Actor,
    ClubEventPage,
    IssuedLinkCode,
    LedgerSource,
    LedgerSourcePage,
)
from kingas_client.wire.history import SigningKey
from kingas_domain import Receipt
from kingas_domain.books.ledger import Entry
from kingas_domain.errors import UserError, os_error_as
from kingas_domain.proof.audit.due import Json
from kingas_domain.proof.verifier import strict_json
from kingas_domain.proof.verifier.strict_json import MAX_BYTES
from kingas_tools.audit.scope import Scope
from kingas_tools.audit.source import Fetched, Source

FORMAT = "kingas-bundle/1"
_SCOPE = "bundle.json"


class _Entry(Entry):
    number: Annotated[int, Meta(ge=0, le=2**53)]

    def __post_init__(self) -> None:
        if self.balances is None or len(self.balances) != len(self.postings):
            raise ValueError("An entry must have a balance for each posting")


class _Transfer(Struct):
    payer: str = field(name="from")
    to: str
    payment: str | None
    payments: list[str] = []


class _Statement(Struct):
    """What the audit reads beside the signed part, which has checks of its own."""

    transfers: list[_Transfer]


_SHAPES: dict[str, type] = {
    "statements": _Statement,
    "sources": LedgerSourcePage,
    "asked": LedgerSource,
    "later": LedgerSource,
    "floor": Receipt,
    "balances": AccountBalance,
    "checkpoint": Receipt,
    "entries": _Entry,
    "signing-keys": SigningKey,
    "staff-keys": Actor,
    "club": ClubEventPage,
    "link-codes": IssuedLinkCode,
    "actors": Actor,
}


def _member(part: str) -> str:
    return f"{quote(part)}.jsonl"


def _record_member(partija: str) -> str:
    return f"records/{quote(partija, safe='')}.json"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


class _Recorder:
    """A source that writes down whatever passes through it."""

    keeps_records = True

    def __init__(self, source: Source, archive: ZipFile) -> None:
        self._source, self._archive = source, archive
        self.records, self.reopener = source.records, source.reopener
        self._written: set[str] = set()

    def read(self, part: str, **query: Any) -> Iterator[Json]:
        if part in self._written:
            yield from map(decode, self._archive.read(_member(part)).splitlines())
            return
        self._written.add(part)
        with self._archive.open(_member(part), "w", force_zip64=True) as member:
            for item in self._source.read(part, **query):
                member.write(encode(item) + b"\n")
                yield item

    def checked(self, partija: str, record: bytes) -> None:
        self._archive.writestr(_record_member(partija), record)


@contextmanager
def recording(source: Source, scope: Scope, path: Path) -> Iterator[Source]:
    """The file takes its name only once it is whole."""
    draft = path.with_name(f"{path.name}.new")
    try:
        with os_error_as(f"Cannot write {path}"):
            # Half of a record is hashes, so a higher level gains little.
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(_SCOPE, encode({"format": FORMAT} | to_builtins(scope)))
                yield _Recorder(source, archive)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Bundle:
    keeps_records = False

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reading("It is not a whole ZIP file"):
            self._archive = ZipFile(path)
        self._names = set(self._archive.namelist())
        if len(self._names) < len(self._archive.namelist()):
            raise self._unreadable("It has two files of the same name")

    def reopener(self) -> Callable[[], Source]:
        return partial(Bundle, self._path)

    def checked(self, partija: str, record: bytes) -> None:
        pass

    def scope(self) -> Scope:
        if _SCOPE not in self._names:
            raise self._unreadable(f"It has no {_SCOPE}, so it is not an audit's bundle")
        with self._reading(f"Its {_SCOPE} is damaged"):
            document = decode(self._whole(_SCOPE), type=Json)
            if (format := document.get("format")) != FORMAT:
                raise self._unreadable(f'Its format is {strict_json.quote(format)}, not "{FORMAT}"')
            return convert(document, Scope)

    def read(self, part: str, **query: Any) -> Iterator[Json]:
        kind, _, stream = part.partition("/")
        if (name := _member(part)) not in self._names:
            if stream or (kind == "club" and not self.scope().consent):
                return
            raise self._unreadable(f"It lacks {name}")
        count = 0
        with self._reading(f"Its {name} is damaged"), self._archive.open(name) as member:
            # A line beyond the limit is cut short, and so is not JSON.
            while line := member.readline(MAX_BYTES):
                convert(item := decode(line), _SHAPES[kind])
                count += 1
                yield item
        if not count and kind in ("sources", "floor", "checkpoint"):
            raise self._unreadable(f"Its {name} is empty")

    def records(self, partijas: Sequence[str]) -> dict[str, Fetched]:
        return {partija: self._record(_record_member(partija)) for partija in partijas}

    def _record(self, name: str) -> Fetched:
        if name not in self._names:
            return "The bundle has no record of it."
        with self._reading(f"Its {name} is damaged"):
            return self._whole(name)

    def _whole(self, name: str) -> bytes:
        """One byte past the limit lets a parser refuse it, whatever size it would inflate to."""
        with self._archive.open(name) as member:
            return member.read(MAX_BYTES + 1)

    @contextmanager
    def _reading(self, trouble: str) -> Iterator[None]:
        try:
            with os_error_as(f"Cannot read {self._path}"):
                yield
        # RuntimeError stands for a password, an unknown compression, or JSON that is nested too deeply.
        except (BadZipFile, EOFError, MsgspecError, RuntimeError, UnicodeDecodeError, zlib.error) as error:
            raise self._unreadable(f"{trouble}: {error}") from None

    def _unreadable(self, cause: str) -> UserError:
        return UserError(f"Cannot read {self._path}. {cause}.")
