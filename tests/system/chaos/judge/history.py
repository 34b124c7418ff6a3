"""The stored log as plain dicts, and whether it is whole."""

import json
from collections import Counter, defaultdict
from functools import cached_property
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

GENESIS = "0" * 64
MOVES = ("pack_cut", "trump_requested", "card_played", "passed")


def canonical(value):
    """RFC 8785, which for values without floats and with ASCII keys is this."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def digest(value):
    return sha256(canonical(value)).hexdigest()


def is_signature(key, signature, message):
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)
    except InvalidSignature:
        return False
    return True


def move_of(event):
    data = event["data"]
    return {
        "pack_cut": {"type": "cut", "at": data.get("at")},
        "trump_requested": data.get("request"),
        "card_played": {"type": "play", "card": data.get("card")},
        "passed": {"type": "pass"},
    }[event["type"]]


class History:
    def __init__(self, tables):
        self.tables = tables
        self.events = {
            (row["stream"], row["seq"]): json.loads(row["body"]) | {"hash": row["hash"]}
            for row in tables["events"]
        }
        self.secrets = {(row["stream"], row["seq"]): json.loads(row["body"]) for row in tables["secrets"]}
        self.streams, self.seats = defaultdict(list), defaultdict(dict)
        for (stream, _), event in sorted(self.events.items()):
            self.streams[stream].append(event)
            if event["type"] == "seat_taken":
                self.seats[stream][event["data"]["seat"]] = event["data"]["player"]
        self.feed = sorted(tables["feed"], key=lambda row: row["position"])

    def secret_of(self, event):
        return self.secrets.get((event["stream"], event["seq"]), {})

    def seat_of(self, stream, reader):
        return next(
            (seat for seat, player in self.seats[stream].items() if reader and player == reader), None
        )

    def placed(self):
        """Each event with the position of its append, in the order of the feed."""
        for row in self.feed:
            for seq in range(row["first_seq"], row["last_seq"] + 1):
                if event := self.events.get((row["stream"], seq)):
                    yield row["position"], event

    @cached_property
    def folded(self):
        """Those of `placed` that a read model can depend on. Most events are moves, on which none does."""
        return [(position, event) for position, event in self.placed() if event["type"] not in MOVES]


def check_log(history, evidence):
    heads = {row["id"]: (row["seq"], row["hash"]) for row in history.tables["streams"]}
    for stream in heads.keys() | history.streams.keys():
        seq, prev = 0, GENESIS
        for event in history.streams[stream]:
            body = {name: value for name, value in event.items() if name != "hash"}
            if (event["seq"], event["prev"], event["hash"]) != (seq + 1, prev, digest(body)):
                yield f"the chain of {stream} breaks at seq {event['seq']}"
            secret = history.secret_of(event)
            if event["sealed"] != (digest(secret) if secret else None):
                yield f"the seal of {stream} at seq {event['seq']} is not its secret's"
            seq, prev = event["seq"], event["hash"]
        if heads.get(stream) != (seq, prev):
            yield f"the head of {stream} is not its last event"
    placed = Counter()
    for position, row in enumerate(history.feed, 1):
        if row["position"] != position:
            yield f"the feed has position {row['position']} where {position} belongs"
            break
        if row["first_seq"] != placed[row["stream"]] + 1:
            yield f"the feed has {row['stream']} out of order at position {position}"
        placed[row["stream"]] = row["last_seq"]
    for stream, (seq, _) in heads.items():
        if placed[stream] != seq:
            yield f"the feed has {placed[stream]} of the {seq} events of {stream}"
