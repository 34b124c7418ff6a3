"""The embedded Redis, which keeps nothing on disk: Postgres can refill it."""

import secrets
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import redis

from kingas_local.binaries import redis_program
from kingas_local.data_dir import write_private
from kingas_local.server import HOST, StoreProcess

SETTINGS = {"bind": HOST, "save": '""', "appendonly": "no", "loglevel": "warning"}


class Redis(StoreProcess):
    name = "Redis"

    @cached_property
    def _password(self) -> str:
        return secrets.token_hex(24)

    @property
    def url(self) -> str:
        return f"redis://:{self._password}@{HOST}:{self.port}/0"

    def _prepare(self, inside: Path) -> Sequence[str | Path]:
        # The password goes in a file, since every user of the machine can read a command line.
        settings = SETTINGS | self.settings | {"port": self.port, "requirepass": self._password}
        lines = "".join(f"{name} {value}\n" for name, value in settings.items())
        write_private(self.directory / "redis.conf", lines.encode())
        return [redis_program(), inside / "redis.conf", "--dir", inside]

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=2) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
