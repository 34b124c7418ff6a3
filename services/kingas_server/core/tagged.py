"""An answer with a tag that changes whenever the answer would, so that a reader who has it is spared the work."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from typing import Generic, TypeVar

from msgspec.json import encode

T = TypeVar("T")

_RELEASE = version("kingas")


@dataclass(frozen=True)
class Tagged(Generic[T]):
    """It is made only once the caller is known to be allowed it. `keep` is false if it may hold cards in play."""

    tag: str
    make: Callable[[], Awaitable[T]]
    keep: bool = True


def tag_of(*all_that_it_depends_on: object) -> str:
    return sha256(encode([_RELEASE, all_that_it_depends_on])).hexdigest()[:32]


def by_content(answer: T) -> Tagged[T]:
    async def make() -> T:
        return answer

    return Tagged(tag_of(answer), make)
