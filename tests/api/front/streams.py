"""Reading a live stream as a front end does."""

import json
import socket
from contextlib import contextmanager
from typing import NamedTuple


class Message(NamedTuple):
    """`kind` is `event`, `view` or `heartbeat`."""

    kind: str
    id: int | None
    data: dict | None


def read_messages(response):
    rest = b""
    for chunk in response.iter_bytes():
        *blocks, rest = (rest + chunk).split(b"\n\n")
        for block in blocks:
            fields = dict(line.partition(": ")[::2] for line in block.decode().split("\n"))
            if "event" in fields:
                yield Message(
                    fields["event"], int(fields["id"]) if "id" in fields else None, json.loads(fields["data"])
                )
            elif "" in fields:
                yield Message("heartbeat", None, None)


@contextmanager
def stream(caller, partija, *, headers=None, **query):
    """The messages, which end when the server ends the stream."""
    headers = caller.headers | (headers or {})
    with caller.server.http.stream(
        "GET", f"{partija.path}/stream", headers=headers, params=query
    ) as response:
        assert response.status_code == 200, response.read()
        assert response.headers["content-type"] == "text/event-stream"
        yield read_messages(response)


def until_view(messages, wanted=lambda view: True):
    """The messages up to and with the first view that is wanted."""
    read = []
    for message in messages:
        read.append(message)
        if message.kind == "view" and wanted(message.data):
            return read
    raise AssertionError("The stream ended")


def events_of(messages):
    return [message.data for message in messages if message.kind == "event"]


def connect(server, receive_buffer=None):
    connection = socket.socket()
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", server.port))
    return connection


def bare_stream(caller, partija, receive_buffer=None):
    """A socket on which the stream has been asked for, and nothing read."""
    connection = connect(caller.server, receive_buffer)
    request = (
        f"GET {partija.path}/stream HTTP/1.1\r\nHost: kingas\r\nAuthorization: Bearer {caller.token}\r\n\r\n"
    )
    connection.sendall(request.encode())
    return connection
