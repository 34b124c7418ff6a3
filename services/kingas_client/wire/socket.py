"""The messages of the WebSocket at /v1/socket. Each is one JSON text, told from the others by its `type`."""

from typing import Annotated

from msgspec import Meta, Struct

from kingas_client.wire.common import Problem
from kingas_client.wire.inputs import Counter, Input
from kingas_client.wire.tables import MoveAnswer
from kingas_domain.events import Signed
from kingas_domain.games.moves import Move
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.view import View

_Id = Annotated[str, Meta(pattern=r"^[0-9a-z]{1,64}\Z")]
MessageId = Annotated[str, Meta(max_length=255)] | Annotated[int, Meta(ge=0, le=2**53 - 1)]


class _FromClient(Input, frozen=True, tag_field="type", omit_defaults=True):
    pass


class HelloMessage(_FromClient, frozen=True, tag="hello"):
    """The first message, within ten seconds. Without a token, only public tables can be followed."""

    token: Annotated[str, Meta(max_length=512)] | None = None
    heartbeats: Annotated[bool, Meta(description="Ask for a `heartbeat` every ten seconds.")] = False

    def __repr__(self) -> str:
        return "HelloMessage(…)"


class FollowMessage(_FromClient, frozen=True, tag="follow"):
    """Get every event after the seq `after`, and a view whenever caught up. Following again starts afresh.

    A frontend names one of its players as `player` to see what that player sees.
    """

    partija: _Id
    after: Counter = 0
    player: _Id | None = None
    id: MessageId | None = None


class UnfollowMessage(_FromClient, frozen=True, tag="unfollow"):
    """Stop following. `player` is the one that the `follow` named."""

    partija: _Id
    player: _Id | None = None


class MoveMessage(_FromClient, frozen=True, tag="move"):
    """Make a move, as a frontend for its `player`. The reply repeats `id`. Sending it again is always safe."""

    id: MessageId
    partija: _Id
    turn: Counter
    move: Move
    player: _Id | None = None
    signed: Signed | None = None


class PingMessage(_FromClient, frozen=True, tag="ping"):
    """Ask for a `heartbeat` now, to learn whether the connection is still there."""


class _FromServer(Struct, tag_field="type", omit_defaults=True, gc=False):
    pass


class WelcomeMessage(_FromServer, tag="welcome"):
    """The token is good."""


class HeartbeatMessage(_FromServer, tag="heartbeat"):
    """A sign of life for a browser, which cannot see pings."""


class EventMessage(_FromServer, tag="event"):
    """The next event of a table that is followed. `player` is there if the `follow` named one."""

    partija: str
    event: PartijaEnvelope
    player: str | None = None


class ViewMessage(_FromServer, tag="view"):
    """The view after the last event sent. `player` is there if the `follow` named one."""

    partija: str
    view: View
    player: str | None = None


class AnswerMessage(_FromServer, tag="answer"):
    """The move is durable."""

    id: MessageId
    answer: MoveAnswer


class ProblemMessage(_FromServer, tag="problem"):
    """A message was refused, as HTTP would refuse it. With `partija`, that table is no longer followed.

    `retry_after_s` is HTTP's Retry-After. After a 401 the server closes the socket.
    """

    id: MessageId | None
    problem: Problem
    partija: str | None = None
    player: str | None = None
    retry_after_s: int | None = None


ClientMessage = HelloMessage | FollowMessage | UnfollowMessage | MoveMessage | PingMessage
ServerMessage = (
    WelcomeMessage | HeartbeatMessage | EventMessage | ViewMessage | AnswerMessage | ProblemMessage
)
