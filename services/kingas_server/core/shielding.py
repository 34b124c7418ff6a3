"""Waiting for work that must outlive a caller who hangs up."""

import asyncio
from typing import Any, TypeVar

T = TypeVar("T")


def shielded(work: asyncio.Future[T]) -> asyncio.Future[T]:
    """With `asyncio.shield` alone, an outage would be logged as a bug whenever nobody is left to take its error."""
    work.add_done_callback(_take_error)
    return asyncio.shield(work)


def _take_error(work: asyncio.Future[Any]) -> None:
    if not work.cancelled():
        work.exception()
