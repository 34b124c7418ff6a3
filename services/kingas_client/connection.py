"""HTTP to one server: retries, idempotency keys, paging and streams that resume."""

import os
import random
import re
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any, Self, cast
from urllib.parse import unquote
from urllib.request import getproxies

import httpx
from httpx_sse import ServerSentEvent
from msgspec.json import encode

from kingas_client.both import T, both, both_each
from kingas_client.errors import ApiError, ClientError
from kingas_client.reading import read
from kingas_domain.events import Signed
from kingas_domain.proof.signatures import DeviceKey, Statement, request_message

DEFAULT_URL = "http://127.0.0.1:8000"
# Heartbeats come every ten seconds, so this much silence on a stream is a failure too.
TIMEOUT_S = 30

_THIS_MACHINE = re.compile(r"(.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|::1?")
_PROXY_VARIABLES = "http_proxy, https_proxy, all_proxy and no_proxy"


def pause_s(error: Exception | None = None) -> float:
    """As long as the server asked for, or else a random while, so that its clients do not all return at once."""
    asked = error.retry_after_s if isinstance(error, ApiError) else None
    return random.uniform(0.25, 0.75) if asked is None else asked


def given(members: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in members.items() if value is not None}


def is_stream(response: httpx.Response) -> bool:
    return bool(response.headers.get("content-type", "").startswith("text/event-stream"))


