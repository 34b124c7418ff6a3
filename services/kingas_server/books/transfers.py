"""Who should pay whom, and why."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from kingas_client.wire.books import DebtPart, DebtParts, LedgerPage, SuggestedTransfer
from kingas_domain.books.debts import Debt, Debts, owed_by
from kingas_domain.books.ledger import Entry
from kingas_domain.books.netting import transfers_by_currency, transfers_for
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.statements.contents import Contents
from kingas_domain.books.statements.figures import Figures
from kingas_domain.club.events import SettlesWith
from kingas_domain.club.state import Club
from kingas_domain.timestamps import END_OF_TIME, Timestamp
from kingas_projections.ledger.balances import has_balance
from kingas_projections.ledger.debts import all_debts
from kingas_projections.ledger.entries import NO_LIMIT, Cut, Selection, pages_of_entries
from kingas_server import policy
from kingas_server.books.ledger import Ledger
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.workers import Workers
from kingas_store.catalogue import Catalogue
from kingas_store.now import now

MOST_PARTS = 500


class Settling(NamedTuple):
    """A period's members of `Contents`."""

    settles_with: SettlesWith
    netted: tuple[str, ...]
    debts: tuple[Debt, ...]
    cancelled: tuple[Debt, ...]
    transfers: list[Debt]


def after_period(statement: Contents | None) -> Cut | None:
    return Cut(statement.before, statement.checkpoint.seq) if statement else None


@dataclass(frozen=True)
class Transfers:
    ledger: Ledger
    catalogue: Catalogue
    workers: Workers

    async def list_transfers(
        self, caller: Caller, club: Club | None, paging: Paging
    ) -> LedgerPage[SuggestedTransfer]:
        account, start = policy.money.read_account(caller, club, None), paging.number()
        behind_s = await self.ledger.catch_up(paging.after)
        page, cursor = paging.split(
            (await self._outstanding(club, account))[start:], lambda _: start + paging.limit
        )
        names = await self.ledger.identities.names({party for it, _ in page for party in (it.payer, it.to)})
        shown = [
            SuggestedTransfer(
                it.payer, it.to, it.amount, currency, {who: names[who] for who in (it.payer, it.to)}
            )
            for it, currency in page
        ]
        return LedgerPage(shown, cursor, behind_s)

    async def explain(
        self, caller: Caller, club: Club | None, payer: str, to: str, currency: str
    ) -> DebtParts:
        policy.money.read_account(caller, club, to if to == caller.id else payer)
        await self.ledger.catch_up()
        asked = Debts(
            it for it, its_currency in await self._outstanding(club, payer) if its_currency == currency
        )
        debt = Debt(payer, to, asked.between(payer, to))
        return DebtParts(
            debt.amount, await self.parts(club, debt, currency, await self.last_closed(club), None)
        )

    async def is_outstanding(self, club: str | None, player: str) -> bool:
        """Whether the player has to pay or to collect. The ledger must have caught up.

        A balance of zero may hide a debt to one player and a claim on another. One who has settled up with the
        house is square: the house then pays or collects in their place.
        """
        found = await self.ledger.clubs.load(club)
        if await has_balance(self.ledger.book(found), player):
            return True
        own = [
            (it, currency)
            for it, currency in await self._outstanding(found, player)
            if HOUSE not in (it.payer, it.to)
        ]
        owes, is_owed = (
            {currency for it, currency in own if (it.payer == player) == pays} for pays in (True, False)
        )
        return bool(owes & is_owed)

    async def last_closed(self, club: Club | None) -> Contents | None:
        newest = await self.ledger.periods.newest(club.id) if club else None
        return newest.state.contents if newest else None

    async def figures(
        self, club: Club, previous: Contents | None, before: Timestamp = END_OF_TIME, upto: int = NO_LIMIT
    ) -> Figures:
        figures = Figures(previous, before)
        async for page in pages_of_entries(
            self.ledger.book(club), Selection(since=after_period(previous)), upto=upto
        ):
            for entry in page:
                figures.take(entry)
        return figures

    async def way_of_settling(self, club: Club, figures: Figures) -> tuple[SettlesWith, tuple[str, ...]]:
        """The way that held when the period's first table was opened or its first sheet entered, and who is netted."""
        opened = await self.catalogue.first_times(figures.played)
        way = club.settled_with(min(opened.values(), default=now()))
        agreed = (it for it, at in opened.items() if club.ways_between(at, figures.played[it].at) == {way})
        return way, figures.netted(way, agreed)

    async def settle(self, club: Club, figures: Figures, later_payments: Collection[int] = ()) -> Settling:
        (way, netted), (debts, cancelled) = (
            await self.way_of_settling(club, figures),
            figures.debts(later_payments),
        )
        transfers = await self.workers.run(transfers_for, debts, way, set(netted)) if debts else []
        return Settling(way, netted, debts, cancelled, transfers)

    async def parts(
        self,
        club: Club | None,
        debt: Debt,
        currency: str,
        previous: Contents | None,
        statement: Contents | None,
    ) -> list[DebtPart]:
        """What makes up a statement's transfer, or without one what is owed now. `previous` is the statement before."""
        amounts, sources = Counter[str](), dict[str, Entry]()
        selection, upto = (
            Selection(debt.payer, since=after_period(previous)),
            statement.checkpoint.seq if statement else NO_LIMIT,
        )
        async for page in pages_of_entries(self.ledger.book(club), selection, upto=upto):
            for entry in page:
                is_in = (statement is None or statement.counts(entry)) and not (
                    previous and previous.counts(entry)
                )
                if (
                    is_in
                    and entry.currency == currency
                    and (amount := owed_by(entry.postings, debt.payer, debt.to))
                ):
                    amounts[entry.source.stream] += amount
                    sources.setdefault(entry.source.stream, entry)
        found = [_part(sources[stream], amount) for stream, amount in amounts.items() if amount]
        parts = [DebtPart("earlier", sum(it.amount for it in found[:-MOST_PARTS])), *found[-MOST_PARTS:]]
        if previous and previous.currency == currency:
            carried = Debts(previous.transfers).between(debt.payer, debt.to)
            parts.insert(0, DebtPart("carried_over", carried, previous.id, previous.closed_at))
        parts.append(DebtPart("set_off", debt.amount - sum(it.amount for it in parts)))
        return [it for it in parts if it.amount]

    async def _outstanding(self, club: Club | None, account: str | None) -> list[tuple[Debt, str]]:
        """With their currencies. In a club they are what a close would ask for now."""
        previous = await self.last_closed(club)
        if club and (previous or club.ways_between("", END_OF_TIME) != {"opponents"}):
            transfers = (await self.settle(club, await self.figures(club, previous))).transfers
            return [(it, club.currency) for it in transfers if account in (None, it.payer, it.to)]
        debts = await all_debts(self.ledger.book(club), if_with=account)
        return await self.workers.run(transfers_by_currency, debts, account) if debts else []


def _part(entry: Entry, amount: int) -> DebtPart:
    if entry.partija is None:
        return DebtPart("payment", amount, entry.source.stream, entry.at)
    return DebtPart("partija" if entry.shuffle else "sheet", amount, entry.partija, entry.at)
