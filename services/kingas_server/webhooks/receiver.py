"""Posting to one receiver, over connections that are kept open. It uses no proxy, and follows no redirect."""

import asyncio
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from ipaddress import ip_address
from typing import NamedTuple

from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

from kingas_server.core.rate_limits import Networks
from kingas_server.webhooks.addresses import may_call, target_of

ANSWER_WITHIN_S = 15.0
CONNECT_WITHIN_S = 5.0
LARGEST_ANSWER = 64 * 1024

_Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]
_tls = cache(ssl.create_default_context)


class FailedPost(NamedTuple):
    """`error` is shown to the webhook's owner, and quotes nothing that the receiver sent."""

    status: int | None
    error: str


class _NotPublic(Exception):
    pass


class _Answer:
    """The status of the final answer, and whether all of it came on a connection that can be used again."""

    def __init__(self) -> None:
        self.status: int | None = None
        self.is_whole = self.keeps_alive = False
        self.parser = HttpResponseParser(self)

    def on_headers_complete(self) -> None:
        if (status := self.parser.get_status_code()) >= 200:
            self.status = self.status or status

    def on_message_complete(self) -> None:
        self.is_whole, self.keeps_alive = self.status is not None, self.parser.should_keep_alive()


class Receiver:
    def __init__(self, url: str, networks: Networks) -> None:
        self._target = target = target_of(url)
        self._networks = networks
        self._head = (
            f"POST {target.path} HTTP/1.1\r\nhost: {target.authority}\r\n"
            "user-agent: Kingas\r\ncontent-type: application/json\r\n"
        )
        self._idle: list[_Connection] = []
        # A look-up cannot be interrupted, so in a shared pool a slow name server would hold up other receivers.
        self._resolver = ThreadPoolExecutor(1, "webhook-resolver")

    def close(self) -> None:
        self._resolver.shutdown(wait=False, cancel_futures=True)
        while self._idle:
            self._idle.pop()[1].transport.abort()

    async def post(self, headers: dict[str, str], body: bytes) -> FailedPost | None:
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        request = f"{self._head}{lines}content-length: {len(body)}\r\n\r\n".encode() + body
        answer, error = _Answer(), "The connection closed without an answer."
        try:
            async with asyncio.timeout(ANSWER_WITHIN_S):
                if self._idle:
                    # The receiver may have closed it meanwhile, which is no failure of this delivery.
                    with suppress(OSError):
                        await self._exchange(self._idle.pop(), request, answer)
                if answer.status is None:
                    answer = _Answer()
                    await self._exchange(await self._connect(), request, answer)
        except TimeoutError:
            error = "No answer came in time."
        except _NotPublic:
            error = "The host has no public address."
        except socket.gaierror:
            error = "The host's name could not be resolved."
        except ssl.SSLError as cause:
            error = f"TLS failed: {cause.reason}."
        except OSError as cause:
            error = f"The connection failed: {type(cause).__name__}."
        except (HttpParserError, HttpParserUpgrade):
            error = "The answer was not HTTP."
        if answer.status is None:
            return FailedPost(None, error)
        return None if answer.status < 300 else FailedPost(answer.status, f"The answer was {answer.status}.")

    async def _exchange(self, connection: _Connection, request: bytes, answer: _Answer) -> None:
        (reader, writer), left = connection, LARGEST_ANSWER
        try:
            if not writer.is_closing():
                writer.write(request)
            while not answer.is_whole and (data := await reader.read(left)):
                left -= len(data)
                answer.parser.feed_data(data)
        finally:
            if answer.is_whole and answer.keeps_alive:
                self._idle.append(connection)
            else:
                writer.transport.abort()

    async def _connect(self) -> _Connection:
        """The name is resolved once, and the connection is made to the very address that was checked."""
        target = self._target
        found = await asyncio.get_running_loop().run_in_executor(
            self._resolver, socket.getaddrinfo, target.host, target.port, 0, socket.SOCK_STREAM
        )
        context, name = (_tls(), target.host) if target.tls else (None, None)
        failure: Exception = _NotPublic()
        for address in (str(entry[4][0]) for entry in found):
            if may_call(ip_address(address), self._networks):
                try:
                    async with asyncio.timeout(CONNECT_WITHIN_S):
                        return await asyncio.open_connection(
                            address, target.port, ssl=context, server_hostname=name
                        )
                except OSError as error:
                    failure = error
        raise failure
