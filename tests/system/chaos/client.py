"""A client that retries as a front end should, at whichever node answers, and notes what it is told."""

import itertools
import json
import socket
import sys
import threading
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from kingas_local.server import HOST
from tests.system.chaos.evidence import Answer, Sighting, Subscription

TIMEOUT_S = 3
# Two heartbeats and a half.
STREAM_TIMEOUT_S = 25
RECONNECT_S = 0.1
CHANGES_NODE = 0.1
SENDS_TWICE = 0.03


class Abandoned(Exception):
    """The run is over."""


class Club:
    """What the clients of a run share."""

    def __init__(self, nodes, evidence, patience_s):
        self.nodes, self.evidence, self.patience_s = nodes, evidence, patience_s
        self.closing, self.abandoned = threading.Event(), threading.Event()
        # The highest seq of each partija that any answer has shown.
        self.known = Counter()
        self.retries = Counter()
        self.subscribers = set()
        self.threads = []
        self.numbers = itertools.count(1)

    def pause(self, seconds):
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
        self.threads.append(thread)


def _authorization(caller):
    return {"Authorization": f"Bearer {caller.token}"} if caller.token else {}


class Client:
    """For one thread. A caller is anything with an `id` and a `token`."""

    def __init__(self, club, random):
        self._club, self._random = club, random
        self._connections = [HTTPConnection(HOST, node.from_clients.port, TIMEOUT_S) for node in club.nodes]
        self._at = 0

    def close(self):
        for connection in self._connections:
            connection.close()

    def view(self, caller, partija):
        return self._ask(0, caller, "GET", f"/v1/partijas/{partija}", None, {})

    def command(self, caller, path, body=None, *, method="POST", keyed=False):
        """The answer, or None for a refusal. Now and then it is sent again, as if the answer had been lost."""
        headers = {"Idempotency-Key": f"{self._random.getrandbits(64):x}"} if keyed else {}
        number = next(self._club.numbers)
        reply = self._ask(number, caller, method, path, body, headers)
        if reply is not None and self._random.random() < SENDS_TWICE * (5 if keyed else 1):
            self._change_node()
            self._ask(number, caller, method, path, body, headers)
        return reply

    def _change_node(self):
        self._at = (self._at + 1) % len(self._connections)

    def _ask(self, number, caller, method, path, body, headers):
        club = self._club
        status, reply = self._until_answered(method, path, body, headers | _authorization(caller))
        kept = dict(reply)
        if view := kept.pop("view", None) or ("legal_moves" in reply and reply):
            # Only a table's own thread asks about it, so all that is known was acknowledged before this.
            club.evidence.sightings.append(Sighting.of(view, caller.id, club.known[view["id"]]))
            club.known[view["id"]] = max(club.known[view["id"]], view["seq"])
            kept = {"id": view["id"]} if view is reply else kept
        if method != "GET" or status != 200:
            club.evidence.answers.append(Answer(number, caller.id, method, path, body, status, kept))
            club.nodes[self._at].acknowledged += status < 300
        return reply if status < 300 else None

    def _until_answered(self, method, path, body, headers):
        if self._random.random() < CHANGES_NODE:
            self._change_node()
        while True:
            connection = self._connections[self._at]
            try:
                connection.request(method, path, body and json.dumps(body).encode(), headers)
                response = connection.getresponse()
                reply = json.loads(response.read() or "{}")
            except (OSError, HTTPException):
                connection.close()
                cause, wait_s = "no answer", RECONNECT_S
            else:
                if response.status not in (429, 503):
                    return response.status, reply
                cause, wait_s = str(response.status), int(response.headers["Retry-After"])
            self._club.retries[cause] += 1
            self._club.pause(wait_s)
            self._change_node()


class Subscriber:
    """Follows a partija. It drops no repeat and asks for no gap: it only sends its last id when it resumes."""

    def __init__(self, club, caller, partija, random):
        self._club, self._caller, self._random = club, caller, random
        self.partija, self.last_id = partija, 0
        self._ended, self._socket = False, None
        self._seen = Subscription(caller.id, partija)
        club.evidence.subscriptions.append(self._seen)
        club.subscribers.add(self)
        club.spawn(self._follow)

    def end(self):
        self._ended = True
        self._club.subscribers.discard(self)
        if connected := self._socket:
            with suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)

    def _follow(self):
        while not self._ended:
            port = self._random.choice(self._club.nodes).from_clients.port
            with (
                suppress(OSError, HTTPException),
                closing(HTTPConnection(HOST, port, STREAM_TIMEOUT_S)) as to,
            ):
                self._listen(to)
            self._club.pause(RECONNECT_S)

    def _listen(self, connection):
        path, reader = f"/v1/partijas/{self.partija}/stream", self._caller.id
        connection.request(
            "GET", path, headers=_authorization(self._caller) | {"Last-Event-ID": self.last_id}
        )
        self._socket = connection.sock
        response = connection.getresponse()
        if response.status in (429, 503):
            self._club.pause(int(response.headers["Retry-After"]))
            return
        if response.status != 200:
            self._club.evidence.answers.append(Answer(0, reader, "GET", path, None, response.status, {}))
            return
        self._seen.connections += 1
        pending = b""
        while not self._ended and (chunk := response.read1()):
            # A message counts only once its empty line has come.
            *messages, pending = (pending + chunk).split(b"\n\n")
            for message in messages:
                fields = dict(line.split(": ", 1) for line in message.decode().split("\n"))
                if fields.get("event") == "event":
                    self._seen.events.append((int(fields["id"]), sys.intern(fields["data"])))
                    self.last_id = int(fields["id"])
                elif fields.get("event") == "view":
                    self._club.evidence.sightings.append(Sighting.of(json.loads(fields["data"]), reader))
