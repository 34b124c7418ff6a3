"""A webhook's receiver on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.waiting import eventually

LOOPBACK = "127.0.0.1/32"


class Delivery(NamedTuple):
    path: str
    headers: dict
    body: bytes
    # The port that it came from, which tells connections apart.
    port: int
    answer: int | bytes

    @property
    def notice(self):
        return json.loads(self.body)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        receiver = self.server
        answer = receiver.answer
        body = self.rfile.read(length := int(self.headers["content-length"]))
        if len(body) < length:
            # The sender broke off. No HTTP server hands on half a request.
            self.close_connection = True
            return
        receiver.got.append(Delivery(self.path, dict(self.headers), body, self.client_address[1], answer))
        receiver.answering.wait()
        if isinstance(answer, int):
            answer = b"HTTP/1.1 %d So\r\nlocation: /elsewhere\r\ncontent-length: 0\r\n\r\n" % answer
        else:
            self.close_connection = True
        with suppress(OSError):
            self.wfile.write(answer)


class Receiver(ThreadingHTTPServer):
    """`answer` is a status, or bytes after which it hangs up. While `answering` is clear, requests hang."""

    request_queue_size = 64

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}/hook"
        self.got, self.answer, self.answering = [], 204, threading.Event()
        self.answering.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A node that is killed resets its connections."""

    def wait_for(self, count=1, **members):
        """The deliveries whose notices have these members, once there are so many."""

        def found():
            matching = [it for it in self.got if members.items() <= it.notice.items()]
            return matching if len(matching) >= count else None

        return eventually(found)
