"""The only place where the server asks the time of day."""

import time
from collections.abc import Callable

from kingas_domain.timestamps import Timestamp, from_ms

_time_ns: Callable[[], int] = time.time_ns


def use_clock(time_ns: Callable[[], int]) -> None:
    """Take the time from another source. Tests use this to let days pass; no setting leads here."""
    global _time_ns
    _time_ns = time_ns


def now() -> Timestamp:
    return from_ms(_time_ns() // 1_000_000)
