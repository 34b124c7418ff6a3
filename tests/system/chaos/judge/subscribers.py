"""Every subscriber got every event of its partija, once and in order."""

import json
from itertools import zip_longest


def _as_due(history, event, seat):
    hands = history.secret_of(event).get("hands")
    if hands and seat is not None and hands[seat]:
        return event | {"private": {"cards": hands[seat]}}
    return event


def check_subscribers(history, evidence):
    for seen in evidence.subscriptions:
        who = f"the {seen.over} of {seen.partija} for {seen.reader}"
        seat = history.seat_of(seen.partija, seen.reader)
        for event, got in zip_longest(history.streams[seen.partija], seen.events):
            if got is None:
                yield f"{who} never got seq {event['seq']}"
            elif event is None or got[0] != event["seq"]:
                yield f"{who} got seq {got[0]} where {event['seq'] if event else 'nothing'} was due"
            elif json.loads(got[1]) != _as_due(history, event, seat):
                yield f"{who} got another event than the stored one at seq {got[0]}"
            else:
                continue
            break
