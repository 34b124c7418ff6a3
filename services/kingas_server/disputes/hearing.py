"""Adding a remark to a dispute, and withdrawing a remark or the dispute. A sheet's are treated as a partija's."""

from typing import Any, NamedTuple

from kingas_client.wire.disputes import DisputeView
from kingas_domain.club.state import Club
from kingas_domain.disputes.commands import AddRemark, WithdrawDispute, WithdrawRemark
from kingas_domain.disputes.state import Disputable, Dispute, partija_of
from kingas_domain.sheet.state import is_sheet
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.disputes.views import existing_dispute, view_of_dispute
from kingas_server.sheets.access import Sheets, readable_sheet
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.errors import NotFound
from kingas_store.idempotency import IdempotencyKey
from kingas_store.log import Log
from kingas_store.streams import Streams


class _Case(NamedTuple):
    streams: Streams[Any, Any]
    state: Disputable
    club: Club | None
    dispute: Dispute


async def _readable_case(partijas: Partijas, sheets: Sheets, caller: Caller, dispute: str) -> _Case:
    """Seats, openers and authors never change, so the policy need not be asked again when a command is retried."""
    stream = partija_of(dispute)
    if is_sheet(stream):
        sheet, club = await readable_sheet(sheets, partijas.clubs, caller, stream)
        return _Case(sheets, sheet.state, club, existing_dispute(sheet.state, dispute))
    state = (await readable(partijas, caller, stream)).state
    return _Case(partijas, state, await partijas.club_of(stream), existing_dispute(state, dispute))


async def add_remark(
    partijas: Partijas,
    sheets: Sheets,
    log: Log,
    identities: Identities,
    caller: Caller,
    dispute: str,
    text: str,
    key: IdempotencyKey | None,
) -> DisputeView:
    case = await _readable_case(partijas, sheets, caller, dispute)
    command = AddRemark(dispute, policy.disputes.add_remark(caller, case.state.seats), text)
    after = await case.streams.execute(case.state.id, lambda *_: [command], key=key, author=caller.id)
    return await view_of_dispute(log, identities, caller, case.club, after.state, dispute)


async def withdraw_remark(
    partijas: Partijas, sheets: Sheets, caller: Caller, dispute: str, number: int
) -> None:
    case = await _readable_case(partijas, sheets, caller, dispute)
    if number > len(case.dispute.remarks):
        raise NotFound("remark")
    policy.disputes.withdraw_remark(caller, case.dispute.remarks[number - 1], case.state.seats)
    await case.streams.execute(case.state.id, lambda *_: [WithdrawRemark(dispute, number)])


async def withdraw_dispute(partijas: Partijas, sheets: Sheets, caller: Caller, dispute: str) -> None:
    case = await _readable_case(partijas, sheets, caller, dispute)
    policy.disputes.withdraw_dispute(caller, case.dispute)
    await case.streams.execute(case.state.id, lambda *_: [WithdrawDispute(dispute)])
