"""What a player's finished partijas add up to."""

from typing import Literal

from msgspec import Struct

from kingas_domain.partija.events import PartijaSettled

Order = Literal["rating", "wins", "result"]


class Statistics(Struct):
    """Sums over finished partijas, with rulings. A shared first or last place counts for each who shares it."""

    partijas: int = 0
    wins: int = 0
    losses: int = 0
    points: int = 0
    result: int = 0

    def count(self, settled: PartijaSettled, seat: int, sign: int) -> None:
        total = settled.totals[seat]
        self.partijas += sign
        self.wins += sign * (total == max(settled.totals))
        self.losses += sign * (total == min(settled.totals))
        self.points += sign * total
        self.result += sign * settled.results[seat]
