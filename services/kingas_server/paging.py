"""Lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from kingas_server.errors import Malformed

T = TypeVar("T")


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
