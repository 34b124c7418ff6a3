"""Disputes of a sheet. They are read and ruled on at the same routes as a partija's."""

from kingas_client.wire.disputes import DisputeView, NewRuling, RulingAnswer
from kingas_client.wire.sheets import NewSheetDispute
from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.disputes.state import partija_of
from kingas_domain.sheet.decide import decide
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.errors import Malformed
from kingas_server.disputes.views import existing_dispute, ruling_answer, view_of_dispute
from kingas_server.sheets.access import Sheets, readable_sheet
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log
from kingas_store.now import now


async def open_dispute(
    sheets: Sheets,
    clubs: Clubs,
    log: Log,
    identities: Identities,
    caller: Caller,
    sheet: str,
    new: NewSheetDispute,
    key: IdempotencyKey | None,
) -> DisputeView:
    current, club = await readable_sheet(sheets, clubs, caller, sheet)
    policy.sheets.dispute_sheet(caller, current.state, club)
    if new.deal is None and not current.state.has_only_totals:
        raise Malformed("Name the `deal` that you dispute: this sheet has a row for each.")
    command = OpenDispute(caller.id, new.deal or 1, None, new.reason)
    opened = (await sheets.execute(sheet, lambda *_: [command], key=key, author=caller.id)).state
    return await view_of_dispute(log, identities, caller, club, opened, opened.disputes[-1].opened.dispute)


async def get_dispute(
    sheets: Sheets, clubs: Clubs, log: Log, identities: Identities, caller: Caller, dispute: str
) -> DisputeView:
    current, club = await readable_sheet(sheets, clubs, caller, partija_of(dispute))
    return await view_of_dispute(log, identities, caller, club, current.state, dispute)


async def rule(
    sheets: Sheets,
    clubs: Clubs,
    log: Log,
    identities: Identities,
    caller: Caller,
    dispute: str,
    new: NewRuling,
    key: IdempotencyKey | None,
    *,
    preview: bool,
) -> RulingAnswer:
    current, club = await readable_sheet(sheets, clubs, caller, partija_of(dispute))
    before = current.state
    policy.sheets.rule_on_sheet(caller, before, club)
    existing_dispute(before, dispute)
    command = Rule(dispute, caller.id, new.outcome, new.scores, new.reason)
    if preview:
        after = decide(before, command, current.head.seq, max(now(), current.at)).state
    else:
        after = (await sheets.execute(before.id, lambda *_: [command], key=key, author=caller.id)).state
        before = (await sheets.loader.as_of(before.id, existing_dispute(after, dispute).ruled_seq - 1)).state
    return await ruling_answer(log, identities, caller, club, dispute, new, before, after)
