"""The ends of a period, as people write them."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from kingas_domain.timestamps import Timestamp, from_ms, to_ms

# A `+` that was not escaped in a URL arrives as a space.
_MOMENT = re.compile(
    r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,3})(\d*))?(Z|[-+ ]\d\d:\d\d))?", re.ASCII | re.I
)
_LAST_MS = to_ms("9999-01-01T00:00:00.000Z")


@cache
def _zones() -> set[str]:
    """ZoneInfo takes its argument for a file's path, so only these names reach it. Three files there are no place."""
    return available_timezones() - {"localtime", "Factory", "posixrules"}


def read_zone(name: str, text: str) -> tzinfo:
    """Raises ValueError."""
    if text not in _zones():
        raise ValueError(f"{name} must be an IANA name, such as Europe/Vilnius or UTC")
    return UTC if text == "UTC" else ZoneInfo(text)


def read_moment(name: str, text: str | None, day_zone: tzinfo = UTC) -> Timestamp | None:
    """A date means its first moment in `day_zone`. Raises ValueError."""
    if text is None:
        return None
    wrong = ValueError(f"{name} must be a date such as 2026-01-05, or a time such as 2026-01-05T18:00:00Z")
    if not (parts := _MOMENT.fullmatch(text)):
        raise wrong
    day, time, millis, finer, zone = parts.groups("")
    try:
        whole = datetime.fromisoformat(f"{day}T{time or '00:00:00'}{zone.upper().replace(' ', '+')}")
    except ValueError:
        raise wrong from None
    if not zone:
        whole = whole.replace(tzinfo=day_zone)
    # Entries are stamped in milliseconds, so rounding up keeps each on its own side.
    ms = to_ms(whole.isoformat()) + int(millis.ljust(3, "0")) + bool(finer.strip("0"))
    return from_ms(min(max(ms, 0), _LAST_MS))
