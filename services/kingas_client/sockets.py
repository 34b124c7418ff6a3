"""Many tables over one WebSocket, which reconnects, resumes each table and sends unanswered moves again."""

import heapq
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import count
from threading import RLock
from typing import Any, Self

from msgspec import Struct
from msgspec.json import decode, encode
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from kingas_client.connection import TIMEOUT_S, pause_s
from kingas_client.errors import ApiError, ClientError
from kingas_client.reading import read
from kingas_client.updates import Cursor, Update
from kingas_client.wire.socket import FollowMessage, HelloMessage, MoveMessage, UnfollowMessage
from kingas_client.wire.tables import MoveAnswer
from kingas_domain.games.moves import Move
from kingas_domain.partija.view import View

# The server drops a socket that reads nothing for ten seconds, so this many messages can wait for a busy caller.
MOST_UNREAD = 10_000


class Refused(Struct, frozen=True):
    """The move at `turn` was refused. If `turn` is None, the table is no longer followed."""

    partija: str
    player: str | None
    turn: int | None
    error: ApiError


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

    def __init__(self, url: str, token: str | None, *, direct: bool) -> None:
        self._url = f"ws{url.rstrip('/')[4:]}/v1/socket"
        self._token = token
        self._direct = direct
        self._lock = RLock()
        self._ids = count()
        self._tables: dict[tuple[str, str | None], _Table] = {}
        self._moves: dict[int, MoveMessage] = {}
        # A heap of the times at which to send a message again, with its id.
        self._retries: list[tuple[float, int]] = []
        self._socket: ClientConnection | None = None
        self._opened = ExitStack()
        self._reconnect_at = 0.0
        self._closed = False
        self._connect()

    def follow(self, partija: str, *, after: int = 0, player: str | None = None) -> None:
        """Get the table's updates, from the event after `after`. A frontend names the `player` to see it as."""
        with self._lock:
            table = _Table(partija, player, next(self._ids), Cursor(after, player))
            self._tables[partija, player] = table
            self._send(table.message())

    def unfollow(self, partija: str, *, player: str | None = None) -> None:
        with self._lock:
            if self._tables.pop((partija, player), None):
                self._send(UnfollowMessage(partija, player))

    def move(self, view: View, move: Move, *, player: str | None = None) -> None:
        """Returns at once. A `MoveAnswer` or a `Refused` follows."""
        with self._lock:
            id = next(self._ids)
            self._moves[id] = MoveMessage(id, view.id, view.turn, move, player)
            self._send(self._moves[id])

    def receive(self, timeout_s: float | None = None) -> Update | MoveAnswer | Refused | None:
        """The next news, or None after the timeout or once closed. Raises ApiError if the token is revoked."""
        give_up = time.monotonic() + (float("inf") if timeout_s is None else timeout_s)
        while not self._closed:
            if news := self._step(give_up):
                return news
            if time.monotonic() >= give_up:
                break
        return None

    def __iter__(self) -> Iterator[Update | MoveAnswer | Refused]:
        while news := self.receive():
            yield news

    def close(self) -> None:
        self._closed = True
        self._disconnect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _step(self, give_up: float) -> Update | MoveAnswer | Refused | None:
        try:
            if socket := self._socket:
                wake = min(give_up, self._send_retries(), time.monotonic() + TIMEOUT_S)
                message = decode(socket.recv(max(0, wake - time.monotonic())))
                with self._lock:
                    return self._take(message)
            time.sleep(max(0, min(give_up, self._reconnect_at) - time.monotonic()))
            if time.monotonic() >= self._reconnect_at:
                self._connect()
        except TimeoutError:
            pass
        except (ConnectionClosed, ClientError) as error:
            self._disconnect()
            self._reconnect_at = time.monotonic() + pause_s(error)
            outage = isinstance(error, ConnectionClosed | _NotOpened)
            if not (outage or (isinstance(error, ApiError) and error.transient)):
                raise
        return None

    def _connect(self) -> None:
        with ExitStack() as opened:
            try:
                proxy: Any = None if self._direct else True
                socket = opened.enter_context(
                    connect(self._url, proxy=proxy, compression=None, max_queue=MOST_UNREAD, close_timeout=1)
                )
                socket.send(encode(HelloMessage(self._token)), text=True)
                first = decode(socket.recv(TIMEOUT_S))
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
                self._socket, self._opened, self._retries = socket, opened.pop_all(), []
                for table in self._tables.values():
                    self._send(table.message())
                for move in self._moves.values():
                    self._send(move)

    def _disconnect(self) -> None:
        with self._lock:
            self._socket = None
            self._opened.close()

    def _send(self, message: object) -> None:
        # Whatever is lost here is sent again on the next connection.
        if self._socket:
            with suppress(ConnectionClosed):
                self._socket.send(encode(message), text=True)

    def _send_retries(self) -> float:
        """Gives the time of the next one."""
        with self._lock:
            while self._retries and self._retries[0][0] <= time.monotonic():
                _, id = heapq.heappop(self._retries)
                if id in self._moves:
                    self._send(self._moves[id])
                elif table := self._followed_as(id):
                    self._send(table.message())
            return self._retries[0][0] if self._retries else float("inf")

    def _followed_as(self, id: int) -> _Table | None:
        return next((table for table in self._tables.values() if table.id == id), None)

    def _take(self, message: dict[str, Any]) -> Update | MoveAnswer | Refused | None:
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


def _error(message: dict[str, Any]) -> ApiError:
    problem = message["problem"]
    return ApiError(problem["status"], problem["code"], problem["detail"], message.get("retry_after_s"))
