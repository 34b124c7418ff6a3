"""Recording, reversing and reading payments."""

import secrets
from collections.abc import Sequence

from msgspec.structs import astuple

from kingas_client.wire.books import LedgerPage, NewPayment, Payment, PaymentReversal
from kingas_domain.books.payments import (
    HOUSE,
    ClubPaymentRecorded,
    PaymentRecorded,
    PaymentState,
    ReversePayment,
    record_payment,
    require_room,
)
from kingas_domain.club.decide import check_currency
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules
from kingas_domain.settlement.currencies import read_currency
from kingas_domain.timestamps import FIRST_DAY, latest_day
from kingas_projections.ledger.balances import balances_of
from kingas_projections.ledger.entries import Selection, list_entries
from kingas_projections.progress import caught_up, progress
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.accounts.players import find_player
from kingas_server.books.ledger import CATCH_UP_S, book_of, let_ledger_catch_up
from kingas_server.clubs.access import Clubs, load_club
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging, in_parts
from kingas_store.database import Database
from kingas_store.errors import Unavailable
from kingas_store.idempotency import IdempotencyKey, earlier_append
from kingas_store.log import Log
from kingas_store.now import now
from kingas_store.streams import Streams

Payments = Streams[PaymentState, ReversePayment]

# Even if so many appends are all payments of the largest amount, they use half the room above the limit.
MOST_UNBOOKED = 4000


async def record(
    database: Database,
    payments: Payments,
    clubs: Clubs,
    log: Log,
    identities: Identities,
    caller: Caller,
    new: NewPayment,
    key: IdempotencyKey | None,
) -> Payment:
    club = await load_club(clubs, new.club)
    policy.money.record_payments(caller, club)
    paid = await checked(database, caller, club, new)
    # A repeated request moves no money, and its first copy may be what has filled the balance.
    if not (key and await earlier_append(database, key)):
        await require_room_for(database, club, paid.payer, paid.to, paid.amount, paid.currency)
    recorded = await payments.start(new_id(), record_payment(paid, new.reference), key=key, author=caller.id)
    return (await views_of(payments, log, identities, [recorded.state.id]))[0]


def new_id() -> str:
    # The letter keeps a spreadsheet from reading an id as a number.
    return "p" + secrets.token_hex(12)


async def checked(database: Database, caller: Caller, club: Club | None, new: NewPayment) -> PaymentRecorded:
    """The payment's event, if its day, its accounts and its currency suit the book."""
    if new.paid_on and not FIRST_DAY <= new.paid_on <= latest_day(now()):
        raise Malformed(f"`paid_on` must be a day from {FIRST_DAY} to today, not {new.paid_on}.")
    for member, account in (("from", new.payer), ("to", new.to)):
        if account != HOUSE and not (
            account in club.members if club else await find_player(database, account)
        ):
            whose = "member" if club else "player"
            raise AgainstTheRules("unknown_account", f"`{member}` is neither a {whose}'s id nor `{HOUSE}`.")
    paid_on = new.paid_on.isoformat() if new.paid_on else None
    paid = PaymentRecorded(caller.id, new.payer, new.to, new.amount, read_currency(new.currency), paid_on)
    if club:
        check_currency(club, paid.currency)
        paid = ClubPaymentRecorded(*astuple(paid), club=club.id)  # type: ignore[misc]
    return paid


async def reverse(
    database: Database,
    payments: Payments,
    clubs: Clubs,
    log: Log,
    identities: Identities,
    caller: Caller,
    payment: str,
    reason: str,
    key: IdempotencyKey | None,
) -> Payment:
    state = (await payments.current(payment)).state
    club = await load_club(clubs, state.club)
    policy.money.record_payments(caller, club)
    if state.reversed_by is None:
        await require_room_for(
            database, club, state.paid.to, state.paid.payer, state.paid.amount, state.paid.currency
        )
    await payments.execute(payment, lambda *_: [ReversePayment(caller.id, reason)], key=key, author=caller.id)
    return (await views_of(payments, log, identities, [payment]))[0]


async def require_room_for(
    database: Database, club: Club | None, payer: str, to: str, amount: int, currency: str
) -> None:
    lag = next(each.lag for each in await progress(database, CATCH_UP_S) if each.projection == "ledger")
    if lag > MOST_UNBOOKED and not await caught_up(database, "ledger", within_s=CATCH_UP_S):
        raise Unavailable("The ledger is too far behind to check the balances. Send it again later.")
    require_room(await balances_of(book_of(database, club), (payer, to), currency), payer, to, amount)


@in_parts
async def page_of_payments(
    database: Database,
    payments: Payments,
    log: Log,
    identities: Identities,
    caller: Caller,
    club: Club | None,
    paging: Paging,
    player: str | None,
    newest_first: bool = False,
) -> LedgerPage[Payment]:
    selection = Selection(policy.money.read_account(caller, club, player), payments_only=True)
    behind_s = await let_ledger_catch_up(database, paging.after)
    book, limit = book_of(database, club), paging.limit + 1
    if newest_first:
        upto = paging.number() - 1 if paging.after else 2**62
        found = await list_entries(book, selection, after=0, upto=upto, limit=limit, newest_first=True)
    else:
        found = await list_entries(book, selection, after=paging.number(), limit=limit)
    page, cursor = paging.split(found, lambda entry: entry.number)
    shown = await views_of(payments, log, identities, [entry.source.stream for entry in page])
    return LedgerPage(shown, cursor, behind_s)


async def views_of(payments: Payments, log: Log, identities: Identities, ids: Sequence[str]) -> list[Payment]:
    """They come from the log, so that one is readable as soon as it is recorded."""
    states = await payments.loader.states(ids)
    names = await identities.names(
        {account for state in states for account in (state.paid.payer, state.paid.to)}
    )
    found = await log.secrets([(state.id, seq) for state in states for seq in (1, 2)])
    texts = {event: secret.reference or secret.reason for event, secret in found.items()}
    return [
        Payment(
            id=state.id,
            payer=state.paid.payer,
            to=state.paid.to,
            amount=state.paid.amount,
            currency=state.paid.currency,
            paid_on=state.paid.paid_on,
            reference=texts.get((state.id, 1)),
            recorded_by=state.paid.recorded_by,
            recorded_at=state.recorded_at,
            reversal=PaymentReversal(texts.get((state.id, 2)), state.reversed_by, state.reversed_at)
            if state.reversed_by
            else None,
            club=state.club,
            names={account: names[account] for account in (state.paid.payer, state.paid.to)},
        )
        for state in states
    ]
