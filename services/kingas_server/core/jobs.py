"""The tasks that a process keeps running in the background."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from kingas_store.database import OUTAGES, Lane, lane
from kingas_store.feed import HistoryChanged

log = logging.getLogger("kingas.node")

RESTART_S = 0.25
QUIET_S = 30

Job = Callable[[], Awaitable[None]]
# Moves need the tokens and names that the identity watch vouches for. Any other job uses the jobs' pool.
_LANES: dict[str, Lane] = {"identity watch": "moves", "timekeeper": "clocks"}


async def keep_running(name: str, job: Job) -> None:
    lane.set(_LANES.get(name, "jobs"))
    quiet_until = 0.0
    while True:
        try:
            await job()
        except HistoryChanged:
            pass
        except Exception as error:
            if time.monotonic() > quiet_until:
                level = logging.WARNING if isinstance(error, OUTAGES) else logging.ERROR
                log.log(level, "The %s failed, and starts again", name, exc_info=error)
                quiet_until = time.monotonic() + QUIET_S
        await asyncio.sleep(RESTART_S)
