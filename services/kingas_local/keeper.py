"""Starts an embedded server again if it dies, since no service manager knows of it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from kingas_domain.errors import UserError
from kingas_local.server import Server

log = logging.getLogger("kingas.embedded")

CHECK_EVERY_S = 1


@contextmanager
def kept_running(server: Server) -> Iterator[str]:
    """Run the server for the length of the block. Yields its URL, which a restart does not change."""
    ending = threading.Event()

    def keep() -> None:
        while not ending.wait(CHECK_EVERY_S):
            if not server.running:
                log.error("The embedded %s has ended, and is started again", server.name)
                try:
                    server.start()
                except UserError as error:
                    log.error("%s", error)

    with server:
        keeper = threading.Thread(target=keep, name=f"keeper of {server.name}", daemon=True)
        keeper.start()
        try:
            yield server.url
        finally:
            ending.set()
            keeper.join()
