"""A restore closes every table with a stake, whose cards may have been seen, and no other."""

_ENDINGS = ("partija_settled", "partija_voided", "partija_cancelled")


def _is_by_a_restore(event):
    return "restore" in (event["data"].get("cause"), event["data"].get("cancelled_by"))


def closed_by_a_restore(history):
    return {event["stream"] for _, event in history.folded if _is_by_a_restore(event)}


def check_restores(history, evidence):
    for restore in evidence.restores:
        for stream, seq in restore.heads.items():
            events = history.streams[stream][:seq]
            is_staked = events and events[0]["type"] == "partija_opened" and events[0]["data"]["stake"]
            if is_staked and not any(event["type"] in _ENDINGS for event in reversed(events)):
                yield f"{stream} has a stake, and went on after a restore"
    for stream in closed_by_a_restore(history):
        if not history.streams[stream][0]["data"]["stake"]:
            yield f"{stream} has no stake, and was closed by a restore"
        if not any(stream in restore.said for restore in evidence.restores):
            yield f"no restore said that it closed {stream}"
