"""The base of request bodies, and the members that several of them have."""

from typing import Annotated

from msgspec import Meta, Struct

from kingas_domain.events import Signed
from kingas_domain.text import is_visible

LARGEST_NUMBER = 2**31 - 1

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
CurrencyCode = Annotated[str, Meta(pattern="^[A-Za-z]{3}$", examples=["EUR"])]
ClubId = Annotated[str, Meta(pattern=r"^[0-9a-z]{1,64}\Z")]


class Input(Struct, frozen=True, forbid_unknown_fields=True):
    """A request's body. No stored event uses one of these types, so they are free to gain members."""


def check_text(field: str, text: str | None) -> None:
    if text is not None and "\0" in text:
        raise ValueError(f"`{field}` must not hold a NUL character")
    if text is not None and not is_visible(text):
        raise ValueError(f"`{field}` must not be blank, or hold only characters that show as nothing")


def check_name(field: str, name: str | None) -> None:
    check_text(field, name)
    if name and any(char < " " or "\x7f" <= char <= "\x9f" for char in name):
        raise ValueError(f"`{field}` must not hold control characters")


class NewSignature(Input, frozen=True):
    """For an act that has nothing else to say."""

    signed: Signed | None = None


class NewName(Input, frozen=True):
    name: Name

    def __post_init__(self) -> None:
        check_name("name", self.name)