class Connection(ABC):
    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        retry_for_s: float = 20,
        signing_key: str | None = None,
    ) -> None:
        """`signing_key` is an Ed25519 private key in hex. The first request binds the token to it, for good."""
        if token and not (token.isascii() and token.isprintable()):
            raise ClientError("The token has characters that no token has")
        self.use_key(signing_key)
        try:
            host = httpx.URL(url).host
        except httpx.InvalidURL:
            raise ClientError(f"The server's URL must look like {DEFAULT_URL}") from None
        # A proxy cannot reach this machine's loopback. Given a transport, httpx ignores the proxy variables.
        self._direct = bool(_THIS_MACHINE.fullmatch(host))
        self.url = url
        try:
            self._prepare()
        except (ValueError, httpx.InvalidURL):
            # The library's message may quote a proxy's password.
            raise ClientError(f"One of {_PROXY_VARIABLES} is not a usable address") from None
        except OSError as error:
            raise ClientError(f"Cannot read the certificates in SSL_CERT_FILE: {error}") from None
        self.token = token
        self.retry_for_s = retry_for_s
        # The most seconds by which the ledger was behind, in any list that has been read.
        self.behind_s = 0
        self._reached = False
        self._ids: dict[str | None, str] = {}

    @classmethod
    def from_environment(cls, *, signing_key: str | None = None) -> Self:
        """With the server in KINGAS_URL, the token in KINGAS_TOKEN and by default the key in KINGAS_DEVICE_KEY."""
        signing_key = signing_key or os.environ.get("KINGAS_DEVICE_KEY", "").strip() or None
        token = os.environ.get("KINGAS_TOKEN", "").strip() or None
        return cls(os.environ.get("KINGAS_URL") or DEFAULT_URL, token, signing_key=signing_key)

    def use_key(self, signing_key: str | None) -> None:
        if signing_key is not None and not re.fullmatch("[0-9a-fA-F]{64}", signing_key):
            raise ClientError("A signing key is 64 hex digits")
        self._key = DeviceKey(bytes.fromhex(signing_key)) if signing_key else None
        # For the token that was last offered the key: by how much the server's clock is ahead, or None if it refused.
        self._ahead_s: dict[str | None, float | None] = {}

    @abstractmethod
    def _prepare(self) -> None:
        """Make the httpx client."""

    @abstractmethod
    async def _send(self, method: str, path: str, **options: Any) -> httpx.Response: ...

    @abstractmethod
    def _listen(self, path: str, **options: Any) -> AsyncIterator[httpx.Response | ServerSentEvent]:
        """The response, which has been read unless it is a stream, and then the stream's messages."""

    @abstractmethod
    async def _sleep(self, seconds: float) -> None: ...

    async def _call(self, answer: type[T], method: str, path: str, body: object = None, **query: Any) -> T:
        response = await Connection.request(self, method, path, body, **query)
        if answer in (bytes, str):
            return cast(T, response.content if answer is bytes else response.text)
        return read(answer, self._json(response))

    async def _each(self, item: type[T], path: str, **query: Any) -> AsyncIterator[T]:
        async for page in self._pages(path, query):
            for each in read(list[item], page):  # type: ignore[valid-type]
                yield each

    async def _bind(self) -> None:
        if not (self._key and (token := self.token)) or token in self._ahead_s:
            return
        try:
            bound = self._json(await self._request("PUT", "/v1/me/key", {"key": self._key.public}))
        except ApiError as error:
            if error.status != 403:
                raise
            # The token has another key. It can still read, and play without a stake.
            self._ahead_s = {token: None}
        else:
            self._ahead_s, self._ids = {token: bound["now"] - time.time()}, {token: bound["id"]}

    async def _sign(self, stream: str, seen: str, act: Statement) -> Signed | None:
        await self._bind()
        is_bound = self._ahead_s.get(self.token) is not None
        return self._key.sign_act(stream, seen, act) if self._key and is_bound else None

    def _proof(self, method: str, path: str, query: dict[str, Any] | None, body: bytes) -> dict[str, str]:
        """A move needs none, since with a stake the move itself is signed."""
        ahead_s = self._ahead_s.get(token := self.token)
        if not (self._key and token) or ahead_s is None or method == "GET" or path.endswith("/moves"):
            return {}
        at, target = int(time.time() + ahead_s), str(httpx.URL(path, params=query) if query else path)
        message = request_message(sha256(token.encode()).digest(), at, method, unquote(target), body)
        return {"Kingas-Proof": f"{at}.{self._key.sign(message)}"}

    async def _own_id(self) -> str:
        if (token := self.token) not in self._ids:
            self._ids = {token: (await Connection.get(self, "/v1/me"))["id"]}
        return self._ids[token]

    @both
    async def get(self, /, path: str, **query: Any) -> Any:
        """The JSON exactly as the server gave it, for a caller that judges the server."""
        return self._json(await Connection.request(self, "GET", path, **query))

    @both_each
    async def items(self, /, path: str, **query: Any) -> AsyncIterator[Any]:
        """Every item of a list, exactly as the server gave it."""
        async for page in self._pages(path, query):
            for item in page:
                yield item

    @both
    async def request(
        self,
        /,
        method: str,
        path: str,
        body: object = None,
        *,
        idempotency_key: str | None = None,
        **query: Any,
    ) -> httpx.Response:
        """Gives a successful response, or raises. Each try of a POST has the same Idempotency-Key."""
        await self._bind()
        return await self._request(method.upper(), path, body, idempotency_key, given(query) or None)

    async def _request(
        self,
        method: str,
        path: str,
        body: object,
        idempotency_key: str | None = None,
        query: dict[str, Any] | None = None,
    ) -> httpx.Response:
        headers, content = self._headers(), body if body is None or isinstance(body, bytes) else encode(body)
        if content:
            headers["Content-Type"] = "application/octet-stream" if content is body else "application/json"
        if method == "POST":
            headers["Idempotency-Key"] = idempotency_key or os.urandom(16).hex()
        began = time.monotonic()
        while True:
            headers |= self._proof(method, path, query, content or b"")
            try:
                response = await self._send(method, path, content=content, params=query, headers=headers)
            except httpx.HTTPError as cause:
                # A server that has never answered is more likely a wrong address than an outage.
                error, transient = self._unreachable(cause), self._reached
            else:
                self._reached = True
                if response.is_success:
                    return response
                error = problem = self._problem(response)
                transient = problem.transient
            wait_s = pause_s(error)
            if not transient or not self._is_patient(error, time.monotonic() + wait_s - began):
                raise error
            await self._sleep(wait_s)

    def _is_patient(self, error: ClientError, waited_s: float) -> bool:
        return waited_s <= self.retry_for_s

    async def _pages(self, path: str, query: dict[str, Any]) -> AsyncIterator[list[Any]]:
        query = {"limit": 1000, **query}
        while True:
            page = await Connection.get(self, path, **query)
            if not (isinstance(page, dict) and {"items", "next"} <= page.keys()):
                raise ClientError(f"{self.url} does not answer {path} with a list.")
            self.behind_s = max(self.behind_s, page.get("behind_s", 0))
            yield page["items"]
            if page["next"] is None:
                return
            query["after"] = page["next"]

    async def _stream(
        self, path: str, after: Callable[[], object], on_lost: Callable[[], object] | None
    ) -> AsyncIterator[ServerSentEvent]:
        """The messages of a stream, which is opened again from `after()` whenever it ends."""
        told = False
        while True:
            problem, query = None, given({"after": after()})
            try:
                async for message in self._listen(path, params=query, headers=self._headers()):
                    self._reached = True
                    if isinstance(message, ServerSentEvent):
                        yield message
                    elif is_stream(message):
                        told = False
                    else:
                        problem = self._problem(message)
                        break
            except httpx.HTTPError as cause:
                if not self._reached:
                    raise self._unreachable(cause) from None
            if problem and problem.status < 500 and not problem.transient:
                raise problem
            if on_lost and not told:
                on_lost()
            told = True
            await self._sleep(pause_s(problem))

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def _unreachable(self, cause: Exception) -> ClientError:
        proxied = not self._direct and getproxies().keys() & {"http", "https", "all"}
        hint = f" (check {_PROXY_VARIABLES})" if proxied else ""
        return ClientError(f"Cannot reach the server at {self.url}: {cause}{hint}")

    def _problem(self, response: httpx.Response) -> ApiError:
        code, detail = "not_kingas", f"{self.url} does not answer as a Kingas server does."
        with suppress(ValueError, KeyError, TypeError):
            problem = response.json()
            code, detail = str(problem["code"]), str(problem["detail"])
        wait = response.headers.get("Retry-After", "")
        return ApiError(response.status_code, code, detail, int(wait) if wait.isdecimal() else None)

    def _json(self, response: httpx.Response) -> Any:
        try:
            return None if response.status_code == 204 else response.json()
        except ValueError:
            raise self._problem(response) from None
