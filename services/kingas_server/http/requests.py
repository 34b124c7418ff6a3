"""Reading requests strictly. Litestar alone would take "3" for 3, and pass over an unknown query parameter."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

from litestar import Request
from litestar.handlers import HTTPRouteHandler
from litestar.params import ParameterKwarg, QueryParameter
from litestar.typing import FieldDefinition
from msgspec import DecodeError, ValidationError
from msgspec.json import Decoder, decode, encode

from kingas_client.wire.inputs import Input
from kingas_server.core.errors import Malformed
from kingas_store.errors import NotFound

LARGEST_BODY = 64 * 1024

_LONE_SURROGATE = re.compile(rb"\\ud[89ab]..(?!\\ud[c-f])", re.IGNORECASE)
_decoder = cache(Decoder)


class StrictRequest(Request[Any, Any, Any]):
    """Gives a handler its `data` already decoded as the type that it declares."""

    async def body(self) -> bytes:
        return await super().body() or (b"" if self.route_handler.opt.get("takes_a_file") else b"{}")

    async def json(self) -> Any:
        data = self.route_handler.parsed_data_field
        return parse_body(data.annotation if data else Input, await self.body())


async def check_request(request: Request[Any, Any, Any]) -> None:
    """Refuses what a handler would never look at, and text that Postgres could not hold."""
    handler = request.route_handler
    if not handler.resolve_guards():
        return
    if not all(value.isascii() and value.isprintable() for value in request.path_params.values()):
        raise NotFound("id")
    if query := request.scope["query_string"]:
        declared = parameters_of(handler).items()
        _check_query(query, {it.name or name for name, it in declared if isinstance(it, QueryParameter)})
    if request.method != "GET" and not {"data", "body"} & handler.parsed_fn_signature.parameters.keys():
        await request.json()


def parse_body(shape: Any, body: bytes) -> Any:
    try:
        parsed = _decoder(shape).decode(body := body or b"{}")
        # msgspec keeps the last of two members with one name, and so writes back fewer colons than it read.
        # An escape could hide that. Only a suspect body is read again, by a parser that shows every member.
        if b"\\" in body or encode(decode(body)).count(b":") != body.count(b":"):
            json.loads(body, object_pairs_hook=_refuse_repeats)
        return parsed
    except ValidationError as error:
        raise Malformed(brief(error)) from None
    except DecodeError as error:
        # msgspec reports one as input that was cut short.
        if _LONE_SURROGATE.search(body):
            raise Malformed("The body holds a lone surrogate, which is half of a character.") from None
        raise Malformed(f"The body is not JSON: {brief(error)}") from None
    except UnicodeError:
        raise Malformed("The body is not UTF-8.") from None
    except RecursionError:
        raise Malformed("The body is nested too deeply.") from None


def _refuse_repeats(members: list[tuple[str, Any]]) -> None:
    for name, times in Counter(name for name, _ in members).items():
        if times > 1:
            raise Malformed(brief(f"The member `{name}` is given twice in one object."))


def _check_query(query: bytes, known: set[str]) -> None:
    try:
        pairs = parse_qsl(query.decode("ascii"), keep_blank_values=True, errors="strict", max_num_fields=32)
    except ValueError:
        raise Malformed("The query is not percent-encoded UTF-8, or has too many parameters.") from None
    times = Counter(name for name, _ in pairs)
    for name, value in pairs:
        if name not in known:
            raise Malformed(brief(f"The query has the unknown parameter `{name}`."))
        if "\0" in value:
            raise Malformed(f"The query parameter `{name}` holds a NUL character.")
        if times[name] > 1:
            raise Malformed(f"The query parameter `{name}` is given twice.")


@cache
def parameters_of(handler: HTTPRouteHandler) -> dict[str, ParameterKwarg]:
    """What a handler and its dependencies take from the path, the query and the headers, by Python name."""

    def walk(fields: Mapping[str, FieldDefinition]) -> Iterator[tuple[str, ParameterKwarg]]:
        for name, field in fields.items():
            if provider := handler.resolve_dependencies().get(name):
                yield from walk(provider.parsed_fn_signature.parameters)
            elif isinstance(field.kwarg_definition, ParameterKwarg):
                yield name, field.kwarg_definition

    return dict(walk(handler.parsed_fn_signature.parameters))


def brief(error: object) -> str:
    """The message may quote the input, which can be long."""
    text = str(error)
    return text if len(text) <= 300 else f"{text[:150]}…{text[-100:]}"
