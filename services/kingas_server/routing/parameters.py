"""The annotations of handlers' parameters that several routes share."""

from typing import Annotated, Literal, TypeAlias, TypeVar

from litestar.di import NamedDependency
from litestar.params import PathParameter, QueryParameter, SkipValidation

T = TypeVar("T")

# A dependency, found by the parameter's name. The wiring made it, so it needs no validation.
Injected: TypeAlias = NamedDependency[SkipValidation[T]]

Cursor = Annotated[str | None, QueryParameter(max_length=200, description="The `next` of the page before.")]
Limit = Annotated[int, QueryParameter(ge=1, le=1000)]
SeatInPath = Annotated[int, PathParameter(ge=0, le=3, description="0 to 3, clockwise.")]
SeatInQuery = Annotated[int | None, QueryParameter(ge=0, le=3, description="0 to 3, clockwise.")]
AccountInQuery = Annotated[
    str | None, QueryParameter(min_length=1, max_length=64, description="A player's id, or `house`.")
]
Moment = Annotated[
    str | None,
    QueryParameter(
        max_length=64, description="An RFC 3339 time, or a date: its first moment in `time_zone`."
    ),
]
TimeZone = Annotated[
    str | None,
    QueryParameter(
        max_length=64,
        description="An IANA name, such as `Europe/Vilnius`: "
        "the zone of dates, in exports too. By default the club's, or UTC.",
    ),
]
ClubInQuery = Annotated[
    str | None,
    QueryParameter(
        name="club", max_length=64, description="A club's id. Without it, no club's affairs are covered."
    ),
]
Locale = Annotated[
    Literal["en", "lt"], QueryParameter(description="`lt` gives CSV with semicolons and decimal commas.")
]
