"""An aggregate: the rules of one kind of stream, in the form that the event store runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from kingas_domain.chain import Envelope
from kingas_domain.events import Event, Fact, Secret
from kingas_domain.timestamps import Timestamp

State = TypeVar("State")
Command = TypeVar("Command")
E = TypeVar("E", bound=Event)


class Decision(Generic[State, E]):
    """The events of one command. Later ones depend on earlier ones, so each is folded as it is decided."""

    __slots__ = ("_evolve", "at", "facts", "seq", "state")

    def __init__(
        self, evolve: Callable[[State, E, int, Timestamp], State], state: State, seq: int, at: Timestamp
    ) -> None:
        self._evolve = evolve
        self.state = state
        self.seq = seq
        self.at = at
        self.facts: list[Fact] = []

    def emit(self, event: E, secret: Secret | None = None) -> None:
        self.seq += 1
        self.state = self._evolve(self.state, event, self.seq, self.at)
        self.facts.append(Fact(event, secret))


@dataclass(frozen=True)
class Aggregate(Generic[State, Command]):
    kind: str
    # The union of its event classes.
    events: Any
    # The state after the first event, from the stream's id, that event, its secret and its time.
    begin: Callable[[str, Any, Secret, Timestamp], State]
    # The state after a later event, which comes with its seq and its time.
    evolve: Callable[[State, Any, int, Timestamp], State]
    # Decides a command on the state after a seq, at a time. Raises `Refusal`.
    decide: Callable[[State, Command, int, Timestamp], Decision[State, Any]]
    # When the server must next act on the stream unasked.
    due_at: Callable[[State], Timestamp | None] = lambda state: None
    # The club that a stream belongs to from its first append on, by which the store can list it.
    club_of: Callable[[State], str | None] = lambda state: None
    # A quicker way to the result of `fold`, if there is one.
    quick_fold: Callable[[Sequence[Envelope[Any]], Secret], State] | None = None

    def fold(self, log: Sequence[Envelope[Any]], secret: Secret) -> State:
        """The state after a log that starts at its first event, whose secret this is."""
        if self.quick_fold:
            return self.quick_fold(log, secret)
        return self.advance(self.begin(log[0].stream, log[0].data, secret, log[0].at), log[1:])

    def advance(self, state: State, log: Iterable[Envelope[Any]]) -> State:
        for envelope in log:
            state = self.evolve(state, envelope.data, envelope.seq, envelope.at)
        return state
