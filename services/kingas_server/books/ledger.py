"""Reading the ledger: entries, balances, transfers and checkpoints."""

import re
import unicodedata
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from msgspec import DecodeError
from msgspec.structs import asdict, replace

from kingas_client.wire.books import (
    AccountBalance,
    Currency,
    EntryRuling,
    LedgerEntry,
    LedgerPage,
    PeriodBalance,
)
from kingas_client.wire.common import Page
from kingas_domain.books.ledger import Balance, Entry, ledger_stream
from kingas_domain.club.state import Club
from kingas_domain.disputes.events import DisputeRuled
from kingas_domain.partija.envelopes import decode_envelope
from kingas_domain.receipt import Receipt, Signer
from kingas_domain.settlement.currencies import DECIMALS
from kingas_domain.timestamps import END_OF_TIME
from kingas_projections.ledger import balances, entries
from kingas_projections.ledger.entries import Cut, Selection
from kingas_projections.ledger.reader import BookReader
from kingas_projections.progress import BEHIND_S, caught_up, seconds_behind
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.books.periods import Periods
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import ITEMS_AT_A_TIME, BadCursor, Paging, in_parts
from kingas_server.core.period import Period
from kingas_store.database import PATIENCE_S, Database
from kingas_store.log import Log, Stored, decode_secret
from kingas_store.now import now
from kingas_store.shares import next_part

CATCH_UP_S = 1.5


