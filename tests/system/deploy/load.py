"""Tables that play through the proxy without a pause, retrying as a front end should."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psycopg

from tests.support.api import Partija
from tests.support.waiting import eventually

PATIENCE_S = 90


class Entrance(httpx.HTTPTransport):
    """Stands in for a node in a `Caller`, and notes each move that is acknowledged and each 503."""

    def __init__(self, url):
        super().__init__()
        self.http = httpx.Client(base_url=url, transport=self, timeout=PATIENCE_S)
        self.acknowledged, self.unavailable = [], []

    def handle_request(self, request):
        give_up = time.monotonic() + PATIENCE_S
        while (response := super().handle_request(request)).status_code in (429, 503):
            response.read()
            if time.monotonic() > give_up:
                break
            if response.status_code == 503:
                self.unavailable.append(request.url.path)
            time.sleep(float(response.headers["retry-after"]))
        if response.status_code == 200 and request.url.path.endswith("/moves"):
            response.read()
            answer = response.json()
            self.acknowledged.append((answer["view"]["id"], answer["seq"], answer["hash"]))
        return response


class Load:
    def __init__(self, entrance, seatings):
        self.entrance, self.ending = entrance, threading.Event()
        self.partijas = [Partija(entrance, players) for players in seatings]
        self.turns = [0] * len(seatings)
        self.tables = []

    def play(self, number):
        def ending(view):
            self.turns[number] += view["you"] == view["to_move"]
            return self.ending.is_set()

        partija = self.partijas[number]
        while partija.play(until=ending, seed=number)["status"] != "playing":
            partija = Partija(self.entrance, partija.players)

    def goes_on(self, moves=10):
        """Wait until every table has made so many more moves."""
        goals = [turns + moves for turns in self.turns]

        def reached_or_failed():
            reached = all(turns >= goal for turns, goal in zip(self.turns, goals, strict=True))
            return reached or any(table.done() for table in self.tables)

        eventually(reached_or_failed, within_s=PATIENCE_S)
        for table in filter(lambda table: table.done(), self.tables):
            table.result()


@contextmanager
def playing(topology, tables=6):
    entrance = Entrance(topology.proxy.url)
    seatings = [[topology.nodes[0].player(name).on(entrance) for name in "ABCD"] for _ in range(tables)]
    with entrance.http, ThreadPoolExecutor(tables) as threads:
        load = Load(entrance, seatings)
        load.tables = [threads.submit(load.play, number) for number in range(tables)]
        try:
            load.goes_on()
            yield load
        finally:
            load.ending.set()
    for table in load.tables:
        table.result()


def lost_moves(load, database_url):
    with psycopg.connect(database_url) as connection:
        stored = connection.execute("SELECT stream, seq, hash FROM events").fetchall()
    return set(load.entrance.acknowledged) - set(stored)
