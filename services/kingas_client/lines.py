"""One WebSocket connection, blocking or not, behind the same coroutines."""

import asyncio
import time
from contextlib import ExitStack
from typing import Any, Protocol

from websockets.asyncio.client import connect as connect_async
from websockets.sync.client import connect

# The server drops a socket that reads nothing for ten seconds, so this many messages can wait for a busy caller.
_OPTIONS: dict[str, Any] = {"compression": None, "max_queue": 10_000, "close_timeout": 1}


class Line(Protocol):
    async def open(self, url: str, *, direct: bool) -> None: ...
    async def send(self, message: bytes) -> None: ...
    async def receive(self, timeout_s: float) -> str | bytes: ...
    async def close(self) -> None: ...
    @staticmethod
    async def sleep(seconds: float) -> None: ...


class BlockingLine:
    def __init__(self) -> None:
        self._opened = ExitStack()

    async def open(self, url: str, *, direct: bool) -> None:
        self._socket = self._opened.enter_context(connect(url, proxy=None if direct else True, **_OPTIONS))

    async def send(self, message: bytes) -> None:
        self._socket.send(message, text=True)

    async def receive(self, timeout_s: float) -> str | bytes:
        message: str | bytes = self._socket.recv(timeout_s)
        return message

    async def close(self) -> None:
        self._opened.close()

    @staticmethod
    async def sleep(seconds: float) -> None:
        time.sleep(seconds)


class AsyncLine:
    async def open(self, url: str, *, direct: bool) -> None:
        self._socket = await connect_async(url, proxy=None if direct else True, **_OPTIONS)

    async def send(self, message: bytes) -> None:
        await self._socket.send(message, text=True)

    async def receive(self, timeout_s: float) -> str | bytes:
        async with asyncio.timeout(timeout_s):
            return await self._socket.recv()

    async def close(self) -> None:
        await self._socket.close()

    @staticmethod
    async def sleep(seconds: float) -> None:
        await asyncio.sleep(seconds)
