"""Deal 1: every trick costs a point."""

from kingas_domain.games.deal import Trick
from kingas_domain.games.penalties import PenaltyGame
from kingas_domain.games.tricks import WHOLE_TRICK


class NoTricks(PenaltyGame):
    name = "no_tricks"
    reason = "trick"
    price = 1

    def counted(self, trick: Trick, index: int) -> list[int]:
        return [WHOLE_TRICK]
