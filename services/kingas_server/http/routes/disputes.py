"""Disputes and rulings."""

from collections.abc import Sequence

from msgspec import Struct

from kingas_domain.money.settlement import Settlement, settlement_table
from kingas_domain.partija.commands import Command, OpenDispute, Rule, RuledScore
from kingas_domain.partija.decide import decide
from kingas_domain.partija.disputes import amount_changes, find_dispute, partija_of
from kingas_domain.partija.events import Outcome
from kingas_domain.partija.evolve import advance, fold
from kingas_domain.partija.state import Dispute, Partija
from kingas_domain.terms import DealNumber
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat
from kingas_projections import dispute_queue
from kingas_projections.dispute_queue import DisputeStatus
from kingas_projections.progress import caught_up
from kingas_server.accounts.callers import ARBITERS, READ_ALL, SIGNED_IN, may_read_reason, require_reader
from kingas_server.errors import Denied, not_found
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Counter, Input, Text, check_text
from kingas_server.http.paging import Page, PageQuery
from kingas_store.idempotency import Made, once
from kingas_store.now import now
from kingas_store.streams import Table


class NewDispute(Input, frozen=True):
    deal: DealNumber
    reason: Text
    turn: Counter | None = None

    def __post_init__(self) -> None:
        check_text("reason", self.reason)


class NewRuling(Input, frozen=True):
    """`adjusted` takes the deal's four new `scores`. `void` ends the whole partija for good."""

    outcome: Outcome
    reason: Text
    scores: BySeat[RuledScore] | None = None

    def __post_init__(self) -> None:
        check_text("reason", self.reason)
        if (self.outcome == "adjusted") != (self.scores is not None):
            raise ValueError("`scores` go with the outcome `adjusted`, and with no other")


class Ruling(Struct):
    outcome: Outcome
    scores: BySeat[int] | None
    reason: str | None
    ruled_by: str
    ruled_at: Timestamp


class DisputeView(Struct):
    """`reason` is null if it was erased, and until the ruling for all but its opener and staff."""

    id: str
    partija: str
    deal: int
    turn: int | None
    reason: str | None
    opened_by: str
    opened_at: Timestamp
    status: DisputeStatus
    ruling: Ruling | None


class RulingAnswer(Struct):
    """The settlement after the ruling, and what each seat gains or loses by it in minor units."""

    dispute: DisputeView
    settlement: Settlement | None
    amount_changes: BySeat[int]


class DisputesQuery(PageQuery, frozen=True):
    status: DisputeStatus | None = None
    partija: str | None = None


class RulingQuery(Input, frozen=True):
    preview: bool = False


@endpoint(
    "POST",
    "/v1/partijas/{id}/disputes",
    ARBITERS | {"player"},
    201,
    idempotent=True,
    refusals={
        403: ("not_seated",),
        409: ("window_closed", "not_scored", "already_open", "already_void", "too_many"),
        422: ("turn_not_in_deal",),
    },
)
async def open_dispute(call: Call, id: str, body: NewDispute) -> DisputeView:
    """A seat disputes a scored deal until `contestable_until`; an arbiter any deal, at any time. Play goes on."""
    caller, claim = call.caller, call.claim(body)

    def plan(state: Partija, at: str) -> list[Command]:
        require_reader(caller, state)
        if caller.role == "player" and state.seat_of(caller.id) is None:
            raise Denied(403, "not_seated", "Only a seat or an arbiter may dispute a deal.")
        return [OpenDispute(caller.id, body.deal, body.turn, body.reason)]

    async def make() -> Made:
        return id, (await call.node.tables.execute(id, plan, claim=claim, author=caller.id)).head.seq

    _, seq = await once(call.node.database, claim, make)
    opened = [dispute for dispute in (await call.table(id)).state.disputes if dispute.opened_seq == seq]
    return (await _views(call, opened))[0]


