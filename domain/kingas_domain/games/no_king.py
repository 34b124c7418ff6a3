"""Deal 6: the king of hearts, the kingas, costs eight points."""

from kingas_domain.games.deal import Deal
from kingas_domain.games.penalties import PenaltyGame
from kingas_domain.terms import Rules


class NoKing(PenaltyGame):
    name = "no_king"
    reason = "king"
    price = 8
    penalty_cards = frozenset({"KH"})
    doubles_and_sweeps = False

    def is_over(self, deal: Deal, rules: Rules) -> bool:
        if rules.last_trick_penalty:
            return super().is_over(deal, rules)
        return any(deal.taken)
