"""A script that installs SPEC from conda-forge into PREFIX, keeping its downloads in CACHE.

Given a fourth argument, the prefix in use, it makes no PREFIX if that one has the newest of every package.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def _install(spec: str, prefix: str, cache: str, current: str | None = None) -> None:
    records = await solve(
        ["conda-forge"],
        [spec],
        gateway=Gateway(cache_dir=Path(cache, "index")),
        virtual_packages=VirtualPackage.detect(),
    )
    wanted = {f"{it.name.normalized}-{it.version}-{it.build}" for it in records}
    if current and wanted == {file.stem for file in Path(current, "conda-meta").glob("*.json")}:
        return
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
