"""Booking bank rows as payments.

A row's payment has an id that follows from the row, so the event store itself refuses to book one twice.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kingas_client.wire.banks import BookedRow, BookedRows, NewBankBooking
from kingas_client.wire.books import NewPayment
from kingas_domain.books.bank_check import Recorded
from kingas_domain.canonical import digest
from kingas_domain.club.state import Club
from kingas_domain.errors import Refusal, WrongMoment
from kingas_server import policy
from kingas_server.books.payments import Payments
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.statements.bank_preview import FACTS_LENGTH, History, Key, spare_slots
from kingas_store.database import Connection, Database
from kingas_store.errors import Unavailable
from kingas_store.shares import in_slices
from kingas_store.streams import Opening


def _payment_id(club: str, fingerprint: str, attempt: int | str) -> str:
    return "p" + digest([club, f"{fingerprint}-{attempt}"])[:24]


def _outdated() -> WrongMoment:
    return WrongMoment(
        "preview_outdated", "An equal row has been booked since this preview. Upload it again."
    )


@dataclass(frozen=True)
class BankBookings:
    database: Database
    clubs: Clubs
    payments: Payments

    async def book(self, caller: Caller, club_id: str, bookings: Sequence[NewBankBooking]) -> BookedRows:
        """Each row stands alone, so a request that was cut short is simply sent again."""
        club = (await self.clubs.current(club_id)).state
        policy.money.keep_books(caller, club)
        policy.players.bind_money(caller)
        return BookedRows([await self._book(caller, club, booking) for booking in bookings])

    async def slots(
        self, club: str, counts: Mapping[str, int]
    ) -> tuple[dict[str, list[str]], dict[str, History]]:
        """The fingerprints that rows of these facts may have, and the histories of those that were ever booked."""
        stored, numbers = defaultdict[str, list[str]](list), {}
        for facts, fingerprint, numbering, number in await self.database.read(
            "SELECT facts, fingerprint, numbering, number FROM bank_bookings WHERE club = %s AND facts = ANY(%s)",
            [club, [facts[:FACTS_LENGTH] for facts in counts]],
        ):
            stored[facts].append(fingerprint)
            numbers[fingerprint] = (numbering, number)
        slots = dict(
            await in_slices(
                (facts, spare_slots(facts, count, sorted(stored.get(facts[:FACTS_LENGTH], ()))))
                for facts, count in counts.items()
            )
        )
        histories = await self._histories(club, [slot for each in slots.values() for slot in each])
        return slots, {slot: it._replace(number=numbers.get(slot)) for slot, it in histories.items()}

    async def by_hand(self, payments: Sequence[Recorded]) -> list[Recorded]:
        """Those that were booked from no bank row."""
        query = "SELECT payment FROM bank_bookings WHERE payment = ANY(%s)"
        booked = {payment for (payment,) in await self.database.read(query, [[it.id for it in payments]])}
        return [it for it in payments if it.id not in booked]

    async def _histories(self, club: str, slots: Sequence[str]) -> dict[str, History]:
        """A row whose payment was reversed may be booked again, under its next key."""
        histories, attempt = {}, 0
        while slots:
            ids = dict(await in_slices((_payment_id(club, slot, attempt), slot) for slot in slots))
            found = await self.payments.streams.loader.states(list(ids))
            for payment in found:
                undone = payment.reversed_by is not None
                histories[ids[payment.id]] = History(attempt + undone, None if undone else payment.id)
            slots, attempt = [ids[it.id] for it in found if it.reversed_by is not None], attempt + 1
        return histories

    async def _book(self, caller: Caller, club: Club, booking: NewBankBooking) -> BookedRow:
        key = Key.parse(booking.key)
        payment = _payment_id(club.id, key.fingerprint, key.attempt)
        new = NewPayment(
            booking.payer,
            booking.to,
            booking.amount,
            club.currency,
            booking.paid_on,
            booking.reference,
            club.id,
        )

        async def history() -> History:
            return (await self._histories(club.id, [key.fingerprint])).get(key.fingerprint, History())

        async def prepare() -> Opening:
            if await history() != History(int(key.attempt)):
                raise WrongMoment(
                    "already_reversed", "The row has been reversed since this preview. Upload it again."
                )
            opening = await self.payments.prepare(caller, club, new, payment)

            async def also(connection: Connection) -> None:
                if opening.also:
                    await opening.also(connection)
                await _keep(connection, club.id, key, payment)

            return opening._replace(also=also)

        try:
            await self.payments.streams.start_together(prepare, author=caller.id)
        except Unavailable:
            raise
        except Refusal as refusal:
            # This row's own booking, by a request that raced this one, may be the reason.
            standing = (await history()).payment
            if standing and not await self._is_another_rows(club.id, key):
                await self.payments.streams.confirm_repeat()
                return BookedRow(booking.key, "already_booked", standing)
            reason = _outdated() if standing else refusal
            return BookedRow(booking.key, "refused", code=reason.code, detail=reason.detail)
        return BookedRow(booking.key, "booked", payment)

    async def _is_another_rows(self, club: str, key: Key) -> bool:
        query = "SELECT 1 FROM bank_bookings WHERE club = %s AND fingerprint = %s AND numbering = %s AND number <> %s"
        return bool(await self.database.read(query, [club, key.fingerprint, key.numbering, key.number]))


async def _keep(connection: Connection, club: str, key: Key, payment: str) -> None:
    """Refuses a number that has been booked under another fingerprint."""
    await connection.fetch(
        "DELETE FROM bank_bookings WHERE club = %s AND fingerprint = %s", [club, key.fingerprint]
    )
    if not await connection.fetch(
        "INSERT INTO bank_bookings VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1",
        [club, key.fingerprint, payment, key.facts, key.numbering, key.number],
    ):
        raise _outdated()
