"""Going away and voting: what was asked is what is stored, and what is stored had the effect that the rules give it."""

from collections import Counter

from tests.system.chaos.judge.history import MOVES, move_of

_ROUTES = {
    ("PUT", "away"): "seat_went_away",
    ("DELETE", "away"): "seat_came_back",
    ("POST", "ending"): "vote_cast",
    ("DELETE", "ending"): "vote_withdrawn",
}


def _type_asked(answer):
    return _ROUTES.get((answer.method, answer.path.rpartition("/")[2]))


def is_leaving(answer):
    return _type_asked(answer) is not None


def _check_asked(history, evidence):
    """A vote lapses with the deal, so a repeated one may be stored anew, and a withdrawal may find none.

    These commands have no key, so a try that was given up may take effect after its opposite has.
    """
    asked, late, stored = Counter(), Counter(), Counter()
    for answer in {answer.request: answer for answer in evidence.answers if answer.status < 300}.values():
        if kind := _type_asked(answer):
            stream, *rest = answer.path.split("/")[3:]
            seat = int(rest[1]) if rest[0] == "seats" else history.seat_of(stream, answer.caller)
            asked[key := (stream, "partija_ended" if seat is None else kind, seat)] += 1
            late[key] += answer.unsettled
    for (stream, _), event in history.events.items():
        if event["type"] in _ROUTES.values() or event["data"].get("cause") == "admin":
            stored[stream, event["type"], event["data"].get("seat")] += 1
    for key in asked.keys() | stored.keys():
        _, kind, _ = key
        fair = (
            (kind == "vote_cast" and stored[key] > asked[key])
            or (kind == "vote_withdrawn" and stored[key] < asked[key])
            or (kind == "partija_ended" and stored[key] < asked[key])
        )
        if not (fair or asked[key] <= stored[key] <= asked[key] + late[key]):
            yield f"{key} was acknowledged {asked[key]} times, and stored {stored[key]} times"


def _check_effects(history, stream, missed_at):
    events, seats = history.streams[stream], history.seats[stream]
    people = {seat for seat, player in seats.items() if player}
    away, votes, missed, is_paused = set(), set(), [()] * 4, False
    for event, following in zip(events, [*events[1:], None], strict=True):
        kind, data, place = event["type"], event["data"], f"{stream} at seq {event['seq']}"
        # No break is as long as the notice that the first one back starts, so a pause lasts until all are back.
        if is_paused and (kind in (*MOVES, "vote_cast") or (kind == "partija_ended" and away != people)):
            yield f"{place} has {kind} during a pause"
        if kind in MOVES:
            seat, by = data["seat"], data["by"]
            if seat in away and by != ("clock" if events[0]["data"]["stake"] else "bot"):
                yield f"{place} has a move by the {by} for an away seat"
            missed[seat] = () if by == "player" else (*missed[seat], (data["turn"], move_of(event), by))
        elif kind in ("seat_went_away", "seat_came_back"):
            away ^= {data["seat"]}
            votes -= away
            is_paused = bool(away) and (is_paused or away == people)
        elif kind in ("vote_cast", "vote_withdrawn"):
            votes ^= {data["seat"]}
        elif kind == "deal_scored":
            votes = set()
        missed_at[stream, event["seq"]] = tuple(missed)
        agreed = kind in ("vote_cast", "seat_went_away") and bool(votes) and votes == people - away
        if agreed != bool(following and following["data"].get("cause") == "vote"):
            yield f"{place} {'did not end, though' if agreed else 'ended before'} everyone had voted"


def check_leaving(history, evidence):
    yield from _check_asked(history, evidence)
    missed_at = {}
    for stream in history.streams:
        yield from _check_effects(history, stream, missed_at)
    for seen in evidence.sightings:
        seat, made = history.seat_of(seen.partija, seen.reader), missed_at.get((seen.partija, seen.seq))
        if made and tuple(seen.missed) != (() if seat is None else made[seat]):
            yield f"the view of {seen.partija} at seq {seen.seq} is wrong about the moves made for {seen.reader}"
