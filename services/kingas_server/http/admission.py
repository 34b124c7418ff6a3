"""Letting a request in: a place among those in flight, its caller, the rate limits and the caller's share."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any

from litestar import Request
from litestar.exceptions import InternalServerException
from litestar.middleware import ASGIMiddleware

from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import NOBODY, Caller
from kingas_server.core.errors import Malformed, Unauthenticated
from kingas_server.core.rate_limits import Networks, RateLimits, client_address, within
from kingas_server.http.proofs import with_proof
from kingas_store.database import lane
from kingas_store.errors import Unavailable
from kingas_store.shares import Share

MOST_IN_FLIGHT = 1024


class Admission(ASGIMiddleware):
    """The routes of the API are those with a guard. The pages and /docs are never refused."""

    def __init__(self, identities: Identities, limits: RateLimits, proxies: Networks) -> None:
        self._identities = identities
        self._limits = limits
        self._proxies = proxies
        # Moves are counted apart, so that no other requests can take their places.
        self._in_flight = self._others_in_flight = 0

    async def handle(self, scope: Any, receive: Any, send: Any, next_app: Any) -> None:
        handler = scope["route_handler"]
        if not handler.resolve_guards():
            with within(self._limits.share_of(f"files for {address_of(scope, self._proxies)}")):
                await next_app(scope, receive, send)
            return
        body = None
        # A slow sender waits here, where it takes no place among the requests in flight.
        if scope["method"] != "GET":
            async with (
                await self._turn_to_upload(scope) if handler.opt.get("takes_a_file") else nullcontext()
            ):
                try:
                    body = await Request(scope, receive).body()
                except InternalServerException:
                    raise cut_short() from None
        if handler.opt.get("is_a_move"):
            self.enter()
            try:
                scope["user"] = await self.authenticate(scope)
                await next_app(scope, receive, send)
            finally:
                self.leave()
            return
        limited = not handler.opt.get("unlimited")
        lane.set("requests")
        with ExitStack() as place:
            place.enter_context(self._place(limited))

            def sending(message: Any) -> Any:
                # A stream gives up its place as soon as it has begun.
                place.close()
                return send(message)

            ticket = Request(scope).query_params.get("ticket") if handler.opt.get("tickets") else None
            if ticket is None:
                scope["user"] = await self.authenticate(scope, limited)
            else:
                scope["user"] = await self._redeem(scope, ticket, handler.opt["tickets"])
            if body is not None:
                scope["user"] = with_proof(scope["user"], scope, header(scope, b"kingas-proof"), body)
            if limited:
                own = self.share_of(scope["user"], address_of(scope, self._proxies))
                place.enter_context(self._limits.unanswered(own))
            else:
                # A probe is never refused, and does not wait for what else comes from its address.
                own = self._limits.share_of(f"probes of {address_of(scope, self._proxies)}")
            with within(own):
                await next_app(scope, receive, sending)

    async def _turn_to_upload(self, scope: Any) -> asyncio.Lock:
        """A file is held in memory however slowly it comes, so it is taken only with a token, and one at a time."""
        caller = await self.authenticate(scope)
        policy.server.signed_in.admit(caller)
        return self._limits.share_of(caller.id).uploading

    @contextmanager
    def _place(self, limited: bool) -> Iterator[None]:
        if limited and self._others_in_flight >= MOST_IN_FLIGHT:
            raise _overloaded()
        self._others_in_flight += 1
        try:
            yield
        finally:
            self._others_in_flight -= 1

    def share_of(self, caller: Caller, address: str) -> Share:
        return self._limits.share_of(caller.id or address)

    def enter(self) -> None:
        """Take a place for a move."""
        if self._in_flight >= MOST_IN_FLIGHT:
            raise _overloaded()
        self._in_flight += 1

    def leave(self) -> None:
        self._in_flight -= 1

    async def authenticate(self, scope: Any, limited: bool = True) -> Caller:
        authorization, caller = header(scope, b"authorization"), None
        if authorization is not None and authorization[:7].lower() == b"bearer ":
            caller = await self._identities.caller(authorization[7:].strip())
        if caller:
            self._limits.callers.take(caller.id)
            return caller
        if limited:
            buckets = self._limits.anonymous if authorization is None else self._limits.false_credentials
            buckets.take(address_of(scope, self._proxies))
        if authorization is not None:
            raise Unauthenticated("The token is unknown or revoked. Send `Authorization: Bearer TOKEN`.")
        return NOBODY

    async def identify(self, token: bytes | None, address: str) -> Caller:
        """The caller of a socket, whose token comes in its first message."""
        if caller := NOBODY if token is None else await self._identities.caller(token):
            self.charge(caller, address)
            return caller
        self._limits.false_credentials.take(address)
        raise Unauthenticated("The token is unknown or revoked.")

    def charge(self, caller: Caller, address: str) -> None:
        """Count a socket's message as one request."""
        if caller is NOBODY:
            self._limits.anonymous.take(address)
        else:
            self._limits.callers.take(caller.id)

    async def _redeem(self, scope: Any, ticket: str, stream: str) -> Caller:
        """A ticket stands for its token, in the rate limits too. `stream` may name parameters of the path."""
        if caller := await self._identities.ticket_holder(ticket, stream.format_map(scope["path_params"])):
            self._limits.callers.take(caller.id)
            return caller
        self._limits.false_credentials.take(address_of(scope, self._proxies))
        raise Unauthenticated("The ticket is not for this stream, or its token has been revoked.")


def cut_short() -> Malformed:
    return Malformed("The connection closed before the body had arrived.")


def _overloaded() -> Unavailable:
    return Unavailable("The server is busy. Send the request again.", "overloaded")


def header(scope: Any, name: bytes) -> bytes | None:
    headers: list[tuple[bytes, bytes]] = scope["headers"]
    for key, value in headers:
        if key == name:
            return value
    return None


def address_of(scope: Any, proxies: Networks) -> str:
    forwarded = b",".join(value for key, value in scope["headers"] if key == b"x-forwarded-for")
    return client_address(scope["client"][0] if scope["client"] else "", forwarded.decode("latin-1"), proxies)
