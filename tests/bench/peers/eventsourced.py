"""Our rules on the `eventsourcing` package, set up for speed. It has no auth, hashing, relay or projections."""

import sys
from urllib.parse import urlsplit
from uuid import UUID

import msgspec
import uvicorn
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate
from eventsourcing.persistence import Transcoder

from kingas_client.wire.tables import MoveAnswer, MoveRequest
from kingas_domain.chain import Head
from kingas_domain.events import Secret
from kingas_domain.partija.commands import MakeMove
from kingas_domain.partija.decide import decide
from kingas_domain.partija.envelopes import EVENT_TYPES
from kingas_domain.partija.events import PartijaOpened
from kingas_domain.partija.evolve import begin, evolve
from kingas_domain.partija.view import view_of
from kingas_server.process.serve import UVICORN_OPTIONS, bind
from kingas_server.process.worker import settle_collector
from kingas_server.routing.responses import RawResponse
from kingas_store.now import now


class Table(Aggregate):
    class Happened(Aggregate.Event):
        type: str
        data: object
        at: str

        def apply(self, table):
            # A new event has been folded by `decide` already; only a stored one comes as a dict.
            if isinstance(self.data, dict):
                event = msgspec.convert(self.data, EVENT_TYPES[self.type])
                table.state = evolve(table.state, event, self.originator_version, self.at)

    def __init__(self, partija, opened, secret, at):
        self.state = begin(
            partija, msgspec.convert(opened, PartijaOpened), msgspec.convert(secret, Secret), at
        )

    def record(self, events, at, state):
        for event in events:
            self.trigger_event(self.Happened, type=event.type, data=event, at=at)
        self.state = state


class MsgspecTranscoder(Transcoder):
    def encode(self, obj):
        return msgspec.json.encode(obj)

    def decode(self, data):
        return msgspec.json.decode(data)


class Tables(Application):
    def __init__(self, database_url, *, cached):
        url = urlsplit(database_url)
        where = {"DBNAME": url.path[1:], "HOST": url.hostname, "PORT": url.port, "USER": url.username}
        settings = {f"POSTGRES_{name}": str(value) for name, value in where.items()} | {
            "POSTGRES_PASSWORD": url.password,
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_ENABLE_DB_FUNCTIONS": "y",
        }
        if cached:
            settings |= {
                "AGGREGATE_CACHE_MAXSIZE": "5000",
                "AGGREGATE_CACHE_FASTFORWARD": "n",
                "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
            }
        super().__init__(settings)

    def construct_transcoder(self):
        return MsgspecTranscoder()

    def store(self, partija):
        """Store an `OfflinePartija` as far as it has been played, one event for each of ours."""
        first, *rest = partija.log
        table = Table(partija.state.id, *msgspec.to_builtins([first.data, partija.state.secret]), first.at)
        table.record([envelope.data for envelope in rest], partija.at, partija.state)
        self.save(table)
        return table.id

    def move(self, table_id, request):
        table, at = self.repository.get(table_id), now()
        seat = table.state.deal.to_move
        decision = decide(table.state, MakeMove(request.turn, seat, request.move), table.version, at)
        table.record([fact.event for fact in decision.facts], at, decision.state)
        self.save(table)
        return MoveAnswer(
            request.turn, table.version, "", False, view_of(table.state, Head(table.version), {}, seat)
        )


def main():
    tables, decode = Tables(sys.argv[1], cached=True), msgspec.json.Decoder(MoveRequest).decode

    # Bare uvicorn and no framework. It blocks rather than use threads.
    async def app(scope, receive, send):
        answer = tables.move(UUID(scope["path"].split("/")[3]), decode((await receive())["body"]))
        await RawResponse(msgspec.json.encode(answer))(scope, receive, send)

    settle_collector()
    options = UVICORN_OPTIONS | {"http": "httptools", "lifespan": "off"}
    uvicorn.Server(uvicorn.Config(app, **options)).run([bind("127.0.0.1", int(sys.argv[2]))])


if __name__ == "__main__":
    # Stored events name their class by module, which must not be __main__.
    import tests.bench.peers.eventsourced as module

    module.main()
