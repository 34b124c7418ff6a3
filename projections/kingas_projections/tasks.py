"""Stopping the tasks that a job has started."""

import asyncio
from collections.abc import Collection
from typing import Any

CANCEL_AGAIN_S = 0.5


async def stop_tasks(tasks: Collection[asyncio.Future[Any]]) -> None:
    """Cancel them until all have ended: a library may swallow one cancellation while it cleans up.

    The caller may be stopped in just this way, so its own cancellation waits until then.
    """
    cancelled = None
    while running := [task for task in tasks if task.cancel()]:
        try:
            await asyncio.wait(running, timeout=CANCEL_AGAIN_S)
        except asyncio.CancelledError as error:
            cancelled = error
    if cancelled:
        raise cancelled
