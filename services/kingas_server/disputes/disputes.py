"""Opening, reading and ruling on disputes."""

from contextlib import suppress

from kingas_client.wire.common import Page
from kingas_client.wire.disputes import DisputeView, NewDispute, NewRuling, RulingAnswer
from kingas_domain.club.state import Club
from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.disputes.state import DisputeStatus, partija_of
from kingas_domain.partija.commands import Command
from kingas_domain.partija.decide import decide
from kingas_domain.partija.state import Partija
from kingas_domain.sheet.state import is_sheet
from kingas_domain.timestamps import Timestamp
from kingas_projections import dispute_queue
from kingas_projections.progress import caught_up
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.clubs.access import Clubs
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging, in_parts
from kingas_server.disputes.views import existing_dispute, ruling_answer, tables_of, view_of_dispute, views_of
from kingas_server.sheets.access import Sheets, readable_sheet
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.database import Database
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log
from kingas_store.now import now


async def open_dispute(
    partijas: Partijas,
    log: Log,
    identities: Identities,
    caller: Caller,
    partija: str,
    new: NewDispute,
    key: IdempotencyKey | None,
) -> DisputeView:
    club = await partijas.club_of(partija)

    def plan(state: Partija, at: Timestamp) -> list[Command]:
        policy.disputes.open_dispute(caller, state, club)
        return [OpenDispute(caller.id, new.deal, new.turn, new.reason)]

    opened = await partijas.execute(partija, plan, key=key, author=caller.id)
    return await get_dispute(partijas, log, identities, caller, opened.state.disputes[-1].opened.dispute)


async def get_dispute(
    partijas: Partijas, log: Log, identities: Identities, caller: Caller, dispute: str
) -> DisputeView:
    current = await readable(partijas, caller, partija_of(dispute))
    return await view_of_dispute(
        log, identities, caller, await partijas.club_of(current.state.id), current.state, dispute
    )


@in_parts
async def list_disputes(
    database: Database,
    partijas: Partijas,
    sheets: Sheets,
    clubs: Clubs,
    log: Log,
    identities: Identities,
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
            if is_sheet(partija):
                _, own = await readable_sheet(sheets, clubs, caller, partija)
                member, club = None, club or own
            else:
                await readable(partijas, caller, partija)
                member, club = None, club or await partijas.club_of(partija)
    if paging.after is None:
        await caught_up(database, "disputes", within_s=2)
    found = await dispute_queue.list_disputes(
        database,
        club=club.id if club else None,
        member=member,
        partija=partija,
        status=status,
        after=paging.number(),
        limit=paging.limit + 1,
    )
    page, cursor = paging.split(found, lambda queued: queued.position)
    listed = [queued.dispute for queued in page]
    return Page(
        await views_of(
            log, identities, caller, club, listed, await tables_of(database, partijas, sheets, listed)
        ),
        cursor,
    )


async def rule(
    partijas: Partijas,
    log: Log,
    identities: Identities,
    caller: Caller,
    dispute: str,
    new: NewRuling,
    key: IdempotencyKey | None,
) -> RulingAnswer:
    partija = partija_of(dispute)
    club = await partijas.club_of(partija)
    ruled = await partijas.execute(
        partija, lambda state, _: [_command(state, club, caller, dispute, new)], key=key, author=caller.id
    )
    before = await partijas.loader.as_of(partija, existing_dispute(ruled.state, dispute).ruled_seq - 1)
    return await ruling_answer(log, identities, caller, club, dispute, new, before.state, ruled.state)


async def preview_ruling(
    partijas: Partijas, log: Log, identities: Identities, caller: Caller, dispute: str, new: NewRuling
) -> RulingAnswer:
    current = await partijas.current(partija_of(dispute))
    club = await partijas.club_of(current.state.id)
    command = _command(current.state, club, caller, dispute, new)
    decision = decide(current.state, command, current.head.seq, max(now(), current.at))
    return await ruling_answer(log, identities, caller, club, dispute, new, current.state, decision.state)


def _command(state: Partija, club: Club | None, caller: Caller, dispute: str, new: NewRuling) -> Rule:
    policy.disputes.rule_on_dispute(caller, state, club)
    existing_dispute(state, dispute)
    return Rule(dispute, caller.id, new.outcome, new.scores, new.reason)
