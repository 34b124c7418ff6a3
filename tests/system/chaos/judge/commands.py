"""What clients were told, held against what is stored.

Clients retry until they have an answer, so the acknowledged commands and the stored ones must be the same.
"""

import json
import re
from collections import Counter

from tests.system.chaos.judge.history import MOVES, move_of
from tests.system.chaos.judge.leaving import is_leaving

# A clock or a bot moved first, a ruling ended the partija, or the seat has disputed that deal already.
FAIR_REFUSALS = {
    "moves": ("stale_turn", "not_playing"),
    "disputes": ("already_open",),
    "away": ("not_playing",),
    "ending": ("not_playing",),
    # The other treasurer closed a later period first.
    "statements": ("already_closed",),
    # Another payment between the pair has paid the transfer, or a part of it.
    "payment": ("carried_over", "already_paid", "transfer_mismatch"),
}
# A worker was killed or started without Postgres, or a node was stopped while requests waited for Postgres.
FAIR_ERRORS = re.compile(
    r"died, and is replaced|cannot go on.*(PoolTimeout|OperationalError)|graceful shutdown"
)


def _stored(history):
    """Each command in the log, in the words of `_acknowledged`."""
    ends = {(row["stream"], row["first_seq"]): row["last_seq"] for row in history.feed}
    # A rematch that no partija names is an opening that nobody asked for.
    rematches = {
        event["data"]["partija"] for event in history.events.values() if event["type"] == "rematch_offered"
    }
    for (stream, seq), event in history.events.items():
        data, secret = event["data"], history.secret_of(event)
        match event["type"]:
            case "partija_opened" if stream not in rematches:
                yield "open", stream, data["opened_by"]
            case "rematch_offered":
                yield "rematch", stream, data["partija"], history.seats[stream][data["seat"]]
            case "seat_taken" if stream in rematches:
                pass
            case "partija_cancelled":
                yield "cancel", stream
            case "seat_taken" if data["player"]:
                yield "sit", stream, data["player"]
            case "seat_taken":
                yield "bot", stream
            case kind if kind in MOVES and data["by"] == "player":
                # After an outage, a move's append may begin with the restart of its clock.
                end = ends.get((stream, seq)) or ends.get((stream, seq - 1))
                last = history.events.get((stream, end), event)
                player = history.seats[stream][data["seat"]]
                yield "move", stream, player, data["turn"], move_of(event), last["seq"], last["hash"]
            case "dispute_opened":
                yield "dispute", data["dispute"], data["opened_by"], data["deal"], secret.get("reason")
            case "dispute_ruled":
                yield "rule", data["dispute"], data["outcome"], data["scores"], secret.get("reason")
            case "payment_recorded" | "club_payment_recorded":
                money = [data[name] for name in ("from", "to", "amount")]
                yield "pay", stream, data.get("club"), *money, secret.get("reference")
            case "payment_reversed":
                yield "reverse", stream, secret.get("reason")
            case "club_created":
                yield "found", stream, data["created_by"], data["currency"]
            case "settings_changed":
                yield "settle with", stream, data["settings"]["settles_with"]
            case "member_joined" | "member_left" as kind:
                yield kind, stream, data["player"]
            case "season_named":
                yield "season", stream, seq
            case "season_removed":
                yield "remove season", stream, data["season"]
            case "sheet_entered":
                yield "sheet", stream, data["club"], data["entered_by"], data["players"], data["rows"]
            # Whoever enters or amends a sheet of their own confirms it in the same append.
            case "sheet_confirmed" if (stream, seq) in ends:
                yield "confirm", stream, data["player"], data["by"]
            case "sheet_amended":
                yield "amend", stream, data["by"], data["rows"], secret.get("reason")
            case "statement_closed":
                contents = data["contents"]
                yield "close", stream, contents["club"], contents["before"], contents["balances"]


