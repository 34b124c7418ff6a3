"""The feed: every append of every stream, in one permanent order. The store makes it, and projections read it."""

from msgspec import Raw

from kingas_domain.values import Value

# The most appends that are placed or read at once.
PAGE = 1000


class FeedEvent(Value, frozen=True, forbid_unknown_fields=True):
    """An envelope whose `data` is decoded only by the readers that want it."""

    stream: str
    seq: int
    at: str
    type: str
    data: Raw
    sealed: str | None
    prev: str
    hash: str


class Append(Value, frozen=True, array_like=True):
    """The events of one command. `kind` and `club` are the stream's."""

    position: int
    stream: str
    events: tuple[FeedEvent, ...]
    kind: str
    club: str | None


class Excerpt(Value, frozen=True):
    """The appends that a reader has a use for, among those after position `after` and up to `upto`."""

    after: int
    upto: int
    appends: list[Append]
