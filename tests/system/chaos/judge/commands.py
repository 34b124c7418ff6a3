"""What clients were told, held against what is stored.

Clients retry until they have an answer, so the acknowledged commands and the stored ones must be the same.
"""

import json
import re
from collections import Counter

from tests.system.chaos.judge.history import MOVES, move_of
from tests.system.chaos.judge.leaving import is_leaving
from tests.system.chaos.judge.restores import closed_by_a_restore

# A clock or a bot moved first, a ruling ended the partija, or the seat has disputed that deal already.
FAIR_REFUSALS = {
    "moves": ("stale_turn", "not_playing"),
    "disputes": ("already_open",),
    "away": ("not_playing",),
    # A vote is signed for one deal.
    "ending": ("not_playing", "stale_signature"),
    # The other treasurer closed a later period first.
    "statements": ("already_closed",),
    # Another payment between the pair has paid the transfer, or a part of it.
    "payment": ("carried_over", "already_paid", "transfer_mismatch"),
    "report": ("carried_over", "already_paid"),
    "restoration": ("already_paid",),
}
AFTER_A_RESTORE = ("not_open", "not_playing", "already_void")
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
            case "payment_confirmed":
                yield "confirm payment", stream, data["by"]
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
    _, caller, method, path, body, _, reply, *_ = answer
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
            return _payment(reply["id"], reply["club"], reply | (body or {}) | {"reference": reference})
        case ["payments", _, "restoration"]:
            return _payment(reply["id"], reply["club"], reply)
        case ["payments", payment, "confirmation"]:
            return "confirm payment", payment, caller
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


def _is_report(answer):
    return answer.path.endswith("/report")


def _check_reports(history, evidence):
    """A report has no key and lapses with a payment, so a late copy may be stored anew."""
    stored = {
        f"/v1/statements/{stream}/transfers/{event['data']['reference']}/report"
        for (stream, _), event in history.events.items()
        if event["type"] == "transfer_reported"
    }
    asked = [answer for answer in evidence.answers if _is_report(answer)]
    for path in {answer.path for answer in asked if answer.status < 300} - stored:
        yield f"acknowledged but not stored: {path}"
    for path in stored - {answer.path for answer in asked if answer.status < 300 or answer.unsettled}:
        yield f"stored more often than acknowledged: {path}"


def _cancelled_by_a_restore(history):
    """A cancellation of such a table is answered as a repeat, and a repeated rematch opens another."""
    ends = (history.streams[stream][-1] for stream in closed_by_a_restore(history))
    return {event["stream"] for event in ends if event["type"] == "partija_cancelled"}


def check_commands(history, evidence):
    def counts(command):
        return command[0] not in ("cancel", "rematch") or cancelled.isdisjoint(command)

    # A request that was sent twice under one key is one command, whatever its two answers say.
    told, cancelled = {}, _cancelled_by_a_restore(history)
    for answer in evidence.answers:
        if answer.status >= 300 or is_leaving(answer) or _is_report(answer):
            continue
        # A bank's row may be refused in an answer of 200.
        text = _text(command := _acknowledged(answer))
        if (command is None or counts(command)) and told.setdefault(answer.request, text) != text:
            yield f"a retry was answered {text}, but its first try {told[answer.request]}"
    acknowledged, stored = Counter(told.values()), Counter(map(_text, filter(counts, _stored(history))))
    del acknowledged[_text(None)]
    for command in acknowledged - stored:
        yield f"acknowledged but not stored: {command}"
    for command in stored - acknowledged:
        yield f"stored more often than acknowledged: {command}"
    yield from _check_reports(history, evidence)


def _table_of(answer):
    return answer.path.split("/")[3].partition("-")[0] if answer.path.count("/") > 2 else None


def _check_refusals(history, evidence):
    accepted = {answer.request for answer in evidence.answers if answer.status < 300}
    closed = closed_by_a_restore(history)
    # A copy of going away or coming back that was given up may arrive at any later time.
    unsure = {_table_of(it) for it in evidence.answers if it.path.endswith("/away") and it.unsettled}
    for answer in evidence.answers:
        code, table = answer.reply.get("code"), _table_of(answer)
        if answer.deserves:
            is_fair = code == answer.deserves or (answer.deserves == "paused" and table in unsure)
        else:
            may_differ = answer.request not in accepted or is_leaving(answer) or _is_report(answer)
            is_fair = (
                answer.status < 300
                or (may_differ and code in FAIR_REFUSALS.get(answer.path.rpartition("/")[2], ()))
                or (table in unsure and code in ("seat_away", "paused"))
            )
        if not (is_fair or (table in closed and code in AFTER_A_RESTORE)):
            yield f"{answer.method} {answer.path} was answered {answer.status} {code}"


def check_answers(history, evidence):
    yield from _check_refusals(history, evidence)
    for seen in evidence.sightings:
        if history.events.get((seen.partija, seen.seq), {}).get("hash") != seen.hash:
            yield f"a view of {seen.partija} at seq {seen.seq} is of no stored event"
        if seen.seq < seen.due:
            yield f"a view of {seen.partija} was at seq {seen.seq} after {seen.due} had been acknowledged"
    for name, text in evidence.logs.items():
        for line in text.splitlines():
            if "Traceback" in line or ('"level":"error"' in line and not FAIR_ERRORS.search(line)):
                yield f"{name} logged a failure of its own: {line}"
