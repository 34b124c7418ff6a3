"""Compiling with numba, and where the machine code is kept."""

import fcntl
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numba
import numpy as np
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_TYPES = {
    int: numba.int64,
    float: numba.float64,
    bool: numba.boolean,
    type(None): numba.void,
    tuple[int, int]: numba.typeof((0, 0)),  # type: ignore[no-untyped-call]
    Ints: numba.int64[::1],
    Floats: numba.float64[::1],
}
_CORE = Path(__file__).parent
_DOMAIN = _CORE.parent.parent


def compiled(function: F) -> F:
    """Compile a function for the types of its annotations. It releases the GIL, and cannot allocate."""
    return _compile(function, nogil=True)


def inner(function: F) -> F:
    """The same for a function that only compiled code calls, which compiles faster. Python must not call it."""
    return _compile(function, no_cpython_wrapper=True)


def _compile(function: F, **options: bool) -> F:
    hints = {name: _TYPES[hint] for name, hint in get_type_hints(function).items()}
    signature = hints.pop("return")(*hints.values())
    config: Any = numba.config
    directory, before = cache_directory(), config.CACHE_DIR
    config.CACHE_DIR = str(directory or "")
    # Without numba's runtime, passing an array costs no reference count.
    options |= {"cache": directory is not None, "_nrt": False, "no_cfunc_wrapper": True}
    njit: Any = numba.njit
    jit = njit(signature, error_model="numpy", **options)
    try:
        with (directory / "lock" if directory else Path(os.devnull)).open("w") as lock:
            # Processes that start together take turns, so that only one of them compiles each function.
            with suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                result: F = jit(function)
            except Exception:
                if directory is None:
                    raise
                # numba never replaces a file that it cannot load, as one that a crash has left empty.
                for file in directory.glob(f"*/*.{function.__name__}-*.nb?"):
                    file.unlink()
                result = jit(function)
    finally:
        config.CACHE_DIR = before
    return result


@cache
def cache_directory() -> Path | None:
    """The first place that can be written to.

    numba notices a change only in a function's own file, though it compiles in what the function calls and
    reads. So the directory is named after all the sources that the core draws on.
    """
    folders = (_CORE, _DOMAIN / "bot", _DOMAIN / "games")
    sources = sorted(file for folder in folders for file in folder.rglob("*.py"))
    name = "kingas-" + sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()[:16]
    for place in _places():
        with suppress(OSError):
            (directory := place / name).mkdir(mode=0o700, parents=True, exist_ok=True)
            # The cache is code, so one that another user has put in a shared place must not be loaded.
            if directory.lstat().st_uid == os.getuid():
                tempfile.TemporaryFile(dir=directory).close()
                return directory
    return None


def _places() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    yield _CORE / "__pycache__"
    with suppress(RuntimeError):
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    with suppress(OSError):
        yield Path(tempfile.gettempdir())
