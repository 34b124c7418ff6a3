"""Ways to alter the evidence of a sound run, each with what the judge must then find."""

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


def _first(rows, text):
    return next(row for row in rows if text in row["body"])


def _answer(evidence, route):
    return next(a for a in evidence.answers if a.path.endswith(route) and a.status < 300)


def _secret(evidence, member):
    return json.loads(_first(evidence.log["secrets"], f'"{member}":')["body"])[member]


def _alter_document(evidence, table, alter):
    row = evidence.snapshots[-1][table][0]
    document = json.loads(row["document"])
    alter(document)
    row["document"] = json.dumps(document)


@found_by("log", "breaks at seq")
def an_edited_event(evidence):
    row = _first(evidence.log["events"], '"by":"player"')
    row["body"] = row["body"].replace('"by":"player"', '"by":"clock"')


@found_by("log", "is not its secret's")
def a_lost_secret(evidence):
    evidence.log["secrets"].pop()


@found_by("log", "is not its last event")
def a_lost_last_event(evidence):
    evidence.log["events"].pop()


@found_by("log", "belongs")
def a_gap_in_the_feed(evidence):
    evidence.log["feed"].pop(5)


@found_by("log", "out of order")
def an_append_placed_twice(evidence):
    feed = evidence.log["feed"]
    feed.append(feed[-1] | {"position": len(feed) + 1})


@found_by("log", "events of")
def an_append_never_placed(evidence):
    evidence.log["feed"].pop()


@found_by("commands", 'acknowledged but not stored: ["move"')
def a_lost_move(evidence):
    evidence.log["events"].remove(_first(evidence.log["events"], '"by":"player"'))


@found_by("commands", 'stored more often than acknowledged: ["rule"')
def a_ruling_stored_twice(evidence):
    row = _first(evidence.log["events"], '"dispute_ruled"')
    evidence.log["events"].append(row | {"seq": 9999})


@found_by("commands", "a retry was answered")
def a_retry_with_another_hash(evidence):
    answer = _answer(evidence, "/moves")
    evidence.answers.append(answer._replace(reply=answer.reply | {"hash": "0" * 64}))


@found_by("leaving", "and stored")
def a_lost_absence(evidence):
    evidence.log["events"].remove(_first(evidence.log["events"], '"seat_went_away"'))


@found_by("leaving", "ended before everyone had voted")
def an_ending_that_nobody_voted_for(evidence):
    row = _first(evidence.log["events"], '"deal_scored"')
    row["body"] = row["body"].replace('"data":{', '"data":{"cause":"vote",')


@found_by("leaving", "wrong about the moves made for")
def a_move_that_a_player_was_not_told_of(evidence):
    seen = next(seen for seen in evidence.sightings if seen.missed)
    evidence.sightings.append(seen._replace(missed=seen.missed[1:]))


@found_by("answers", "was answered 500")
def a_server_error(evidence):
    evidence.answers.append(_answer(evidence, "/moves")._replace(request=-1, status=500, reply={}))


@found_by("answers", "was answered 409")
def a_retry_that_is_refused(evidence):
    evidence.answers.append(_answer(evidence, "/moves")._replace(status=409, reply={"code": "stale_turn"}))


@found_by("answers", "had been acknowledged")
def a_stale_view(evidence):
    evidence.sightings.append(evidence.sightings[0]._replace(due=evidence.sightings[0].seq + 1))


@found_by("answers", "of no stored event")
def a_view_of_what_was_never_committed(evidence):
    evidence.sightings.append(evidence.sightings[0]._replace(hash="0" * 64))


@found_by("answers", "a failure of its own")
def an_error_in_a_log(evidence):
    evidence.logs["node a"] += '{"level":"error","logger":"kingas.node"}\n'


@found_by("subscribers", "got seq 5 where 4 was due")
def a_gap_in_a_stream(evidence):
    evidence.subscriptions[0].events.pop(3)


@found_by("subscribers", "got seq 3 where 4 was due")
def a_repeat_in_a_stream(evidence):
    events = evidence.subscriptions[0].events
    events.insert(3, events[2])


@found_by("subscribers", "never got")
def a_stream_that_stops_short(evidence):
    evidence.subscriptions[0].events.pop()


@found_by("projections", "scoreboards at")
def a_wrong_sheet_that_a_rebuild_then_mended(evidence):
    evidence.snapshots[0]["scoreboards"].pop()


@found_by("projections", "scoreboard_members at")
def a_lost_member(evidence):
    evidence.snapshots[-1]["scoreboard_members"].pop()


@found_by("projections", "standings at")
def a_wrong_count(evidence):
    _alter_document(evidence, "standings", lambda standing: standing["overall"].update(wins=-1))


@found_by("projections", "ratings at")
def a_wrong_rating(evidence):
    _alter_document(evidence, "ratings", lambda skill: skill.update(mu=skill["mu"] + 0.001))


@found_by("projections", "dispute_queue at")
def a_lost_dispute(evidence):
    evidence.snapshots[-1]["dispute_queue"].pop()


@found_by("projections", "ledger_entries at")
def a_wrong_posting(evidence):
    evidence.snapshots[-1]["ledger_postings"][0]["amount"] += 1


@found_by("projections", "ledger_balances at")
def a_wrong_balance(evidence):
    evidence.snapshots[-1]["ledger_balances"][0]["amount"] += 1


@found_by("projections", "ends at")
def a_projection_left_behind(evidence):
    evidence.snapshots[-1]["checkpoints"][0]["position"] -= 1


@found_by("projections", "stopped")
def a_stopped_projection(evidence):
    evidence.snapshots[0]["checkpoints"][0]["stopped"] = "cannot go on"


@found_by("secrecy", "the view of")
def a_hand_passed_off_as_the_previous_deal(evidence):
    seen = next(seen for seen in evidence.sightings if seen.cards and not seen.previous_cards)
    evidence.sightings.append(seen._replace(previous_cards=seen.cards))


@found_by("secrecy", "the answer to")
def a_seed_in_an_answer(evidence):
    _answer(evidence, "/moves").reply["detail"] = _secret(evidence, "seeds")[12]


@found_by("secrecy", "a command to Redis")
def hands_beside_the_envelopes_in_redis(evidence):
    evidence.redis.append(json.dumps(_secret(evidence, "hands")))


@found_by("secrecy", "in Redis holds")
def hands_inside_an_envelope_in_redis(evidence):
    sent = next(argument for argument in evidence.redis if '"counts":' in argument)
    evidence.redis.append(
        sent.replace('"counts":', f'"hands":{json.dumps(_secret(evidence, "hands"))},"counts":')
    )


@found_by("secrecy", "the log of Postgres")
def a_card_in_a_log(evidence):
    evidence.logs["Postgres"] += "DETAIL: Failing row contains (KH).\n"


@found_by("secrecy", "the log of node b")
def a_token_in_a_log(evidence):
    evidence.logs["node b"] += f"Bearer {max(evidence.credentials)}\n"


@found_by("recovery", "in vain")
def a_wait_in_vain(evidence):
    evidence.stalls.append("waited 60 s in vain for the projections")


@found_by("audit", "status 1")
def an_audit_that_fails(evidence):
    evidence.audit = (1, "Not sound")
