"""A WebSocket to a node, for tests."""

import json

from websockets.sync.client import connect


class Socket:
    """A context manager that says hello, unless `hello` is false."""

    def __init__(self, url, token=None, *, hello=True, **options):
        self._connecting = connect(url.replace("http", "ws", 1) + "/v1/socket", proxy=None, **options)
        self._token, self._hello = token, hello

    def __enter__(self):
        self.connection = self._connecting.__enter__()
        if self._hello:
            self.send("hello", token=self._token)
            assert self.receive() == {"type": "welcome"}
        return self

    def __exit__(self, *error):
        self.connection.close_timeout = 0.2
        self._connecting.__exit__(*error)

    def send(self, type, **members):
        self.connection.send(json.dumps({"type": type, **members}))

    def receive(self):
        return json.loads(self.connection.recv(timeout=30))

    def until(self, type):
        """The messages up to the next of a type, with it."""
        messages = [self.receive()]
        while messages[-1]["type"] != type:
            messages.append(self.receive())
        return messages

    def refusal(self):
        problem = self.until("problem")[-1]["problem"]
        return problem["status"], problem["code"]


def socket_of(caller, **options):
    return Socket(caller.server.url, caller.token, **options)
