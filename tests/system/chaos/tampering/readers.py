"""Tamperings with projections, notices and pushes."""

import json

from tests.system.chaos.evidence import CatchUp
from tests.system.chaos.tampering.tools import first_row, found_by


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


@found_by("catching up", "the ledger took")
def a_ledger_that_is_slow_to_catch_up(evidence):
    evidence.catch_ups.append(CatchUp("the ledger", "a fault", 15.1))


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
    move = json.loads(first_row(evidence.log["events"], '"by":"player"')["body"])
    turn = {
        "id": "1",
        "type": "your_turn",
        "partija": move["stream"],
        "turn": move["data"]["turn"],
        "player": "x",
    }
    evidence.deliveries.append((headers | {"webhook-id": "1"}, json.dumps(json.loads(body) | turn), status))


@found_by("notices", "('payment_reversed', ")
def a_reversal_that_nobody_was_told_of(evidence):
    _refuse_every_delivery_of(evidence, "payment_reversed")


@found_by("pushes", "was never pushed")
def a_push_that_was_only_ever_refused(evidence):
    id = next(notice["id"] for notice, _ in evidence.pushes if notice["type"] == "payment_recorded")
    evidence.pushes = [(notice, 500 if notice["id"] == id else status) for notice, status in evidence.pushes]


@found_by("pushes", "no notice of the phone's owner")
def a_push_of_another_players_notice(evidence):
    evidence.pushes.append((evidence.pushes[0][0] | {"player": "another"}, 201))


@found_by("pushes", "makes a phone ring")
def a_push_of_what_needs_nobody(evidence):
    evidence.pushes.append((json.loads(_delivery(evidence, "partija_settled")[1]), 201))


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
    # A short run may have had no rated partija.
    evidence.snapshots[-1]["ratings"].append({"id": evidence.phone_owner, "document": '{"mu": 25.001}'})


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


@found_by("projections", "ledger_tree at")
def a_wrong_subtree(evidence):
    evidence.snapshots[-1]["ledger_tree"][0]["hash"] = "0" * 64


@found_by("projections", "ledger_debts at")
def a_wrong_debt_between_a_pair(evidence):
    evidence.snapshots[-1]["ledger_debts"][0]["amount"] += 1
