"""Recording, reversing and reading payments, each in a stream of its own."""

import secrets
from collections.abc import Sequence

from msgspec import MsgspecError, Struct, field
from msgspec.json import decode
from msgspec.structs import astuple

from kingas_domain.errors import AgainstTheRules, UnknownEvent, WrongMoment
from kingas_domain.money.payments import HOUSE, PaymentRecorded, PaymentReversed
from kingas_domain.partija.events import Secret
from kingas_domain.proof.chain import Fact, Head, seal
from kingas_domain.timestamps import Timestamp
from kingas_projections.feed import FeedEvent
from kingas_server.accounts.accounts import find_player
from kingas_server.errors import not_found
from kingas_server.node import Node
from kingas_store.idempotency import Made
from kingas_store.log import decode_secret
from kingas_store.now import now
from kingas_store.writer import Claim, salt

Names = dict[str, str | None]


class PaymentReversal(Struct):
    reason: str | None
    recorded_by: str
    recorded_at: Timestamp


class Payment(Struct):
    """Money that changed hands: the balance of `from` rose, and that of `to` fell."""

    id: str
    payer: str = field(name="from")
    to: str
    amount: int
    currency: str
    paid_on: str | None
    reference: str | None
    recorded_by: str
    recorded_at: Timestamp
    reversal: PaymentReversal | None
    names: Names


async def record(node: Node, paid: PaymentRecorded, reference: str | None, claim: Claim | None) -> Made:
    for member, account in (("from", paid.payer), ("to", paid.to)):
        if account != HOUSE and not await find_player(node.database, account):
            raise AgainstTheRules("unknown_account", f"`{member}` is neither a player's id nor `{HOUSE}`.")
    # The letter keeps a spreadsheet from reading an id as a number.
    payment = "p" + secrets.token_hex(12)
    events = seal(payment, Head(), now(), [Fact(paid, Secret(reference=reference))], salt)
    await node.writer.append(payment, Head(), events, kind="payment", author=paid.recorded_by, claim=claim)
    return payment, 1


async def reverse(node: Node, payment: str, by: str, reason: str, claim: Claim | None) -> Made:
    if not (log := (await _logs(node, [payment])).get(payment)):
        raise not_found("payment")
    if len(log) == 1:
        recorded = log[0][0]
        head = Head(recorded.seq, recorded.hash)
        undone = PaymentReversed(by, *astuple(recorded.read(PaymentRecorded))[1:])
        events = seal(payment, head, max(now(), recorded.at), [Fact(undone, Secret(reason=reason))], salt)
        if await node.writer.append(payment, head, events, author=by, claim=claim):
            return payment, events[-1].seq
    raise WrongMoment("already_reversed", "The payment has been reversed already.")


async def read_payments(node: Node, ids: Sequence[str]) -> list[Payment]:
    """From the log, so that one is readable as soon as it is recorded."""
    logs = await _logs(node, ids)
    payments = [_payment(logs[payment]) for payment in ids if payment in logs]
    names = await node.directory.names({account for payment in payments for account in payment.names})
    for payment in payments:
        payment.names = {account: names[account] for account in payment.names}
    return payments


def _payment(log: list[tuple[FeedEvent, Secret]]) -> Payment:
    (event, secret), *later = log
    paid = event.read(PaymentRecorded)
    reversals = (PaymentReversal(s.reason, e.read(PaymentReversed).recorded_by, e.at) for e, s in later)
    return Payment(
        id=event.stream,
        payer=paid.payer,
        to=paid.to,
        amount=paid.amount,
        currency=paid.currency,
        paid_on=paid.paid_on,
        reference=secret.reference,
        recorded_by=paid.recorded_by,
        recorded_at=event.at,
        reversal=next(reversals, None),
        names=dict.fromkeys((paid.payer, paid.to)),
    )


async def _logs(node: Node, ids: Sequence[str]) -> dict[str, list[tuple[FeedEvent, Secret]]]:
    rows = await node.database.read(
        """
        SELECT id, envelope(e.hash, e.body), (SELECT body FROM secrets WHERE stream = id AND seq = e.seq)
        FROM streams, LATERAL (SELECT * FROM events WHERE stream = id OFFSET 0) AS e
        WHERE id = ANY(%s) AND kind = 'payment' ORDER BY id, e.seq
        """,
        [list(ids)],
    )
    logs: dict[str, list[tuple[FeedEvent, Secret]]] = {}
    for payment, envelope, secret in rows:
        log, unknown = logs.setdefault(payment, []), f"Payment {payment} holds an event that cannot be read."
        try:
            event, shape = decode(envelope, type=FeedEvent), PaymentReversed if log else PaymentRecorded
            event.read(shape)
            log.append((event, decode_secret(secret or "{}")))
        except MsgspecError:
            raise UnknownEvent(unknown) from None
        if event.type != shape.type:
            raise UnknownEvent(unknown)
    return logs
