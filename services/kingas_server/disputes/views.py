"""Disputes as a caller is shown them: with their reasons, and the table that they are about."""

from collections.abc import Iterator, Mapping, Sequence

from kingas_client.wire.disputes import DisputeView, NewRuling, RemarkView, Ruling, RulingAnswer
from kingas_domain.club.state import Club
from kingas_domain.disputes.state import (
    Disputable,
    Dispute,
    amount_changes,
    find_dispute,
    partija_of,
    replaced_by,
)
from kingas_domain.partija.disputes import scores_before
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import Names, seat_views
from kingas_domain.settlement.results import settlement_table
from kingas_domain.sheet.state import Sheet, is_sheet
from kingas_projections.scoreboard import ScoreboardRow, find_sheets
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.sheets.access import Sheets
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.log import Log

Table = Partija | Sheet | ScoreboardRow


async def tables_of(
    database: Database, partijas: Partijas, sheets: Sheets, disputes: Sequence[Dispute]
) -> dict[str, Table]:
    """A scoreboard is cheaper than a partija's log, which only an adjustment needs, or a scoreboard that trails."""
    ids = {partija_of(dispute.opened.dispute) for dispute in disputes}
    rows = await find_sheets(database, ids)
    tables: dict[str, Table] = {partija: row for partija, row in rows.items() if row.status != "open"}
    if paper := list(filter(is_sheet, ids)):
        tables |= {sheet.id: sheet for sheet in await sheets.loader.states(paper)}
    for dispute in disputes:
        table = tables.get(partija := partija_of(dispute.opened.dispute))
        if table is None or (dispute.ruled and dispute.ruled.scores and isinstance(table, ScoreboardRow)):
            tables[partija] = (await partijas.current(partija)).state
    return tables


async def views_of(
    log: Log,
    identities: Identities,
    caller: Caller,
    club: Club | None,
    disputes: Sequence[Dispute],
    tables: Mapping[str, Table],
) -> list[DisputeView]:
    secrets = await log.secrets(
        [
            text
            for d in disputes
            for text in _open_texts(caller, club, d, tables[partija_of(d.opened.dispute)])
        ]
    )
    reasons = {event: secret.reason for event, secret in secrets.items()}
    names = await identities.names({player for table in tables.values() for player in table.players})
    return [
        _view(dispute, tables[partija_of(dispute.opened.dispute)], reasons, names) for dispute in disputes
    ]


def _open_texts(
    caller: Caller, club: Club | None, dispute: Dispute, table: Table
) -> Iterator[tuple[str, int]]:
    """The events of a dispute whose text the caller may read. A scoreboard that trails only keeps one shut longer."""
    if policy.disputes.may_read_reason(caller, dispute, club, table.players):
        yield from ((table.id, dispute.opened_seq), (table.id, dispute.ruled_seq))
    for remark in dispute.remarks:
        if policy.disputes.may_read_remark(
            caller, dispute, remark, club, table.seats, in_play=table.status == "playing"
        ):
            yield table.id, remark.seq


def _view(
    dispute: Dispute, table: Table, reasons: Mapping[tuple[str, int], str | None], names: Names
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
    )


async def ruling_answer(
    log: Log,
    identities: Identities,
    caller: Caller,
    club: Club | None,
    dispute: str,
    new: NewRuling,
    before: Partija | Sheet,
    after: Partija | Sheet,
) -> RulingAnswer:
    view = await view_of_dispute(log, identities, caller, club, after, dispute)
    if view.ruling:
        # A preview has stored no reason.
        view.ruling.reason = new.reason
    settlement = settlement_table(after.settled, after.open_disputes) if after.settled else None
    return RulingAnswer(view, settlement, amount_changes(before, after))


def existing_dispute(state: Disputable, dispute: str) -> Dispute:
    if found := find_dispute(state, dispute):
        return found
    raise NotFound("dispute")


async def view_of_dispute(
    log: Log, identities: Identities, caller: Caller, club: Club | None, state: Partija | Sheet, dispute: str
) -> DisputeView:
    [view] = await views_of(
        log, identities, caller, club, [existing_dispute(state, dispute)], {state.id: state}
    )
    return view
