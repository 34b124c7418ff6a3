"""The notices of a partija at a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.feed import FeedEvent
from kingas_domain.partija import events as e
from kingas_domain.partija.clock import deadline
from kingas_domain.partija.state import Partija
from kingas_domain.timestamps import Timestamp
from kingas_server.notices.occasions.results import FOR_ALL, awaits_remark, tell_all
from kingas_server.notices.occasions.telling import tell
from kingas_server.tables.partijas import Partijas

MOVES = frozenset(move.type for move in (e.PackCut, e.TrumpRequested, e.CardPlayed, e.Passed))
# Nearly all of the feed. A table that has had nothing else need not be folded for its news.
_NO_NEWS = MOVES | {e.CardsDealt.type, e.DealStarted.type, e.TrickTaken.type, e.DealScored.type}


def turn_at(state: Partija, at: Timestamp) -> Notice | None:
    """None unless the table waits for a person who is there."""
    deal = state.in_play
    sitter = (
        state.seats[deal.to_move] if deal and deal.to_move not in state.away and not state.paused else None
    )
    if sitter is None or sitter.player is None:
        return None
    return Notice("", "your_turn", sitter.player, at, state.club, state.id, state.turn, deadline(state))


@dataclass(frozen=True)
class PartijaOccasions:
    kind: ClassVar[str] = "partija"
    asks: ClassVar[tuple[NoticeType, ...]] = (
        "play_resuming",
        "vote_cast",
        "dispute_opened",
        "rematch_offered",
    )
    partijas: Partijas

    async def news(self, stream: str, events: Sequence[FeedEvent]) -> list[Notice]:
        if all(event.type in _NO_NEWS for event in events):
            return []
        state = (await self.partijas.after(stream, events)).state
        return [notice for event in events for notice in _of_event(state, event)]

    async def awaits(self, stream: str, notice: Notice) -> bool:
        state = (await self.partijas.current(stream)).state
        seat = state.seat_of(notice.player)
        if notice.type == "play_resuming":
            return state.resumes_at == notice.deadline and seat in state.away
        if notice.type == "vote_cast":
            return bool(state.in_play and state.votes) and seat not in (*state.votes, *state.away)
        if notice.type == "rematch_offered":
            return state.status == "open" and seat is None
        return awaits_remark(state, notice)


def _of_event(state: Partija, event: FeedEvent) -> list[Notice]:
    """`state` is from after the event. Its seats will do, since they never change once play has started."""
    about = {"club": state.club, "partija": state.id}
    if event.type in FOR_ALL:
        return tell_all(state, event, **about)
    match event.type:
        case e.PartijaStarted.type:
            return tell(state.players, "partija_started", event, **about)
        case e.SeatWentAway.type:
            away = decode(event.data, type=e.SeatWentAway)
            if away.marked_by != away.seat:
                return tell([_player_at(state, away.seat)], "marked_away", event, **about)
        # Only the first one back, or a restart after an outage, sets the time.
        case e.SeatCameBack.type | e.ClockRestarted.type if state.resumes_at and event.at == state.turn_began:
            absent = [_player_at(state, seat) for seat in state.away]
            return tell(absent, "play_resuming", event, deadline=state.resumes_at, **about)
        case e.VoteCast.type:
            voter = _player_at(state, decode(event.data, type=e.VoteCast).seat)
            return tell(state.players, "vote_cast", event, by=voter, **about)
        case e.SeatsReserved.type if state.reserved:
            return tell(state.reserved.players, "rematch_offered", event, by=state.terms.opened_by, **about)
    return []


def _player_at(state: Partija, seat: int) -> str | None:
    sitter = state.seats[seat]
    return sitter.player if sitter else None
