"""Work on passwords, on one thread of its own, so that a crowd of sign-ins takes neither the loop nor every core."""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from kingas_store.errors import Unavailable

# RFC 9106's choice for little memory, in one lane.
ARGON2_MEMORY_KIB = 64 * 1024
ARGON2_PASSES = 3
MOST_HASHES_WAITING = 32
# zxcvbn's 2 stands for a million guesses, which is thousands of times what the server lets through in a day.
LEAST_SCORE = 2
# Its time grows steeply with the length, to seconds for 72 symbols.
JUDGED_CHARACTERS = 24
# Its own lists are in English.
_FIRST_GUESSES = ("kingas", "slaptazodis", "slaptažodis", "labas", "lietuva", "vilnius", "kaunas", "zalgiris")

T = TypeVar("T")


class Hasher:
    def __init__(self) -> None:
        self._argon2 = PasswordHasher(time_cost=ARGON2_PASSES, memory_cost=ARGON2_MEMORY_KIB, parallelism=1)
        self._thread = ThreadPoolExecutor(1, "argon2")
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: self._argon2.hash(_normalised(password)))

    async def matches(self, stored: str | None, password: str) -> bool:
        """Without a stored hash it takes as long, so that the time does not tell which logins exist."""
        if stored is None:
            await self.hash(password)
            return False
        try:
            return await self._run(lambda: self._argon2.verify(stored, _normalised(password)))
        except VerifyMismatchError:
            return False

    async def is_weak(self, password: str, known_of_the_player: list[str]) -> bool:
        def score() -> int:
            # Its lists take 17 MB, which a process that sets no password is spared.
            from zxcvbn import zxcvbn  # type: ignore[import-untyped]

            judged, *known = (_normalised(it)[:JUDGED_CHARACTERS] for it in (password, *known_of_the_player))
            return int(zxcvbn(judged, [*known, *_FIRST_GUESSES])["score"])

        return await self._run(score) < LEAST_SCORE

    async def _run(self, work: Callable[[], T]) -> T:
        if self._waiting >= MOST_HASHES_WAITING:
            raise Unavailable("Too many passwords are being checked. Send the request again.", "overloaded")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        finally:
            self._waiting -= 1


def _normalised(password: str) -> str:
    # One keyboard sends ė as a single character, and another as e and a dot.
    return unicodedata.normalize("NFKC", password)
