"""A small client of the public API, for the commands that use nothing else."""

import os
import re
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote
from urllib.request import getproxies

import httpx

from kingas_domain.errors import UserError

DEFAULT_URL = "http://127.0.0.1:8000"
RETRY_FOR_S = 20

_THIS_MACHINE = re.compile(r"(.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|::1?")
_PROXY_VARIABLES = "http_proxy, https_proxy, all_proxy and no_proxy"


class ApiError(UserError):
    """The server answered with a problem."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(f"The server refused ({status} {code}): {detail}")
        self.status, self.code, self.detail = status, code, detail


class Client:
    def __init__(self, url: str, token: str | None = None) -> None:
        if token and not (token.isascii() and token.isprintable()):
            raise UserError("The token has characters that no token has")
        try:
            host = httpx.URL(url).host
        except httpx.InvalidURL:
            raise UserError(f"The server's URL must look like {DEFAULT_URL}") from None
        # A proxy cannot reach this machine's loopback. Given a transport, httpx ignores the proxy variables.
        direct = _THIS_MACHINE.fullmatch(host)
        try:
            self.http = httpx.Client(
                base_url=url, timeout=30, transport=httpx.HTTPTransport() if direct else None
            )
        except (ValueError, httpx.InvalidURL):
            # The library's message may quote a proxy's password.
            raise UserError(f"One of {_PROXY_VARIABLES} is not a usable address") from None
        except OSError as error:
            raise UserError(f"Cannot read the certificates in SSL_CERT_FILE: {error}") from None
        proxied = not direct and getproxies().keys() & {"http", "https", "all"}
        self._hint = f" (check {_PROXY_VARIABLES})" if proxied else ""
        self.url = url
        self.token = token
        self._reached = False
        # The most seconds by which the ledger was behind, in any list that `items` has read.
        self.behind_s = 0

    @classmethod
    def from_environment(cls) -> "Client":
        token = os.environ.get("KINGAS_TOKEN", "").strip() or None
        return cls(os.environ.get("KINGAS_URL") or DEFAULT_URL, token)

    @classmethod
    def for_auditor(cls, club: str | None) -> "Client":
        """A client that sees the whole of a ledger. Any other role sees a part, and would draw wrong conclusions."""
        client = cls.from_environment()
        if client.token is None:
            raise UserError(
                "Set KINGAS_TOKEN to an auditor's key. `kingas keys create --role auditor` makes one."
            )
        me = client.get("/v1/me")
        if not isinstance(me, dict) or "role" not in me:
            raise UserError(f"{client.url} does not answer as a Kingas server does.")
        if club is not None:
            if not {"auditor", "treasurer"} & set(client.get(f"/v1/clubs/{quote(club, safe='')}")["roles"]):
                raise UserError("KINGAS_TOKEN must be that of the club's auditor, treasurer or owner.")
        elif me["role"] not in ("auditor", "admin"):
            raise UserError(
                f"KINGAS_TOKEN has the role {me['role']}. This needs an auditor's or an admin's key."
            )
        return client

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def request(self, method: str, path: str, body: object = None, **query: Any) -> httpx.Response:
        """Send a request. Retry after a 429, 502, 503 or lost connection, with the same Idempotency-Key."""
        headers = self.headers | ({"Idempotency-Key": os.urandom(16).hex()} if method == "POST" else {})
        params = {name: value for name, value in query.items() if value is not None}
        give_up = time.monotonic() + RETRY_FOR_S
        while True:
            try:
                response = self.http.request(method, path, json=body, params=params, headers=headers)
            except httpx.HTTPError as error:
                # A server that has never answered is more likely a wrong address than an outage.
                if not self._reached or time.monotonic() > give_up:
                    raise UserError(f"Cannot reach the server at {self.url}: {error}{self._hint}") from None
                time.sleep(0.5)
                continue
            self._reached = True
            if response.is_success:
                return response
            problem = self._problem(response)
            transient = problem.status in (429, 502, 503) and problem.code not in (
                "unknown_event",
                "too_many_guesses",
            )
            if not transient or time.monotonic() > give_up:
                raise problem
            wait = response.headers.get("Retry-After", "1")
            time.sleep(min(int(wait), 5) if wait.isdecimal() else 1)

    def _problem(self, response: httpx.Response) -> ApiError:
        try:
            problem = response.json()
            return ApiError(response.status_code, str(problem["code"]), str(problem["detail"]))
        except (ValueError, KeyError, TypeError):
            detail = f"{self.url} does not answer as a Kingas server does."
            return ApiError(response.status_code, "not_kingas", detail)

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            raise self._problem(response) from None

    def get(self, path: str, **query: Any) -> Any:
        return self._json(self.request("GET", path, **query))

    def post(self, path: str, body: object = None, **query: Any) -> Any:
        return self._json(self.request("POST", path, body, **query))

    def items(self, path: str, **query: Any) -> Iterator[Any]:
        """Every item of a list, a page at a time."""
        query = {"limit": 1000, **query}
        while True:
            page = self.get(path, **query)
            self.behind_s = max(self.behind_s, page.get("behind_s", 0))
            yield from page["items"]
            if page["next"] is None:
                return
            query["after"] = page["next"]
