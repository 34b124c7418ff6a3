"""What a projection is, and how one step of it is applied."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, get_args

from msgspec import MsgspecError, Struct
from msgspec.json import Decoder

from kingas_domain.aggregate import Aggregate
from kingas_domain.feed import Append
from kingas_projections.ports import Connection, Database

E = TypeVar("E", covariant=True)

# The most feed positions that one step covers. Few of them hold an event that any projection reads.
SPAN = 20_000


class CannotApply(Exception):
    """A projection cannot go on. The message is shown to operators, so it holds no secret."""


class Placed(Struct, Generic[E], frozen=True):
    """A decoded event, with its place in the feed and in its stream, and that stream's club."""

    position: int
    stream: str
    seq: int
    at: str
    hash: str
    data: E
    club: str | None


@dataclass(frozen=True)
class Projection:
    name: str
    # All that it remembers. They are named without a schema, so that a rebuild can shadow them.
    tables: tuple[str, ...]
    # The kinds of stream that it reads. It stops at an event that it does not know only in these.
    kinds: tuple[Aggregate[Any, Any], ...]
    # The union of the events that `apply` is given.
    events: Any
    apply: Callable[[Connection, list[Placed[Any]]], Awaitable[None]]
    # Raises `CannotApply` if rebuilt tables (in pg_temp) may not replace those of the given schema.
    check_rebuilt: Callable[[Connection, str], Awaitable[None]] | None = None

    @cached_property
    def _decoders(self) -> dict[str, dict[str, Decoder[Any] | None]]:
        wanted = get_args(self.events)
        return {
            kind.kind: {
                event.type: Decoder(event) if event in wanted else None for event in get_args(kind.events)
            }
            for kind in self.kinds
        }

    def select(self, appends: list[Append]) -> list[Placed[Any]]:
        placed = []
        for append in appends:
            if not (append.events and append.kind):
                raise CannotApply(f"the events of stream {append.stream} are missing or unreadable")
            if (decoders := self._decoders.get(append.kind)) is None:
                continue
            for event in append.events:
                if event.type not in decoders:
                    raise CannotApply(f"the type {event.type!a} is not one that this release knows")
                if decoder := decoders[event.type]:
                    data = decoder.decode(event.data)
                    placed.append(
                        Placed(
                            append.position, event.stream, event.seq, event.at, event.hash, data, append.club
                        )
                    )
        return placed

    def passes_over(self, appends: list[Append]) -> bool:
        try:
            return not self.select(appends)
        except (CannotApply, MsgspecError):
            return False


class Stuck(CannotApply):
    """The very append that a projection cannot get past. The error that it raised is the cause."""

    def __init__(self, append: Append, error: Exception) -> None:
        cause = str(error) if isinstance(error, CannotApply) else type(error).__name__
        super().__init__(f"cannot apply feed position {append.position} (stream {append.stream}): {cause}")
        self.position = append.position


async def apply_all(
    database: Database, appends: list[Append], commit: Callable[[list[Append]], Awaitable[bool]]
) -> bool:
    """Commit them together, or else all before the first bad one. False as soon as `commit` says so."""
    try:
        return await commit(appends)
    except Exception as error:
        if database.is_outage(error) or not appends:
            raise
        if len(appends) == 1:
            raise Stuck(appends[0], error) from error
    half = len(appends) // 2
    return await apply_all(database, appends[:half], commit) and await apply_all(
        database, appends[half:], commit
    )
