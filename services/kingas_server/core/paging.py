"""Lists, a page at a time."""

from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from msgspec import Raw
from msgspec.json import encode

from kingas_client.wire.common import Page
from kingas_server.core.errors import Malformed
from kingas_store.shares import next_part

T = TypeVar("T")
P = ParamSpec("P")
AnyPage = TypeVar("AnyPage", bound=Page[Any])

# Reading and describing this many items takes about a millisecond.
ITEMS_AT_A_TIME = 100


class BadCursor(Malformed):
    def __init__(self) -> None:
        super().__init__("`after` is not a cursor of this list.")


@dataclass(frozen=True)
class Paging:
    after: str | None
    limit: int

    def number(self, default: int = 0) -> int:
        """The cursor of a list that is ordered by a number."""
        if self.after is None:
            return default
        if not (self.after.isascii() and self.after.isdigit() and len(self.after) <= 18):
            raise BadCursor
        return int(self.after)

    def split(self, found: Sequence[T], cursor: Callable[[T], object]) -> tuple[Sequence[T], str | None]:
        """A page and its `next`, from a search for `limit + 1`."""
        page = found[: self.limit]
        return page, str(cursor(page[-1])) if len(found) > self.limit else None


def in_parts(read: Callable[P, Awaitable[AnyPage]]) -> Callable[P, Coroutine[Any, Any, AnyPage]]:
    """For a use case that takes a `Paging` by position. A long page is put together from short ones, as JSON."""

    @wraps(read)
    async def reading(*arguments: P.args, **keywords: P.kwargs) -> AnyPage:
        [asked] = [it for it in arguments if isinstance(it, Paging)]
        if asked.limit <= ITEMS_AT_A_TIME:
            return await read(*arguments, **keywords)
        whole, after, items = None, asked.after, list[Any]()
        while whole is None or (after and len(items) < asked.limit):
            part = Paging(after, min(ITEMS_AT_A_TIME, asked.limit - len(items)))
            given: Any = [part if it is asked else it for it in arguments]
            async with next_part() if whole else nullcontext():
                page = await read(*given, **keywords)
            whole, after = whole or page, page.next
            items += [Raw(encode(item)) for item in page.items]
        whole.items, whole.next = items, after
        return whole

    return reading
