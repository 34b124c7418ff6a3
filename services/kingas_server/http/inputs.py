"""Reading a request strictly: its body, its query and its path."""

import re
from typing import Annotated, Any
from urllib.parse import parse_qsl

from msgspec import DecodeError, Meta, Struct, ValidationError, convert
from msgspec.json import Decoder

from kingas_server.errors import Denied, malformed

LARGEST_BODY = 64 * 1024
LARGEST_NUMBER = 2**31 - 1

_LONE_SURROGATE = re.compile(rb"\\ud[89ab]..(?!\\ud[c-f])", re.IGNORECASE)
_CONTROLS = r"\x00-\x1f\x7f-\x9f"
Name = Annotated[
    str,
    Meta(
        min_length=1,
        max_length=60,
        description="Not blank, and without control characters.",
        extra_json_schema={"pattern": f"^[^{_CONTROLS}]*$"},
    ),
]
Text = Annotated[str, Meta(min_length=1, max_length=2000, description="Not blank, and without NUL.")]
Counter = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]


class Input(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of bodies and queries."""


def check_text(field: str, text: str | None) -> None:
    if text is not None and "\0" in text:
        raise ValueError(f"`{field}` must not hold a NUL character")
    if text is not None and not text.strip():
        raise ValueError(f"`{field}` must not be blank")


def check_name(field: str, name: str | None) -> None:
    check_text(field, name)
    if name and any(char < " " or "\x7f" <= char <= "\x9f" for char in name):
        raise ValueError(f"`{field}` must not hold control characters")


async def read_body(receive: Any, declared_length: bytes | None) -> bytes:
    body: bytes = b""
    too_large = declared_length is not None and int(declared_length) > LARGEST_BODY
    while not too_large:
        message = await receive()
        if message["type"] != "http.request":
            raise malformed("The connection closed before the body had arrived.")
        body += bytes(message["body"])
        too_large = len(body) > LARGEST_BODY
        if not too_large and not message["more_body"]:
            return body
    raise Denied(413, "too_large", f"A body may have at most {LARGEST_BODY} bytes.")


def parse_body(decoder: Decoder[Any], body: bytes) -> Any:
    try:
        return decoder.decode(body or b"{}")
    except ValidationError as error:
        raise malformed(_brief(error)) from None
    except DecodeError as error:
        # msgspec reports one as input that was cut short.
        if _LONE_SURROGATE.search(body):
            raise malformed("The body holds a lone surrogate, which is half of a character.") from None
        raise malformed(f"The body is not JSON: {_brief(error)}") from None
    except UnicodeError:
        raise malformed("The body is not UTF-8.") from None
    except RecursionError:
        raise malformed("The body is nested too deeply.") from None


def parse_query(shape: Any, query: bytes) -> Any:
    try:
        pairs = parse_qsl(query.decode("ascii"), keep_blank_values=True, errors="strict", max_num_fields=32)
    except ValueError:
        raise malformed("The query is not percent-encoded UTF-8, or has too many parameters.") from None
    for name, value in pairs:
        if "\0" in value:
            raise malformed(f"The query parameter `{name}` holds a NUL character.")
        if sum(name == other for other, _ in pairs) > 1:
            raise malformed(f"The query parameter `{name}` is given twice.")
    return parse_value(shape, dict(pairs), "In the query")


def parse_value(shape: Any, value: object, where: str) -> Any:
    try:
        return convert(value, shape, strict=False)
    except ValidationError as error:
        raise malformed(f"{where}: {_brief(error)}") from None


def _brief(error: Exception) -> str:
    """The message may quote the input, which can be long."""
    text = str(error)
    return text if len(text) <= 300 else f"{text[:150]}…{text[-100:]}"
