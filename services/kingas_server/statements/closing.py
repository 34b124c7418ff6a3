"""Closing a period."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial

from kingas_client.wire.statements import Statement
from kingas_domain.books.statements.contents import (
    FORMAT,
    Contents,
    name_hash,
    sign,
    statement_id,
    transfers_for,
)
from kingas_domain.books.statements.figures import Figures
from kingas_domain.books.statements.stream import CarryOver, StatementClosed, StatementState
from kingas_domain.club.state import Club
from kingas_domain.errors import AgainstTheRules
from kingas_domain.events import Fact
from kingas_domain.receipt import Receipt
from kingas_domain.timestamps import Timestamp
from kingas_projections.ledger import entries
from kingas_server import policy
from kingas_server.books.ledger import Ledger
from kingas_server.books.periods import Periods
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.freshness import require_caught_up
from kingas_server.core.period import read_period
from kingas_server.core.workers import Workers
from kingas_server.statements.names import current_names, keep_names
from kingas_server.statements.statements import Statements
from kingas_store.idempotency import IdempotencyKey
from kingas_store.now import now
from kingas_store.streams import Opening


@dataclass(frozen=True)
class Closings:
    clubs: Clubs
    ledger: Ledger
    periods: Periods
    statements: Statements
    workers: Workers

    async def close_period(
        self, caller: Caller, club_id: str, before: str | None, key: IdempotencyKey | None
    ) -> Statement:
        club = (await self.clubs.current(club_id)).state
        policy.money.keep_books(caller, club)
        end = read_period(None, before, None, club).before or now()
        if end > now():
            detail = f"The period runs until {end}, so it is not over. Leave out `before` to close it now."
            raise AgainstTheRules("period_not_over", detail)
        closed = await self.periods.start_together(partial(self._prepare, caller, club, end), key=key)
        return (await self.statements.views([closed.state], None))[0]

    async def _prepare(self, caller: Caller, club: Club, before: Timestamp) -> Opening:
        """The previous statement is read before the ledger, and must be unchanged when the new one is stored.

        So a transfer's payment is either in the new figures, or comes too late and is refused.
        """
        number = await self.periods.count(club.id) + 1
        id, previous, carrying = statement_id(club.id, number), None, []
        if number > 1:
            last = statement_id(club.id, number - 1)
            snapshot = await self.periods.current(last)
            previous, carrying = (
                snapshot.state,
                [self.periods.draft(last, snapshot, CarryOver(id, before))],
            )
        await require_caught_up(self.ledger.database, "ledger")
        checkpoint = await self.ledger.checkpoint(club)
        figures = await self._figures(club, previous.contents if previous else None, before, checkpoint)
        later = figures.paying_old_debts(await self._recent_payments(previous, before), club.time_zone)
        balances = figures.balances(later)
        present = [member.player for member in club.members.values() if not member.left]
        names = await current_names(
            self.ledger.database, {*present, *(balance.account for balance in balances)}
        )
        settles_with = club.settings.settles_with
        contents = Contents(
            format=FORMAT,
            id=id,
            club=club.id,
            number=number,
            currency=club.currency,
            time_zone=club.time_zone,
            since=previous.contents.before if previous else None,
            before=before,
            closed_at=checkpoint.at,
            closed_by=caller.id,
            settles_with=settles_with,
            checkpoint=checkpoint,
            balances=balances,
            corrections=figures.corrections(),
            later_payments=later,
            transfers=await self.workers.run(transfers_for, club.id, number, balances, settles_with),
            name_hashes={player: name_hash(it.salt, it.name) for player, it in names.items()},
            extract_for=None,
        )
        fact = Fact(StatementClosed(contents, sign(self.ledger.signer, contents)))
        return Opening(id, fact, carrying, partial(keep_names, id, names))

    async def _figures(
        self, club: Club, previous: Contents | None, before: Timestamp, checkpoint: Receipt
    ) -> Figures:
        book, figures, after = self.ledger.book(club), Figures(previous, before), 0
        if previous:
            after = min(previous.checkpoint.seq, (await entries.around(book, previous.before))[0])
        async for page in entries.pages_of_entries(
            book, entries.Selection(), after=after, upto=checkpoint.seq
        ):
            for entry in page:
                figures.take(entry)
        return figures

    async def _recent_payments(self, state: StatementState | None, before: Timestamp) -> set[str]:
        """The payments of every statement that could still be paid when this period ended."""
        payments: set[str] = set()
        while state:
            payments.update(state.payments.values())
            contents = state.contents
            # A day's margin covers any difference between the nodes' clocks.
            if (datetime.fromisoformat(before) - datetime.fromisoformat(contents.closed_at)).days > 0:
                break
            state = next(iter(await self.periods.numbered(contents.club, [contents.number - 1])), None)
        return payments
