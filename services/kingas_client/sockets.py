"""Many tables over one WebSocket, which reconnects, resumes each table and sends unanswered moves again."""

import heapq
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from itertools import count
from threading import RLock
from typing import Any, Self

from msgspec import Struct
from msgspec.json import decode, encode
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from kingas_client.both import finish, unroll
from kingas_client.connection import TIMEOUT_S, pause_s
from kingas_client.errors import ApiError, ClientError
from kingas_client.lines import Line
from kingas_client.reading import read
from kingas_client.updates import Cursor, Update
from kingas_client.wire.socket import FollowMessage, HelloMessage, MoveMessage, UnfollowMessage
from kingas_client.wire.tables import MoveAnswer
from kingas_domain.events import Signed
from kingas_domain.games.moves import Move
from kingas_domain.partija.view import View


class Refused(Struct, frozen=True):
    """The move at `turn` was refused. If `turn` is None, the table is no longer followed."""

    partija: str
    player: str | None
    turn: int | None
    error: ApiError


News = Update | MoveAnswer | Refused
SignMove = Callable[[View, Move], Awaitable[Signed | None]]


@dataclass
class _Table:
    partija: str
    player: str | None
    id: int
    cursor: Cursor
    shown: View | None = None

    def message(self) -> FollowMessage:
        return FollowMessage(self.partija, self.cursor.after, self.player, self.id)


