"""Every notice that the log calls for reached the webhook at least once, signed, and always under one id.

Those that need a person also reached their phone.
"""

import hmac
import json
from base64 import b64decode, b64encode
from collections import Counter

from tests.system.chaos.judge.history import MOVES

_FOR_ALL = ("partija_started", "partija_settled", "partija_voided", "dispute_opened", "dispute_ruled")
# Who is told of the others depends on the state when the notifier gets to them. They must still be delivered.
_FROM_THE_LOG = (*_FOR_ALL, "marked_away", "rematch_offered", "vote_cast", "payment_due")
_OF_PAYMENTS = {
    "payment_recorded": "payment_recorded",
    "club_payment_recorded": "payment_recorded",
    "payment_reversed": "payment_reversed",
}
_FROM_THE_LOG += tuple(_OF_PAYMENTS)
_ALWAYS_PUSHED = (*_OF_PAYMENTS, "partija_voided", "dispute_ruled", "marked_away")
_NEVER_PUSHED = ("partija_started", "partija_settled", "vote_cast", "rematch_offered")


def _due(history):
    """The type, the player, the time, the stream and the dispute or reference of each."""
    for (stream, _), event in history.events.items():
        kind, data, first = event["type"], event["data"], history.streams[stream][0]["data"]
        players = first.get("players") or history.seats[stream].values()
        if kind in _FOR_ALL:
            told = [(kind, player, data.get("dispute")) for player in players]
        elif kind == "seat_went_away" and data["marked_by"] != data["seat"]:
            told = [("marked_away", history.seats[stream][data["seat"]], None)]
        elif kind == "vote_cast":
            told = [(kind, it, None) for it in players if it != history.seats[stream][data["seat"]]]
        elif kind == "seats_reserved":
            told = [("rematch_offered", it, None) for it in data["players"] if it != first["opened_by"]]
        elif kind == "statement_closed":
            told = [("payment_due", it["from"], it["reference"]) for it in data["contents"]["transfers"]]
        elif kind in _OF_PAYMENTS:
            # Every player here acts through the frontend, and so is told even of their own payments.
            told = [(_OF_PAYMENTS[kind], data[party], None) for party in ("from", "to")]
        else:
            continue
        for notice, player, detail in told:
            if player not in (None, "house"):
                yield notice, player, event["at"], stream, detail


def _occasion(notice):
    stream = notice["partija"] or notice["sheet"] or notice["statement"] or notice["payment"]
    return notice["type"], notice["player"], notice["at"], stream, notice["dispute"] or notice["reference"]


def _is_signed(headers, body, secret):
    content = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{body}".encode()
    signature = hmac.digest(b64decode(secret.removeprefix("whsec_")), content, "sha256")
    return headers["webhook-signature"] == f"v1,{b64encode(signature).decode()}"


def check_notices(history, evidence):
    sent, accepted = {}, set()
    for headers, body, status in evidence.deliveries:
        notice, id = json.loads(body), headers["webhook-id"]
        if not _is_signed(headers, body, evidence.webhook_secret):
            yield f"a delivery of notice {id} has a wrong signature"
        if sent.setdefault(id, notice) != notice or notice["id"] != id:
            yield f"the id {id} was given to two notices"
        if status == 204:
            accepted.add(id)
    due = Counter(_due(history))
    for occasion in Counter(_occasion(it) for it in sent.values() if it["type"] in _FROM_THE_LOG) - due:
        yield f"{occasion} came under more ids than the log calls for"
    for occasion in due - Counter(_occasion(sent[id]) for id in accepted):
        yield f"{occasion} was never delivered"
    # A club's guests are not the frontend's players.
    heard = {str(row["id"]) for row in history.tables["notices"] if row["reader"].startswith("frontend:")}
    for id in heard - accepted:
        yield f"notice {id} is stored, but was never delivered"
    movers = {
        (stream, event["data"]["turn"]): history.seats[stream][event["data"]["seat"]]
        for (stream, _), event in history.events.items()
        if event["type"] in MOVES
    }
    for id, it in sent.items():
        if (
            it["type"] == "your_turn"
            and movers.get((it["partija"], it["turn"]), it["player"]) != it["player"]
        ):
            yield f"notice {id} gives a turn to the wrong player"


def check_pushes(history, evidence):
    rows = (row for row in history.tables["notices"] if row["reader"] == evidence.phone_owner)
    stored = {str(row["id"]): json.loads(row["body"]) for row in rows}
    for notice, _ in evidence.pushes:
        # A turn's notice is deleted when the turn is over.
        is_turn = (notice["type"], notice["player"]) == ("your_turn", evidence.phone_owner)
        if not is_turn and stored.get(notice["id"]) != notice:
            yield f"push {notice['id']} is no notice of the phone's owner"
        if notice["type"] in _NEVER_PUSHED:
            yield f"push {notice['id']} makes a phone ring for {notice['type']}"
    pushed = {notice["id"]: _occasion(notice) for notice, status in evidence.pushes if status == 201}
    due = Counter(it for it in _due(history) if it[0] in _ALWAYS_PUSHED and it[1] == evidence.phone_owner)
    for occasion in due - Counter(pushed.values()):
        yield f"{occasion} was never pushed"
