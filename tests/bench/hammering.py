"""A few honest tables that keep moving, and one caller who sends the same request as fast as the limits allow."""

import asyncio
import itertools
import time
from collections import Counter
from dataclasses import dataclass

import httptools
import uvloop

# The default rate limit, in volleys.
AT_ONCE, REQUESTS_A_SECOND = 10, 100
MOVES_A_SECOND = 200
PATIENCE_S = 60


@dataclass
class Hammer:
    """A `stream` is closed once its first `until` has come. A socket first sends its `handshake`."""

    request: bytes
    until: bytes | None = None
    handshake: bytes | None = None
    refused_with: int | None = None


class _Connection(asyncio.Protocol):
    """It keeps no body, so that a long answer costs the measuring process little."""

    def connection_made(self, transport):
        self.transport, self.parser = transport, httptools.HttpResponseParser(self)
        self.answer, self.until = None, None

    def connection_lost(self, error):
        self._finish(0)

    def data_received(self, data):
        if self.until and self.until in data:
            self._finish(200)
        elif self.parser:
            try:
                self.parser.feed_data(data)
            except httptools.HttpParserUpgrade:
                self.parser = None
        elif b'"type":"problem"' in data:
            self._finish(400)

    def on_message_complete(self):
        self._finish(self.parser.get_status_code())

    def _finish(self, status):
        if self.answer and not self.answer.done():
            self.answer.set_result(status)

    def ask(self, request, until=None):
        self.answer, self.until = asyncio.get_running_loop().create_future(), until
        self.transport.write(request)
        return self.answer


async def _connect(port):
    return (await asyncio.get_running_loop().create_connection(_Connection, "127.0.0.1", port))[1]


def socket_frame(text):
    """A client's text frame, with a mask of zeros."""
    size = bytes([0x80 | len(text)]) if len(text) < 126 else b"\xfe" + len(text).to_bytes(2, "big")
    return b"\x81" + size + bytes(4) + text


async def _hammer(port, hammer, began, end, statuses):
    interval, connection = AT_ONCE / REQUESTS_A_SECOND, None
    while (now := time.perf_counter()) < end:
        connection = connection or await _connect(port)
        if hammer.handshake:
            await connection.ask(hammer.handshake)
        statuses[await connection.ask(hammer.request, hammer.until)] += 1
        if hammer.until or connection.transport.is_closing():
            connection = connection.transport.close()
        next_volley = began + interval * (round((now - began) / interval) + 1)
        await asyncio.sleep(next_volley - time.perf_counter())
    if connection:
        connection.transport.close()


async def _play(port, moves, began, interval):
    """A move that had to wait for the answer to the one before counts that wait too."""
    connection, latencies, answered = await _connect(port), [], 0
    for due, move in zip(itertools.count(began, interval), moves):
        held_up = max(0, answered - due)
        await asyncio.sleep(due - time.perf_counter())
        sent = time.perf_counter()
        if (status := await connection.ask(move.request)) != 200:
            raise RuntimeError(f"An honest move got {status}")
        answered = time.perf_counter()
        latencies.append(answered - sent + held_up)
    connection.transport.close()
    return latencies


async def _round(port, hammer, tables):
    statuses, interval = Counter(), len(tables) / MOVES_A_SECOND
    began = time.perf_counter() + 0.01
    end = began + interval * len(tables[0])
    # Not in step with the volleys, or the moves would always meet them at the same point.
    interval *= 1.013
    async with asyncio.timeout(PATIENCE_S), asyncio.TaskGroup() as group:
        for _ in range(AT_ONCE):
            group.create_task(_hammer(port, hammer, began, end, statuses))
        playing = [
            group.create_task(_play(port, moves, began + place / MOVES_A_SECOND, interval))
            for place, moves in enumerate(tables)
        ]
    return [latency for table in playing for latency in table.result()], statuses


def moves_beside(port, hammer, tables):
    """Make each table's moves. Gives their latencies, and the statuses that the hammering caller got."""
    return uvloop.run(_round(port, hammer, tables))