@endpoint("GET", "/v1/disputes", SIGNED_IN)
async def list_disputes(call: Call, query: DisputesQuery) -> Page[DisputeView]:
    """Oldest first: all of them for staff, and for others those of their own partijas."""
    database, member = call.node.database, None if call.caller.role in READ_ALL else call.caller.actor
    if member and query.partija is not None and await _may_read(call, query.partija):
        member = None
    await caught_up(database, "disputes", within_s=2)
    found = await dispute_queue.list_disputes(
        database,
        member=member,
        partija=query.partija,
        status=query.status,
        after=query.number(),
        limit=query.limit + 1,
    )
    page, cursor = query.split(found, lambda queued: queued.position)
    return Page(await _views(call, [queued.dispute for queued in page]), cursor)


@endpoint("GET", "/v1/disputes/{id}", SIGNED_IN)
async def get_dispute(call: Call, id: str) -> DisputeView:
    """One dispute, readable as soon as it is opened."""
    return (await _views(call, [_find(await call.table(partija_of(id)), id)]))[0]


@endpoint(
    "POST",
    "/v1/disputes/{id}/ruling",
    ARBITERS,
    201,
    200,
    idempotent=True,
    refusals={409: ("already_ruled", "not_scored", "already_void")},
)
async def rule_on_dispute(call: Call, id: str, body: NewRuling, query: RulingQuery) -> RulingAnswer:
    """Rule on a dispute. With `preview` the answer is 200, and nothing is stored."""
    node, partija, claim = call.node, partija_of(id), call.claim(body)
    command, table = (
        Rule(id, call.caller.id, body.outcome, body.scores, body.reason),
        await call.table(partija),
    )
    _find(table, id)

    async def make() -> Made:
        ruled = await node.tables.execute(partija, lambda *_: [command], claim=claim, author=call.caller.id)
        return partija, ruled.head.seq

    if query.preview:
        call.status = 200
        before, after = table.state, decide(table.state, command, table.head.seq, max(now(), table.at)).state
    else:
        # From the log, so that a repeat gives the first answer whatever has been ruled since.
        _, last = await once(node.database, claim, make)
        first, log = _find(await call.table(partija), id).ruled_seq, await node.tables.history(partija)
        before = fold(log[: first - 1], table.state.secret)
        after = advance(before, log[first - 1 : last])
    [view] = await _views(call, [dispute for dispute in after.disputes if dispute.opened.dispute == id])
    if view.ruling:
        view.ruling.reason = body.reason
    settlement = settlement_table(after.settled, after.open_disputes) if after.settled else None
    return RulingAnswer(view, settlement, amount_changes(before, after))


def _find(table: Table, dispute: str) -> Dispute:
    if found := find_dispute(table.state, dispute):
        return found
    raise not_found("dispute")


async def _may_read(call: Call, partija: str) -> bool:
    try:
        await call.table(partija)
    except Denied:
        return False
    return True


async def _views(call: Call, disputes: Sequence[Dispute]) -> list[DisputeView]:
    readable = [dispute for dispute in disputes if may_read_reason(call.caller, dispute)]
    secrets = await call.node.log.secrets(
        [(partija_of(d.opened.dispute), seq) for d in readable for seq in (d.opened_seq, d.ruled_seq)]
    )
    reasons = {event: secret.reason for event, secret in secrets.items()}
    return [_view(dispute, reasons) for dispute in disputes]


def _view(dispute: Dispute, reasons: dict[tuple[str, int], str | None]) -> DisputeView:
    opened, ruled, partija = dispute.opened, dispute.ruled, partija_of(dispute.opened.dispute)
    ruling = None
    if ruled:
        reason = reasons.get((partija, dispute.ruled_seq))
        ruling = Ruling(ruled.outcome, ruled.scores, reason, ruled.ruled_by, dispute.ruled_at)
    return DisputeView(
        id=opened.dispute,
        partija=partija,
        deal=opened.deal,
        turn=opened.turn,
        reason=reasons.get((partija, dispute.opened_seq)),
        opened_by=opened.opened_by,
        opened_at=dispute.opened_at,
        status="ruled" if ruled else "open",
        ruling=ruling,
    )
