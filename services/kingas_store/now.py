"""The only place where the server asks the time of day."""

import time

from kingas_domain.timestamps import Timestamp, from_ms


def now() -> Timestamp:
    return from_ms(time.time_ns() // 1_000_000)
