"""HTTP to one server: retries, idempotency keys, paging and streams that resume."""

import os
import random
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Self, TypeVar
from urllib.request import getproxies

import httpx
from httpx_sse import EventSource, ServerSentEvent
from msgspec.json import encode

from kingas_client.errors import ApiError, ClientError
from kingas_client.reading import read

T = TypeVar("T")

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
    """An older server refuses a member that it does not know, even as null."""
    return {name: value for name, value in members.items() if value is not None}


class BaseClient:
    def __init__(self, url: str = DEFAULT_URL, token: str | None = None, *, retry_for_s: float = 20) -> None:
        if token and not (token.isascii() and token.isprintable()):
            raise ClientError("The token has characters that no token has")
        try:
            host = httpx.URL(url).host
        except httpx.InvalidURL:
            raise ClientError(f"The server's URL must look like {DEFAULT_URL}") from None
        # A proxy cannot reach this machine's loopback. Given a transport, httpx ignores the proxy variables.
        self._direct = bool(_THIS_MACHINE.fullmatch(host))
        try:
            self._http = httpx.Client(
                base_url=url, timeout=TIMEOUT_S, transport=httpx.HTTPTransport() if self._direct else None
            )
        except (ValueError, httpx.InvalidURL):
            # The library's message may quote a proxy's password.
            raise ClientError(f"One of {_PROXY_VARIABLES} is not a usable address") from None
        except OSError as error:
            raise ClientError(f"Cannot read the certificates in SSL_CERT_FILE: {error}") from None
        self.url = url
        self.token = token
        self.retry_for_s = retry_for_s
        # The most seconds by which the ledger was behind, in any list that has been read.
        self.behind_s = 0
        self._reached = False

    @classmethod
    def from_environment(cls) -> Self:
        """With the server in KINGAS_URL and the token in KINGAS_TOKEN."""
        token = os.environ.get("KINGAS_TOKEN", "").strip() or None
        return cls(os.environ.get("KINGAS_URL") or DEFAULT_URL, token)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, answer: type[T], method: str, path: str, body: object = None, **query: Any) -> T:
        """Any route, with its answer read as the given type. The other arguments are those of `request`."""
        return read(answer, self._json(self.request(method, path, body, **query)))

    def each(self, item: type[T], path: str, **query: Any) -> Iterator[T]:
        """Every item of any list, read as the given type. A page is fetched when it is needed."""
        for page in self._pages(path, query):
            yield from read(list[item], page)  # type: ignore[valid-type]

    def get(self, path: str, **query: Any) -> Any:
        """The JSON exactly as the server gave it, for a caller that judges the server."""
        return self._json(self.request("GET", path, **query))

    def items(self, path: str, **query: Any) -> Iterator[Any]:
        """Every item of a list, exactly as the server gave it."""
        for page in self._pages(path, query):
            yield from page

    def request(
        self, method: str, path: str, body: object = None, *, idempotency_key: str | None = None, **query: Any
    ) -> httpx.Response:
        """Gives a successful response, or raises. Each try of a POST has the same Idempotency-Key."""
        headers, content = self._headers(), None if body is None else encode(body)
        if content:
            headers["Content-Type"] = "application/json"
        if method.upper() == "POST":
            headers["Idempotency-Key"] = idempotency_key or os.urandom(16).hex()
        give_up = time.monotonic() + self.retry_for_s
        while True:
            try:
                response = self._http.request(
                    method, path, content=content, params=given(query) or None, headers=headers
                )
            except httpx.HTTPError as cause:
                # A server that has never answered is more likely a wrong address than an outage.
                error, transient = self._unreachable(cause), self._reached
            else:
                self._reached = True
                if response.is_success:
                    return response
                error = problem = self._problem(response)
                transient = problem.transient
            if not transient or time.monotonic() + (wait_s := pause_s(error)) > give_up:
                raise error
            time.sleep(wait_s)

    def _pages(self, path: str, query: dict[str, Any]) -> Iterator[list[Any]]:
        query = {"limit": 1000, **query}
        while True:
            page = self.get(path, **query)
            if not (isinstance(page, dict) and {"items", "next"} <= page.keys()):
                raise ClientError(f"{self.url} does not answer {path} with a list.")
            self.behind_s = max(self.behind_s, page.get("behind_s", 0))
            yield page["items"]
            if page["next"] is None:
                return
            query["after"] = page["next"]

    def _stream(
        self, path: str, after: Callable[[], object], on_lost: Callable[[], object] | None
    ) -> Iterator[ServerSentEvent]:
        """The messages of a stream, which is opened again from `after()` whenever it ends."""
        told = False
        while True:
            problem, query = None, given({"after": after()})
            try:
                with self._http.stream("GET", path, params=query, headers=self._headers()) as response:
                    self._reached = True
                    if response.headers.get("content-type", "").startswith("text/event-stream"):
                        told = False
                        yield from EventSource(response).iter_sse()
                    else:
                        response.read()
                        problem = self._problem(response)
            except httpx.HTTPError as cause:
                if not self._reached:
                    raise self._unreachable(cause) from None
            if problem and problem.status < 500 and not problem.transient:
                raise problem
            if on_lost and not told:
                on_lost()
            told = True
            time.sleep(pause_s(problem))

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
