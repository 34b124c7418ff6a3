"""A script that installs SPEC from conda-forge into PREFIX, keeping its downloads in CACHE."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def _install(spec: str, prefix: str, cache: str) -> None:
    records = await solve(
        ["conda-forge"],
        [spec],
        gateway=Gateway(cache_dir=Path(cache, "index")),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=Path(cache, "packages"), show_progress=False)


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as error:
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
        status = 1
    # Skip the interpreter's shutdown, during which rattler's threads are still running.
    os._exit(status)
