"""Readers of a partija's live events, over Server-Sent Events and over the WebSocket."""

import json
import socket
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from websockets import WebSocketException

from kingas_local.server import HOST
from tests.system.chaos.client import RECONNECT_S, RETRIED, open_socket
from tests.system.chaos.evidence import Answer, Sighting, Subscription

# Two heartbeats and a half.
SILENCE_S = 25


class Follower:
    """It drops no repeat and asks for no gap: it only sends its last id when it resumes."""

    over: str

    def __init__(self, crowd, caller, partija, random):
        self._crowd, self._caller, self._random = crowd, caller, random
        self.partija, self.last_id = partija, 0
        self._ended, self._socket = False, None
        self._seen = Subscription(caller.id, partija, self.over)
        crowd.evidence.subscriptions.append(self._seen)
        crowd.subscribers.add(self)
        crowd.spawn(self._follow)

    def end(self):
        self._ended = True
        self._crowd.subscribers.discard(self)
        if connected := self._socket:
            with suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)

    def _follow(self):
        while not self._ended:
            with suppress(OSError, HTTPException, WebSocketException):
                self._listen(self._random.choice(self._crowd.nodes).from_clients.port)
            self._crowd.pause(RECONNECT_S)

    def _take_event(self, seq, text):
        self._seen.events.append((seq, sys.intern(text)))
        self.last_id = seq

    def _take_view(self, view):
        self._crowd.evidence.sightings.append(Sighting.of(view, self._caller.id))

    def _take_refusal(self, status, retry_after_s):
        if status in RETRIED:
            self._crowd.pause(int(retry_after_s))
        else:
            path = f"/v1/partijas/{self.partija}/{self.over}"
            self._crowd.evidence.answers.append(Answer(0, self._caller.id, "GET", path, None, status, {}))


class StreamFollower(Follower):
    over = "stream"

    def _listen(self, port):
        with closing(HTTPConnection(HOST, port, SILENCE_S)) as connection:
            path = f"/v1/partijas/{self.partija}/stream"
            headers = self._caller.headers("GET", path, b"") | {"Last-Event-ID": self.last_id}
            connection.request("GET", path, headers=headers)
            self._socket = connection.sock
            response = connection.getresponse()
            if response.status != 200:
                self._take_refusal(response.status, response.headers["Retry-After"])
                return
            self._seen.connections += 1
            pending = b""
            while not self._ended and (chunk := response.read1()):
                # A message counts only once its empty line has come.
                *messages, pending = (pending + chunk).split(b"\n\n")
                for message in messages:
                    fields = dict(line.split(": ", 1) for line in message.decode().split("\n"))
                    if fields.get("event") == "event":
                        self._take_event(int(fields["id"]), fields["data"])
                    elif fields.get("event") == "view":
                        self._take_view(json.loads(fields["data"]))


class SocketFollower(Follower):
    """With its own token, or as the frontend that acts for it."""

    over = "socket"

    def _listen(self, port):
        token, follow = self._caller.token, {"type": "follow", "partija": self.partija, "after": self.last_id}
        if self._random.random() < 0.5:
            token, follow = self._crowd.frontend.token, follow | {"player": self._caller.id}
        with open_socket(port, token) as connection:
            self._socket = connection.socket
            connection.send(json.dumps(follow))
            while not self._ended:
                match message := json.loads(connection.recv(SILENCE_S)):
                    case {"type": "welcome"}:
                        self._seen.connections += 1
                    case {"type": "event", "event": event}:
                        self._take_event(event["seq"], json.dumps(event))
                    case {"type": "view", "view": view}:
                        self._take_view(view)
                    case {"type": "problem", "problem": problem}:
                        self._take_refusal(problem["status"], message.get("retry_after_s"))
                        return