def _acknowledged(answer):
    _, caller, method, path, body, _, reply, _ = answer
    match path.split("/")[2:]:
        case ["partijas"]:
            return "open", reply["id"], caller
        case ["partijas", stream] if method == "DELETE":
            return "cancel", stream
        case ["partijas", stream, "seats"]:
            return "sit", stream, caller
        case ["partijas", stream, "rematch"]:
            return "rematch", stream, reply["id"], caller
        case ["partijas", stream, "bots"]:
            return "bot", stream
        case ["partijas", stream, "moves"]:
            return "move", stream, caller, body["turn"], body["move"], reply["seq"], reply["hash"]
        case ["partijas" | "sheets", _, "disputes"]:
            return "dispute", reply["id"], caller, body["deal"], body["reason"]
        case ["disputes", dispute, "ruling"]:
            return "rule", dispute, body["outcome"], body.get("scores"), body["reason"]
        case ["payments"]:
            return _payment(reply["id"], body.get("club"), body)
        case ["statements", _, "transfers", reference, "payment"]:
            return _payment(reply["id"], reply["club"], reply | {"reference": reference})
        case ["clubs", club, "bank-bookings"]:
            [row] = reply["rows"]
            return (
                None
                if row["code"] in FAIR_REFUSALS["payment"]
                else _payment(row["payment"], club, body["bookings"][0])
            )
        case ["payments", payment, "reversal"]:
            return "reverse", payment, body["reason"]
        case ["clubs"]:
            return "found", reply["id"], caller, body["currency"]
        case ["clubs", club, "settings"]:
            return "settle with", club, body["settles_with"]
        case ["clubs", club, "members"]:
            return "member_joined", club, reply["player"]
        case ["clubs", club, "members", player]:
            return "member_left", club, player
        case ["clubs", club, "seasons"]:
            return "season", club, reply["id"]
        case ["clubs", club, "seasons", season]:
            return "remove season", club, int(season)
        case ["clubs", club, "sheets"]:
            return "sheet", reply["id"], club, caller, body["players"], _rows(body)
        case ["sheets", sheet, "confirmations"]:
            return "confirm", sheet, body["player"], caller
        case ["sheets", sheet, "corrections" | "void"]:
            return "amend", sheet, caller, _rows(body), body["reason"]
        case ["clubs", club, "statements"]:
            return "close", reply["id"], club, reply["before"], reply["balances"]
    raise ValueError(f"The judge does not know {method} {path}")


def _payment(id, club, fields):
    return "pay", id, club, *(fields[name] for name in ("from", "to", "amount", "reference"))


def _rows(body):
    return [body["totals"]] if "totals" in body else body.get("scores")


def _text(command):
    return json.dumps(command, sort_keys=True)


def check_commands(history, evidence):
    # A request that was sent twice under one key is one command, whatever its two answers say.
    told = {}
    for answer in evidence.answers:
        if answer.status < 300 and not is_leaving(answer):
            command = _text(_acknowledged(answer))
            if told.setdefault(answer.request, command) != command:
                yield f"a retry was answered {command}, but its first try {told[answer.request]}"
    acknowledged, stored = Counter(told.values()), Counter(map(_text, _stored(history)))
    # A bank's row that was refused, in an answer of 200.
    del acknowledged[_text(None)]
    for command in acknowledged - stored:
        yield f"acknowledged but not stored: {command}"
    for command in stored - acknowledged:
        yield f"stored more often than acknowledged: {command}"


def check_answers(history, evidence):
    accepted = {answer.request for answer in evidence.answers if answer.status < 300}
    for answer in evidence.answers:
        code, fair = answer.reply.get("code"), FAIR_REFUSALS.get(answer.path.rpartition("/")[2], ())
        if answer.status >= 300 and (
            code not in fair or (answer.request in accepted and not is_leaving(answer))
        ):
            yield f"{answer.method} {answer.path} was answered {answer.status} {code}"
    for seen in evidence.sightings:
        if history.events.get((seen.partija, seen.seq), {}).get("hash") != seen.hash:
            yield f"a view of {seen.partija} at seq {seen.seq} is of no stored event"
        if seen.seq < seen.due:
            yield f"a view of {seen.partija} was at seq {seen.seq} after {seen.due} had been acknowledged"
    for name, text in evidence.logs.items():
        for line in text.splitlines():
            if "Traceback" in line or ('"level":"error"' in line and not FAIR_ERRORS.search(line)):
                yield f"{name} logged a failure of its own: {line}"
