"""The events of one command, and the state that they lead to."""

from kingas_domain.partija.events import CardsDealt, PartijaEvent, Secret
from kingas_domain.partija.evolve import evolve
from kingas_domain.partija.state import Partija
from kingas_domain.proof.chain import Fact
from kingas_domain.timestamps import Timestamp


class Decision:
    """Later events of a command depend on its earlier ones, so each is folded as it is decided."""

    __slots__ = ("at", "facts", "seq", "state")

    def __init__(self, state: Partija, seq: int, at: Timestamp) -> None:
        self.state = state
        self.seq = seq
        self.at = at
        self.facts: list[Fact] = []

    def emit(self, event: PartijaEvent, secret: Secret | None = None) -> None:
        self.seq += 1
        self.state = evolve(self.state, event, self.seq, self.at)
        if isinstance(event, CardsDealt) and self.state.deal:
            secret = Secret(hands=self.state.deal.just_dealt)
        self.facts.append(Fact(event, secret))
