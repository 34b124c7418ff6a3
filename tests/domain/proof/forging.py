"""Records of offline partijas, and a forger who holds the signing key. It hashes with code of its own."""

import copy
import hashlib
import json

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from kingas_domain import read_record, verify

PRIVATE = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
KEY = PRIVATE.public_key().public_bytes_raw().hex()
NAMES = {"a": "Ona", "b": "Žilvinas", "c": "李", "d": "Jonas"}


def jcs(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha(value):
    return hashlib.sha256(jcs(value)).hexdigest()


def receipt_for(event, private=PRIVATE):
    members = {name: event[name] for name in ("stream", "seq", "hash", "at")}
    members["key"] = private.public_key().public_bytes_raw().hex()
    return members | {"signature": private.sign(b"kingas-receipt/1\n" + jcs(members)).hex()}


def record_of(partija, *, every_secret=False):
    """The record that an arbiter would get; with `every_secret`, also what no reader ever gets."""
    events = []
    for sealed in partija.sealed:
        event = json.loads(sealed.body) | {"hash": sealed.hash}
        deal = event["data"].get("deal")
        is_open = "dispute" in event["data"] or (deal and partija.state.is_revealed(deal))
        if sealed.secret and (is_open or every_secret):
            event["secret"] = json.loads(sealed.secret)
        events.append(event)
    return {"format": "kingas-record/1", "events": events, "receipt": receipt_for(events[-1]), "names": NAMES}


def resigned(record):
    """Number, seal, chain and sign the events again."""
    prev = "0" * 64
    for seq, event in enumerate(record["events"], start=1):
        event.update(seq=seq, prev=prev)
        if "secret" in event:
            event["sealed"] = sha(event["secret"])
        event["hash"] = prev = sha({name: event[name] for name in event.keys() - {"hash", "secret"}})
    return record | {"receipt": receipt_for(record["events"][-1])}


class Forgery:
    """A copy of a record, to change at will."""

    def __init__(self, record):
        self.record = json.loads(json.dumps(record))
        self.events = self.record["events"]

    def all(self, kind, deal=None, **data):
        found, current = [], None
        for event in self.events:
            current = event["data"]["deal"] if event["type"] == "deal_started" else current
            if event["type"] == kind and deal in (None, current) and data.items() <= event["data"].items():
                found.append(event)
        return found

    def first(self, kind, deal=None, **data):
        return self.all(kind, deal, **data)[0]

    def insert_after(self, event, kind, data, **envelope):
        new = {"stream": event["stream"], "at": event["at"], "type": kind, "data": data, "sealed": None}
        self.events.insert(self.events.index(event) + 1, new := copy.deepcopy(new | envelope))
        return new

    def without_secrets(self):
        for event in self.events:
            event.pop("secret", None)
        return self

    def verdict(self, **options):
        return verdict_on(resigned(self.record), **options)


def verdict_on(record, **options):
    return verify(read_record(json.dumps(record)), **options)
