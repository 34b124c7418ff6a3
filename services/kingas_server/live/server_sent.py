"""A followed table as Server-Sent Events."""

from collections.abc import Sequence

from msgspec.json import encode

from kingas_domain.partija.view import View
from kingas_server.live.events import VisibleEvent


class ServerSentEvents:
    """Renders one stream. It opens with the time after which a browser should reconnect."""

    def __init__(self) -> None:
        self._idle = b"retry: 1000\n\n"

    def __call__(self, events: Sequence[VisibleEvent], seat: int | None, view: View | None) -> bytes:
        parts = [b"event: event\nid: %d\ndata: %b\n\n" % (event.seq, event.to(seat)) for event in events]
        if view:
            parts.append(b"event: view\ndata: %b\n\n" % encode(view))
        if parts:
            return b"".join(parts)
        idle, self._idle = self._idle, b": heartbeat\n\n"
        return idle
