"""Deal 5: the seventh and the eighth trick cost four points each."""

from kingas_domain.games.deal import Trick
from kingas_domain.games.penalties import PenaltyGame
from kingas_domain.games.tricks import WHOLE_TRICK


class NoLastTwo(PenaltyGame):
    name = "no_last_two"
    reason = "last_two"
    price = 4
    doubles_and_sweeps = False
    last_trick_rule_applies = False

    def counted(self, trick: Trick, index: int) -> list[int]:
        return [WHOLE_TRICK] if index + 1 in (7, 8) else []
