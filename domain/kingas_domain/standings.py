"""What a player's finished partijas add up to."""

import math
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from kingas_domain.settlement.events import PartijaSettled
from kingas_domain.values import Value

Order = Literal["rating", "wins", "result"]

# The rating's parameters: a newcomer's skill, the luck in one partija, and how far skill drifts between two.
MU = 25.0
SIGMA = MU / 3
BETA = SIGMA / 2
TAU = SIGMA / 100


class Statistics(Struct):
    """Sums over finished partijas, with rulings. A shared first or last place counts for each who shares it."""

    partijas: int = 0
    wins: int = 0
    losses: int = 0
    points: int = 0
    result: int = 0

    def count(self, settled: PartijaSettled, seat: int, away: Collection[int], sign: int) -> None:
        total, places = settled.totals[seat], places_of(settled.totals, away)
        self.partijas += sign
        self.wins += sign * (places[seat] == 1)
        self.losses += sign * (places[seat] == max(places))
        self.points += sign * total
        self.result += sign * settled.results[seat]


class Skill(Value, frozen=True):
    """What is known of a player's skill: its mean and its standard deviation. The default is a newcomer's."""

    mu: float = MU
    sigma: float = SIGMA

    @property
    def rating(self) -> float:
        """A cautious estimate, which starts at 0."""
        return round(self.mu - 3 * self.sigma, 2)


def places_of(totals: Sequence[int], away: Collection[int] = ()) -> tuple[int, ...]:
    """From 1 for the highest total. Equal totals share a place.

    Seats that were away at the end come last. Their totals still order them, or a loser could tie by leaving too.
    """
    merits = [(seat not in away, total) for seat, total in enumerate(totals)]
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)


def rate(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """The skills after a partija, by Weng and Lin's Bradley-Terry model with full pairing.

    Each player has won, drawn or lost against each of the others, and moves by how unexpected that was.
    Only the order of the places counts, and the lowest is the best.
    """
    seats = [(s.mu, s.sigma**2 + TAU**2, place) for s, place in zip(skills, places, strict=True)]
    rated = []
    for seat, (mu, variance, place) in enumerate(seats):
        gains, learnt = [], []
        for other_mu, other_variance, other_place in seats[:seat] + seats[seat + 1 :]:
            spread = math.sqrt(variance + other_variance + 2 * BETA**2)
            expected = 1 / (1 + math.exp((other_mu - mu) / spread))
            outcome = 0.5 if place == other_place else float(place < other_place)
            gains.append(variance / spread * (outcome - expected))
            learnt.append((math.sqrt(variance) / spread) ** 3 * expected * (1 - expected))
        # An exact sum does not depend on the order of the seats, so equals stay equal to the last digit.
        rated.append(Skill(mu + math.fsum(gains), math.sqrt(variance * (1 - math.fsum(learnt)))))
    return rated
