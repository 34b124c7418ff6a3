"""Who is behind the staked partijas that became void because a first move was missed."""

from collections.abc import Sequence

from kingas_domain.screening.results import VoidCauser
from kingas_domain.values import Value

OFTEN = 3


class MissedStart(Value, frozen=True):
    """`starter` took the last seat, and so chose the moment."""

    partija: str
    absent: str
    starter: str


def causers(missed: Sequence[MissedStart]) -> tuple[VoidCauser, ...]:
    """Most first. One can stay away from a bad hand, and one can start a table while the others are not looking."""
    found = []
    for player in sorted({player for it in missed for player in (it.absent, it.starter)}):
        own = [it for it in missed if player in (it.absent, it.starter)]
        absent = sum(it.absent == player for it in own)
        partijas = tuple(it.partija for it in own)
        found.append(VoidCauser(player, absent, len(own) - absent, len(own) >= OFTEN, partijas))
    return tuple(sorted(found, key=lambda it: -len(it.partijas)))
