"""A program that restores the newest backup into the directory that it is given, and audits every book there.

It exits with 0 only if all are sound, and its last line on standard error says what is not.
"""

import os
import signal
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kingas_client import Client
from kingas_domain.errors import UserError
from kingas_server.core.settings import read_settings
from kingas_tools.audit.run import Audit
from kingas_tools.audit.scope import Scope
from kingas_tools.audit.source import Server
from kingas_tools.audit.spool import open_spool
from kingas_tools.auditors import PatientClient
from kingas_tools.hosting.restored import after_restore, restore_from
from kingas_tools.hosting.settings import read_hosting
from kingas_tools.hosting.start import run_system
from kingas_tools.terminal.text import progress_bar


def _fault(client: Client) -> str | None:
    for club in (None, *(club.id for club in client.clubs())):
        with open_spool(None) as spool, progress_bar() as bar:
            report, _ = Audit(Server(client, club), Scope(client.url, club, None), [], spool, bar).run()
        if not report.ok:
            book = f"the book of club {club}" if club else "the server's own book"
            return f"the audit of {book} found faults: {len(report.faults)}"
    return None


def _drill(scratch: Path) -> str | None:
    """Gives the fault, if any."""
    repository, outcome = read_hosting().repository, list[str | None]()
    assert repository is not None
    restore_from(repository, scratch, after_restore)

    def audit(url: str) -> None:
        try:
            outcome.append(_fault(PatientClient(url, (scratch / "admin.key").read_text().strip())))
        except Exception as error:
            outcome.append(f"the audit could not be made: {error}")
        finally:
            os.kill(os.getpid(), signal.SIGTERM)

    def start(url: str) -> None:
        threading.Thread(target=audit, args=(url,), daemon=True).start()

    settings = read_settings({"KINGAS_RATE_LIMIT": "0", "KINGAS_LOG_LEVEL": "error"})
    run_system(replace(settings, is_drill=True), scratch, "127.0.0.1", 0, 1, lambda line: None, start)
    return outcome[0] if outcome else "it was stopped"


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    os.nice(10)
    # If memory runs out, the kernel is to end the drill and not the server.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("it was stopped"))
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    try:
        sys.exit(_drill(Path(sys.argv[1])))
    except UserError as error:
        sys.exit(str(error))
