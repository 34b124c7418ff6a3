"""A bank statement's preview, and booking its rows. The file itself is never stored.

A row's payment has an id that follows from the row, so the event store itself refuses to book one twice.
"""

import asyncio
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.json import encode
from msgspec.structs import asdict

from kingas_bankfiles.statement import ReadingOptions, read_bank_statement
from kingas_client.wire.books import NewPayment
from kingas_client.wire.statements import BankBooking, BankPreview, BookedRow, BookedRows, PreviewRow
from kingas_domain import Unreadable
from kingas_domain.books.bank_matching import Match, Owing, Party, match_rows
from kingas_domain.books.bank_rows import BankRow, fingerprints
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.references import references_in, statement_named
from kingas_domain.books.statements.contents import day_before
from kingas_domain.canonical import digest
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules, Refusal, WrongMoment
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.books.payments import Payments
from kingas_server.core.callers import Caller
from kingas_server.statements.bank_accounts import accounts_of
from kingas_store.errors import Unavailable
from kingas_store.shares import aside, in_slices
from kingas_store.streams import Opening

WAIT_FOR_READER_S = 10
_OPTION = re.compile(r"--(encoding|decimal-mark|date-order|(?:date|amount|direction)-column)\b")

# A file takes many times its size in memory, so only one is read at a time.
_reader = asyncio.Lock()


class _History(NamedTuple):
    """How many of a row's payments have been reversed, and the one that stands."""

    reversed: int = 0
    payment: str | None = None


class _Read(NamedTuple):
    rows: list[BankRow]
    fingerprints: list[str]
    references: set[str]


def _payment_id(club: str, key: str) -> str:
    return "p" + digest([club, key])[:24]


async def preview(
    payments: Payments,
    identities: Identities,
    caller: Caller,
    club_id: str,
    file: bytes,
    options: ReadingOptions,
) -> BankPreview:
    club = (await payments.clubs.current(club_id)).state
    policy.money.keep_books(caller, club)
    try:
        await asyncio.wait_for(_reader.acquire(), WAIT_FOR_READER_S)
    except TimeoutError:
        raise Unavailable("Other files are being read. Send this one again.", "overloaded") from None
    try:
        read = await aside(_read, file, club.currency, options)
        names = await identities.names(club.members)
        parties, owing = await _parties(payments, club, names), await _owing(payments, club, read.references)
        histories = await _histories(payments, club.id, read.fingerprints)
        previewed = await aside(_previewed, read, histories, parties, owing)
        rows: list[Any] = await in_slices(Raw(encode(row)) for row in previewed)
        return BankPreview(rows, names)
    finally:
        _reader.release()


def _read(file: bytes, currency: str, options: ReadingOptions) -> _Read:
    try:
        rows = read_bank_statement(file, currency, options)
    except Unreadable as error:
        # The readers spell an option as the command line does.
        detail = _OPTION.sub(lambda option: f"`{option[1].replace('-', '_')}`", str(error))
        raise AgainstTheRules("unreadable_file", detail) from None
    return _Read(rows, list(fingerprints(rows)), {it for row in rows for it in references_in(row.text)})


async def _parties(payments: Payments, club: Club, names: Mapping[str, str | None]) -> list[Party]:
    owners = {player: player for player in club.members} | {HOUSE: club.id}
    accounts = await accounts_of(payments.ledger.database, owners.values())
    parties = []
    for account, owner in owners.items():
        bank = accounts.get(owner)
        called = (names.get(account), bank.name if bank else None)
        parties.append(Party(account, tuple(filter(None, called)), bank.iban if bank else None))
    return parties


async def _owing(payments: Payments, club: Club, references: set[str]) -> Owing:
    if not (count := await payments.periods.count(club.id)):
        return Owing(club.currency)
    named = {statement_named(club.id, reference) or count for reference in references}
    newest, *older = await payments.periods.numbered(club.id, [count, *(it for it in named if it < count)])
    return Owing(
        club.currency,
        newest.contents.transfers,
        [transfer for state in older for transfer in state.contents.transfers],
        await payments.paid([newest, *older]),
        day_before(newest.contents.before, club.time_zone) if count > 1 else "",
    )


