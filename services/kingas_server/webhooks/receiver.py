"""Posting to one URL. httpx's bare transport is used, which knows no proxy, no redirect and no cookie."""

import asyncio
import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from contextvars import ContextVar
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from ipaddress import ip_address
from typing import Any, NamedTuple

import httpx

from kingas_domain.timestamps import to_ms
from kingas_server.core.rate_limits import Networks
from kingas_server.core.shielding import shielded
from kingas_server.webhooks.addresses import may_call, target_of
from kingas_store.now import now

ANSWER_WITHIN_S = 15.0
CONNECT_WITHIN_S = 5.0
ADDRESSES_KEPT_S = 30.0
LARGEST_ANSWER = 32 * 1024

_tls = cache(ssl.create_default_context)
_bytes_left: ContextVar[int] = ContextVar("bytes_left")


class FailedPost(NamedTuple):
    """`error` is shown to the webhook's owner, and quotes nothing that the receiver sent."""

    status: int | None
    error: str
    retry_after_s: int | None = None


class _NotPublic(Exception):
    pass


class Receiver:
    def __init__(self, url: str, networks: Networks) -> None:
        self._target = target_of(url)
        self._networks = networks
        # Most servers close an idle connection after 5 s, and a request must not cross that.
        self._transport = httpx.AsyncHTTPTransport(verify=_tls(), limits=httpx.Limits(keepalive_expiry=4))
        self._lookup: asyncio.Future[list[Any]] | None = None
        self._lookup_until = 0.0

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def post(self, headers: dict[str, str], body: bytes) -> FailedPost | None:
        answer, error = None, ""
        _bytes_left.set(LARGEST_ANSWER)
        try:
            async with asyncio.timeout(ANSWER_WITHIN_S), aclosing(await self._send(headers, body)) as answer:
                # Only a connection whose answer has been read can be used again.
                async for _ in answer.aiter_raw():
                    pass
        except (TimeoutError, httpx.TimeoutException):
            error = "No answer came in time."
        except _NotPublic:
            error = "The host has no public address."
        except socket.gaierror:
            error = "The host's name could not be resolved."
        except httpx.ProtocolError:
            error = "The answer was missing, too long, or not HTTP."
        except (httpx.TransportError, OSError) as cause:
            error = _tls_failure(cause) or "The connection failed."
        if answer is None:
            return FailedPost(None, error)
        if answer.is_success:
            return None
        wait_s = _seconds(answer.headers.get("retry-after", ""))
        return FailedPost(answer.status_code, f"The answer was {answer.status_code}.", wait_s)

    async def _send(self, headers: dict[str, str], body: bytes) -> httpx.Response:
        """The request goes to the very address that was checked. The name is only for `Host` and the certificate."""
        target = self._target
        failure: Exception = _NotPublic()
        for address in await self._addresses():
            request = httpx.Request(
                "POST",
                httpx.URL(scheme="https" if target.tls else "http", host=address, port=target.port),
                headers={"host": target.authority, "user-agent": "Kingas"} | headers,
                content=body,
                extensions={
                    "target": target.path.encode(),
                    "sni_hostname": target.host,
                    "timeout": {"connect": CONNECT_WITHIN_S},
                    "trace": _limit_answers,
                },
            )
            try:
                return await self._transport.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                failure = error
        raise failure

    async def _addresses(self) -> list[str]:
        lookup = self._lookup
        if lookup is None or (
            lookup.done() and (lookup.exception() or time.monotonic() > self._lookup_until)
        ):
            # A look-up cannot be interrupted, so in a shared pool a slow name server would hold up other receivers.
            thread = ThreadPoolExecutor(1, "webhook-resolver")
            lookup = self._lookup = asyncio.get_running_loop().run_in_executor(
                thread, socket.getaddrinfo, self._target.host, self._target.port, 0, socket.SOCK_STREAM
            )
            thread.shutdown(wait=False)
            self._lookup_until = time.monotonic() + ADDRESSES_KEPT_S
        found = (str(entry[4][0]) for entry in await shielded(lookup))
        return [address for address in found if may_call(ip_address(address), self._networks)]


async def _limit_answers(event: str, info: dict[str, Any]) -> None:
    """Ends a connection at the limit. httpx would read interim answers without end, on the loop that takes moves."""
    if event in ("connection.connect_tcp.complete", "connection.start_tls.complete"):
        stream = info["return_value"]
        read = stream.read

        async def limited(max_bytes: int, timeout: float | None = None) -> bytes:
            left = _bytes_left.get()
            data: bytes = await read(min(max_bytes, left), timeout) if left else b""
            _bytes_left.set(left - len(data))
            return data

        stream.read = limited


def _tls_failure(error: BaseException | None) -> str | None:
    while error and not isinstance(error, ssl.SSLError):
        error = error.__context__
    return f"TLS failed: {error.reason}." if isinstance(error, ssl.SSLError) else None


def _seconds(retry_after: str) -> int | None:
    """`Retry-After` is a number of seconds, or a date."""
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(retry_after)
        return max(0, mktime_tz(date) - to_ms(now()) // 1000 if date else int(retry_after))
    return None
