"""A client that retries as a front end should, at whichever node answers, and notes what it is told."""

import itertools
import json
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection, HTTPException

from websockets import WebSocketException
from websockets.sync.client import connect

from kingas_local.server import HOST
from tests.system.chaos.evidence import Answer, Sighting

TIMEOUT_S = 3
RECONNECT_S = 0.1
CHANGES_NODE = 0.1
SENDS_TWICE = 0.03
MOVES_BY_SOCKET = 0.3
LULL_S = 1.5
RETRIED = (429, 503)


class Abandoned(Exception):
    """The run is over."""


class Crowd:
    """What the clients of a run share."""

    def __init__(self, nodes, evidence, frontend, patience_s):
        self.nodes, self.evidence, self.patience_s = nodes, evidence, patience_s
        self.frontend = frontend
        self.closing, self.abandoned = threading.Event(), threading.Event()
        # The highest seq of each partija that any answer has shown.
        self.known = Counter()
        self.retries = Counter()
        self.subscribers = set()
        self.numbers = itertools.count(1)
        self._busy = threading.Event()
        self._busy.set()

    @contextmanager
    def lull(self):
        """Every pause is longer in the block, so that waiting costs little processor time."""
        self._busy.clear()
        try:
            yield
        finally:
            self._busy.set()

    def pause(self, seconds):
        self._busy.wait(LULL_S)
        if self.abandoned.wait(seconds):
            raise Abandoned

    def spawn(self, work):
        def run():
            try:
                work()
            except Abandoned:
                pass
            except Exception as error:
                self.evidence.stalls.append(f"a client could not go on: {error!r}")

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread


@contextmanager
def open_socket(port, token):
    options = {"open_timeout": TIMEOUT_S, "close_timeout": 0, "ping_interval": None, "proxy": None}
    with connect(f"ws://{HOST}:{port}/v1/socket", **options) as connection:
        connection.send(json.dumps({"type": "hello", "token": token, "heartbeats": True}))
        yield connection


class Client:
    """For one thread. A caller is a `Device`."""

    def __init__(self, crowd, random):
        self._crowd, self._random = crowd, random
        self._connections = [HTTPConnection(HOST, node.from_clients.port, TIMEOUT_S) for node in crowd.nodes]
        self._at = 0
        # How many tries of the last command may yet take effect.
        self.unsettled = 0
        # By node and token, each with what closes it.
        self._sockets = {}

    def close(self):
        """It connects again if it is used again."""
        while self._sockets:
            self._sockets.popitem()[1][1].close()
        for connection in self._connections:
            connection.close()

    def read(self, caller, path):
        return self._ask(0, caller, "GET", path, None, {})

    def view(self, caller, partija):
        return self.read(caller, f"/v1/partijas/{partija}")

    def overstep(self, caller, path, body=None, *, deserves):
        """Ask for what the caller has no right to. `deserves` is the code of the refusal."""
        self._ask(next(self._crowd.numbers), caller, "POST", path, body, {}, deserves=deserves)

    def command(self, caller, path, body=None, *, method="POST", keyed=False, outwaits=None):
        """The answer, or None for a refusal. Now and then it is sent again, as if the answer had been lost.

        A refusal with the code `outwaits` is retried like a 503.
        """
        headers = {"Idempotency-Key": f"{self._random.getrandbits(64):x}"} if keyed else {}
        number, self.unsettled = next(self._crowd.numbers), 0
        reply = self._ask(number, caller, method, path, body, headers, outwaits)
        if reply is not None and self._random.random() < SENDS_TWICE * (5 if keyed else 1):
            self._change_node()
            self._ask(number, caller, method, path, body, headers)
        return reply

    def _change_node(self):
        self._at = (self._at + 1) % len(self._connections)

    def _ask(self, number, caller, method, path, body, headers, outwaits=None, deserves=None):
        crowd = self._crowd
        status, reply = self._until_answered(outwaits, caller, method, path, body, headers)
        kept = dict(reply)
        if view := kept.pop("view", None) or ("legal_moves" in reply and reply):
            # Only a table's own thread asks about it, so all that is known was acknowledged before this.
            crowd.evidence.sightings.append(Sighting.of(view, caller.id, crowd.known[view["id"]]))
            crowd.known[view["id"]] = max(crowd.known[view["id"]], view["seq"])
            kept = {"id": view["id"]} if view is reply else kept
        if method != "GET" or status != 200:
            crowd.evidence.answers.append(
                Answer(number, caller.id, method, path, body, status, kept, self.unsettled, deserves)
            )
            crowd.nodes[self._at].acknowledged += status < 300
        return reply if status < 300 else None

    def _until_answered(self, outwaits, caller, method, path, body, headers):
        if self._random.random() < CHANGES_NODE:
            self._change_node()
        while True:
            try:
                if path.endswith("/moves") and self._random.random() < MOVES_BY_SOCKET:
                    status, reply, wait_s = self._over_socket(caller, path.split("/")[3], body)
                else:
                    status, reply, wait_s = self._over_http(caller, method, path, body, headers)
            except (OSError, HTTPException, WebSocketException):
                cause, wait_s = "no answer", RECONNECT_S
            else:
                if status in RETRIED:
                    cause, wait_s = str(status), int(wait_s)
                elif outwaits and reply.get("code") == outwaits:
                    cause, wait_s = outwaits, RECONNECT_S
                else:
                    return status, reply
            self._crowd.retries[cause] += 1
            self.unsettled += 1
            self._crowd.pause(wait_s)
            self._change_node()

    def _over_http(self, caller, method, path, body, headers):
        connection, content = self._connections[self._at], json.dumps(body).encode() if body else b""
        try:
            connection.request(method, path, content or None, headers | caller.headers(method, path, content))
            response = connection.getresponse()
            text = response.read().decode()
        except BaseException:
            connection.close()
            raise
        is_json = "json" in response.headers.get("Content-Type", "")
        reply = json.loads(text) if text and is_json else {"text": text}
        return response.status, reply, response.headers["Retry-After"]

    def _over_socket(self, player, partija, body):
        """A move, by the device that has signed it, or else as the frontend makes it for a player."""
        crowd, id = self._crowd, next(self._crowd.numbers)
        token, whose = (player.token, {}) if player.key else (crowd.frontend.token, {"player": player.id})
        socket, earlier = self._sockets.pop((self._at, token), (None, ExitStack()))
        # It is used again only if this move is answered.
        with earlier as opened:
            socket = socket or opened.enter_context(
                open_socket(crowd.nodes[self._at].from_clients.port, token)
            )
            socket.send(json.dumps({"type": "move", "id": id, "partija": partija} | whose | body))
            while True:
                match message := json.loads(socket.recv(TIMEOUT_S)):
                    case {"type": "answer"} if message["id"] == id:
                        self._sockets[self._at, token] = socket, opened.pop_all()
                        crowd.evidence.moves_by_socket += 1
                        return 200, message["answer"], None
                    case {"type": "problem", "problem": problem}:
                        return problem["status"], problem, message.get("retry_after_s")
