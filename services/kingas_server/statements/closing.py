"""Closing a period."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial

from kingas_client.wire.statements import NewStatement, OpenPeriod, Statement
from kingas_domain.books.statements.contents import (
    FORMAT,
    Contents,
    LeftOut,
    name_hash,
    sign,
    statement_id,
    with_references,
)
from kingas_domain.books.statements.figures import Figures
from kingas_domain.books.statements.stream import CarryOver, StatementClosed, StatementState
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules
from kingas_domain.events import Fact
from kingas_domain.sheet.state import Sheet
from kingas_domain.timestamps import END_OF_TIME, Timestamp
from kingas_projections.sheets import sheets_of
from kingas_server import policy
from kingas_server.books.ledger import Ledger
from kingas_server.books.periods import Periods
from kingas_server.books.transfers import Transfers
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.dates import require_recent
from kingas_server.core.freshness import require_caught_up
from kingas_server.core.period import read_period
from kingas_server.sheets.access import Sheets
from kingas_server.statements.names import current_names, keep_names
from kingas_server.statements.statements import Statements
from kingas_store.database import Connection
from kingas_store.idempotency import IdempotencyKey
from kingas_store.now import now
from kingas_store.streams import Opening


@dataclass(frozen=True)
class Closings:
    clubs: Clubs
    sheets: Sheets
    ledger: Ledger
    periods: Periods
    transfers: Transfers
    statements: Statements

    async def open_period(self, caller: Caller, club_id: str) -> OpenPeriod:
        club = await self.clubs.visible(caller, club_id)
        account = policy.money.read_account(caller, club, None)
        await self.ledger.catch_up()
        previous = await self.transfers.last_closed(club)
        figures = await self.transfers.figures(club, previous)
        settles_with, _ = await self.transfers.way_of_settling(club, figures)
        left_out = [
            it
            for it in _left_out(await self._pending_sheets(club), figures, END_OF_TIME)
            if account in (None, *it.players)
        ]
        return OpenPeriod(previous.before if previous else club.founded_at, settles_with, tuple(left_out))

    async def close_period(
        self, caller: Caller, club_id: str, new: NewStatement, key: IdempotencyKey | None
    ) -> Statement:
        club = (await self.clubs.current(club_id)).state
        policy.money.keep_books(caller, club)
        end = read_period(None, new.before, None, club).before or now()
        if end > now():
            detail = f"The period runs until {end}, so it is not over. Leave out `before` to close it now."
            raise AgainstTheRules("period_not_over", detail)
        if end <= club.founded_at:
            raise AgainstTheRules(
                "before_founding", f"The club was founded at {club.founded_at}, after this period."
            )
        require_recent("before", date.fromisoformat(end[:10]), new.insist)
        closed = await self.periods.start_together(partial(self._prepare, caller, club, end), key=key)
        return (await self.statements.views([closed.state], None))[0]

    async def _prepare(self, caller: Caller, club: Club, before: Timestamp) -> Opening:
        """The previous statement is read before the ledger, and must be unchanged when the new one is stored.

        So a transfer's payment is either in the new figures, or comes too late and is refused.
        """
        last = await self.periods.newest(club.id)
        previous = last.state.contents if last else None
        number = previous.number + 1 if previous else 1
        id, database = statement_id(club.id, number), self.ledger.database
        carrying = [self.periods.draft(last.state.contents.id, last, CarryOver(id, before))] if last else []
        # A sheet that is confirmed meanwhile is then seen twice, rather than never.
        await require_caught_up(database, "sheets")
        pending = await self._pending_sheets(club)
        await require_caught_up(database, "ledger")
        checkpoint = await self.ledger.checkpoint(club)
        figures = await self.transfers.figures(club, previous, before, checkpoint.seq)
        recent = await self._recent_payments(last.state if last else None, before)
        later = figures.paying_old_debts(recent, club.time_zone)
        balances, settling = figures.balances(later), await self.transfers.settle(club, figures, later)
        named = {it.player for it in club.members.values() if not it.left} | {it.account for it in balances}
        names = await current_names(database, named.union(*((it.payer, it.to) for it in settling.debts)))
        contents = Contents(
            format=FORMAT,
            id=id,
            club=club.id,
            number=number,
            currency=club.currency,
            time_zone=club.time_zone,
            since=previous.before if previous else None,
            before=before,
            closed_at=checkpoint.at,
            closed_by=caller.id,
            settles_with=settling.settles_with,
            checkpoint=checkpoint,
            balances=balances,
            corrections=figures.corrections(),
            later_payments=later,
            transfers=with_references(club.id, number, settling.transfers),
            name_hashes={player: name_hash(it.salt, it.name) for player, it in names.items()},
            extract_for=None,
            debts=settling.debts,
            cancelled=settling.cancelled,
            netted=settling.netted,
            left_out=_left_out(
                [*pending, *await self.sheets.loader.states(figures.later_sheets)], figures, before
            ),
        )

        async def also(connection: Connection) -> None:
            await self.clubs.provided(club.id, partial(policy.money.keep_books, caller))(connection)
            await keep_names(id, names, connection)

        closed = StatementClosed(contents, sign(self.ledger.signer, contents), via=caller.via)
        return Opening(id, Fact(closed), carrying, also)

    async def _pending_sheets(self, club: Club) -> list[Sheet]:
        return [it.sheet for it in await sheets_of(self.ledger.database, club.id, status="pending")]

    async def _recent_payments(self, state: StatementState | None, before: Timestamp) -> set[str]:
        """The payments of every statement that could still be paid when this period ended."""
        payments: set[str] = set()
        while state:
            payments.update(*state.payments.values())
            contents = state.contents
            # A day's margin covers any difference between the nodes' clocks.
            if (datetime.fromisoformat(before) - datetime.fromisoformat(contents.closed_at)).days > 0:
                break
            state = next(iter(await self.periods.numbered(contents.club, [contents.number - 1])), None)
        return payments


def _left_out(sheets: Iterable[Sheet], figures: Figures, before: Timestamp) -> tuple[LeftOut, ...]:
    found = {
        it.id: LeftOut(it.id, it.terms.played_on, it.terms.players)
        for it in sheets
        if it.terms.stake
        and it.status != "void"
        and it.terms.played_at < before
        and it.id not in figures.played
    }
    return tuple(sorted(found.values(), key=lambda it: (it.played_on, it.sheet)))