class TableSocket:
    """Made by `Client.socket`. One thread reads it, and any thread may call its other methods."""

    def __init__(self, socket: "AsyncTableSocket") -> None:
        self._socket = finish(socket.__aenter__())

    def follow(self, partija: str, *, after: int = 0, player: str | None = None) -> None:
        finish(self._socket.follow(partija, after=after, player=player))

    def unfollow(self, partija: str, *, player: str | None = None) -> None:
        finish(self._socket.unfollow(partija, player=player))

    def move(self, view: View, move: Move, *, player: str | None = None) -> None:
        finish(self._socket.move(view, move, player=player))

    def receive(self, timeout_s: float | None = None) -> News | None:
        return finish(self._socket.receive(timeout_s))

    def __iter__(self) -> Iterator[News]:
        return unroll(aiter(self._socket))

    def close(self) -> None:
        finish(self._socket.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncTableSocket:
    """Made by `AsyncClient.socket`. One task reads it, and any task may call its other methods."""

    def __init__(
        self,
        url: str,
        token: str | None,
        line: type[Line],
        sign: SignMove,
        *,
        direct: bool,
        retry_for_s: float,
    ) -> None:
        self._url = f"ws{url.rstrip('/')[4:]}/v1/socket"
        self._token = token
        self._kind = line
        self._sign = sign
        self._direct = direct
        self._retry_for_s = retry_for_s
        # For the threads of a `TableSocket`. Tasks share a thread, so it holds none of them up.
        self._lock = RLock()
        self._ids = count()
        self._tables: dict[tuple[str, str | None], _Table] = {}
        self._moves: dict[int, MoveMessage] = {}
        # A heap of the times at which to send a message again, with its id.
        self._retries: list[tuple[float, int]] = []
        self._line: Line | None = None
        self._reconnect_at = 0.0
        self._closed = False

    async def follow(self, partija: str, *, after: int = 0, player: str | None = None) -> None:
        """Get the table's updates, from the event after `after`. A frontend names the `player` to see it as."""
        with self._lock:
            table = _Table(partija, player, next(self._ids), Cursor(after, player))
            self._tables[partija, player] = table
            await self._send(table.message())

    async def unfollow(self, partija: str, *, player: str | None = None) -> None:
        with self._lock:
            if self._tables.pop((partija, player), None):
                await self._send(UnfollowMessage(partija, player))

    async def move(self, view: View, move: Move, *, player: str | None = None) -> None:
        """Returns at once. A `MoveAnswer` or a `Refused` follows."""
        signed = await self._sign(view, move)
        with self._lock:
            id = next(self._ids)
            self._moves[id] = MoveMessage(id, view.id, view.turn, move, player, signed)
            await self._send(self._moves[id])

    async def receive(self, timeout_s: float | None = None) -> News | None:
        """The next news, or None after the timeout or once closed. Raises ApiError if the token is revoked."""
        give_up = time.monotonic() + (float("inf") if timeout_s is None else timeout_s)
        while not self._closed:
            try:
                if news := await self._step(give_up):
                    return news
            except TimeoutError:
                if time.monotonic() >= give_up:
                    break
        return None

    async def __aiter__(self) -> AsyncIterator[News]:
        while news := await self.receive():
            yield news

    async def close(self) -> None:
        self._closed = True
        await self._disconnect()

    async def __aenter__(self) -> Self:
        give_up = time.monotonic() + self._retry_for_s
        while True:
            try:
                await self._connect()
            except ClientError as error:
                wait_s = pause_s(error)
                if not _may_pass(error) or time.monotonic() + wait_s >= give_up:
                    raise
                await self._kind.sleep(wait_s)
            else:
                return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _step(self, give_up: float) -> News | None:
        """Raises TimeoutError if no message came."""
        try:
            if line := self._line:
                wake = min(give_up, await self._send_retries(), time.monotonic() + TIMEOUT_S)
                message = decode(await line.receive(max(0, wake - time.monotonic())))
                with self._lock:
                    return self._take(message)
            await self._kind.sleep(max(0, min(give_up, self._reconnect_at) - time.monotonic()))
            if time.monotonic() >= self._reconnect_at:
                await self._connect()
        except (ConnectionClosed, ClientError) as error:
            await self._disconnect()
            self._reconnect_at = time.monotonic() + pause_s(error)
            if not _may_pass(error):
                raise
        raise TimeoutError

    async def _connect(self) -> None:
        line = self._kind()
        async with AsyncExitStack() as unless_kept:
            try:
                await line.open(self._url, direct=self._direct)
                unless_kept.push_async_callback(line.close)
                await line.send(encode(HelloMessage(self._token)))
                first = decode(await line.receive(TIMEOUT_S))
            except InvalidStatus as error:
                raise _NotOpened(
                    f"{self._url} answers {error.response.status_code}: the server or its proxy has no WebSocket."
                ) from None
            except (OSError, WebSocketException) as error:
                raise _NotOpened(f"Cannot reach the server at {self._url}: {error}") from None
            if first["type"] == "problem":
                raise _error(first)
            with self._lock:
                if self._closed:
                    return
                unless_kept.pop_all()
                self._line, self._retries = line, []
                for message in [*(table.message() for table in self._tables.values()), *self._moves.values()]:
                    await self._send(message)

    async def _disconnect(self) -> None:
        with self._lock:
            line, self._line = self._line, None
            if line:
                await line.close()

    async def _send(self, message: object) -> None:
        # Whatever is lost here is sent again on the next connection.
        if self._line:
            with suppress(ConnectionClosed):
                await self._line.send(encode(message))

    async def _send_retries(self) -> float:
        """Gives the time of the next one."""
        with self._lock:
            while self._retries and self._retries[0][0] <= time.monotonic():
                _, id = heapq.heappop(self._retries)
                if id in self._moves:
                    await self._send(self._moves[id])
                elif table := self._followed_as(id):
                    await self._send(table.message())
            return self._retries[0][0] if self._retries else float("inf")

    def _followed_as(self, id: int) -> _Table | None:
        return next((table for table in self._tables.values() if table.id == id), None)

    def _take(self, message: dict[str, Any]) -> News | None:
        table = self._tables.get((message.get("partija", ""), message.get("player")))
        match message["type"]:
            case "event" if table:
                table.cursor.take_event(message["event"])
            # A view ahead of the events was on its way when the table was followed afresh.
            case "view" if table and message["view"]["seq"] <= table.cursor.after:
                update = table.cursor.take_view(message["view"])
                # A caller that saw the same view again after a reconnection would move twice.
                if update.view != table.shown:
                    table.shown = update.view
                    return update
            case "answer" if self._moves.pop(message["id"], None):
                return read(MoveAnswer, message["answer"])
            case "problem":
                return self._take_problem(message, table)
        return None

    def _take_problem(self, message: dict[str, Any], table: _Table | None) -> Refused | None:
        error, id = _error(message), message["id"]
        if id is None and "partija" not in message:
            raise error
        if id is not None and error.transient and error.code != "too_many_streams":
            heapq.heappush(self._retries, (time.monotonic() + pause_s(error), id))
        elif move := self._moves.pop(id, None):
            return Refused(move.partija, move.player, move.turn, error)
        elif table := table if id is None else self._followed_as(id):
            del self._tables[table.partija, table.player]
            return Refused(table.partija, table.player, None, error)
        return None


class _NotOpened(ClientError):
    pass


def _may_pass(error: Exception) -> bool:
    return (
        error.transient if isinstance(error, ApiError) else isinstance(error, ConnectionClosed | _NotOpened)
    )


def _error(message: dict[str, Any]) -> ApiError:
    problem = message["problem"]
    return ApiError(problem["status"], problem["code"], problem["detail"], message.get("retry_after_s"))
