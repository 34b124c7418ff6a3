"""The notices that a partija and a sheet have in common: its result, and its disputes."""

from typing import Any

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.disputes.events import DisputeOpened, DisputeRuled
from kingas_domain.disputes.state import Disputable, find_dispute
from kingas_domain.feed import FeedEvent
from kingas_domain.settlement.events import PartijaSettled, PartijaVoided
from kingas_server.notices.occasions.telling import tell

# The events that all four hear of.
FOR_ALL: dict[str, NoticeType] = {
    PartijaSettled.type: "partija_settled",
    PartijaVoided.type: "partija_voided",
    DisputeOpened.type: "dispute_opened",
    DisputeRuled.type: "dispute_ruled",
}


def tell_all(state: Disputable, event: FeedEvent, **about: Any) -> list[Notice]:
    data = decode(event.data)
    details = {name: data[name] for name in ("dispute", "outcome") if name in data}
    return tell(state.players, FOR_ALL[event.type], event, **about, **details)


def awaits_remark(state: Disputable, notice: Notice) -> bool:
    """An open dispute asks each of the other players for their side of it."""
    dispute = find_dispute(state, notice.dispute or "")
    if dispute is None or dispute.status != "open" or dispute.opened.opened_by == notice.player:
        return False
    spoken = {remark.seat for remark in dispute.remarks}
    return any(it and it.player == notice.player and it.seat not in spoken for it in state.seats)
