"""What the kinds of stream have in common. Occasions only describe notices: the notifier gives them their ids."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Protocol

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.feed import FeedEvent


class Occasions(Protocol):
    # The kind of stream, which is also the member of a notice that names it.
    kind: ClassVar[str]
    # The types of notice that stay at the top of the inbox until they are answered.
    asks: ClassVar[tuple[NoticeType, ...]]

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        """The notices of these consecutive events. The stream may have moved on since."""

    async def awaits(self, stream: str, notice: Notice) -> bool:
        """Whether a notice of a type in `asks` still needs its player's answer. Once it does not, it never will."""


def tell(players: Iterable[str | None], kind: NoticeType, event: FeedEvent, **about: Any) -> list[Notice]:
    """Nobody is told of what they did themselves, which `by` says."""
    return [Notice("", kind, it, event.at, **about) for it in players if it and it != about.get("by")]
