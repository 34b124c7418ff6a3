"""`python -m tests.bench [NAME ...]` runs the named benchmarks, or all that need no Node."""

import os
import platform
import sys
from importlib import import_module

NAMES = (
    *(
        "moves",
        "release",
        "sockets",
        "restart",
        "live",
        "notices",
        "first_load",
        "fairness",
        "ceiling",
        "memory",
    ),
    *("loading", "scale", "clubs", "standings", "verify", "audit", "rebuild", "reconcile"),
    *("bot", "analysis", "search", "worth", "first_analysis", "analysing", "screening"),
)
OPTIONAL = {"peers": "boardgame"}


def main(names):
    known = {name: name for name in NAMES} | OPTIONAL
    if unknown := set(names) - set(known):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. There are: {', '.join(known)}.")
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in names or NAMES:
        module = import_module(f"tests.bench.{known[name]}")
        print(f"\n{name}: {module.__doc__.splitlines()[0]}")
        module.main()


if __name__ == "__main__":
    main(sys.argv[1:])
