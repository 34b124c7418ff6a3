"""Tamperings with statements, consent, signatures and trees."""

import json

from tests.system.chaos.evidence import Head
from tests.system.chaos.tampering.tools import alter_event, first_row, found_by, staked_table, store_twice


def _add_a_line(column):
    line = dict.fromkeys(("opening", "closing", "due"), 0) | {"account": "nobody", column: 1}
    return lambda data: data["contents"]["balances"].append(line)


def _alter_signed(evidence, alter):
    row = first_row(evidence.log["events"], '"signed":')
    event = json.loads(row["body"])
    alter(event["data"], event)
    row["body"] = json.dumps(event)


@found_by("audit", "status 1")
def an_audit_that_fails(evidence):
    evidence.audits[-1] = (1, "Not sound")


@found_by("statements", "rests on a checkpoint")
def a_statement_of_another_book(evidence):
    alter_event(
        evidence, "statement_closed", lambda data: data["contents"]["checkpoint"].update(hash="1" * 64)
    )


@found_by("statements", "does not open as")
def a_debt_from_nowhere(evidence):
    alter_event(evidence, "statement_closed", _add_a_line("opening"))


@found_by("statements", "closes with")
def a_wrong_closing_balance(evidence):
    alter_event(evidence, "statement_closed", _add_a_line("closing"))


@found_by("statements", "do not clear")
def a_debt_without_a_transfer(evidence):
    alter_event(evidence, "statement_closed", _add_a_line("due"))


@found_by("statements", "is not carried over")
def two_statements_open_at_once(evidence):
    evidence.log["events"].remove(first_row(evidence.log["events"], '"statement_carried_over"'))


@found_by("statements", "without its payment")
def a_transfer_paid_with_nothing(evidence):
    alter_event(evidence, "transfer_paid", lambda data: data.update(payment="none"))


@found_by("statements", "asks again")
def a_payment_that_the_next_statement_missed(evidence):
    row = first_row(evidence.log["events"], '"statement_carried_over"')
    paid = json.loads(row["body"]) | {
        "type": "transfer_paid",
        "data": {"payment": "missed", "reference": "RF"},
    }
    evidence.log["events"].append(row | {"seq": 9999, "body": json.dumps(paid)})


@found_by("statements", "paid twice")
def a_transfer_paid_twice(evidence):
    rows = evidence.log["events"]
    rows[:] = [row for row in rows if '"payment_reversed"' not in row["body"]]
    store_twice(evidence, '"transfer_paid"')


@found_by("statements", "above their debt")
def a_transfer_passed_through_a_third_member(evidence):
    for row in (it for it in evidence.log["events"] if '"statement_closed"' in it["body"]):
        event = json.loads(row["body"])
        for transfer in event["data"]["contents"]["transfers"][:1]:
            event["data"]["contents"]["transfers"].append(transfer | {"from": "puppet"})
            transfer["to"] = "puppet"
        row["body"] = json.dumps(event)


@found_by("consent", "payment_recorded at seq 1")
def a_payment_recorded_by_its_payer(evidence):
    alter_event(
        evidence, "club_payment_recorded", lambda data: data.update(recorded_by=data["from"]), every=True
    )


@found_by("consent", "payment_recorded at seq 1")
def a_restoration_of_nothing(evidence):
    alter_event(evidence, "payment_recorded", lambda data: data.update(restores="none"))


@found_by("consent", "payment_confirmed at seq")
def a_payment_confirmed_by_the_admin(evidence):
    alter_event(evidence, "payment_confirmed", lambda data: data.update(by="admin"))


@found_by("consent", "payment_reversed at seq")
def a_payment_reversed_by_a_stranger(evidence):
    alter_event(evidence, "payment_reversed", lambda data: data.update(recorded_by="stranger"))


@found_by("consent", "dispute_ruled at seq")
def a_ruling_by_a_member_without_a_role(evidence):
    alter_event(evidence, "dispute_ruled", lambda data: data.update(ruled_by=evidence.phone_owner))


@found_by("consent", "statement_closed at seq")
def a_period_closed_by_a_member_without_a_role(evidence):
    alter_event(
        evidence, "statement_closed", lambda data: data["contents"].update(closed_by=evidence.phone_owner)
    )


@found_by("consent", "sheet_confirmed at seq")
def a_sheet_confirmed_for_somebody_else(evidence):
    alter_event(evidence, "sheet_confirmed", lambda data: data.update(by="admin"))


@found_by("consent", "before all four had confirmed")
def a_sheet_settled_by_three(evidence):
    evidence.log["events"].remove(first_row(evidence.log["events"], '"sheet_confirmed"'))


@found_by("consent", "made the first move")
def a_stake_played_for_somebody_who_never_looked(evidence):
    table = staked_table(evidence)
    row = first_row((it for it in evidence.log["events"] if it["stream"] == table), '"by":"player"')
    row["body"] = row["body"].replace('"by":"player"', '"by":"clock"')


@found_by("signatures", "is not signed by its player's device")
def a_dropped_signature(evidence):
    _alter_signed(evidence, lambda data, _: data.pop("signed"))


@found_by("signatures", "is not signed by its player's device")
def a_key_that_the_server_made_up(evidence):
    _alter_signed(evidence, lambda data, _: data["signed"].update(key=evidence.server_key))


@found_by("signatures", "has a false signature")
def a_stake_raised_after_it_was_signed(evidence):
    for row in (it for it in evidence.log["events"] if '"commitments"' in it["body"]):
        row["body"] = row["body"].replace('"per_point":', '"per_point":9')


@found_by("signatures", "made for another place")
def a_signature_used_twice(evidence):
    store_twice(evidence, '"signed":')


@found_by("trees", "is not signed by the server")
def a_head_with_another_size(evidence):
    club, note = evidence.heads[-1]
    origin, size, rest = note.split("\n", 2)
    evidence.heads.append(Head(club, f"{origin}\n{int(size) + 1}\n{rest}"))


@found_by("trees", "of another book than the stored one")
def a_payment_rewritten_under_a_signed_head(evidence):
    alter_event(evidence, "payment_recorded", lambda data: data.update(amount=data["amount"] + 1), every=True)


@found_by("trees", "is shorter than")
def a_book_that_shrank(evidence):
    evidence.heads.append(evidence.heads[0])


@found_by("trees", "the proof of consistency")
def a_proof_with_a_hash_too_few(evidence):
    next(proof for proof in evidence.proofs if proof.kind == "consistency").hashes.pop()


@found_by("trees", "the proof of inclusion")
def a_proof_of_another_entry(evidence):
    proof = next(proof for proof in evidence.proofs if proof.kind == "inclusion")
    evidence.proofs.append(proof._replace(number=proof.number % proof.size + 1))
