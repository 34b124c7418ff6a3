"""What every part of the API answers with: pages of a list, and problems."""

from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")
Names = dict[str, str | None]


class Page(Struct, Generic[T]):
    """Pass `next` as `after` to get the next page. It is null on the last."""

    items: list[T]
    next: str | None


class Problem(Struct):
    """An error. `code` is stable and meant for programs; `detail` names the cause for people."""

    type: str
    title: str
    status: int
    code: str
    detail: str
