"""How much memory a server uses."""

import re
import resource
import subprocess
import sys
from pathlib import Path


def _status_kb(server, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])


def resident_mb(server):
    if sys.platform == "linux":
        return _status_kb(server, "VmRSS") / 1024
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])) / 1024


def cap_growth(server, mb):
    """Only Linux can cap a running process."""
    if sys.platform == "linux":
        cap = 1024 * (_status_kb(server, "VmData") + 1024 * mb)
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
