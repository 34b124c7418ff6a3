"""Turns the report of a pip install, on standard input, into constraints: names and versions only."""

import json
import sys

packages = (entry["metadata"] for entry in json.load(sys.stdin)["install"] if not entry["is_direct"])
# No one release of numpy has wheels for both Python 3.11 and 3.15. For the latter, numba's own bound picks one.
ONLY_FOR = {"numpy": '; python_version < "3.15"'}

pins = (f"{it['name'].lower()}=={it['version']}{ONLY_FOR.get(it['name'], '')}" for it in packages)
print("# Written by `make constraints`.", *sorted(pins), sep="\n")
