"""Nobody's money moved without their own act, or that of somebody who had the right."""

from collections import defaultdict
from itertools import pairwise

from tests.system.chaos.judge.history import MOVES


class Rights:
    """The roles of the staff, and those in each club as far as the log has been taken in."""

    def __init__(self, staff):
        self._staff, self._roles = staff, defaultdict(dict)

    def take(self, event):
        data = event["data"]
        match event["type"]:
            case "club_created":
                self._roles[event["stream"]][data["created_by"]] = ["owner"]
            case "roles_changed" | "member_left":
                self._roles[event["stream"]][data["player"]] = data.get("roles", [])

    def has(self, who, role, club):
        held = {self._staff.get(who), *self._roles[club].get(who, ())}
        return not held.isdisjoint({role, "owner", "admin"})


def _is_confirmed(payment):
    """Of a payment's events."""
    first = payment[0]["data"]
    own = first["recorded_by"] == first["to"] or "restores" in first
    return own or any(event["type"] == "payment_confirmed" for event in payment)


def _may_restore(history, data):
    undone = history.streams.get(data["restores"])
    return (
        undone
        and _is_confirmed(undone)
        and undone[-1]["type"] == "payment_reversed"
        and (data["recorded_by"], data["to"]) == (undone[0]["data"]["from"], undone[0]["data"]["to"])
        and data["amount"] <= undone[0]["data"]["amount"]
    )


def _had_the_right(history, rights, event):
    data, events = event["data"], history.streams[event["stream"]]
    first, club = events[0]["data"], next(filter(None, (it["data"].get("club") for it in events[:2])), None)
    players = first.get("players") or history.seats[event["stream"]].values()
    match event["type"]:
        case "payment_recorded" | "club_payment_recorded" if "restores" in data:
            return _may_restore(history, data)
        case "payment_recorded" | "club_payment_recorded":
            return data["recorded_by"] == data["to"] or rights.has(data["recorded_by"], "treasurer", club)
        case "payment_confirmed":
            return data["by"] == first["to"]
        case "payment_reversed" if "restores" in first:
            return rights.has(data["recorded_by"], "admin", None)
        case "payment_reversed":
            is_undoing = data["recorded_by"] == first["to"] and not _is_confirmed(events)
            return is_undoing or rights.has(data["recorded_by"], "treasurer", club)
        case "dispute_ruled":
            return data["ruled_by"] not in players and rights.has(data["ruled_by"], "arbiter", club)
        case "sheet_amended" if data["binding"]:
            return data["by"] not in players and rights.has(data["by"], "arbiter", club)
        case "sheet_confirmed":
            # No guest plays here, so nobody confirms for another.
            return data["by"] == data["player"] in players
        case "statement_closed":
            return rights.has(data["contents"]["closed_by"], "treasurer", data["contents"]["club"])
        case "transfer_reported":
            transfers = first["contents"]["transfers"]
            return (data["reference"], data["by"]) in ((it["reference"], it["from"]) for it in transfers)
    return True


def _check_sheet(events):
    """What is booked has been confirmed by all four, or comes straight from an arbiter."""
    agreed, players = set(), set(events[0]["data"]["players"])
    for before, event in pairwise(events):
        if event["type"] == "sheet_amended":
            agreed = set()
        elif event["type"] == "sheet_confirmed":
            agreed.add(event["data"]["player"])
        elif event["type"] == "partija_settled" and agreed != players:
            is_ruled = before["type"] == "dispute_ruled" or before["data"].get("binding")
            if not is_ruled or event["data"]["revision"] == 1:
                yield f"{event['stream']} was settled at seq {event['seq']} before all four had confirmed it"


def _check_first_moves(events):
    moved = set()
    for event in (it for it in events if it["type"] in MOVES):
        if (seat := event["data"]["seat"]) not in moved and event["data"]["by"] != "player":
            yield f"the server made the first move of seat {seat} in {event['stream']}, for a stake"
        moved.add(seat)


def check_consent(history, evidence):
    rights = Rights(evidence.staff)
    for _, event in history.folded:
        rights.take(event)
        if not _had_the_right(history, rights, event):
            yield f"{event['type']} at seq {event['seq']} of {event['stream']} is by somebody without the right"
    for events in filter(None, history.streams.values()):
        if events[0]["type"] == "sheet_entered":
            yield from _check_sheet(events)
        elif events[0]["data"].get("stake"):
            yield from _check_first_moves(events)
