"""Disputes as a caller is shown them: with their reasons, and the table that they are about."""

from collections.abc import Iterator, Mapping, Sequence

from kingas_client.wire.disputes import ClubArbiter, DisputeView, RemarkView, Ruling
from kingas_domain.club.arbiters import impartial_arbiters, is_entitled
from kingas_domain.club.state import Club
from kingas_domain.disputes.state import (
    Dispute,
    partija_of,
    replaced_by,
)
from kingas_domain.partija.disputes import scores_before
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import Names, seat_views
from kingas_domain.sheet.state import Sheet
from kingas_projections.scoreboard import ScoreboardRow, find_sheets
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.disputes.cases import Cases, existing_dispute
from kingas_store.database import Database
from kingas_store.log import Log

Table = Partija | Sheet | ScoreboardRow


class DisputeViews:
    def __init__(self, database: Database, cases: Cases, log: Log, identities: Identities) -> None:
        self._database = database
        self._cases = cases
        self._log = log
        self._identities = identities

    async def one(
        self, caller: Caller, club: Club | None, state: Partija | Sheet, dispute: str
    ) -> DisputeView:
        [view] = await self._views(caller, club, [existing_dispute(state, dispute)], {state.id: state})
        return view

    async def many(self, caller: Caller, club: Club | None, disputes: Sequence[Dispute]) -> list[DisputeView]:
        return await self._views(caller, club, disputes, await self._tables_of(club, disputes))

    async def _tables_of(self, club: Club | None, disputes: Sequence[Dispute]) -> dict[str, Table]:
        """A scoreboard is cheaper than a partija's log, which is read for an adjustment and for who may rule."""
        ids = {partija_of(dispute.opened.dispute) for dispute in disputes}
        rows = await find_sheets(self._database, ids)
        tables: dict[str, Table] = {partija: row for partija, row in rows.items() if row.status != "open"}
        tables |= {sheet.id: sheet for sheet in await self._cases.sheets.loader.states([*ids - rows.keys()])}
        for dispute in disputes:
            table = tables.get(partija := partija_of(dispute.opened.dispute))
            needs_log = dispute.ruled.scores if dispute.ruled else club and dispute.status == "open"
            if table is None or (needs_log and isinstance(table, ScoreboardRow)):
                tables[partija] = (await self._cases.partijas.current(partija)).state
        return tables

    async def _views(
        self, caller: Caller, club: Club | None, disputes: Sequence[Dispute], tables: Mapping[str, Table]
    ) -> list[DisputeView]:
        about = [(dispute, tables[partija_of(dispute.opened.dispute)]) for dispute in disputes]
        secrets = await self._log.secrets(
            [text for each in about for text in _open_texts(caller, club, *each)]
        )
        reasons = {event: secret.reason for event, secret in secrets.items()}
        people = {player for table in tables.values() for player in table.players}
        arbiters = {player for player in club.members if club.holds(player, "arbiter")} if club else set()
        names = await self._identities.names(people | arbiters)
        return [_view(dispute, table, reasons, names, club) for dispute, table in about]


def _open_texts(
    caller: Caller, club: Club | None, dispute: Dispute, table: Table
) -> Iterator[tuple[str, int]]:
    """The events of a dispute whose text the caller may read. A scoreboard that trails only keeps one shut longer."""
    in_play = table.status == "playing"
    if policy.disputes.may_read_reason(caller, dispute, club, table.players, in_play=in_play):
        yield table.id, dispute.opened_seq
    if dispute.ruled:
        yield table.id, dispute.ruled_seq
    for remark in dispute.remarks:
        if policy.disputes.may_read_remark(caller, dispute, remark, club, table.seats, in_play=in_play):
            yield table.id, remark.seq


def _view(
    dispute: Dispute,
    table: Table,
    reasons: Mapping[tuple[str, int], str | None],
    names: Names,
    club: Club | None,
) -> DisputeView:
    opened, ruled, ruling = dispute.opened, dispute.ruled, None
    if ruled:
        reason = reasons.get((table.id, dispute.ruled_seq))
        ruling = Ruling(ruled.outcome, ruled.scores, reason, ruled.ruled_by, dispute.ruled_at)
        if ruled.scores and not isinstance(table, ScoreboardRow):
            ruling.previous_scores = (
                table.scores_before(dispute) if isinstance(table, Sheet) else scores_before(table, dispute)
            )
            ruling.replaced_by = replaced_by(table, dispute)
    return DisputeView(
        id=opened.dispute,
        partija=table.id,
        deal=opened.deal,
        turn=opened.turn,
        reason=reasons.get((table.id, dispute.opened_seq)),
        opened_by=opened.opened_by,
        opened_at=dispute.opened_at,
        status=dispute.status,
        ruling=ruling,
        seats=seat_views(table.seats, names, None),
        stake=table.terms.stake,
        paper=("totals" if table.has_only_totals else "scores") if isinstance(table, Sheet) else None,
        withdrawn_at=dispute.withdrawn_at,
        remarks=tuple(
            RemarkView(number, it.seat, reasons.get((table.id, it.seq)), it.at, it.withdrawn_at)
            for number, it in enumerate(dispute.remarks, start=1)
        ),
        cause=dispute.cause,
        arbiters=tuple(_arbiters(dispute, table, names, club)),
    )


def _arbiters(dispute: Dispute, table: Table, names: Names, club: Club | None) -> Iterator[ClubArbiter]:
    if club and dispute.status == "open" and not isinstance(table, ScoreboardRow):
        for it in impartial_arbiters(club, table):
            yield ClubArbiter(
                it, names[it], is_entitled(club, it, table, dispute), dispute.seats_accepting(it)
            )
