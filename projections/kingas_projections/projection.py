"""What a projection is, and how one step of it is applied."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import get_args

from kingas_domain.money.payments import PaymentEvent
from kingas_domain.partija.events import PartijaEvent
from kingas_projections.database import OUTAGES, Connection
from kingas_projections.feed import Append, FeedEvent

KNOWN_TYPES = frozenset(event.type for event in get_args(PartijaEvent) + get_args(PaymentEvent))

# Events with the feed position of their append.
Placed = list[tuple[int, FeedEvent]]


class CannotApply(Exception):
    """A projection cannot go on. The message is shown to operators, so it holds no secret."""


@dataclass(frozen=True)
class Projection:
    """`apply` keeps all its memory in its own `tables`, named without a schema so that a rebuild can shadow them."""

    name: str
    tables: tuple[str, ...]
    wants: frozenset[str]
    apply: Callable[[Connection, Placed], Awaitable[None]]
    # Raises `CannotApply` if rebuilt tables (in pg_temp) may not replace those of the given schema.
    check_rebuilt: Callable[[Connection, str], Awaitable[None]] | None = None

    def select(self, appends: list[Append]) -> Placed:
        placed = []
        for append in appends:
            if not append.events:
                raise CannotApply(f"the events of stream {append.stream} are missing or unreadable")
            for event in append.events:
                if event.type in self.wants:
                    placed.append((append.position, event))
                elif event.type not in KNOWN_TYPES:
                    raise CannotApply(f"the type {event.type!a} is not one that this release knows")
        return placed


class Stuck(CannotApply):
    """The very append that a projection cannot get past. The error that it raised is the cause."""

    def __init__(self, append: Append, error: Exception) -> None:
        cause = str(error) if isinstance(error, CannotApply) else type(error).__name__
        super().__init__(f"cannot apply feed position {append.position} (stream {append.stream}): {cause}")
        self.position = append.position


async def apply_all(appends: list[Append], commit: Callable[[list[Append]], Awaitable[bool]]) -> bool:
    """Commit them together, or else all before the first bad one. False as soon as `commit` says so."""
    try:
        return await commit(appends)
    except Exception as error:
        if _is_outage(error):
            raise
        if len(appends) == 1:
            raise Stuck(appends[0], error) from error
    half = len(appends) // 2
    return await apply_all(appends[:half], commit) and await apply_all(appends[half:], commit)


def _is_outage(error: Exception) -> bool:
    # psycopg files an exceeded limit (class 54) among the operational errors, but waiting will not help it.
    return isinstance(error, OUTAGES) and not (error.sqlstate or "").startswith("54")
