"""Times as the log writes them: RFC 3339 in UTC with milliseconds, which sort as text."""

from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Annotated

from msgspec import Meta

Timestamp = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]

FIRST_DAY = date(2000, 1, 1)
END_OF_TIME = "9999-12-31T23:59:59.999Z"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_FRACTIONS = [f".{ms:03}Z" for ms in range(1000)]


@lru_cache(maxsize=512)
def _second(seconds: int) -> str:
    return (_EPOCH + timedelta(seconds=seconds)).isoformat().removesuffix("+00:00")


def from_ms(ms: int) -> Timestamp:
    return _second(ms // 1000) + _FRACTIONS[ms % 1000]


@lru_cache(maxsize=512)
def to_ms(at: Timestamp) -> int:
    return (datetime.fromisoformat(at) - _EPOCH) // _MILLISECOND


# A move asks for its turn's deadline several times: to decide, to store and to show.
@lru_cache(maxsize=4096)
def later(at: Timestamp, ms: int) -> Timestamp:
    return from_ms(to_ms(at) + ms)


def latest_day(at: Timestamp) -> date:
    """The date in the time zone that is furthest ahead. Any later day is in the future for everybody."""
    return (datetime.fromisoformat(at) + timedelta(hours=14)).date()
