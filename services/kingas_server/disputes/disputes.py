"""Opening, reading, answering and ruling on the disputes of partijas and of sheets."""

from contextlib import suppress
from functools import partial

from kingas_client.wire.common import Page
from kingas_client.wire.disputes import DisputeView, NewDispute, NewRuling, RulingAnswer
from kingas_client.wire.sheets import NewSheetDispute
from kingas_domain.club.arbiters import impartial_arbiters, is_entitled
from kingas_domain.club.state import Club
from kingas_domain.disputes.commands import (
    AcceptArbiter,
    AddRemark,
    OpenDispute,
    Rule,
    WithdrawDispute,
    WithdrawRemark,
)
from kingas_domain.disputes.state import Dispute, DisputeStatus, amount_changes, find_dispute, partija_of
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.partija.state import Partija
from kingas_domain.settlement.results import settlement_table
from kingas_domain.sheet.state import Sheet
from kingas_domain.timestamps import Timestamp
from kingas_projections import dispute_queue
from kingas_projections.progress import caught_up
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.core.paging import Paging, in_parts
from kingas_server.disputes.cases import Cases, existing_dispute
from kingas_server.disputes.views import DisputeViews
from kingas_server.sheets.access import Sheets
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log
from kingas_store.now import now


class Disputes:
    def __init__(
        self, database: Database, partijas: Partijas, sheets: Sheets, log: Log, identities: Identities
    ) -> None:
        self._database = database
        self._cases = Cases(partijas, sheets)
        self._views = DisputeViews(database, self._cases, log, identities)

    async def dispute_partija(
        self, caller: Caller, partija: str, new: NewDispute, key: IdempotencyKey | None
    ) -> DisputeView:
        partijas = self._cases.partijas
        club = await partijas.club_of(partija)

        def plan(state: Partija, at: Timestamp) -> list[OpenDispute]:
            policy.disputes.open_dispute(caller, state, club)
            return [OpenDispute(caller.id, new.deal, new.turn, new.reason, caller.via)]

        opened = (await partijas.execute(partija, plan, key=key, author=caller.id)).state
        return await self._views.one(caller, club, opened, opened.disputes[-1].opened.dispute)

    async def dispute_sheet(
        self, caller: Caller, sheet: str, new: NewSheetDispute, key: IdempotencyKey | None
    ) -> DisputeView:
        sheets = self._cases.sheets
        current, club = await sheets.readable(caller, sheet)
        policy.sheets.dispute_sheet(caller, current.state, club)
        if new.deal is None and not current.state.has_only_totals:
            raise Malformed("Name the `deal` that you dispute: this sheet has a row for each.")
        command = OpenDispute(caller.id, new.deal or 1, None, new.reason, caller.via)
        opened = (await sheets.execute(sheet, lambda *_: [command], key=key, author=caller.id)).state
        return await self._views.one(caller, club, opened, opened.disputes[-1].opened.dispute)

    async def get(self, caller: Caller, dispute: str) -> DisputeView:
        case = await self._cases.readable(caller, partija_of(dispute))
        return await self._views.one(caller, case.club, case.state, dispute)

    @in_parts
    async def page(
        self,
        caller: Caller,
        club: Club | None,
        paging: Paging,
        *,
        status: DisputeStatus | None,
        partija: str | None,
    ) -> Page[DisputeView]:
        member = policy.tables.only_partijas_of(caller, club)
        if partija is not None:
            # Whoever may read a partija may read its disputes, seated or not, and need not name its club.
            with suppress(NotFound):
                case = await self._cases.readable(caller, partija)
                member, club = None, club or case.club
        if paging.after is None:
            await caught_up(self._database, "disputes", within_s=2)
        found = await dispute_queue.list_disputes(
            self._database,
            club=club.id if club else None,
            member=member,
            partija=partija,
            status=status,
            after=paging.number(),
            limit=paging.limit + 1,
        )
        page, cursor = paging.split(found, lambda queued: queued.position)
        return Page(await self._views.many(caller, club, [queued.dispute for queued in page]), cursor)

    async def rule(
        self, caller: Caller, dispute: str, new: NewRuling, key: IdempotencyKey | None, *, preview: bool
    ) -> RulingAnswer:
        case = await self._cases.readable(caller, partija_of(dispute))
        before = case.state

        def check(state: Partija | Sheet, club: Club | None) -> None:
            policy.disputes.rule_on_dispute(caller, state, club, find_dispute(state, dispute))

        def plan(state: Partija | Sheet, at: Timestamp) -> list[Rule]:
            check(state, case.club)
            _require_scores(state, existing_dispute(state, dispute), new.previous_scores)
            return [Rule(dispute, caller.id, new.outcome, new.scores, new.reason, caller.via)]

        if preview:
            at = max(now(), case.current.at)
            [command] = plan(before, at)
            after = case.aggregate.decide(before, command, case.current.head.seq, at).state
        else:
            # Whom the players accept is decided on this stream, and who holds the role on the club's.
            still_so = self._cases.partijas.clubs.provided(
                case.club.id if case.club else None, partial(check, before)
            )
            ruled = await case.streams.execute(before.id, plan, key=key, author=caller.id, also=still_so)
            after = ruled.state
            before = (
                await case.streams.loader.as_of(before.id, existing_dispute(after, dispute).ruled_seq - 1)
            ).state
        view = await self._views.one(caller, case.club, after, dispute)
        if view.ruling:
            # A preview has stored no reason.
            view.ruling.reason = new.reason
        settlement = settlement_table(after.settled, after.open_disputes) if after.settled else None
        return RulingAnswer(view, settlement, amount_changes(before, after))

    async def withdraw(self, caller: Caller, dispute: str) -> None:
        case = await self._cases.readable(caller, partija_of(dispute))
        policy.disputes.withdraw_dispute(caller, case.state, existing_dispute(case.state, dispute))
        await case.streams.execute(case.state.id, lambda *_: [WithdrawDispute(dispute, caller.via)])

    async def accept_arbiter(
        self, caller: Caller, dispute: str, arbiter: str, key: IdempotencyKey | None
    ) -> DisputeView:
        case = await self._cases.readable(caller, partija_of(dispute))
        existing_dispute(case.state, dispute)
        command = AcceptArbiter(
            dispute, policy.disputes.accept_arbiter(caller, case.state), arbiter, caller.via
        )
        if not (case.club and arbiter in impartial_arbiters(case.club, case.state)):
            raise AgainstTheRules("not_an_arbiter", "Name one of the club's arbiters who did not play.")
        after = await case.streams.execute(case.state.id, lambda *_: [command], key=key)
        return await self._views.one(caller, case.club, after.state, dispute)

    async def add_remark(
        self, caller: Caller, dispute: str, text: str, key: IdempotencyKey | None
    ) -> DisputeView:
        case = await self._cases.readable(caller, partija_of(dispute))
        existing_dispute(case.state, dispute)
        command = AddRemark(dispute, policy.disputes.add_remark(caller, case.state.seats), text)
        after = await case.streams.execute(case.state.id, lambda *_: [command], key=key, author=caller.id)
        return await self._views.one(caller, case.club, after.state, dispute)

    async def withdraw_remark(self, caller: Caller, dispute: str, number: int) -> None:
        case = await self._cases.readable(caller, partija_of(dispute))
        remarks = existing_dispute(case.state, dispute).remarks
        if number > len(remarks):
            raise NotFound("remark")
        policy.disputes.withdraw_remark(caller, remarks[number - 1], case.state.seats)
        await case.streams.execute(case.state.id, lambda *_: [WithdrawRemark(dispute, number)])

    async def can_be_ruled_on(self, club: Club, stream: str) -> bool:
        """Whether its window is open, or it has an open dispute on which somebody in the club may rule."""
        state = await self._cases.state_of(stream)
        if state.settled and now() <= state.settled.contestable_until:
            return True
        arbiters = impartial_arbiters(club, state)
        waiting = [it for it in state.disputes if it.status == "open"]
        return any(is_entitled(club, arbiter, state, it) for arbiter in arbiters for it in waiting)


def _require_scores(state: Partija | Sheet, dispute: Dispute, expected: tuple[int, ...] | None) -> None:
    rows, deal = state.rows if isinstance(state, Sheet) else state.scores, dispute.opened.deal
    if expected is not None and dispute.status == "open" and rows[deal - 1 : deal] != (expected,):
        raise WrongMoment("scores_changed", f"The scores of deal {deal} have changed since you read them.")
