"""A table's live stream, read in the background and resumed by cursor whenever it breaks."""

import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

import httpx
from httpx_sse import EventSource, ServerSentEvent
from msgspec import ValidationError

from kingas_client.client import Client
from kingas_domain.errors import UserError
from kingas_domain.partija.envelopes import PartijaEnvelope, decode_envelope
from kingas_domain.partija.view import View
from kingas_tools.play.seating import read_view

RETRY_S = 1


class TableUpdate(NamedTuple):
    """What has happened since the last update, and the table after it."""

    events: list[PartijaEnvelope]
    view: View


class StreamReader:
    """`news` gets each update, None when the connection is lost, and an exception when it cannot go on."""

    def __init__(self, client: Client, view: View) -> None:
        self.news: SimpleQueue[TableUpdate | Exception | None] = SimpleQueue()
        self._client = client
        self._path = f"/v1/partijas/{view.id}/stream"
        self._after = view.seq
        self._events: list[PartijaEnvelope] = []
        self._connected = True
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            while True:
                # Heartbeats come more often than the client's timeout, so silence is a failure too.
                with suppress(httpx.HTTPError):
                    self._read()
                if self._connected:
                    self._connected = False
                    self.news.put(None)
                time.sleep(RETRY_S)
        except Exception as error:
            self.news.put(error)

    def _read(self) -> None:
        client, query = self._client, {"after": self._after}
        with client.http.stream("GET", self._path, params=query, headers=client.headers) as response:
            if response.status_code in (401, 404):
                raise UserError("You can no longer follow this table: your token or your seat is gone")
            if response.is_success:
                for message in EventSource(response).iter_sse():
                    self._take(message)

    def _take(self, message: ServerSentEvent) -> None:
        if message.event == "event":
            self._after = int(message.id)
            # A newer server may have types of event that this release cannot tell about.
            with suppress(ValidationError):
                self._events.append(decode_envelope(message.data.encode()))
        elif message.event == "view":
            view = read_view(message.json())
            self.news.put(TableUpdate(self._events, view))
            self._after, self._events, self._connected = view.seq, [], True
