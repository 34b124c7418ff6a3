"""A script that runs one program, and stops it when its own standard input closes.

The parent holds the other end of that pipe, so the program stops however the parent ends. The script takes
one JSON argument, prints the program's process id, and imports only the standard library.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

PR_SET_PDEATHSIG = 1
PATIENCE_S = 30


def main() -> int:
    order = json.loads(sys.argv[1])

    def stop_with_the_watchdog() -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGINT)

    # A service manager may signal every process at once; the parent needs its stores until it has finished.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    try:
        child = subprocess.Popen(
            order["command"],
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            pass_fds=order["descriptors"],
            user=order["uid"],
            group=order["gid"],
            extra_groups=None if order["uid"] is None else [],
            preexec_fn=stop_with_the_watchdog,
        )
    except OSError as error:
        print(f"FATAL: {error}", file=sys.stderr)
        return 1
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), b"%d\n" % child.pid)
    threading.Thread(target=_stop_after_the_parent, args=[child], daemon=True).start()
    return child.wait()


def _stop_after_the_parent(child: subprocess.Popen[bytes]) -> None:
    os.read(sys.stdin.fileno(), 1)
    # SIGINT is Postgres's fast shutdown; after SIGTERM it would wait for every client to leave.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGKILL):
        child.send_signal(number)
        child.send_signal(signal.SIGCONT)
        with suppress(subprocess.TimeoutExpired):
            child.wait(PATIENCE_S)


if __name__ == "__main__":
    sys.exit(main())
