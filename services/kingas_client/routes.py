"""Methods that are only a route and a signature. Their arguments make the request, and their annotation reads it.

An argument goes into the path if the path names it, and else into the body of a POST or PUT or into the query. One that
is left at a default of None or UNSET is not sent. `{player}` and `{seat}` default to the caller's own.
"""

import inspect
import re
from collections.abc import AsyncIterator, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, get_args
from urllib.parse import quote

from msgspec import UNSET

from kingas_client.both import P, T, both, both_each
from kingas_client.connection import Connection
from kingas_client.errors import ClientError

# Python keeps the word `from` for itself.
_KEYWORDS = {"payer": "from", "from_size": "from"}


class Route:
    def __init__(self, line: str, declared: Callable[..., Any]) -> None:
        """`line` is as `POST /v1/disputes/{dispute}/ruling?preview`, where `preview` stays out of the body."""
        self.method, _, address = line.partition(" ")
        self.path, _, query = address.partition("?")
        self.in_query = query.split("&")
        self.signature = inspect.signature(declared)
        ROUTES.append(self)

    async def request(self, client: Connection, *args: Any, **named: Any) -> tuple[str, Any, dict[str, Any]]:
        """The path, the body and the other arguments of `Connection.request`."""
        given = self._given(client, *args, **named)
        path = await self._path(client, given)
        given = {_KEYWORDS.get(name, name): value for name, value in given.items()}
        if self.method not in ("POST", "PUT"):
            return path, None, given
        if "file" in given:
            return path, given.pop("file"), given
        query = {name: given.pop(name) for name in (*self.in_query, "idempotency_key") if name in given}
        return path, given or None, query

    def _given(self, *args: Any, **named: Any) -> dict[str, Any]:
        given: dict[str, Any] = {}
        bound = self.signature.bind(*args, **named)
        bound.apply_defaults()
        for name, value in list(bound.arguments.items())[1:]:
            parameter = self.signature.parameters[name]
            if parameter.kind is parameter.VAR_KEYWORD:
                given |= value
            elif value is not UNSET and (value is not None or parameter.default is not None):
                given[name] = value
        return given

    async def _path(self, client: Connection, given: dict[str, Any]) -> str:
        names = re.findall(r"{(\w+)}", self.path)
        parts = {name: given.pop(name) for name in names if name in given}
        if "player" in names and "player" not in parts:
            parts["player"] = await client._own_id()
        if "seat" in names and "seat" not in parts:
            parts["seat"] = (await Connection.get(client, address("/v1/partijas/{partija}", **parts)))["you"]
            if parts["seat"] is None:
                raise ClientError("You have no seat at this table.")
        return address(self.path, **parts)


ROUTES: list[Route] = []


def address(path: str, **parts: object) -> str:
    for name, part in parts.items():
        # Any of these would turn the address into another route's.
        if not isinstance(part, str | int) or part in ("", ".", ".."):
            raise ClientError(f"`{name}` must be an id")
    return path.format_map({name: quote(str(part), safe="") for name, part in parts.items()})


def route(line: str) -> Callable[[Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]], both[P, T]]:
    def declare(declared: Callable[..., Any]) -> both[P, T]:
        known = Route(line, declared)

        @wraps(declared)
        async def method(client: Connection, /, *args: Any, **named: Any) -> Any:
            path, body, query = await known.request(client, *args, **named)
            return await client._call(known.signature.return_annotation, known.method, path, body, **query)

        return both(method)

    return declare


def listing(line: str) -> Callable[[Callable[Concatenate[Any, P], AsyncIterator[T]]], both_each[P, T]]:
    def declare(declared: Callable[..., Any]) -> both_each[P, T]:
        known = Route(line, declared)
        [kind] = get_args(known.signature.return_annotation)

        @wraps(declared)
        async def method(client: Connection, /, *args: Any, **named: Any) -> AsyncIterator[Any]:
            path, _, query = await known.request(client, *args, **named)
            async for item in client._each(kind, path, **query):
                yield item

        return both_each(method)

    return declare
