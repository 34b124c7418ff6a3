"""How much memory there is to plan with, by which the caches and the embedded Postgres are sized."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from kingas_domain.errors import UserError

# With this much, every cache has its full size.
AMPLE_MB = 2048
LEAST_MB = 256


@cache
def memory_mb() -> int:
    """KINGAS_MEMORY_MB, or else the machine's memory or the limit of its container or service."""
    if chosen := os.environ.get("KINGAS_MEMORY_MB", "").strip():
        if not (chosen.isdecimal() and len(chosen) < 10 and int(chosen) >= LEAST_MB):
            raise UserError(f"KINGAS_MEMORY_MB must be a whole number from {LEAST_MB} up, not {chosen!a}")
        return int(chosen)
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(LEAST_MB, min([physical, *group_limits(Path("/"))]) >> 20)


def sized(full: int) -> int:
    """The size of a cache, from the one that it has with ample memory."""
    return full * min(memory_mb(), AMPLE_MB) // AMPLE_MB


def group_limits(root: Path) -> Iterator[int]:
    """The limits, in bytes, of this process's control group (version 2) and of those above it."""
    with suppress(OSError):
        own = Path((root / "proc/self/cgroup").read_text().rpartition("0::/")[2].strip())
        for group in (own, *own.parents):
            with suppress(OSError, ValueError):
                yield int((root / "sys/fs/cgroup" / group / "memory.max").read_text())
