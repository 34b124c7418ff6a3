"""A private Postgres and Redis under a data directory, for a server that was given no URLs."""

from kingas_local.data_dir import default_data_dir, scratch_data_dir
from kingas_local.postgres import Postgres
from kingas_local.redis import Redis
from kingas_local.stores import Stores, embedded_stores, existing_stores

__all__ = [
    "Postgres",
    "Redis",
    "Stores",
    "default_data_dir",
    "embedded_stores",
    "existing_stores",
    "scratch_data_dir",
]