async def _histories(payments: Payments, club: str, rows: Sequence[str]) -> dict[str, _History]:
    """By fingerprint. A row whose payment was reversed may be booked again, under its next key."""
    histories, attempt = dict.fromkeys(rows, _History()), 0
    while rows:
        ids = dict(await in_slices((_payment_id(club, f"{row}-{attempt}"), row) for row in rows))
        found = await payments.streams.loader.states(list(ids))
        for payment in found:
            undone = payment.reversed_by is not None
            histories[ids[payment.id]] = _History(attempt + undone, None if undone else payment.id)
        rows, attempt = [ids[payment.id] for payment in found if payment.reversed_by is not None], attempt + 1
    return histories


def _previewed(
    read: _Read, histories: Mapping[str, _History], parties: list[Party], owing: Owing
) -> list[PreviewRow]:
    rows = dict(zip(read.fingerprints, read.rows, strict=True))
    unbooked = {fingerprint: row for fingerprint, row in rows.items() if not histories[fingerprint].payment}
    matches = dict(zip(unbooked, match_rows(list(unbooked.values()), parties, owing), strict=True))
    return [
        _unbooked(row, fingerprint, histories[fingerprint].reversed, matches[fingerprint], owing.currency)
        if fingerprint in unbooked
        else PreviewRow(**asdict(row), status="booked", payment=histories[fingerprint].payment)
        for fingerprint, row in rows.items()
    ]


def _unbooked(row: BankRow, fingerprint: str, reversed: int, match: Match, currency: str) -> PreviewRow:
    key = (
        f"{fingerprint}-{reversed}"
        if row.amount and row.currency == currency and row.state != "pending"
        else None
    )
    booking = None
    if key and match.parties:
        booking = BankBooking(
            key, *match.parties, abs(row.amount), date.fromisoformat(row.date), match.reference
        )
    doubt = "reversed" if reversed else match.doubt
    return PreviewRow(
        **asdict(row),
        status="left" if booking is None else "doubtful" if doubt else "matched",
        matched_by=match.by,
        doubt=doubt,
        key=key,
        booking=booking,
    )


async def book(
    payments: Payments, caller: Caller, club_id: str, bookings: Sequence[BankBooking]
) -> BookedRows:
    """Each row stands alone, so a request that was cut short is simply sent again."""
    club = (await payments.clubs.current(club_id)).state
    policy.money.keep_books(caller, club)
    return BookedRows([await _book(payments, caller, club, booking) for booking in bookings])


async def _book(payments: Payments, caller: Caller, club: Club, booking: BankBooking) -> BookedRow:
    payment, (fingerprint, _, attempt) = _payment_id(club.id, booking.key), booking.key.partition("-")
    new = NewPayment(
        booking.payer, booking.to, booking.amount, club.currency, booking.paid_on, booking.reference, club.id
    )

    async def history() -> _History:
        return (await _histories(payments, club.id, [fingerprint]))[fingerprint]

    async def prepare() -> Opening:
        if await history() != _History(int(attempt)):
            raise WrongMoment(
                "already_reversed", "The row has been reversed since this preview. Upload it again."
            )
        return await payments.prepare(caller, club, new, payment)

    try:
        await payments.streams.start_together(prepare, author=caller.id)
    except Unavailable:
        raise
    except Refusal as refusal:
        # This row's own booking, by a request that raced this one, may be the reason.
        if standing := (await history()).payment:
            await payments.streams.confirm_repeat()
            return BookedRow(booking.key, "already_booked", standing)
        return BookedRow(booking.key, "refused", code=refusal.code, detail=refusal.detail)
    return BookedRow(booking.key, "booked", payment)
