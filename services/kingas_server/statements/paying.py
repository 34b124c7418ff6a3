"""Paying a statement's transfer. The statement's stream decides, and the payment is stored in the same transaction."""

from datetime import date

from kingas_client.wire.books import NewPayment, Payment
from kingas_domain.books.payments import record_payment
from kingas_domain.books.references import references_in, statement_named
from kingas_domain.books.statements.contents import statement_id
from kingas_domain.books.statements.stream import PayTransfer
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules
from kingas_domain.settlement.currencies import show_amount
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.books import payments
from kingas_server.core.callers import Caller
from kingas_server.statements.treasury import Treasury
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log
from kingas_store.streams import Opening


async def mark_paid(
    treasury: Treasury,
    log: Log,
    identities: Identities,
    caller: Caller,
    statement: str,
    reference: str,
    paid_on: date | None,
    key: IdempotencyKey | None,
) -> Payment:
    state, club = await treasury.visible(caller, statement)
    transfer = state.transfer(reference)
    if transfer is None or not policy.money.may_see_transfer(caller, club, transfer):
        raise NotFound("transfer")
    new = NewPayment(transfer.payer, transfer.to, transfer.amount, club.currency, paid_on, reference, club.id)
    return await record(treasury, log, identities, caller, new, key)


async def record(
    treasury: Treasury,
    log: Log,
    identities: Identities,
    caller: Caller,
    new: NewPayment,
    key: IdempotencyKey | None,
) -> Payment:
    """Any payment. One whose reference is a transfer's pays that transfer."""
    if new.club is None or not _references(new.club, new):
        parts = (treasury.database, treasury.payments, treasury.clubs, log, identities)
        return await payments.record(*parts, caller, new, key)
    club = (await treasury.clubs.current(new.club)).state
    policy.money.pay_transfer(caller, club, new.to)
    recorded = await treasury.payments.start_together(
        lambda: prepare_payment(treasury, caller, club, new, payments.new_id()), key=key, author=caller.id
    )
    return (await payments.views_of(treasury.payments, log, identities, [recorded.state.id]))[0]


def _references(club: str, new: NewPayment) -> dict[str, int]:
    """The club's own references in a payment's text, each with the number of its statement."""
    numbers = {
        reference: statement_named(club, reference) for reference in references_in(new.reference or "")
    }
    return {reference: number for reference, number in numbers.items() if number is not None}


async def prepare_payment(
    treasury: Treasury, caller: Caller, club: Club, new: NewPayment, id: str
) -> Opening:
    paid = await payments.checked(treasury.database, caller, club, new)
    await payments.require_room_for(treasury.database, club, paid.payer, paid.to, paid.amount, paid.currency)
    fact, references = record_payment(paid, new.reference), _references(club.id, new)
    if not references:
        return Opening(id, fact)
    (reference, number), *others = references.items()
    if others:
        raise AgainstTheRules("transfer_mismatch", "A payment can pay only one transfer. Record each apart.")
    statement = statement_id(club.id, number)
    snapshot = (
        await treasury.statements.current(statement) if 1 <= number <= await treasury.count(club.id) else None
    )
    transfer = snapshot and snapshot.state.transfer(reference)
    if not (snapshot and transfer) or not policy.money.may_see_transfer(caller, club, transfer):
        raise AgainstTheRules("unknown_reference", "No statement has a transfer with this reference.")
    if (transfer.payer, transfer.to, transfer.amount) != (paid.payer, paid.to, paid.amount):
        asked = f"{show_amount(transfer.amount, club.currency)} {club.currency} from {transfer.payer} to {transfer.to}"
        detail = f"That reference is for {asked}. Record any other payment without it."
        raise AgainstTheRules("transfer_mismatch", detail)
    # A reversal is for ever, so one that is seen now still holds when this is stored.
    earlier = snapshot.state.payments.get(reference)
    reversed = earlier and (await treasury.payments.current(earlier)).state.reversed_by is not None
    command = PayTransfer(reference, id, earlier if reversed else None)
    return Opening(id, fact, [treasury.statements.draft(statement, snapshot, command)])
