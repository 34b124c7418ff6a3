"""What each option of a choice promised to all four seats: quick, rough figures for looking over many deals."""

from collections.abc import Iterator
from typing import NamedTuple

from kingas_domain.analysis.choices import Choice, choices
from kingas_domain.analysis.core.compiling import Floats
from kingas_domain.analysis.core.playouts import mean_scores
from kingas_domain.analysis.transcript import Transcript


class Outlook(NamedTuple):
    """Mean final scores, with a row for each option and a column for each seat.

    `seen` is over the deals that fit what the mover knew, and `open` is for the cards as they lay. The play that
    follows is the same in both, so the mean of `open` over the deals that fit is `seen`.
    """

    choice: Choice
    seen: Floats
    open: Floats


def outlooks(deal: Transcript, *, samples: int = 32, slips: float = 0.1) -> Iterator[Outlook]:
    """`slips` is the share of later moves made at random. Without any, `open` would be one line of play."""
    for choice in choices(deal):
        seen = mean_scores(choice.position, choice.options, samples, slips=slips)
        lying = mean_scores(choice.position, choice.options, samples, slips=slips, open_cards=True)
        yield Outlook(choice, seen.scores, lying.scores)
