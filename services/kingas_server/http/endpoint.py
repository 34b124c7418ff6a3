"""A route from a typed function. The same types read the request and make the schema."""

from asyncio import CancelledError
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_type_hints

from litestar.types import HTTPScope
from msgspec.json import Decoder, encode

from kingas_server.errors import Denied, forbidden, not_found, unauthenticated, unavailable
from kingas_server.http.call import Call
from kingas_server.http.inputs import Input, parse_body, parse_query, parse_value, read_body
from kingas_server.http.problems import problem
from kingas_server.http.replies import Reply
from kingas_server.node import Node

MOST_IN_FLIGHT = 1024

Method = Literal["GET", "POST", "DELETE"]
Handler = Callable[..., Awaitable[Any]]


@dataclass
class Endpoint:
    """The handler takes a `Call`, the path's parameters by name, and `body` or `query` if it has them."""

    method: Method
    path: str
    roles: frozenset[str]
    handler: Handler
    # The first is the usual one. A handler picks another by setting `call.status`.
    statuses: tuple[int, ...]
    # The codes of the 403s, 409s and 422s that are particular to this route.
    refusals: Mapping[int, tuple[str, ...]]
    idempotent: bool
    limited: bool
    # The shape of the answer by media type. A handler that returns a `Reply` must give it.
    produces: Mapping[str, Any]
    body: Any = field(init=False)
    query: Any = field(init=False)
    parameters: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        hints = get_type_hints(self.handler, include_extras=True)
        returns = hints.pop("return")
        if not self.produces and returns is not type(None):
            self.produces = {"application/json": returns}
        del hints["call"]
        self.body, self.query = hints.pop("body", None), hints.pop("query", None)
        self.parameters = hints
        self._decoder = Decoder(self.body) if self.body else None

    async def answer(self, node: Node, scope: HTTPScope, receive: Any, parameters: dict[str, Any]) -> Reply:
        call = Call(node, scope, self.statuses[0])
        try:
            # A slow sender waits here, where it takes no place among the requests in flight.
            body = b"" if self.method == "GET" else await read_body(receive, call.header(b"content-length"))
            if node.in_flight >= MOST_IN_FLIGHT and self.limited:
                raise Denied(
                    503, "overloaded", "The server is busy. Send the request again.", retry_after_s=1
                )
            node.in_flight += 1
            try:
                await self._admit(call)
                result = await self.handler(call, **self._arguments(parameters, scope["query_string"], body))
            finally:
                node.in_flight -= 1
        except Exception as error:
            return problem(error)
        except CancelledError:
            # Only a shutdown that has run out of patience cancels a request, and uvicorn would say a bare 500.
            return problem(unavailable("This node is stopping. Send the request again."))
        if isinstance(result, Reply):
            return result
        return Reply(b"" if result is None else encode(result), status=call.status)

    async def _admit(self, call: Call) -> None:
        node, authorization = call.node, call.header(b"authorization")
        caller = None
        if authorization is not None and authorization[:7].lower() == b"bearer ":
            caller = await node.directory.caller(authorization[7:].strip())
        if caller:
            call.caller = caller
            node.limits.callers.take(caller.id)
        elif self.limited:
            node.limits.anonymous.take(call.address())
        if not caller and authorization is not None:
            raise unauthenticated("The token is unknown or revoked. Send `Authorization: Bearer TOKEN`.")
        if call.caller.role not in self.roles:
            if not caller:
                raise unauthenticated("This needs a token. Send `Authorization: Bearer TOKEN`.")
            raise forbidden(f"The role {caller.role} may not do this.")

    def _arguments(self, parameters: dict[str, Any], query: bytes, body: bytes) -> dict[str, Any]:
        arguments = {}
        for name, shape in self.parameters.items():
            value = parameters[name]
            if shape is not str:
                value = parse_value(shape, value, f"`{name}` in the path")
            elif not (value.isascii() and value.isprintable()):
                raise not_found("id")
            arguments[name] = value
        if self.query:
            arguments["query"] = parse_query(self.query, query)
        elif query:
            parse_query(Input, query)
        if self._decoder:
            arguments["body"] = parse_body(self._decoder, body)
        elif body:
            parse_body(Decoder(Input), body)
        return arguments


def endpoint(
    method: Method,
    path: str,
    roles: frozenset[str],
    *statuses: int,
    refusals: Mapping[int, tuple[str, ...]] | None = None,
    idempotent: bool = False,
    limited: bool = True,
    produces: Mapping[str, Any] | None = None,
) -> Callable[[Handler], Endpoint]:
    return lambda handler: Endpoint(
        method, path, roles, handler, statuses or (200,), refusals or {}, idempotent, limited, produces or {}
    )
