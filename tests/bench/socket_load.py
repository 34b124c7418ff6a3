"""The load generator for WebSockets. Every seat follows its table, over its own socket or over a frontend's."""

import asyncio
import time

import uvloop
from msgspec.json import encode

from tests.bench.load import LONGEST_ROUND_S, Round

_UPGRADE = (
    b"GET /v1/socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_ANSWER, _VIEW = b'{"type":"answer","id":', b'{"type":"view"'


def frame(text, opcode=1):
    """The mask is zeros, so that masking costs nothing here. The server unmasks it like any other."""
    length = bytes([0x80 | len(text)]) if len(text) < 126 else b"\xfe" + len(text).to_bytes(2)
    return bytes([0x80 | opcode]) + length + bytes(4) + text


class Connection(asyncio.Protocol):
    def __init__(self, game, token):
        self.game, self.received, self.upgraded = game, b"", False
        self.opening = [frame(encode({"type": "hello", "token": token}))]

    def connection_made(self, transport):
        self.transport = transport
        transport.write(_UPGRADE)

    def connection_lost(self, error):
        self.game.fail("The server closed a socket")

    def data_received(self, data):
        data, at = self.received + data, 0
        if not self.upgraded:
            self.upgraded, at = True, data.index(b"\r\n\r\n") + 4
            self.transport.write(b"".join(self.opening))
        while at + 4 <= len(data):
            length, start = data[at + 1], at + 2
            if length == 126:
                length, start = int.from_bytes(data[start : start + 2]), start + 2
            if start + length > len(data):
                break
            if data[at] == 0x89:
                self.transport.write(frame(data[start : start + length], opcode=10))
            elif data.startswith(_ANSWER, start):
                self.game.answered(int(data[start + len(_ANSWER) : data.index(b",", start + len(_ANSWER))]))
            elif data.startswith(_VIEW, start):
                seq = data.index(b'"seq":', start) + 6
                self.game.viewed(data[start + 26 : start + 58], int(data[seq : data.index(b",", seq)]))
            elif data.startswith(b'{"type":"problem"', start):
                self.game.fail(f"A message was refused: {data[start : start + length]}")
            at = start + length
        self.received = data[at:]


class Game:
    """Sends each table's next move once its last is answered, as the generator for HTTP does."""

    def __init__(self, scripts, frontend):
        loop = asyncio.get_running_loop()
        self.open, self.done = loop.create_future(), loop.create_future()
        self.latencies, self.sent_at = [], [0.0] * len(scripts)
        self.last_seq = {script.partija.encode(): script.moves[-1].last_seq for script in scripts}
        self.unopened, self.unfinished = 4 * len(scripts), 5 * len(scripts)
        self.connections = [Connection(self, frontend)] if frontend else []
        self.moves = [self._prepare(number, script, frontend) for number, script in enumerate(scripts)]

    def _prepare(self, number, script, frontend):
        seats = self.connections[:1] * 4 if frontend else [Connection(self, token) for token in script.tokens]
        self.connections += [] if frontend else seats
        about = [{"partija": script.partija} | ({"player": it} if frontend else {}) for it in script.players]
        for connection, members in zip(seats, about, strict=True):
            connection.opening.append(frame(encode({"type": "follow", "after": script.first_seq, **members})))
        heads = [encode({"type": "move", "id": number, **members})[:-1] + b"," for members in about]
        return iter([(seats[move.seat], frame(heads[move.seat] + move.body[1:])) for move in script.moves])

    def send(self, number):
        if (move := next(self.moves[number], None)) is None:
            return self._finish_one()
        self.sent_at[number] = time.perf_counter()
        return move[0].transport.write(move[1])

    def answered(self, number):
        self.latencies.append(time.perf_counter() - self.sent_at[number])
        self.send(number)

    def viewed(self, partija, seq):
        if self.unopened:
            self.unopened -= 1
            if not self.unopened:
                self.open.set_result(None)
        elif seq == self.last_seq[partija]:
            self._finish_one()

    def _finish_one(self):
        self.unfinished -= 1
        if not self.unfinished:
            self.done.set_result(None)

    def fail(self, why):
        if waiting := next((it for it in (self.open, self.done) if not it.done()), None):
            waiting.set_exception(RuntimeError(why))


async def _play(port, scripts, frontend):
    game, loop = Game(scripts, frontend), asyncio.get_running_loop()
    async with asyncio.timeout(LONGEST_ROUND_S):
        for connection in game.connections:
            await loop.create_connection(lambda made=connection: made, "127.0.0.1", port)
        await game.open
        began = time.perf_counter()
        for number in range(len(scripts)):
            game.send(number)
        await game.done
        result = Round(time.perf_counter() - began, game.latencies)
    for connection in game.connections:
        connection.transport.close()
    return result


def play_on_sockets(port, scripts, frontend=None):
    """`frontend` is a key. The round lasts until every seat has the last event and its view."""
    return uvloop.run(_play(port, scripts, frontend))
