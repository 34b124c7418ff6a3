"""Ways to alter the evidence of a sound run, each with what the judge must then find."""

import json
import pickle
from typing import NamedTuple

from tests.system.chaos.evidence import CatchUp, Evidence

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


def _alter_event(evidence, type, alter):
    row = _first(evidence.log["events"], f'"type":"{type}"')
    event = json.loads(row["body"])
    alter(event["data"])
    row["body"] = json.dumps(event)


def _store_twice(evidence, text):
    row = _first(evidence.log["events"], text)
    evidence.log["events"].append(row | {"seq": 9999})
    evidence.log["feed"].append(
        {"position": 10**9, "stream": row["stream"], "first_seq": 9999, "last_seq": 9999}
    )


def _socket(evidence):
    return next(seen for seen in evidence.subscriptions if seen.over == "socket")


def _delivery(evidence, type):
    return next(it for it in evidence.deliveries if f'"type":"{type}"' in it[1])


def _refuse_every_delivery_of(evidence, type):
    evidence.deliveries = [
        (*it[:2], 500) if f'"type":"{type}"' in it[1] else it for it in evidence.deliveries
    ]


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
    _store_twice(evidence, '"dispute_ruled"')


@found_by("commands", 'stored more often than acknowledged: ["member_joined"')
def a_member_who_joined_twice(evidence):
    _store_twice(evidence, '"member_joined"')


@found_by("commands", 'stored more often than acknowledged: ["confirm"')
def a_sheet_confirmed_twice(evidence):
    _store_twice(evidence, '"sheet_confirmed"')


@found_by("commands", 'acknowledged but not stored: ["close"')
def a_lost_statement(evidence):
    evidence.log["events"].remove(_first(evidence.log["events"], '"statement_closed"'))


@found_by("commands", "a retry was answered")
def a_retry_with_another_hash(evidence):
    answer = _answer(evidence, "/moves")
    evidence.answers.append(answer._replace(reply=answer.reply | {"hash": "0" * 64}))


@found_by("leaving", "and stored")
def a_lost_absence(evidence):
    evidence.log["events"][:] = [
        row for row in evidence.log["events"] if '"seat_went_away"' not in row["body"]
    ]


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


@found_by("subscribers", "got seq 3 where 4 was due")
def a_repeat_on_a_socket(evidence):
    events = _socket(evidence).events
    events.insert(3, events[2])


@found_by("subscribers", "got another event than the stored one")
def a_card_too_many_on_a_socket(evidence):
    for seen in (seen for seen in evidence.subscriptions if seen.over == "socket"):
        seen.events = [(seq, text.replace('"cards": [', '"cards": ["AS", ')) for seq, text in seen.events]


@found_by("statements", "rests on a checkpoint")
def a_statement_of_another_book(evidence):
    _alter_event(
        evidence, "statement_closed", lambda data: data["contents"]["checkpoint"].update(hash="1" * 64)
    )


def _add_a_line(column):
    line = dict.fromkeys(("opening", "closing", "due"), 0) | {"account": "nobody", column: 1}
    return lambda data: data["contents"]["balances"].append(line)


@found_by("statements", "does not open as")
def a_debt_from_nowhere(evidence):
    _alter_event(evidence, "statement_closed", _add_a_line("opening"))


@found_by("statements", "closes with")
def a_wrong_closing_balance(evidence):
    _alter_event(evidence, "statement_closed", _add_a_line("closing"))


@found_by("statements", "do not clear")
def a_debt_without_a_transfer(evidence):
    _alter_event(evidence, "statement_closed", _add_a_line("due"))


@found_by("statements", "is not carried over")
def two_statements_open_at_once(evidence):
    evidence.log["events"].remove(_first(evidence.log["events"], '"statement_carried_over"'))


@found_by("statements", "without its payment")
def a_transfer_paid_with_nothing(evidence):
    _alter_event(evidence, "transfer_paid", lambda data: data.update(payment="none"))


@found_by("statements", "asks again")
def a_payment_that_the_next_statement_missed(evidence):
    row = _first(evidence.log["events"], '"statement_carried_over"')
    paid = json.loads(row["body"]) | {
        "type": "transfer_paid",
        "data": {"payment": "missed", "reference": "RF"},
    }
    evidence.log["events"].append(row | {"seq": 9999, "body": json.dumps(paid)})


@found_by("statements", "paid twice")
def a_transfer_paid_twice(evidence):
    rows = evidence.log["events"]
    rows[:] = [row for row in rows if '"payment_reversed"' not in row["body"]]
    _store_twice(evidence, '"transfer_paid"')


@found_by("notices", "') was never delivered")
def a_notice_that_was_only_ever_refused(evidence):
    _refuse_every_delivery_of(evidence, "dispute_ruled")


@found_by("notices", "is stored, but was never delivered")
def a_notice_that_the_webhook_passed_over(evidence):
    evidence.log["notices"].append({"id": 1, "reader": "frontend:frontend"})


@found_by("notices", "more ids than")
def a_notice_sent_again_under_a_new_id(evidence):
    headers, body, status = _delivery(evidence, "partija_started")
    evidence.deliveries.append(
        (headers | {"webhook-id": "1"}, body.replace(headers["webhook-id"], "1"), status)
    )


@found_by("notices", "given to two notices")
def an_id_given_twice(evidence):
    headers, _, status = _delivery(evidence, "partija_started")
    evidence.deliveries.append((headers, _delivery(evidence, "partija_settled")[1], status))


@found_by("notices", "wrong signature")
def another_signing_secret(evidence):
    evidence.webhook_secret = "whsec_AAAA"


@found_by("notices", "to the wrong player")
def a_turn_given_to_another(evidence):
    headers, body, status = _delivery(evidence, "partija_started")
    move = json.loads(_first(evidence.log["events"], '"by":"player"')["body"])
    turn = {
        "id": "1",
        "type": "your_turn",
        "partija": move["stream"],
        "turn": move["data"]["turn"],
        "player": "x",
    }
    evidence.deliveries.append((headers | {"webhook-id": "1"}, json.dumps(json.loads(body) | turn), status))


@found_by("projections", "ledger_entries at")
def a_wrong_posting_in_a_club(evidence):
    next(row for row in evidence.snapshots[-1]["ledger_postings"] if row["book"])["amount"] += 1


@found_by("projections", "ledger_balances at")
def a_balance_in_the_wrong_club(evidence):
    next(row for row in evidence.snapshots[-1]["ledger_balances"] if row["book"])["book"] = "another"


@found_by("projections", "club_members at")
def a_lost_member_of_a_club(evidence):
    evidence.snapshots[-1]["club_members"].pop()


@found_by("projections", "club_results at")
def a_lost_result(evidence):
    evidence.snapshots[-1]["club_results"].pop()


@found_by("projections", "sheets at")
def a_paper_sheet_with_other_scores(evidence):
    _alter_document(evidence, "sheets", lambda listed: listed["sheet"]["rows"].pop())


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


@found_by("secrecy", "notice")
def an_invite_in_a_notice(evidence):
    headers, _, status = evidence.deliveries[0]
    evidence.deliveries.append((headers, _secret(evidence, "invite"), status))


@found_by("catching up", "the ledger took")
def a_ledger_that_is_slow_to_catch_up(evidence):
    evidence.catch_ups.append(CatchUp("the ledger", "a fault", 15.1))


@found_by("recovery", "in vain")
def a_wait_in_vain(evidence):
    evidence.stalls.append("waited 60 s in vain for the projections")


@found_by("audit", "status 1")
def an_audit_that_fails(evidence):
    evidence.audits[-1] = (1, "Not sound")
