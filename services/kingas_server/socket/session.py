"""One socket: its messages, each handed to the use case that HTTP would call."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any, assert_never, cast

from msgspec import MsgspecError, Raw, Struct
from msgspec.json import decode, encode

from kingas_client.wire import socket as wire
from kingas_client.wire.tables import MoveRequest
from kingas_domain.partija.view import View
from kingas_projections.tasks import stop_tasks
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import NOBODY, Caller
from kingas_server.core.errors import Forbidden, Malformed, Throttled, Unauthenticated
from kingas_server.http.admission import Admission
from kingas_server.http.problems import problem
from kingas_server.http.requests import parse_body
from kingas_server.live.events import VisibleEvent
from kingas_server.live.following import Following
from kingas_server.live.hub import SOCKETS, Hub, Listener, Quota
from kingas_server.monitoring.metrics import Metrics
from kingas_server.tables.playing import Playing
from kingas_store.database import lane
from kingas_store.shares import share

HELLO_WITHIN_S = 10
# Beyond these the socket is not read, which holds the client back and refuses nothing.
MOST_MOVES_IN_FLIGHT = 256
MOST_LOADS_IN_FLIGHT = 4
RESUME_AFTER_S = 0.25

# Close codes of RFC 6455 and of the IANA registry.
POLICY_VIOLATION, SERVICE_RESTART, TRY_AGAIN_LATER = 1008, 1012, 1013


@dataclass(frozen=True)
class SocketParts:
    """What the wiring gives every socket."""

    admission: Admission
    hub: Hub
    identities: Identities
    metrics: Metrics
    playing: Playing
    following: Following


class _Gone(Exception):
    """The client has closed the socket."""


class _WithId(Struct):
    id: wire.MessageId | None = None


class Session:
    def __init__(self, parts: SocketParts, receive: Any, send: Any, address: str) -> None:
        self._parts = parts
        self._receive = receive
        self._transmit = send
        self._address = address
        self._token: bytes | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._follows: dict[tuple[str, str | None], asyncio.Task[None]] = {}
        self._moves = asyncio.Semaphore(MOST_MOVES_IN_FLIGHT)
        self._loads = asyncio.Semaphore(MOST_LOADS_IN_FLIGHT)

    async def run(self) -> int | None:
        """Serve the socket. Gives the code to close it with, unless the client has closed it."""
        try:
            hello = await self._hello()
            caller = await self._parts.admission.identify(self._token, self._address)
            with self._parts.hub.listen(SOCKETS, caller, Quota(caller.id or self._address)) as (_, listener):
                listener.acts_for_others = policy.players.frontend_of(caller) is not None
                await self._send(encode(wire.WelcomeMessage()))
                reading, watching = (
                    self._spawn(self._read()),
                    self._spawn(self._watch(listener, hello.heartbeats)),
                )
                await asyncio.wait([reading, watching], return_when=asyncio.FIRST_COMPLETED)
                (reading if reading.done() else watching).result()
            return SERVICE_RESTART
        except _Gone:
            return None
        except Exception as error:
            status = await self._refuse(error)
            return POLICY_VIOLATION if status in (400, 401) else TRY_AGAIN_LATER
        finally:
            await stop_tasks(self._tasks)

    async def _hello(self) -> wire.HelloMessage:
        try:
            async with asyncio.timeout(HELLO_WITHIN_S):
                hello = parse_body(wire.ClientMessage, await self._next_text())
        except TimeoutError:
            hello = None
        if not isinstance(hello, wire.HelloMessage):
            raise Malformed(f"The first message must be `hello`, within {HELLO_WITHIN_S} seconds.")
        self._token = None if hello.token is None else hello.token.encode()
        return hello

    async def _watch(self, listener: Listener, heartbeats: bool) -> None:
        """Returns when the node stops. Raises when the token is revoked."""
        while not listener.closed:
            await listener.woken.wait()
            listener.woken.clear()
            if listener.heartbeat_due and heartbeats:
                await self._send(encode(wire.HeartbeatMessage()))
            listener.heartbeat_due = False
            for (partija, player), task in list(self._follows.items()) if listener.acts_for_others else ():
                try:
                    await self._caller(player)
                except Forbidden as error:
                    task.cancel()
                    await self._refuse(error, partija=partija, player=player)
        if self._token and await self._parts.identities.revoked([listener.caller.token_id]):
            raise _revoked()

    async def _read(self) -> None:
        while True:
            text = await self._next_text()
            try:
                message: wire.ClientMessage = parse_body(wire.ClientMessage, text)
            except Malformed as error:
                await self._pace(await self._caller(None))
                await self._refuse(error, _id_in(text))
                continue
            match message:
                case wire.MoveMessage():
                    await self._moves.acquire()
                    self._spawn(self._move(message))
                case wire.FollowMessage():
                    await self._start_following(message)
                case wire.UnfollowMessage():
                    self._unfollow(message.partija, message.player)
                case wire.PingMessage():
                    await self._pace(await self._caller(None))
                    await self._send(encode(wire.HeartbeatMessage()))
                case wire.HelloMessage():
                    raise Malformed("`hello` comes once, as the first message.")
                case _:
                    assert_never(message)

    async def _move(self, message: wire.MoveMessage) -> None:
        parts, began = self._parts, time.perf_counter()
        try:
            parts.admission.enter()
            try:
                caller = await self._caller(message.player)
                parts.admission.charge(caller, self._address)
                policy.tables.make_move.admit(caller)
                answer = await parts.playing.make_move(
                    caller, message.partija, MoveRequest(message.turn, message.move, message.signed)
                )
            finally:
                parts.admission.leave()
        except Exception as error:
            await self._refuse(error, message.id)
        else:
            parts.metrics.move_seconds.observe(time.perf_counter() - began)
            await self._send(encode(wire.AnswerMessage(message.id, answer)))
        finally:
            self._moves.release()

    async def _start_following(self, message: wire.FollowMessage) -> None:
        self._unfollow(message.partija, message.player)
        try:
            await self._pace(await self._caller(message.player))
        except Forbidden as error:
            await self._pace(await self._caller(None))
            await self._refuse(error, message.id, message.partija, message.player)
            return
        # The task gives this place back once its table is loaded, or at the latest when it ends.
        await self._loads.acquire()
        loading, key = [True], (message.partija, message.player)

        def loaded(_: object = None) -> None:
            if loading and loading.pop():
                self._loads.release()

        task = self._follows[key] = self._spawn(self._follow(message, loaded))
        task.add_done_callback(loaded)
        task.add_done_callback(lambda _: self._follows.get(key) is task and self._follows.pop(key))

    def _unfollow(self, partija: str, player: str | None) -> None:
        if task := self._follows.pop((partija, player), None):
            task.cancel()

    async def _follow(self, message: wire.FollowMessage, loaded: Callable[[], None]) -> None:
        partija, player, cursor = message.partija, message.player, message.after
        task = cast(asyncio.Task[None], asyncio.current_task())
        lane.set("requests")

        def render(events: Sequence[VisibleEvent], seat: int | None, view: View | None) -> list[bytes]:
            nonlocal cursor
            cursor = events[-1].seq if events else cursor
            texts = [encode(wire.EventMessage(partija, cast(Any, Raw(it.to(seat))), player)) for it in events]
            return [*texts, encode(wire.ViewMessage(partija, view, player))] if view else texts

        try:
            owner = await self._caller(None)
            # What it reads from Postgres is charged and paced. Passing on live events is not.
            share.set(self._parts.admission.share_of(owner, self._address))
            quota = Quota(
                f"tables of {owner.id or self._address}", policy.players.most_followed_tables(owner)
            )
            # Where a stream would end and its client come back, this does the coming back itself.
            while not task.cancelling():
                updates = self._parts.following.follow(
                    await self._caller(player), partija, cursor, quota, render
                )
                async with aclosing(updates):
                    async for texts in updates:
                        loaded()
                        if task.cancelling():
                            return
                        for text in texts:
                            await self._send(text)
                await asyncio.sleep(RESUME_AFTER_S)
        except Exception as error:
            await self._refuse(error, message.id, partija, player)

    async def _caller(self, player: str | None) -> Caller:
        """Whom a message is from, as of now: the token's owner, or the player that it names."""
        identities = self._parts.identities
        caller = NOBODY if self._token is None else await identities.caller(self._token)
        if caller is None:
            raise _revoked()
        if player is None or player == caller.id:
            return caller
        if policy.players.frontend_of(caller) and (acting := await identities.player_of(caller, player)):
            return acting
        raise Forbidden("Only a frontend may name a `player`, and only one of its own.")

    async def _pace(self, caller: Caller) -> None:
        """Wait out the rate limit, so that a frontend can follow all its tables in one go."""
        while True:
            try:
                return self._parts.admission.charge(caller, self._address)
            except Throttled as throttled:
                await asyncio.sleep(throttled.retry_after_s)

    async def _refuse(
        self,
        error: Exception,
        id: wire.MessageId | None = None,
        partija: str | None = None,
        player: str | None = None,
    ) -> int:
        """Gives the status."""
        response = problem(error)
        wait = dict(response.headers).get(b"retry-after")
        body = cast(Any, Raw(response.body))
        await self._send(encode(wire.ProblemMessage(id, body, partija, player, int(wait) if wait else None)))
        return response.status

    async def _next_text(self) -> bytes:
        message = await self._receive()
        if message["type"] != "websocket.receive":
            raise _Gone
        text: str | None = message.get("text")
        if text is None:
            raise Malformed("Messages must be text, not binary.")
        return text.encode()

    async def _send(self, text: bytes) -> None:
        try:
            await self._transmit({"type": "websocket.send", "text": text.decode()})
        except (OSError, RuntimeError):
            # The client has gone. The reader finds that out too, and ends the session.
            return

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


def _revoked() -> Unauthenticated:
    return Unauthenticated("The token has been revoked.")


def _id_in(text: bytes) -> wire.MessageId | None:
    try:
        return decode(text, type=_WithId).id
    except (MsgspecError, RecursionError):
        return None
