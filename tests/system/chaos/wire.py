"""A loopback TCP relay that can be cut, stalled, tapped, led elsewhere, or made to lose or alter what it carries."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from kingas_local.server import HOST, free_port


class Wire:
    """Leads to the server of a URL, and has a `url` of its own to use in place of that.

    `tap` is called for each connection, and gives what is then called with every chunk sent to the server.
    """

    def __init__(self, url, tap=lambda: lambda chunk: None):
        parts = urlsplit(url)
        self._target, self._tap = (parts.hostname, parts.port), tap
        self.port = free_port()
        user, at, _ = parts.netloc.rpartition("@")
        self.url = parts._replace(netloc=f"{user}{at}{HOST}:{self.port}").geturl()
        self._listener = socket.create_server((HOST, self.port))
        self._sockets, self._forgotten = set(), set()
        self._flowing = threading.Event()
        self._flowing.set()
        self._losing, self._severed, self._alter = False, False, None

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _shut(self._listener)
        self._listener.close()
        self.cut()

    def cut(self):
        _shut(*self._sockets.copy())

    def lead_to(self, url):
        """New connections go to this server."""
        parts = urlsplit(url)
        self._target = (parts.hostname, parts.port)

    def forget(self):
        """As a firewall might: the open connections fall silent for good, and neither end is told."""
        self._forgotten = self._sockets.copy()

    @contextmanager
    def stalled(self):
        """Nothing gets through in the block. What was sent arrives afterwards, however late."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    @contextmanager
    def severed(self):
        """Every connection breaks, and so does each new one in the block. Nothing arrives later."""
        self._severed = True
        self.cut()
        try:
            yield
        finally:
            self._severed = False

    @contextmanager
    def losing_answers(self):
        """Requests arrive and take effect, but each connection breaks in place of its answer."""
        self._losing = True
        try:
            yield
        finally:
            self._losing = False

    @contextmanager
    def altering(self, alter):
        """In the block, each chunk is replaced by what `alter` makes of it."""
        self._alter = alter
        try:
            yield
        finally:
            self._alter = None

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self._severed:
                    near.close()
                else:
                    threading.Thread(target=self._connect, args=[near], daemon=True).start()

    def _connect(self, near):
        with near, suppress(OSError), socket.create_connection(self._target) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._sockets |= {near, far}
            answers = threading.Thread(target=self._carry, args=[far, near, self._answered], daemon=True)
            answers.start()
            self._carry(near, far, self._tap())
            answers.join()
            self._sockets -= {near, far}

    def _answered(self, chunk):
        if self._losing:
            raise ConnectionResetError

    def _carry(self, source, sink, look):
        with suppress(OSError):
            while (chunk := source.recv(65536)) and not self._severed:
                self._flowing.wait()
                if source not in self._forgotten:
                    look(chunk)
                    sink.sendall(alter(chunk) if (alter := self._alter) else chunk)
        # A stalled wire does not carry the news that one end has gone, either.
        self._flowing.wait()
        if source not in self._forgotten:
            _shut(source, sink)


def _shut(*sockets):
    for end in sockets:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
