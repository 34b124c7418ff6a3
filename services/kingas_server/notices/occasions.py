"""Who is told of what. These functions only describe notices: the notifier gives them their ids."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.json import decode

from kingas_client.wire.notices import Notice, NoticeType
from kingas_domain.books.payments import HOUSE
from kingas_domain.books.statements.stream import StatementClosed
from kingas_domain.feed import FeedEvent
from kingas_domain.partija import events as e
from kingas_domain.partija.clock import deadline
from kingas_domain.partija.state import Partija
from kingas_domain.sheet.state import Sheet
from kingas_domain.timestamps import Timestamp

MOVES = frozenset(move.type for move in (e.PackCut, e.TrumpRequested, e.CardPlayed, e.Passed))
# The events that all four hear of, at a table and on paper. Their notices have the same names.
_FOR_ALL: dict[str, NoticeType] = {
    e.PartijaStarted.type: "partija_started",
    e.PartijaSettled.type: "partija_settled",
    e.PartijaVoided.type: "partija_voided",
    e.DisputeOpened.type: "dispute_opened",
    e.DisputeRuled.type: "dispute_ruled",
}
NEWS_OF_A_PARTIJA = frozenset({*_FOR_ALL, e.SeatWentAway.type, e.SeatsReserved.type})


def turn_at(state: Partija, at: Timestamp) -> Notice | None:
    """None unless the table waits for a person who is there."""
    deal = state.in_play
    sitter = state.seats[deal.to_move] if deal and deal.to_move not in state.away else None
    if sitter is None or sitter.player is None:
        return None
    return Notice("", "your_turn", sitter.player, at, state.club, state.id, state.turn, deadline(state))


def of_partija(state: Partija, events: Sequence[FeedEvent]) -> Iterator[Notice]:
    """`state` is from after the events. Its seats will do, since they never change once play has started."""
    about = {"club": state.club, "partija": state.id}
    for event in events:
        if event.type in _FOR_ALL:
            yield from _for_all(event, state.players, about)
        elif event.type == e.SeatWentAway.type:
            away = decode(event.data, type=e.SeatWentAway)
            if away.marked_by != away.seat and (sitter := state.seats[away.seat]):
                yield from _tell([sitter.player], "marked_away", event, about)
        elif event.type == e.SeatsReserved.type and state.reserved:
            invited = [player for player in state.reserved.players if player != state.terms.opened_by]
            yield from _tell(invited, "rematch_offered", event, about)


def of_sheet(state: Sheet, events: Sequence[FeedEvent]) -> Iterator[Notice]:
    about = {"club": state.terms.club, "sheet": state.id}
    for event in events:
        if event.type in _FOR_ALL:
            yield from _for_all(event, state.players, about)
        if event.seq == state.version:
            yield from _tell(state.awaited, "sheet_to_confirm", event, about | {"version": state.version})


def of_statement(events: Sequence[FeedEvent]) -> Iterator[Notice]:
    for event in events:
        if event.type == StatementClosed.type:
            contents = decode(event.data, type=StatementClosed).contents
            about = {"club": contents.club, "statement": contents.id, "currency": contents.currency}
            for it in contents.transfers:
                if it.payer != HOUSE:
                    transfer = {"to": it.to, "amount": it.amount, "reference": it.reference}
                    yield from _tell([it.payer], "payment_due", event, about | transfer)


def _for_all(event: FeedEvent, players: list[str], about: dict[str, Any]) -> Iterator[Notice]:
    data = decode(event.data)
    details = {name: data[name] for name in ("dispute", "outcome") if name in data}
    return _tell(players, _FOR_ALL[event.type], event, about | details)


def _tell(
    players: Iterable[str | None], kind: NoticeType, event: FeedEvent, about: dict[str, Any]
) -> Iterator[Notice]:
    return (Notice("", kind, player, event.at, **about) for player in players if player)
