"""A load generator on bare sockets. It shares the machine with the server, so it must cost little."""

import asyncio
import re
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import uvloop

from tests.bench.scripts import http_request

LONGEST_ROUND_S = 300
_LENGTH = re.compile(rb"[Cc]ontent-[Ll]ength: (\d+)")
_HASH = re.compile(rb'"hash":"(\w+)"')


@dataclass
class Round:
    seconds: float = 0.0
    latencies: list[float] = field(default_factory=list)
    # From sending a move until the next seat's stream had it.
    deliveries: list[float] = field(default_factory=list)

    @property
    def rate(self):
        return len(self.latencies) / self.seconds


class Player(asyncio.Protocol):
    """Sends a table's moves, each once the last is answered and no sooner than its place in the pace."""

    def __init__(self, script, interval_s):
        self.script, self.interval_s = script, interval_s
        self.loop = asyncio.get_running_loop()
        self.done = self.loop.create_future()
        self.sent_at, self.latencies = [], []
        self.received = b""
        self.next_at = 0.0

    def connection_made(self, transport):
        self.transport = transport

    def connection_lost(self, error):
        if not self.done.done():
            self.done.set_exception(RuntimeError("The server closed a connection"))

    def send_at(self, when):
        self.next_at = when
        self.loop.call_later(max(0, when - time.perf_counter()), self.send)

    def send(self):
        self.sent_at.append(time.perf_counter())
        move = self.script.moves[len(self.latencies)]
        self.transport.write(self.script.signed_request(move) if self.script.key else move.request)

    def data_received(self, data):
        data = self.received = self.received + data
        head_end = data.find(b"\r\n\r\n")
        if head_end < 0 or len(data) < head_end + 4 + int(_LENGTH.search(data, 0, head_end)[1]):
            return
        self.received = b""
        self.latencies.append(time.perf_counter() - self.sent_at[-1])
        if self.script.key and (seen := _HASH.search(data)):
            self.script.seen = seen[1].decode()
        if not data.startswith(b"HTTP/1.1 200"):
            self.done.set_exception(RuntimeError(f"A move was not accepted: {data[:400]}"))
        elif len(self.latencies) == len(self.script.moves):
            self.done.set_result(None)
        elif self.interval_s:
            self.send_at(self.next_at + self.interval_s)
        else:
            self.send()


class Subscriber(asyncio.Protocol):
    """Follows a seat's stream, and notes when each event's id arrives."""

    def __init__(self, script, seat):
        self.script, self.seat = script, seat
        loop = asyncio.get_running_loop()
        self.open, self.done = loop.create_future(), loop.create_future()
        self.arrivals, self.tail = [], b""

    def connection_made(self, transport):
        self.transport = transport
        path = f"/v1/partijas/{self.script.partija}/stream?after={self.script.first_seq}"
        transport.write(http_request("GET", path, self.script.tokens[self.seat]))

    def connection_lost(self, error):
        if not self.done.done():
            self.done.set_exception(RuntimeError("The server closed a stream"))

    def data_received(self, data):
        data, self.tail = self.tail + data, data[-16:]
        if not self.open.done() and b"event: view" in data:
            self.open.set_result(None)
        if (start := data.rfind(b"\nid: ")) >= 0 and (end := data.find(b"\n", start + 5)) >= 0:
            seq = int(data[start + 5 : end])
            self.arrivals.append((seq, time.perf_counter()))
            if seq == self.script.moves[-1].last_seq and not self.done.done():
                self.done.set_result(None)

    def deliveries(self, sent_at):
        arrivals = iter(self.arrivals)
        seq, at = next(arrivals)
        for move, sent in zip(self.script.moves, sent_at, strict=True):
            while seq < move.last_seq:
                seq, at = next(arrivals)
            if (move.seat + 1) % 4 == self.seat:
                yield at - sent


@asynccontextmanager
async def _connected(port, protocols, tls):
    loop = asyncio.get_running_loop()
    try:
        for protocol in protocols:
            await loop.create_connection(lambda made=protocol: made, "127.0.0.1", port, ssl=tls)
        yield protocols
    finally:
        for protocol in protocols:
            protocol.done.cancel()
            if hasattr(protocol, "transport"):
                protocol.transport.close()


async def _play(port, scripts, live, pace, meanwhile, tls):
    interval_s = len(scripts) / pace if pace else 0
    following = [Subscriber(script, seat) for script in scripts for seat in range(4) if live]
    async with (
        asyncio.timeout(LONGEST_ROUND_S),
        _connected(port, following, tls) as subscribers,
        _connected(port, [Player(script, interval_s) for script in scripts], tls) as players,
    ):
        await asyncio.gather(*(subscriber.open for subscriber in subscribers))
        began = time.perf_counter()
        for number, player in enumerate(players):
            player.send_at(began + interval_s * number / len(players))
        await asyncio.gather(*(protocol.done for protocol in players + subscribers))
        result = Round(time.perf_counter() - began, [each for player in players for each in player.latencies])
        for number, subscriber in enumerate(subscribers):
            result.deliveries += subscriber.deliveries(players[number // 4].sent_at)
        meanwhile()
        return result


def play(port, scripts, *, live=False, pace=None, meanwhile=lambda: None, tls=None):
    """Play the scripts flat out, or at `pace` moves a second in all. `live` adds a stream for every seat.

    The round lasts until every stream has the last event. `meanwhile` is called before they close.
    """
    return uvloop.run(_play(port, scripts, live, pace, meanwhile, tls))
