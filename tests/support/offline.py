"""A partija played on the domain alone, with a seeded generator for all its randomness."""

import random

import msgspec

from kingas_domain.chain import Head, seal
from kingas_domain.events import Fact, Secret
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Move
from kingas_domain.partija.clock import clock_move, stand_in
from kingas_domain.partija.commands import MakeMove, TakeSeat
from kingas_domain.partija.decide import decide
from kingas_domain.partija.envelopes import decode_envelope
from kingas_domain.partija.evolve import begin
from kingas_domain.partija.opening import OpenPartija, open_partija
from kingas_domain.partija.view import view_of
from kingas_domain.timestamps import later
from tests.support.cases import EXAMPLE_MOVES, EXAMPLE_PACKS, move_json

PLAYERS = ("a", "b", "c", "d")


def move_of(word):
    return msgspec.convert(move_json(word), Move)


class OfflinePartija:
    """`terms` are those of `OpenPartija`. A player of None is a bot; fewer than four leave the table open.

    Unless `safeguarded`, it is opened as release 0.2.0 opened a table.
    """

    def __init__(
        self,
        seed=0,
        *,
        players=PLAYERS,
        packs=None,
        first_dealer=0,
        at="2026-01-05T18:00:00.000Z",
        safeguarded=True,
        **terms,
    ):
        self.random = random.Random(seed)
        self.at = at
        self.head = Head()
        self.sealed, self.log = [], []
        secret = Secret(
            seeds=tuple(self.random.randbytes(32).hex() for _ in range(13)),
            packs=tuple(map(tuple, packs or ())),
            first_dealer=first_dealer if packs else None,
            invite="i" * 22,
        )
        partija, fact = open_partija(OpenPartija("opener", secret, **terms))
        fact = Fact(msgspec.structs.replace(fact.event, safeguarded=safeguarded), secret)
        self.state = begin(partija, fact.event, secret, self.at)
        self._append([fact])
        for player in players:
            self.do(TakeSeat(player, entropy=f"{player}-{seed}" if player else ""))

    def _append(self, facts):
        sealed = seal(self.state.id, self.head, self.at, facts, lambda: self.random.randbytes(16).hex())
        for event in sealed:
            self.sealed.append(event)
            self.log.append(decode_envelope(event.body[:-1] + b',"hash":"%s"}' % event.hash.encode()))
            self.head = Head(event.seq, event.hash)

    def wait(self, ms):
        self.at = later(self.at, ms)

    def do(self, command):
        """Decide and append a command, and give its events."""
        decision = decide(self.state, command, self.head.seq, self.at)
        self.state = decision.state
        self._append(decision.facts)
        return [fact.event for fact in decision.facts]

    def move(self, move, by=None):
        seat = self.state.deal.to_move
        by = by or ("bot" if self.state.is_bot(seat) else "player")
        return self.do(MakeMove(self.state.turn, seat, move_of(move) if isinstance(move, str) else move, by))

    def move_at_random(self):
        self.wait(self.random.randrange(900))
        if self.state.deal.to_move in self.state.away:
            return self.move(clock_move(self.state.deal), stand_in(self.state))
        return self.move(self.random.choice(legal_moves(self.state.deal)))

    def play(self, until=lambda state: False):
        while self.state.status == "playing" and not until(self.state):
            self.move_at_random()
        return self

    def view(self, seat):
        return view_of(self.state, self.head, {}, seat)


def example_partija(**terms):
    partija = OfflinePartija(packs=EXAMPLE_PACKS, **terms)
    for move in EXAMPLE_MOVES:
        partija.wait(700)
        partija.move(msgspec.convert(move, Move))
    return partija