@dataclass(frozen=True)
class Ledger:
    database: Database
    log: Log
    identities: Identities
    signer: Signer
    clubs: Clubs
    periods: Periods

    def book(self, club: Club | None) -> BookReader:
        """A club's book, or the server's own."""
        return BookReader(self.database, club.id if club else None)

    async def club_for(self, caller: Caller, club: str | None) -> Club | None:
        """The club of a book that the caller may look into. A former member may, if it has an account of theirs."""
        found = await self.clubs.load(club)
        if found and policy.clubs.has_belonged_to(caller, found) and not found.member(caller.id):
            await self.catch_up()
            if found.id in await balances.clubs_with_account(self.database, caller.id):
                return found
        policy.clubs.see_club(caller, found)
        return found

    async def selection(
        self, club: Club | None, period: Period, account: str | None, partija: str | None = None
    ) -> Selection:
        since, before = [
            await self.periods.cut(self.book(club).club, it) for it in (period.since, period.before)
        ]
        return Selection(account, partija, since, before)

    async def catch_up(self, cursor: str | None = None) -> int:
        """Whoever has just paid or ruled expects to see it. Gives 0, or the seconds behind to tell them of."""
        if cursor is None and await caught_up(self.database, "ledger", within_s=CATCH_UP_S):
            return 0
        behind_s = (await seconds_behind(self.database, now(), PATIENCE_S)).get("ledger", 0)
        return behind_s if cursor is None or behind_s > BEHIND_S else 0

    @in_parts
    async def list_entries(
        self, caller: Caller, club: Club | None, asked: Selection, paging: Paging
    ) -> LedgerPage[LedgerEntry]:
        selection, after = _select(caller, club, asked, paging)
        behind_s = await self.catch_up(paging.after)
        found = await entries.list_entries(self.book(club), selection, after=after, limit=paging.limit + 1)
        page, cursor = paging.split(found, lambda entry: entry.number)
        shown = await self._described(page, with_balances=policy.money.may_read_all_accounts(caller, club))
        if selection.account is not None:
            before = await entries.hashes_before(self.book(club), [entry.number for entry in shown])
            shown = [replace(entry, prev=before[entry.number]) for entry in shown]
        return LedgerPage(shown, cursor, behind_s)

    async def export_entries(
        self, caller: Caller, club: Club | None, asked: Selection, paging: Paging
    ) -> AsyncIterator[list[LedgerEntry]]:
        """Up to the entry that is newest now, so that an export ends however fast the ledger grows."""
        selection, after = _select(caller, club, asked, paging)
        upto = (await entries.ledger_head(self.book(club))).seq
        pages = entries.pages_of_entries(self.book(club), selection, after=after, upto=upto)
        while True:
            async with next_part():
                described = await self._described(await anext(pages, []), with_balances=False)
            if not described:
                return
            yield described

    @in_parts
    async def list_balances(
        self,
        caller: Caller,
        club: Club | None,
        paging: Paging,
        *,
        player: str | None = None,
        before: Cut | None = None,
    ) -> LedgerPage[AccountBalance]:
        behind_s = await self.catch_up(paging.after)
        found = await self._balances(caller, club, paging, player, before)
        page, cursor = paging.split(found, lambda balance: f"{balance.account}:{balance.currency}")
        names = await self.identities.names({balance.account for balance in page})
        shown = [AccountBalance(**asdict(b), names={b.account: names[b.account]}) for b in page]
        return LedgerPage(shown, cursor, behind_s)

    @in_parts
    async def list_period_balances(
        self, caller: Caller, club: Club | None, paging: Paging, asked: Selection
    ) -> LedgerPage[PeriodBalance]:
        if asked.since and asked.before and asked.since.at > asked.before.at:
            raise Malformed("`since` must not be later than `before`.")
        closing = await self.list_balances(caller, club, paging, player=asked.account, before=asked.before)
        opening = {}
        if asked.since and closing.items:
            # Whoever has a balance at the start has one at the end, so these cover the page.
            found = await self._balances(caller, club, paging, asked.account, asked.since)
            opening = {(it.account, it.currency): it.amount for it in found}
        items = [
            PeriodBalance(it.account, it.currency, start, it.amount - start, it.amount, it.names)
            for it in closing.items
            for start in [opening.get((it.account, it.currency), 0)]
        ]
        return LedgerPage(items, closing.next, closing.behind_s)

    async def totals(
        self, caller: Caller, club: Club | None, asked: Selection
    ) -> tuple[Selection, list[PeriodBalance]]:
        """For an export, with the selection cut off at the newest entry, so that both show the same."""
        end, newest = asked.before or Cut(END_OF_TIME), (await entries.ledger_head(self.book(club))).seq
        asked = replace(asked, before=Cut(end.at, min(end.upto, newest)))
        found, after = list[PeriodBalance](), None
        while True:
            page = await self.list_period_balances(caller, club, Paging(after, ITEMS_AT_A_TIME), asked)
            found += page.items
            if (after := page.next) is None:
                return asked, found

    async def file_stem(self, caller: Caller, club: Club | None, period: Period, asked: Selection) -> str:
        """It names the account or the partija that was asked for, so that two exports do not share a name."""
        words = [period.file_stem]
        if account := asked.account:
            policy.money.read_account(caller, club, account)
            words += [(await self.identities.names([account]))[account] or "", account[:8]]
        if asked.partija:
            words.append(asked.partija[:8])
        plain = unicodedata.normalize("NFKD", " ".join(words)).encode("ascii", "ignore").decode()
        return "-".join(re.findall("[a-z0-9]+", plain.lower()))

    async def _balances(
        self, caller: Caller, club: Club | None, paging: Paging, player: str | None, before: Cut | None
    ) -> list[Balance]:
        account = policy.money.read_account(caller, club, player)
        after_account, colon, after_currency = (paging.after or "").rpartition(":")
        if paging.after is not None and not colon:
            raise BadCursor
        after, limit = (after_account, after_currency), paging.limit + 1
        return await balances.list_balances(
            self.book(club), account=account, before=before, now=now(), after=after, limit=limit
        )

    async def checkpoint(self, club: Club | None) -> Receipt:
        book = self.book(club)
        return self.signer.receipt(ledger_stream(book.club), await entries.ledger_head(book), now())

    async def _described(self, found: Sequence[Entry], *, with_balances: bool) -> list[LedgerEntry]:
        """The entries with what the ledger must not store, since it can be erased: names and free text."""
        names = await self.identities.names(
            {posting.account for entry in found for posting in entry.postings}
        )
        paid = [(entry.source.stream, entry.source.seq) for entry in found if entry.partija is None]
        secrets = await self.log.secrets(paid) if paid else {}
        memos = [(entry.source.stream, entry.source.seq) for entry in found if entry.kind == "memo"]
        rulings = await self.log.picked(memos) if memos else {}
        shown = []
        for entry in found:
            secret = secrets.get((entry.source.stream, entry.source.seq))
            reference = (secret.reference or secret.reason) if secret else None
            own = {posting.account: names[posting.account] for posting in entry.postings}
            shown.append(LedgerEntry(**asdict(entry), reference=reference, names=own))
            if entry.kind == "memo" and (event := rulings.get((entry.source.stream, entry.source.seq))):
                shown[-1].ruling = _ruling(event)
            if not with_balances:
                shown[-1].balances = None
        return shown


def _select(caller: Caller, club: Club | None, asked: Selection, paging: Paging) -> tuple[Selection, int]:
    after, account = paging.number(), policy.money.read_account(caller, club, asked.account)
    return replace(asked, account=account), after


def _ruling(event: Stored) -> EntryRuling | None:
    """None for a damaged event: the audit reads these entries, and must get far enough to report it."""
    try:
        ruled = decode_envelope(event.envelope).data
        reason = decode_secret(event.secret).reason if event.secret else None
    except DecodeError:
        return None
    if not isinstance(ruled, DisputeRuled):
        return None
    return EntryRuling(ruled.dispute, ruled.deal, ruled.outcome, ruled.scores, reason)


def page_of_currencies(paging: Paging) -> Page[Currency]:
    page, cursor = paging.split([code for code in sorted(DECIMALS) if code > (paging.after or "")], str)
    return Page([Currency(code, DECIMALS[code]) for code in page], cursor)
