"""Which of a club's arbiters may rule. One who was appointed after the quarrel could be somebody's friend."""

from kingas_domain.club.state import Club
from kingas_domain.disputes.state import Disputable, Dispute


def impartial_arbiters(club: Club, case: Disputable) -> list[str]:
    """Those who hold the role now, and did not play."""
    return [it for it in club.members if club.holds(it, "arbiter") and it not in case.players]


def is_entitled(club: Club, arbiter: str, case: Disputable, dispute: Dispute | None = None) -> bool:
    """Whether they held the role when the partija began or the sheet was entered, or every player accepts them."""
    is_accepted = dispute is not None and 0 < len(dispute.seats_accepting(arbiter)) == len(case.players)
    return is_accepted or club.held(arbiter, case.began_at, "arbiter")
