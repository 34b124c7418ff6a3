"""What a run leaves for the judge. Nothing here draws a conclusion."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import hiredis
import psycopg

CARD = re.compile(r"\b[AKQJT987][SHDC]\b")
# Long enough for every token, invite, salt, seed and password, and for ids and hashes too.
WORD = re.compile(r"[\w-]{22,}")
_LOG_TABLES = ("streams", "events", "secrets", "feed", "outbox", "notices")
READ_MODELS = (
    *("scoreboards", "scoreboard_members", "standing_sources", "standings", "rating_sources", "ratings"),
    *("dispute_queue", "ledger_sources", "ledger_entries", "ledger_postings", "ledger_balances"),
    *("ledger_debts", "ledger_tree"),
)
CLUBS_READ_MODELS = ("club_members", "club_results", "sheets")


class Answer(NamedTuple):
    """A request, and the answer that ended its retries. A view in the answer is kept as a `Sighting`."""

    # The same number for two answers to one command.
    request: int
    caller: str
    method: str
    path: str
    body: dict | None
    status: int
    reply: dict
    # The earlier tries that got no answer or a 503. Each may yet take effect, however late.
    unsettled: int = 0
    # For what the caller had no right to do, the code that it must be refused with.
    deserves: str | None = None


class Sighting(NamedTuple):
    """A view, cut down to what could give something away. `due` is the seq acknowledged before asking."""

    reader: str
    partija: str
    seq: int
    hash: str
    due: int
    cards: str
    previous_cards: str
    words: str
    missed: list

    @staticmethod
    def of(view, reader, due=0):
        previous = json.dumps(view["previous_deal"])
        rest = json.dumps(
            view | {"previous_deal": None, "id": None, "hash": None, "invite": None, "missed": None}
        )
        # The moves made for a seat are of earlier deals too, so they are held against the log instead.
        missed = [(made["turn"], made["move"], made["by"]) for made in view["missed"]]
        found = (CARD.findall(rest), CARD.findall(previous), WORD.findall(rest + previous))
        return Sighting(reader, view["id"], view["seq"], view["hash"], due, *map(" ".join, found), missed)


@dataclass
class Subscription:
    """The `id` and `data` of each event that one reader got, over all of its connections."""

    reader: str
    partija: str
    # `stream` or `socket`.
    over: str
    events: list[tuple[int, str]] = field(default_factory=list)
    connections: int = 0


class CatchUp(NamedTuple):
    """How long a reader took to get all that had been acknowledged, once both nodes took commands again."""

    reader: str
    after: str
    seconds: float


class Head(NamedTuple):
    """The signed head of a club's book, or under None of the server's."""

    club: str | None
    note: str


class Proof(NamedTuple):
    """Of the `inclusion` of an entry, or of `consistency` with an earlier size."""

    club: str | None
    kind: str
    number: int
    size: int
    hashes: list[str]


class Restore(NamedTuple):
    # The streams that changed after the backup, as they were when the database was lost.
    lost: dict
    # The last seq of each stream when `kingas restore` had ended, and what that command said.
    heads: dict[str, int]
    said: str


@dataclass
class Evidence:
    answers: list[Answer] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    subscriptions: list[Subscription] = field(default_factory=list)
    moves_by_socket: int = 0
    # The headers and the body of each request to the webhook, and the status that it was answered with.
    deliveries: list[tuple[dict, str, int]] = field(default_factory=list)
    webhook_secret: str = ""
    # The decrypted notice of each push, and the status that it was answered with. One player has the phone.
    pushes: list[tuple[dict, int]] = field(default_factory=list)
    phone_owner: str = ""
    # Public keys: the server's, and by player those of the devices.
    server_key: str = ""
    device_keys: dict[str, str] = field(default_factory=dict)
    # The role of each key that is no player's.
    staff: dict[str, str] = field(default_factory=dict)
    heads: list[Head] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)
    restores: list[Restore] = field(default_factory=list)
    catch_ups: list[CatchUp] = field(default_factory=list)
    # The payments whose amounts were altered on their way into Redis.
    forged: list[str] = field(default_factory=list)
    # Every argument of every command sent to Redis, so a flush hides nothing.
    redis: list[str] = field(default_factory=list)
    logs: dict[str, str] = field(default_factory=dict)
    credentials: set[str] = field(default_factory=set)
    # The read models before each rebuild, which would mend them, and at the end.
    snapshots: list[dict] = field(default_factory=list)
    log: dict = field(default_factory=dict)
    # The exit status and output of `kingas audit`, for the server's book and each club's.
    audits: list[tuple[int, str]] = field(default_factory=list)
    # What the simulator waited for in vain, and processes that ended unasked.
    stalls: list[str] = field(default_factory=list)

    def tap_redis(self):
        reader = hiredis.Reader(encoding="utf-8", errors="replace")

        def look(chunk):
            reader.feed(chunk)
            while (command := reader.gets()) is not False:
                self.redis.extend(command)

        return look


def _read_tables(database_url, wanted, where="true", values=None):
    """Rows by table, all as of one moment."""
    with psycopg.connect(database_url) as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        names = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        tables = defaultdict(list)
        for name in sorted(name for (name,) in names if wanted(name)):
            rows = connection.execute(f"SELECT row_to_json(t) FROM {name} t WHERE {where} ORDER BY t", values)
            tables[name] = [row for (row,) in rows]
        return tables


def read_log(database_url):
    return _read_tables(database_url, lambda name: name in _LOG_TABLES)


def read_streams(database_url, streams):
    return _read_tables(
        database_url, lambda name: name in ("events", "secrets"), "stream = ANY(%s)", [streams]
    )


def read_models(database_url):
    """The tables of every projection, and `checkpoints`."""
    return _read_tables(database_url, lambda name: name in ("checkpoints", *READ_MODELS, *CLUBS_READ_MODELS))
