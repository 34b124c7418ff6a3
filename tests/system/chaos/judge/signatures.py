"""Each act for money by a player who has a device key is stored with that key's true signature."""

from tests.system.chaos.judge.history import MOVES, canonical, is_signature, move_of

_TERMS = ("rules", "stake", "clock", "dispute_window_s", "shuffle")


def _acts(history, stream):
    """Each event that a device can sign, with its player and what they would have signed."""
    events, seats = history.streams[stream], history.seats[stream]
    first, rows = events[0]["data"], None
    for event in events:
        data = event["data"]
        match event["type"]:
            case "sheet_entered" | "sheet_amended":
                rows = data["rows"]
            case "seat_taken":
                act = {"type": "take_seat", "player": data["player"], "entropy": data["entropy"]}
                yield event, data["player"], act | {"terms": {name: first[name] for name in _TERMS}}
            case kind if kind in MOVES and data["by"] == "player":
                act = {"type": "move", "seat": data["seat"], "turn": data["turn"], "move": move_of(event)}
                yield event, seats[data["seat"]], act
            case "vote_cast":
                yield event, seats[data["seat"]], {"type": "vote", "seat": data["seat"]}
            case "sheet_confirmed":
                act = {"type": "confirm_sheet", "player": data["player"], "rows": rows}
                yield event, data["by"], act | {name: first[name] for name in ("players", "stake")}
            case "payment_confirmed":
                act = {name: first[name] for name in ("from", "to", "amount", "currency")}
                yield event, data["by"], act | {"type": "confirm_payment"}


def check_signatures(history, evidence):
    for stream, events in history.streams.items():
        if not events or not (events[0]["data"].get("stake") or "amount" in events[0]["data"]):
            continue
        seqs, used = {event["hash"]: event["seq"] for event in events}, set()
        for event, player, act in _acts(history, stream):
            signed, key = event["data"].get("signed"), evidence.device_keys.get(player)
            place = f"{event['type']} at seq {event['seq']} of {stream}"
            if (signed and signed["key"]) != key:
                yield f"{place} is not signed by its player's device"
            elif signed:
                message = b"kingas-act/1\n" + canonical(
                    {"stream": stream, "seen": signed["seen"], "act": act}
                )
                if not is_signature(key, signed["signature"], message):
                    yield f"{place} has a false signature"
                if seqs.get(signed["seen"], event["seq"]) >= event["seq"] or signed["signature"] in used:
                    yield f"{place} has a signature that was made for another place"
                used.add(signed["signature"])
