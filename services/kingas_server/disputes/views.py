"""Disputes as a caller is shown them: with their reasons, and the table that they are about."""

from collections.abc import Mapping, Sequence

from kingas_client.wire.disputes import DisputeView, Ruling
from kingas_domain.club.state import Club
from kingas_domain.partija.disputes import partija_of, replaced_by, scores_before
from kingas_domain.partija.state import Dispute, Partija
from kingas_domain.partija.view import Names, seat_views
from kingas_projections.scoreboard import ScoreboardRow, find_sheets
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.callers import Caller
from kingas_server.tables.partijas import Partijas
from kingas_store.database import Database
from kingas_store.log import Log

Table = Partija | ScoreboardRow


async def tables_of(database: Database, partijas: Partijas, disputes: Sequence[Dispute]) -> dict[str, Table]:
    """A score sheet is cheaper than a partija's log, which only an adjustment needs, or a sheet that trails."""
    sheets = await find_sheets(database, {partija_of(dispute.opened.dispute) for dispute in disputes})
    tables: dict[str, Table] = {partija: sheet for partija, sheet in sheets.items() if sheet.status != "open"}
    for dispute in disputes:
        table = tables.get(partija := partija_of(dispute.opened.dispute))
        if table is None or (dispute.ruled and dispute.ruled.scores and not isinstance(table, Partija)):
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
    readable = [
        d
        for d in disputes
        if policy.may_read_reason(caller, d, club, tables[partija_of(d.opened.dispute)].players)
    ]
    secrets = await log.secrets(
        [(partija_of(d.opened.dispute), seq) for d in readable for seq in (d.opened_seq, d.ruled_seq)]
    )
    reasons = {event: secret.reason for event, secret in secrets.items()}
    names = await identities.names({player for table in tables.values() for player in table.players})
    return [
        _view(dispute, tables[partija_of(dispute.opened.dispute)], reasons, names) for dispute in disputes
    ]


def _view(
    dispute: Dispute, table: Table, reasons: Mapping[tuple[str, int], str | None], names: Names
) -> DisputeView:
    opened, ruled, ruling = dispute.opened, dispute.ruled, None
    if ruled:
        reason = reasons.get((table.id, dispute.ruled_seq))
        ruling = Ruling(ruled.outcome, ruled.scores, reason, ruled.ruled_by, dispute.ruled_at)
        if ruled.scores and isinstance(table, Partija):
            ruling.previous_scores = scores_before(table, dispute)
            ruling.replaced_by = replaced_by(table, dispute)
    return DisputeView(
        id=opened.dispute,
        partija=table.id,
        deal=opened.deal,
        turn=opened.turn,
        reason=reasons.get((table.id, dispute.opened_seq)),
        opened_by=opened.opened_by,
        opened_at=dispute.opened_at,
        status="ruled" if ruled else "open",
        ruling=ruling,
        seats=seat_views(table.seats, names, None),
        stake=table.terms.stake,
    )
