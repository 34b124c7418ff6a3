"""Work on passwords, on one thread of its own, so that a crowd of sign-ins takes neither the loop nor every core."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from kingas_server.accounts.strength import normalised
from kingas_store.errors import Unavailable

# RFC 9106's choice for little memory, in one lane.
ARGON2_MEMORY_KIB = 64 * 1024
ARGON2_PASSES = 3
MOST_HASHES_WAITING = 32

T = TypeVar("T")


class Hasher:
    def __init__(self) -> None:
        self._argon2 = PasswordHasher(time_cost=ARGON2_PASSES, memory_cost=ARGON2_MEMORY_KIB, parallelism=1)
        self._thread = ThreadPoolExecutor(1, "argon2")
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: self._argon2.hash(normalised(password)))

    async def matches(self, stored: str | None, password: str) -> bool:
        """Without a stored hash it takes as long, so that the time does not tell which logins exist."""
        if stored is None:
            await self.hash(password)
            return False
        try:
            return await self._run(lambda: self._argon2.verify(stored, normalised(password)))
        except VerifyMismatchError:
            return False

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= MOST_HASHES_WAITING:
            raise Unavailable("Too many passwords are being checked. Send the request again.", "overloaded")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        finally:
            self._waiting -= 1
