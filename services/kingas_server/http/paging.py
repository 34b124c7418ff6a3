"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from kingas_server.errors import malformed
from kingas_server.http.inputs import Input

T = TypeVar("T")
Limit = Annotated[int, Meta(ge=1, le=1000)]


class Page(Struct, Generic[T]):
    """Pass `next` as `after` to get the next page. It is null on the last."""

    items: list[T]
    next: str | None


class PageQuery(Input, frozen=True):
    after: Annotated[str, Meta(max_length=200, description="The `next` of the page before.")] | None = None
    limit: Limit = 100

    def number(self, default: int = 0) -> int:
        """The cursor of a list that is ordered by a number."""
        if self.after is None:
            return default
        if not (self.after.isascii() and self.after.isdigit() and len(self.after) <= 18):
            raise bad_cursor()
        return int(self.after)

    def split(self, found: Sequence[T], cursor: Callable[[T], object]) -> tuple[Sequence[T], str | None]:
        """A page and its `next`, from a search for `limit + 1`."""
        page = found[: self.limit]
        return page, str(cursor(page[-1])) if len(found) > self.limit else None


def bad_cursor() -> Exception:
    return malformed("`after` is not a cursor of this list.")
