"""Where an audit gets what it checks: from a server, or from a bundle of a server's answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, Protocol
from urllib.parse import quote

from msgspec import DecodeError, Raw, Struct
from msgspec.json import decode

from kingas_client import ApiError, Client
from kingas_domain.proof.audit.due import Json
from kingas_tools.auditors import PatientClient

PAGE = 200
RECORDS_AT_ONCE = 10
_IDS_AT_ONCE = 50

# A record's file, or why there is none.
Fetched = bytes | str


class Source(Protocol):
    def read(self, part: str, **query: Any) -> Iterator[Json]:
        """One of the parts that docs/formats.md lists for a bundle. A query only spares a server work."""

    def records(self, partijas: Sequence[str]) -> dict[str, Fetched]: ...

    def reopener(self) -> Callable[[], "Source"]:
        """For a worker process, which must have a connection or a file of its own."""

    def checked(self, partija: str, record: bytes) -> None:
        """Told of each record that was checked, if `keeps_records`."""

    keeps_records: bool


class _Records(Struct):
    records: dict[str, Raw]


class Server:
    keeps_records = False

    def __init__(self, client: Client, club: str | None) -> None:
        self._client, self._club = client, club

    def reopener(self) -> Callable[[], Source]:
        return partial(_connect, self._client.url, self._client.token, self._club)

    def checked(self, partija: str, record: bytes) -> None:
        pass

    def read(self, part: str, **query: Any) -> Iterator[Json]:
        client, club = self._client, self._club
        match part.split("/", 1):
            case ["statements"]:
                yield from client.items(f"/v1/clubs/{quote(club, safe='')}/statements") if club else ()
            case ["sources"]:
                yield from self._pages("/v1/ledger/sources", club=club, **query)
            case ["club"]:
                yield from self._pages(f"/v1/clubs/{quote(club, safe='')}/events") if club else ()
            case ["asked" | "later", stream]:
                yield from client.get("/v1/ledger/sources", club=club, id=stream)["items"]
            case ["floor" | "checkpoint"]:
                yield client.get("/v1/ledger/checkpoint", club=club)
            case ["balances"]:
                yield from client.items("/v1/ledger/balances", club=club, limit=PAGE)
            case ["entries"]:
                entries = client.items("/v1/ledger/entries", club=club, after=query["after"], limit=PAGE)
                yield from takewhile(lambda entry: entry["number"] <= query["upto"], entries)
            case ["signing-keys"]:
                yield from client.items("/v1/signing-keys")
            case ["staff-keys"]:
                yield from client.items("/v1/ledger/actors", club=club)
            case ["link-codes"]:
                yield from client.items("/v1/ledger/link-codes", club=club)
            case ["actors"]:
                for start in range(0, len(ids := query["ids"]), _IDS_AT_ONCE):
                    some = ",".join(ids[start : start + _IDS_AT_ONCE])
                    yield from client.items("/v1/ledger/actors", club=club, ids=some)
            case _:
                raise ValueError(f"An audit has no part {part}")

    def _pages(self, path: str, **query: Any) -> Iterator[Json]:
        after = None
        while True:
            yield (page := self._client.get(path, after=after, limit=PAGE, **query))
            if (after := page["next"]) is None:
                return

    def records(self, partijas: Sequence[str]) -> dict[str, Fetched]:
        settled = self._settled(partijas)
        return {id: bytes(settled[id]) if id in settled else self._record(id) for id in partijas}

    def _settled(self, partijas: Sequence[str]) -> dict[str, Raw]:
        """Nothing if one of them is damaged."""
        try:
            answer = self._client.request(
                "GET", "/v1/ledger/records", club=self._club, ids=",".join(partijas)
            )
            return decode(answer.content, type=_Records).records
        except DecodeError:
            return {}
        except ApiError as error:
            # A damaged entry may name something that is no partija's id.
            if error.status != 400:
                raise
            return {}

    def _record(self, partija: str) -> Fetched:
        try:
            return self._client.request("GET", f"/v1/partijas/{quote(partija, safe='')}/record").content
        except ApiError as error:
            if error.code == "not_found":
                return "The event store has no such partija."
            if error.code in ("unknown_event", "internal"):
                return f"The server cannot load it. {error.detail}"
            # An outage or a revoked key says nothing about the books.
            raise


def _connect(url: str, token: str | None, club: str | None) -> Server:
    return Server(PatientClient(url, token), club)
