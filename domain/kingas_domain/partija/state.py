"""The state of a partija: what its events add up to."""

from kingas_domain.aggregate import Decision
from kingas_domain.cards import Cards
from kingas_domain.disputes.state import Dispute
from kingas_domain.events import Secret
from kingas_domain.games.deal import Charge, Deal, SeatMove, Trick
from kingas_domain.games.moves import Move, Mover
from kingas_domain.partija.events import (
    DealScored,
    PartijaAbandoned,
    PartijaEnded,
    PartijaEvent,
    PartijaOpened,
    SeatsReserved,
    SeatTaken,
)
from kingas_domain.settlement.events import PartijaSettled
from kingas_domain.shuffle import shuffled_pack
from kingas_domain.terms import Status
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import ZEROS, BySeat, Value


class PreviousDeal(Value, frozen=True):
    """How the last scored deal ended. Its scores are as played."""

    number: int
    last_trick: Trick | None
    last_move: SeatMove | None
    scores: BySeat[int]
    charges: tuple[Charge, ...]


class Played(Value, frozen=True):
    """A scored deal. Its moves are the turns from `first_turn` up to, but without, `end_turn`."""

    scored: DealScored
    dealer: int
    first_turn: int
    end_turn: int
    trump: str | None
    ruled_scores: tuple[int, ...] | None = None


class MissedMove(Value, frozen=True):
    """A move that the server made for a person who was out of time, or away."""

    deal: int
    turn: int
    move: Move
    by: Mover


class Partija(Value, frozen=True):
    id: str
    terms: PartijaOpened
    secret: Secret
    opened_at: Timestamp
    reserves_ms: tuple[int, ...]
    status: Status = "open"
    seats: tuple[SeatTaken | None, ...] = (None, None, None, None)
    # Who left a seat before play, once for each time.
    leavers: tuple[str | None, ...] = ()
    began_at: Timestamp = ""
    turn: int = 0
    turn_began: Timestamp = ""
    deal: Deal | None = None
    previous: PreviousDeal | None = None
    played: tuple[Played, ...] = ()
    # These two include rulings.
    scores: tuple[tuple[int, ...], ...] = ()
    totals: tuple[int, ...] = ZEROS
    settled: PartijaSettled | None = None
    disputes: tuple[Dispute, ...] = ()
    # The time of the last move, or else of the start. Unlike `turn_began`, nothing else renews it.
    moved_at: Timestamp = ""
    # Seats, in order. `timed_out` are those that are not away, and whose latest move the clock made.
    away: tuple[int, ...] = ()
    votes: tuple[int, ...] = ()
    timed_out: tuple[int, ...] = ()
    # By seat: the moves made for it since its own last one, and how often it came back or withdrew a vote.
    missed: tuple[tuple[MissedMove, ...], ...] = ((), (), (), ())
    changes_of_mind: tuple[int, ...] = ZEROS
    ended: PartijaEnded | None = None
    safeguarded: bool = False
    # After a pause: when play goes on without those who are not back by then.
    resumes_at: Timestamp | None = None
    # With a stake: the seats that have made no move of their own.
    yet_to_move: tuple[int, ...] = ()
    abandoned: PartijaAbandoned | None = None
    # The tables offered as its rematch, of which all but the last were cancelled.
    rematches: tuple[str, ...] = ()
    reserved: SeatsReserved | None = None
    club: str | None = None

    def __repr__(self) -> str:
        return f"Partija({self.id}, {self.status}, turn {self.turn})"

    @property
    def in_play(self) -> Deal | None:
        return self.deal if self.status == "playing" else None

    @property
    def paused(self) -> bool:
        """Nothing moves while every person is away, nor during the notice that the first one back starts."""
        return bool(self.away) and (self.resumes_at is not None or len(self.away) == len(self.players))

    @property
    def players(self) -> list[str]:
        return [sitter.player for sitter in self.seats if sitter and sitter.player]

    @property
    def entropy(self) -> list[str]:
        return [sitter.entropy if sitter else "" for sitter in self.seats]

    @property
    def open_disputes(self) -> int:
        return sum(dispute.status == "open" for dispute in self.disputes)

    def seat_of(self, player: str | None) -> int | None:
        if player is not None:
            for sitter in self.seats:
                if sitter and sitter.player == player:
                    return sitter.seat
        return None

    def keeps_a_seat_for(self, player: str | None) -> bool:
        return player is not None and self.reserved is not None and player in self.reserved.players

    def must_move_itself(self, seat: int) -> bool:
        return self.safeguarded and seat in self.yet_to_move

    def is_bot(self, seat: int) -> bool:
        sitter = self.seats[seat]
        return sitter is not None and sitter.player is None

    def is_revealed(self, deal: int) -> bool:
        """Whether a deal's cards are open to everyone who may read the partija."""
        cut_short = self.status != "playing" and self.deal is not None and self.deal.number == deal
        return deal <= len(self.played) or cut_short

    def pack_for(self, deal: int) -> Cards:
        """The pack before the cut; empty for a reader who lacks its seed."""
        if self.terms.shuffle == "arranged":
            return self.secret.packs[deal - 1]
        seed = self.secret.seeds[deal]
        return shuffled_pack(seed, self.id, deal, self.entropy) if seed else ()


PartijaDecision = Decision[Partija, PartijaEvent]
