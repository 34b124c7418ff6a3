"""Tamperings with the log, and with what clients were told and shown."""

import json

from tests.system.chaos.evidence import Restore
from tests.system.chaos.tampering.tools import alter_event, first_row, found_by, staked_table, store_twice


def _answer(evidence, route):
    return next(a for a in evidence.answers if a.path.endswith(route) and a.status < 300)


def _secret(evidence, member):
    return json.loads(first_row(evidence.log["secrets"], f'"{member}":')["body"])[member]


def _socket(evidence):
    return next(seen for seen in evidence.subscriptions if seen.over == "socket")


def _restore_with(evidence, heads):
    evidence.restores.append(Restore({}, heads, ""))


@found_by("log", "breaks at seq")
def an_edited_event(evidence):
    row = first_row(evidence.log["events"], '"by":"player"')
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
    evidence.log["events"].remove(first_row(evidence.log["events"], '"by":"player"'))


@found_by("commands", 'stored more often than acknowledged: ["rule"')
def a_ruling_stored_twice(evidence):
    store_twice(evidence, '"dispute_ruled"')


@found_by("commands", 'stored more often than acknowledged: ["member_joined"')
def a_member_who_joined_twice(evidence):
    store_twice(evidence, '"member_joined"')


@found_by("commands", 'stored more often than acknowledged: ["confirm"')
def a_sheet_confirmed_twice(evidence):
    store_twice(evidence, '"sheet_confirmed"')


@found_by("commands", 'acknowledged but not stored: ["close"')
def a_lost_statement(evidence):
    evidence.log["events"].remove(first_row(evidence.log["events"], '"statement_closed"'))


@found_by("commands", "a retry was answered")
def a_retry_with_another_hash(evidence):
    answer = _answer(evidence, "/moves")
    evidence.answers.append(answer._replace(reply=answer.reply | {"hash": "0" * 64}))


@found_by("commands", 'stored more often than acknowledged: ["confirm payment"')
def a_payment_confirmed_twice(evidence):
    store_twice(evidence, '"payment_confirmed"')


@found_by("commands", "acknowledged but not stored: /v1/statements/")
def a_lost_report(evidence):
    evidence.answers.append(
        _answer(evidence, "/payment")._replace(path="/v1/statements/s/transfers/RF/report")
    )


@found_by("commands", 'stored more often than acknowledged: ["pay"')
def a_payment_from_after_the_backup(evidence):
    evidence.log["events"].append(first_row(evidence.restores[0].lost["events"], '"payment_recorded"'))


@found_by("leaving", "and stored")
def a_lost_absence(evidence):
    evidence.log["events"][:] = [
        row for row in evidence.log["events"] if '"seat_went_away"' not in row["body"]
    ]


@found_by("leaving", "ended before everyone had voted")
def an_ending_that_nobody_voted_for(evidence):
    row = first_row(evidence.log["events"], '"deal_scored"')
    row["body"] = row["body"].replace('"data":{', '"data":{"cause":"vote",')


@found_by("leaving", "wrong about the moves made for")
def a_move_that_a_player_was_not_told_of(evidence):
    seen = next(seen for seen in evidence.sightings if seen.missed)
    evidence.sightings.append(seen._replace(missed=seen.missed[1:]))


@found_by("leaving", "during a pause")
def play_that_goes_on_before_the_last_one_is_back(evidence):
    rows = evidence.log["events"]
    kinds = [json.loads(row["body"])["type"] for row in rows]
    came_back = ["seat_came_back"] * 2
    for place in reversed(range(len(rows))):
        if kinds[place - 1 : place + 1] == came_back and kinds[place + 1 : place + 2] != came_back[:1]:
            del rows[place]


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


@found_by("answers", "was answered 200")
def a_try_without_the_right_that_succeeds(evidence):
    tried = next(answer for answer in evidence.answers if answer.deserves == "forbidden")
    evidence.answers.append(tried._replace(status=200, reply={}))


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


@found_by("secrecy", "push ")
def a_card_in_a_push(evidence):
    evidence.pushes.append((evidence.pushes[0][0] | {"card": "KH"}, 201))


@found_by("restores", "went on after a restore")
def a_staked_table_that_a_restore_left_in_play(evidence):
    _restore_with(evidence, {staked_table(evidence): 10})


@found_by("restores", "has no stake")
def a_table_without_a_stake_that_a_restore_cancelled(evidence):
    for row in (it for it in evidence.log["events"] if '"partija_cancelled"' in it["body"]):
        row["body"] = json.dumps(json.loads(row["body"]) | {"data": {"cancelled_by": "restore"}})


@found_by("restores", "no restore said")
def a_table_closed_without_a_word(evidence):
    evidence.restores.clear()
    alter_event(evidence, "partija_cancelled", lambda data: data.update(cancelled_by="restore"))


@found_by("recovery", "in vain")
def a_wait_in_vain(evidence):
    evidence.stalls.append("waited 60 s in vain for the projections")
