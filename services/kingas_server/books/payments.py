"""Recording, confirming, reversing and reading payments."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from msgspec.structs import replace

from kingas_client.wire.books import LedgerPage, NewPayment, Payment, PaymentReversal
from kingas_domain.books.payments import (
    HOUSE,
    ClubPaymentRecorded,
    ConfirmPayment,
    PaymentCommand,
    PaymentRecorded,
    PaymentState,
    ReversePayment,
    record_payment,
    require_room,
)
from kingas_domain.books.references import references_in, statement_named
from kingas_domain.books.statements.contents import OrderedTransfer, statement_id
from kingas_domain.books.statements.stream import PayTransfer, StatementState
from kingas_domain.canonical import digest
from kingas_domain.club.decide import check_currency
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Signed
from kingas_domain.settlement.currencies import read_currency, show_amount
from kingas_domain.timestamps import FIRST_DAY, Timestamp, latest_day
from kingas_projections.ledger.balances import balances_of
from kingas_projections.ledger.debts import debt_between
from kingas_projections.ledger.entries import Cut, Selection, list_entries, pages_of_entries
from kingas_projections.progress import caught_up, progress
from kingas_server import policy
from kingas_server.accounts.players import find_player
from kingas_server.books.instalments import Instalments
from kingas_server.books.ledger import CATCH_UP_S, Ledger
from kingas_server.books.periods import Periods
from kingas_server.clubs.access import Clubs
from kingas_server.clubs.signatures import Signatures
from kingas_server.core.callers import Caller
from kingas_server.core.dates import require_recent
from kingas_server.core.errors import Forbidden, Malformed
from kingas_server.core.freshness import require_caught_up
from kingas_server.core.paging import Paging, in_parts
from kingas_store.errors import NotFound, Unavailable
from kingas_store.idempotency import IdempotencyKey
from kingas_store.loader import Snapshot
from kingas_store.now import now
from kingas_store.streams import Opening, Streams
from kingas_store.writer import Also, Draft

# Even if so many appends are all payments of the largest amount, they use half the room above the limit.
MOST_UNBOOKED = 4000


@dataclass(frozen=True)
class Payments:
    streams: Streams[PaymentState, PaymentCommand]
    clubs: Clubs
    ledger: Ledger
    periods: Periods
    instalments: Instalments

    async def record(self, caller: Caller, new: NewPayment, key: IdempotencyKey | None) -> Payment:
        club = await self.ledger.club_for(caller, new.club)
        is_own_receipt = club is None and caller.id == new.to

        async def prepare() -> Opening:
            if new.paid_on and new.paid_on >= FIRST_DAY:
                require_recent("paid_on", new.paid_on, new.insist)
            id = await self._receipt_id(new) if is_own_receipt else _payment_id(secrets.token_hex(16))
            return await self.prepare(caller, club, new, id)

        return await self._view(await self.streams.start_together(prepare, key=key, author=caller.id))

    async def prepare(self, caller: Caller, club: Club | None, new: NewPayment, id: str) -> Opening:
        """The caller's right is checked again in the transaction that stores the payment."""
        is_of_a_transfer = bool(club and _references(club.id, new))

        def check(club: Club | None) -> None:
            policy.money.record_payment(caller, club, new.to, is_of_a_transfer=is_of_a_transfer)

        check(club)
        return await self._opening(caller, club, new, id, self.clubs.provided(new.club, check))

    async def get(self, caller: Caller, payment: str) -> Payment:
        return (await self._views([(await self._readable(caller, payment))[0]]))[0]

    async def confirm(self, caller: Caller, payment: str, signed: Signed | None) -> Payment:
        state, _ = await self._readable(caller, payment)
        policy.money.confirm_payment(caller, state)
        command = ConfirmPayment(caller.id, caller.via, signed)
        vet = Signatures(self.streams, self.clubs, self.ledger.identities).of(caller)
        return await self._view(await self.streams.execute(payment, lambda *_: [command], vet=vet))

    async def reverse(self, caller: Caller, payment: str, reason: str, key: IdempotencyKey | None) -> Payment:
        state = (await self.streams.current(payment)).state
        club, paid = await self.ledger.club_for(caller, state.club), state.paid
        policy.money.reverse_payment(caller, club, state)
        if state.reversed_by is None:
            await self._require_room(club, paid.to, paid.payer, paid.amount, paid.currency)

        def plan(latest: PaymentState, at: Timestamp) -> list[PaymentCommand]:
            nonlocal state
            policy.money.reverse_payment(caller, club, state := latest)
            return [ReversePayment(caller.id, reason, caller.via)]

        still = self.clubs.provided(
            state.club, lambda club: policy.money.reverse_payment(caller, club, state)
        )
        return await self._view(
            await self.streams.execute(payment, plan, key=key, author=caller.id, also=still)
        )

    async def restore(self, caller: Caller, payment: str, key: IdempotencyKey | None) -> Payment:
        """The payer undoes the reversal of a confirmed payment, less what has been recorded in its place."""
        state, club = await self._readable(caller, payment)
        policy.money.restore_payment(caller, state)
        paid, id = state.paid, _restoration_id(payment)

        async def prepare() -> Opening:
            if not state.may_be_restored or await self.streams.loader.states([id]):
                raise WrongMoment(
                    "not_restorable", "A confirmed payment that somebody has reversed can be restored, once."
                )
            amount = paid.amount - await self._paid_since_reversal(club, state)
            if amount <= 0:
                raise WrongMoment("already_paid", "The payment has been recorded again since its reversal.")
            day = date.fromisoformat(paid.paid_on) if paid.paid_on else None
            new = NewPayment(paid.payer, paid.to, amount, paid.currency, day, club=state.club)
            return await self._opening(caller, club, new, id, None, restores=payment)

        return await self._view(await self.streams.start_together(prepare, key=key, author=caller.id))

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
        states = await self.streams.loader.states([entry.source.stream for entry in page])
        return LedgerPage(await self._views(states), cursor, behind_s)

    async def _readable(self, caller: Caller, payment: str) -> tuple[PaymentState, Club | None]:
        state = (await self.streams.current(payment)).state
        club = await self.ledger.club_for(caller, state.club)
        if not policy.money.may_see_between(caller, club, state.paid.payer, state.paid.to):
            raise NotFound("payment")
        return state, club

    async def _receipt_id(self, new: NewPayment) -> str:
        """For a payee's own record in the server's book. It follows from the debt, so of two that race one fails."""
        await require_caught_up(self.ledger.database, "ledger")
        currency = read_currency(new.currency)
        owed, entry = await debt_between(self.ledger.book(None), new.payer, new.to, currency)
        if owed > 0:
            # A partija's result table nets its four players, so a winner may get all of their winnings from one.
            owed = max(owed, (await balances_of(self.ledger.book(None), [new.to], currency))[new.to])
        if new.amount > owed:
            most = f"{show_amount(max(0, owed), currency)} {currency}"
            raise Forbidden(f"A player may record only what they are owed. From this payer that is {most}.")
        return _payment_id(new.payer, new.to, currency, entry)

    async def _paid_since_reversal(self, club: Club | None, state: PaymentState) -> int:
        await require_caught_up(self.ledger.database, "ledger")
        paid, selection = (
            state.paid,
            Selection(state.paid.payer, since=Cut(state.reversed_at), payments_only=True),
        )
        ids = [
            it.source.stream
            async for page in pages_of_entries(self.ledger.book(club), selection)
            for it in page
        ]
        return sum(
            it.paid.amount
            for it in await self.streams.loader.states(ids)
            if (it.paid.to, it.paid.currency) == (paid.to, paid.currency)
            and not (it.reversed_by or it.paid.restores)
        )

    async def _opening(
        self,
        caller: Caller,
        club: Club | None,
        new: NewPayment,
        id: str,
        also: Also | None,
        restores: str | None = None,
    ) -> Opening:
        paid = replace(await self._checked(caller, club, new), via=caller.via, restores=restores)
        await self._require_room(club, paid.payer, paid.to, paid.amount, paid.currency)
        towards = await self._towards_a_transfer(caller, club, new, id) if club else []
        return Opening(id, record_payment(paid, new.reference), towards, also)

    async def _towards_a_transfer(self, caller: Caller, club: Club, new: NewPayment, id: str) -> list[Draft]:
        """The statement's event. It is stored with the payment, so two that race cannot both pay what is left."""
        references = _references(club.id, new)
        if references:
            snapshot, transfer = await self._named_transfer(caller, club, references)
        elif (newest := await self.periods.newest(club.id)) and (
            found := newest.state.transfer_between(new.payer, new.to)
        ):
            snapshot, transfer = newest, found
        else:
            return []
        left = (await self.instalments.left(snapshot.state))[transfer.reference]
        if references and ((transfer.payer, transfer.to) != (new.payer, new.to) or 0 < left < new.amount):
            asked = (
                f"{show_amount(left, club.currency)} {club.currency} from {transfer.payer} to {transfer.to}"
            )
            detail = f"That reference is for the remaining {asked}. Record any other payment without it."
            raise AgainstTheRules("transfer_mismatch", detail)
        if references and not left:
            raise WrongMoment("already_paid", "The transfer has been paid already.")
        command = PayTransfer(transfer.reference, id)
        return [self.periods.draft(snapshot.state.contents.id, snapshot, command)] if left else []

    async def _named_transfer(
        self, caller: Caller, club: Club, references: dict[str, int]
    ) -> tuple[Snapshot[StatementState], OrderedTransfer]:
        (reference, number), *others = references.items()
        if others:
            raise AgainstTheRules(
                "transfer_mismatch", "A payment can pay only one transfer. Record each apart."
            )
        if 1 <= number <= await self.periods.count(club.id):
            snapshot = await self.periods.current(statement_id(club.id, number))
            transfer = snapshot.state.transfer(reference)
            if transfer and policy.money.may_see_between(caller, club, transfer.payer, transfer.to):
                return snapshot, transfer
        raise AgainstTheRules("unknown_reference", "No statement has a transfer with this reference.")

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
        data = (caller.id, new.payer, new.to, new.amount, read_currency(new.currency), paid_on)
        if club is None:
            return PaymentRecorded(*data)
        check_currency(club, read_currency(new.currency))
        return ClubPaymentRecorded(*data, club.id)

    async def _require_room(self, club: Club | None, payer: str, to: str, amount: int, currency: str) -> None:
        database = self.ledger.database
        lag = next(each.lag for each in await progress(database, CATCH_UP_S) if each.projection == "ledger")
        if lag > MOST_UNBOOKED and not await caught_up(database, "ledger", within_s=CATCH_UP_S):
            raise Unavailable("The ledger is too far behind to check the balances. Send it again later.")
        require_room(await balances_of(self.ledger.book(club), (payer, to), currency), payer, to, amount)

    async def _view(self, snapshot: Snapshot[PaymentState]) -> Payment:
        return (await self._views([(await self.streams.current(snapshot.state.id)).state]))[0]

    async def _views(self, states: Sequence[PaymentState]) -> list[Payment]:
        """They come from the log, so that one is readable as soon as it is recorded."""
        names = await self.ledger.identities.names(
            {who for it in states for who in (it.paid.payer, it.paid.to)}
        )
        found = await self.ledger.log.secrets(
            [(it.id, seq) for it in states for seq in (1, it.reversed_seq) if seq]
        )
        texts = {event: secret.reference or secret.reason for event, secret in found.items()}
        restorations = await self.streams.loader.states(
            [_restoration_id(it.id) for it in states if it.may_be_restored]
        )
        hashes = await self.ledger.log.last_hashes([it.id for it in states])
        restored = {it.paid.restores for it in restorations}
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
                reversal=PaymentReversal(
                    texts.get((state.id, state.reversed_seq)), state.reversed_by, state.reversed_at
                )
                if state.reversed_by
                else None,
                club=state.club,
                confirmed_at=state.confirmed_at,
                via=state.paid.via,
                restores=state.paid.restores,
                restorable=state.may_be_restored and state.id not in restored,
                hash=hashes[state.id],
                names={account: names[account] for account in (state.paid.payer, state.paid.to)},
            )
            for state in states
        ]


def _payment_id(*seed: object) -> str:
    # The letter keeps a spreadsheet from reading an id as a number.
    return "p" + digest(list(seed))[:24]


def _restoration_id(payment: str) -> str:
    """The store refuses a second stream with one id, and so a second restoration."""
    return _payment_id("restores", payment)


def _references(club: str, new: NewPayment) -> dict[str, int]:
    """The club's own references in a payment's text, each with the number of its statement."""
    numbers = {
        reference: statement_named(club, reference) for reference in references_in(new.reference or "")
    }
    return {reference: number for reference, number in numbers.items() if number is not None}
