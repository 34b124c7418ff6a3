"""What the kinds of stream have in common. Occasions only describe notices: the notifier gives them their ids."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, Protocol

from msgspec import MsgspecError

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.errors import UnknownEvent
from kingas_domain.feed import FeedEvent
from kingas_store.errors import NotFound

log = logging.getLogger("kingas.notices")


class Occasions(Protocol):
    # The types of notice that stay at the top of the inbox until they are answered.
    asks: ClassVar[tuple[NoticeType, ...]]

    @property
    def kind(self) -> str:
        """The kind of stream, which is also the member of a notice that names it."""

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        """The notices of these consecutive events. The stream may have moved on since."""

    async def awaits(self, stream: str, notice: Notice) -> bool:
        """Whether a notice of a type in `asks` still needs its player's answer. Once it does not, it never will.

        If the notice asks for money, its `amount` is brought down to what is left to pay.
        """


def tell(players: Iterable[str | None], kind: NoticeType, event: FeedEvent, **about: Any) -> list[Notice]:
    """Nobody is told of what they did themselves, which `by` says."""
    return [Notice("", kind, it, event.at, **about) for it in players if it and it != about.get("by")]


@contextmanager
def unless_unreadable(stream: str) -> Iterator[None]:
    """One damaged log must not keep the notices of all other streams from their players."""
    try:
        yield
    except (MsgspecError, UnknownEvent, NotFound) as error:
        log.warning("Stream %s cannot be read, so it gives no notices", stream, exc_info=error)
