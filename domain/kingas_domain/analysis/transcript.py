"""A scored deal, with all that an analysis needs and nothing of who played it."""

from collections.abc import Sequence

from kingas_domain.cards import Cards
from kingas_domain.games.moves import Cut, Move, Mover
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.events import DealScored, DealStarted, Moved
from kingas_domain.terms import Rules
from kingas_domain.values import Value


class Turn(Value, frozen=True):
    turn: int
    seat: int
    move: Move
    by: Mover


class Transcript(Value, frozen=True):
    """`pack` has been cut, and `turns` are those after the cut. `scores` are as played."""

    number: int
    dealer: int
    pack: Cards
    rules: Rules
    turns: tuple[Turn, ...]
    scores: tuple[int, ...]


def transcripts(log: Sequence[PartijaEnvelope], rules: Rules) -> list[Transcript]:
    """The scored deals of a log, in order."""
    scored, dealer = [], 0
    turns: list[Turn] = []
    for envelope in log:
        event = envelope.data
        if isinstance(event, DealStarted):
            dealer, turns = event.dealer, []
        elif isinstance(event, Moved) and not isinstance(event.move, Cut):
            turns.append(Turn(event.turn, event.seat, event.move, event.by))
        elif isinstance(event, DealScored):
            scored.append(Transcript(event.deal, dealer, event.pack, rules, tuple(turns), event.scores))
    return scored
