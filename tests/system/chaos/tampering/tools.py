"""The list of tamperings, and what several of them need."""

import json
import pickle
from typing import NamedTuple

from tests.system.chaos.evidence import Evidence

TAMPERINGS = []


class Tampering(NamedTuple):
    check: str
    finding: str
    change: object

    def applied_to(self, evidence) -> Evidence:
        copy = pickle.loads(pickle.dumps(evidence))
        self.change(copy)
        return copy


def found_by(check, finding):
    return lambda change: TAMPERINGS.append(Tampering(check, finding, change))


def first_row(rows, text):
    return next(row for row in rows if text in row["body"])


def alter_event(evidence, type, alter, every=False):
    """`every` is for a change that is a fault in only some of a run's events."""
    rows = [row for row in evidence.log["events"] if f'"type":"{type}"' in row["body"]]
    for row in rows if every else [rows[0]]:
        event = json.loads(row["body"])
        alter(event["data"])
        row["body"] = json.dumps(event)


def store_twice(evidence, text):
    row = first_row(evidence.log["events"], text)
    evidence.log["events"].append(row | {"seq": 9999})
    evidence.log["feed"].append(
        {"position": 10**9, "stream": row["stream"], "first_seq": 9999, "last_seq": 9999}
    )


def staked_table(evidence):
    """One at which a deal was scored."""
    opened = (row for row in evidence.log["events"] if '"commitments"' in row["body"])
    staked = {row["stream"] for row in opened if '"per_point"' in row["body"]}
    return next(
        it["stream"]
        for it in evidence.log["events"]
        if it["stream"] in staked and "deal_scored" in it["body"]
    )
