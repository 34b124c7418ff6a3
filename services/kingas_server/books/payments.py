"""Recording, reversing and reading payments."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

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
from kingas_domain.books.references import references_in, statement_named
from kingas_domain.books.statements.contents import statement_id
from kingas_domain.books.statements.stream import PayTransfer, StatementState
from kingas_domain.club.decide import check_currency
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules
from kingas_domain.settlement.currencies import read_currency, show_amount
from kingas_domain.timestamps import FIRST_DAY, latest_day
from kingas_projections.ledger.balances import balances_of
from kingas_projections.ledger.entries import Selection, list_entries
from kingas_projections.progress import caught_up, progress
from kingas_server import policy
from kingas_server.accounts.players import find_player
from kingas_server.books.ledger import CATCH_UP_S, Ledger
from kingas_server.books.periods import Periods
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging, in_parts
from kingas_store.errors import Unavailable
from kingas_store.idempotency import IdempotencyKey
from kingas_store.now import now
from kingas_store.streams import Opening, Streams

# Even if so many appends are all payments of the largest amount, they use half the room above the limit.
MOST_UNBOOKED = 4000


@dataclass(frozen=True)
class Payments:
    streams: Streams[PaymentState, ReversePayment]
    clubs: Clubs
    ledger: Ledger
    periods: Periods

    async def record(self, caller: Caller, new: NewPayment, key: IdempotencyKey | None) -> Payment:
        """Any payment. One whose reference is a transfer's pays that transfer."""
        club = await self.clubs.load(new.club)
        if club and _references(club.id, new):
            policy.money.pay_transfer(caller, club, new.to)
        else:
            policy.money.record_payments(caller, club)
        # The letter keeps a spreadsheet from reading an id as a number.
        id = "p" + secrets.token_hex(12)
        recorded = await self.streams.start_together(
            lambda: self.prepare(caller, club, new, id), key=key, author=caller.id
        )
        return (await self._views([recorded.state.id]))[0]

    async def prepare(self, caller: Caller, club: Club | None, new: NewPayment, id: str) -> Opening:
        """A payment of a transfer is decided by the statement's stream, and stored in the same transaction."""
        paid = await self._checked(caller, club, new)
        await self._require_room(club, paid.payer, paid.to, paid.amount, paid.currency)
        fact = record_payment(paid, new.reference)
        if not (club and (references := _references(club.id, new))):
            return Opening(id, fact)
        (reference, number), *others = references.items()
        if others:
            raise AgainstTheRules(
                "transfer_mismatch", "A payment can pay only one transfer. Record each apart."
            )
        statement = statement_id(club.id, number)
        snapshot = (
            await self.periods.current(statement)
            if 1 <= number <= await self.periods.count(club.id)
            else None
        )
        transfer = snapshot and snapshot.state.transfer(reference)
        if not (snapshot and transfer) or not policy.money.may_see_transfer(caller, club, transfer):
            raise AgainstTheRules("unknown_reference", "No statement has a transfer with this reference.")
        if (transfer.payer, transfer.to, transfer.amount) != (paid.payer, paid.to, paid.amount):
            asked = f"{show_amount(transfer.amount, club.currency)} from {transfer.payer} to {transfer.to}"
            detail = f"That reference is for {asked}. Record any other payment without it."
            raise AgainstTheRules("transfer_mismatch", detail)
        # A reversal is for ever, so one that is seen now still holds when this is stored.
        earlier = snapshot.state.payments.get(reference)
        reversed = earlier and (await self.streams.current(earlier)).state.reversed_by is not None
        command = PayTransfer(reference, id, earlier if reversed else None)
        return Opening(id, fact, [self.periods.draft(statement, snapshot, command)])

    async def reverse(self, caller: Caller, payment: str, reason: str, key: IdempotencyKey | None) -> Payment:
        state = (await self.streams.current(payment)).state
        club = await self.clubs.load(state.club)
        policy.money.record_payments(caller, club)
        if state.reversed_by is None:
            await self._require_room(
                club, state.paid.to, state.paid.payer, state.paid.amount, state.paid.currency
            )
        await self.streams.execute(
            payment, lambda *_: [ReversePayment(caller.id, reason)], key=key, author=caller.id
        )
        return (await self._views([payment]))[0]

    @in_parts
    async def list_payments(
        self,
        caller: Caller,
        club: Club | None,
        paging: Paging,
        player: str | None = None,
        *,
        newest_first: bool = False,
    ) -> LedgerPage[Payment]:
        selection = Selection(policy.money.read_account(caller, club, player), payments_only=True)
        behind_s = await self.ledger.catch_up(paging.after)
        book, limit = self.ledger.book(club), paging.limit + 1
        if newest_first:
            upto = paging.number() - 1 if paging.after else 2**62
            found = await list_entries(book, selection, after=0, upto=upto, limit=limit, newest_first=True)
        else:
            found = await list_entries(book, selection, after=paging.number(), limit=limit)
        page, cursor = paging.split(found, lambda entry: entry.number)
        return LedgerPage(await self._views([entry.source.stream for entry in page]), cursor, behind_s)

    async def paid(self, statements: Sequence[StatementState]) -> frozenset[str]:
        """The references of the transfers whose payments stand."""
        references = {payment: reference for it in statements for reference, payment in it.payments.items()}
        found = await self.streams.loader.states(list(references))
        return frozenset(references[payment.id] for payment in found if payment.reversed_by is None)

    async def _checked(self, caller: Caller, club: Club | None, new: NewPayment) -> PaymentRecorded:
        """The payment's event, if its day, its accounts and its currency suit the book."""
        if new.paid_on and not FIRST_DAY <= new.paid_on <= latest_day(now()):
            raise Malformed(f"`paid_on` must be a day from {FIRST_DAY} to today, not {new.paid_on}.")
        for member, account in (("from", new.payer), ("to", new.to)):
            if account != HOUSE and not (
                account in club.members if club else await find_player(self.ledger.database, account)
            ):
                whose = "member" if club else "player"
                raise AgainstTheRules(
                    "unknown_account", f"`{member}` is neither a {whose}'s id nor `{HOUSE}`."
                )
        paid_on = new.paid_on.isoformat() if new.paid_on else None
        paid = PaymentRecorded(caller.id, new.payer, new.to, new.amount, read_currency(new.currency), paid_on)
        if club:
            check_currency(club, paid.currency)
            paid = ClubPaymentRecorded(*astuple(paid), club=club.id)  # type: ignore[misc]
        return paid

    async def _require_room(self, club: Club | None, payer: str, to: str, amount: int, currency: str) -> None:
        database = self.ledger.database
        lag = next(each.lag for each in await progress(database, CATCH_UP_S) if each.projection == "ledger")
        if lag > MOST_UNBOOKED and not await caught_up(database, "ledger", within_s=CATCH_UP_S):
            raise Unavailable("The ledger is too far behind to check the balances. Send it again later.")
        require_room(await balances_of(self.ledger.book(club), (payer, to), currency), payer, to, amount)

    async def _views(self, ids: Sequence[str]) -> list[Payment]:
        """They come from the log, so that one is readable as soon as it is recorded."""
        states = await self.streams.loader.states(ids)
        names = await self.ledger.identities.names(
            {account for state in states for account in (state.paid.payer, state.paid.to)}
        )
        found = await self.ledger.log.secrets([(state.id, seq) for state in states for seq in (1, 2)])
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


def _references(club: str, new: NewPayment) -> dict[str, int]:
    """The club's own references in a payment's text, each with the number of its statement."""
    numbers = {
        reference: statement_named(club, reference) for reference in references_in(new.reference or "")
    }
    return {reference: number for reference, number in numbers.items() if number is not None}
