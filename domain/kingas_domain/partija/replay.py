"""A log as a sequence of turns: the table before each move, and what happened next."""

from collections.abc import Iterator, Sequence
from typing import Literal

from kingas_domain.chain import Head
from kingas_domain.events import Secret
from kingas_domain.games.moves import Move, Mover
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.events import Moved, PartijaAbandoned, PartijaEnded
from kingas_domain.partija.evolve import advance, fold
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import Names, View, view_of
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import Seat, Value


class FrameMove(Value, frozen=True, omit_defaults=True):
    """`away` is there, and true, if the clock or the bot made it for a seat that was away.

    `signer` is there if the move was signed: by the player's own device, or by a frontend.
    """

    seat: Seat
    move: Move
    by: Mover
    at: Timestamp
    away: bool = False
    signer: Literal["device", "frontend"] | None = None


class Frame(Value, frozen=True):
    """The table at one turn, and what happened next. The last frame has no move."""

    turn: int
    view: View
    move: FrameMove | None
    events: tuple[PartijaEnvelope, ...]


class Step(Value, frozen=True):
    """A frame before anyone has been chosen to look at it."""

    state: Partija
    head: Head
    move: FrameMove | None
    events: tuple[PartijaEnvelope, ...]

    @property
    def deal(self) -> int:
        return self.state.deal.number if self.state.deal else 0

    def frame(self, names: Names, seat: int | None, *, all_hands: bool = False) -> Frame:
        view = view_of(self.state, self.head, names, seat, all_hands=all_hands)
        return Frame(self.state.turn, view, self.move, self.events)


def transactions(log: Sequence[PartijaEnvelope]) -> Iterator[Sequence[PartijaEnvelope]]:
    """The events of each command, in order."""
    start = 0
    for index in range(1, len(log) + 1):
        if index == len(log) or log[index].data.begins_command:
            yield log[start:index]
            start = index


def steps(log: Sequence[PartijaEnvelope], secret: Secret) -> Iterator[Step]:
    """One step for each turn so far, and none before play starts.

    No later event changes a step's table, except that an early end finishes the last one.
    """
    state, seq = fold(log[:1], secret), 1
    since: list[PartijaEnvelope] = []
    for events in transactions(log[1:]):
        first = events[0]
        since += events
        if state.deal and not isinstance(first.data, Moved | PartijaEnded | PartijaAbandoned):
            continue
        after = advance(state, since)
        if isinstance(moved := first.data, Moved):
            move = FrameMove(
                moved.seat,
                moved.move,
                moved.by,
                first.at,
                moved.seat in after.away,
                ("frontend" if moved.via else "device") if moved.signed else None,
            )
            yield Step(state, Head(seq, log[seq - 1].hash), move, tuple(since))
        state, seq, since = after, events[-1].seq, []
    if state.deal:
        yield Step(state, Head(seq, log[seq - 1].hash), None, ())


def move_at(log: Sequence[PartijaEnvelope], turn: int) -> tuple[Moved, Head] | None:
    """The move made at a turn, and the last event that it caused."""
    for events in transactions(log):
        if isinstance(moved := events[0].data, Moved) and moved.turn == turn:
            return moved, Head(events[-1].seq, events[-1].hash)
    return None
