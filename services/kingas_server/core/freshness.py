"""Waiting for a projection before something is decided by it."""

from kingas_projections.progress import caught_up
from kingas_store.database import Database
from kingas_store.errors import Unavailable


async def require_caught_up(database: Database, projection: str) -> None:
    if not await caught_up(database, projection, within_s=3):
        raise Unavailable(f"The {projection} is behind, so this cannot be checked yet.")
