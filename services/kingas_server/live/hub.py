"""Handing the feed to the live streams of this process."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msgspec import MsgspecError
from msgspec.json import encode

from kingas_domain.errors import UnknownEvent
from kingas_domain.feed import Append
from kingas_domain.partija.envelopes import decode_envelope
from kingas_domain.partija.events import CardsDealt
from kingas_domain.partija.evolve import evolve
from kingas_domain.partija.state import Partija
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Throttled
from kingas_server.live.events import VisibleEvent
from kingas_server.monitoring.metrics import Metrics
from kingas_store.errors import Unavailable
from kingas_store.loader import Snapshot, snapshot_after

log = logging.getLogger("kingas.live")

MOST_STREAMS = 20_000
HEARTBEAT_S = 10
KEPT_EVENTS = 32
# No stream has this id. Listeners under it are whole sockets, which hear of revocations and heartbeats.
SOCKETS = ""
RECHECK_AT_MOST_EVERY_S = 1


class Quota(NamedTuple):
    """Whose count a listener adds to, and how high that may go if not to the usual number of streams."""

    holder: str
    most: int | None = None


class Listener:
    """One open stream. It buffers nothing: it has only a cursor, so a slow client costs no memory."""

    __slots__ = ("acts_for_others", "caller", "closed", "heartbeat_due", "woken")

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.woken = asyncio.Event()
        self.heartbeat_due = False
        self.closed = False
        self.acts_for_others = False

    def close(self) -> None:
        self.closed = True
        self.woken.set()


class Channel:
    """A partija that someone is following: its newest state, and its last few events."""

    __slots__ = ("listeners", "must_reach", "recent", "table")

    def __init__(self) -> None:
        self.listeners: set[Listener] = set()
        self.table: Snapshot[Partija] | None = None
        self.recent: deque[VisibleEvent] = deque(maxlen=KEPT_EVENTS)
        # The highest seq that the feed has shown. While the table is behind it, only Postgres can help.
        self.must_reach = 0

    def offer(self, table: Snapshot[Partija]) -> None:
        """Take a table read from Postgres, if it is ahead."""
        if self.table is None or table.head.seq > self.table.head.seq:
            self.table = table
            self.recent.clear()
            self._wake()

    def take(self, append: Append) -> None:
        for event in append.events:
            self.must_reach = max(self.must_reach, event.seq)
            if self.table is None or event.seq != self.table.head.seq + 1:
                continue
            if event.prev != self.table.head.hash:
                self.close()
                return
            raw = encode(event)
            envelope = decode_envelope(raw)
            state = evolve(self.table.state, envelope.data, envelope.seq, envelope.at)
            dealt = state.deal.just_dealt if state.deal and isinstance(envelope.data, CardsDealt) else None
            self.table = snapshot_after(state, envelope)
            self.recent.append(VisibleEvent(event.seq, raw, dealt))
        self._wake()

    def since(self, seq: int) -> list[VisibleEvent] | None:
        """The events after a cursor, if they are still here."""
        if not self.recent or self.recent[0].seq > seq + 1:
            return None
        return list(self.recent)[seq + 1 - self.recent[0].seq :]

    def close(self) -> None:
        for listener in self.listeners:
            listener.close()

    def _wake(self) -> None:
        for listener in self.listeners:
            listener.woken.set()


class Hub:
    def __init__(self, identities: Identities, metrics: Metrics, streams_per_caller: int) -> None:
        self._identities = identities
        self._metrics = metrics
        self._streams_per_caller = streams_per_caller or MOST_STREAMS
        self._channels: dict[str, Channel] = {}
        self._streams_of: Counter[str] = Counter()
        self._open = 0
        self._must_recheck = asyncio.Event()
        self._closing = False

    @contextmanager
    def listen(self, partija: str, caller: Caller, quota: Quota) -> Iterator[tuple[Channel, Listener]]:
        if self._closing or self._open >= MOST_STREAMS:
            raise Unavailable("This node takes no more streams.")
        counted_as, most = quota.holder, quota.most or self._streams_per_caller
        if self._streams_of[counted_as] >= most:
            detail = f"You may have {most} streams open. Close one first."
            raise Throttled("too_many_streams", detail, retry_after_s=5)
        channel, listener = self._channels.setdefault(partija, Channel()), Listener(caller)
        channel.listeners.add(listener)
        self._count(counted_as, +1)
        # A revocation may have been looked into between this caller's sign-in and now.
        self.recheck_tokens()
        try:
            yield channel, listener
        finally:
            self._count(counted_as, -1)
            channel.listeners.remove(listener)
            if not channel.listeners and self._channels.get(partija) is channel:
                del self._channels[partija]

    def _count(self, counted_as: str, change: int) -> None:
        self._streams_of[counted_as] += change
        if not self._streams_of[counted_as]:
            del self._streams_of[counted_as]
        self._open += change
        self._metrics.set("open_streams", self._open)

    def has_listeners(self) -> bool:
        return bool(self._channels)

    def is_following(self, player: str, partija: str) -> bool:
        channel = self._channels.get(partija)
        return channel is not None and any(listener.caller.id == player for listener in channel.listeners)

    def deliver(self, appends: list[Append]) -> None:
        for append in appends if self._channels else ():
            if channel := self._channels.get(append.stream):
                try:
                    channel.take(append)
                except (MsgspecError, UnknownEvent) as error:
                    log.warning("Partija %s cannot be followed", append.stream, exc_info=error)
                    self._channels.pop(append.stream).close()

    def drop_all(self) -> None:
        """End every stream. Clients resume by cursor, from what Postgres has then."""
        channels, self._channels = self._channels, {}
        for channel in channels.values():
            channel.close()

    def close(self) -> None:
        self._closing = True
        self.drop_all()

    def recheck_tokens(self) -> None:
        self._must_recheck.set()

    def _listeners(self) -> list[Listener]:
        return [listener for channel in self._channels.values() for listener in channel.listeners]

    async def watch_tokens(self) -> None:
        # After a failure this starts again here, so a revocation that it was looking into is not lost.
        while True:
            self._must_recheck.clear()
            listeners = [listener for listener in self._listeners() if listener.caller.token_id]
            outdated = await self._identities.outdated({listener.caller for listener in listeners})
            for listener in listeners:
                if listener.caller in outdated:
                    listener.close()
                elif listener.acts_for_others:
                    listener.woken.set()
            await asyncio.sleep(RECHECK_AT_MOST_EVERY_S)
            await self._must_recheck.wait()

    async def beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            for listener in self._listeners():
                listener.heartbeat_due = True
                listener.woken.set()
