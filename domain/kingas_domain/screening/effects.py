"""What each choice of a deal did: for the mover beyond what they could see, and for each of the other seats.

The second is a collusion table in the manner of Mazrooei, Archibald and Bowling (2013).
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kingas_domain.analysis.core.bot.choice import bot_move
from kingas_domain.analysis.core.compiling import Floats
from kingas_domain.analysis.core.position import HAND
from kingas_domain.analysis.outlooks import Outlook, outlooks
from kingas_domain.analysis.transcript import Transcript, Turn
from kingas_domain.values import SEATS

SAMPLES = 16
# Sight is judged only on the first twelve cards. After those, an honest player can infer much from the play.
FEWEST_HELD = 21
# A favour is valued mostly on what the mover could see, and partly on the cards as they lay, which a pair may share.
OPEN_SHARE = 0.25


class Effect(NamedTuple):
    """In points, against the mean of the options. `favours` are by seat, and the mover's own is to be ignored."""

    turn: Turn
    sight: float
    favours: list[float]


def effects(deal: Transcript) -> Iterator[Effect]:
    """Moves by the clock or a bot are nobody's choice, and a false pass is not among the options."""
    chosen = [
        outlook
        for outlook in outlooks(deal, samples=SAMPLES)
        if outlook.choice.turn.by == "player" and outlook.choice.made is not None
    ]
    for seat in SEATS:
        if own := [outlook for outlook in chosen if outlook.choice.turn.seat == seat]:
            for outlook, favours in zip(own, _favours(own, seat), strict=True):
                yield Effect(outlook.choice.turn, _sight(outlook), favours)


def _sight(outlook: Outlook) -> float:
    """How much better the move turned out on the real cards than on all that the mover had to reckon with.

    Over those deals this averages zero for every option. So it does for any way of choosing that cannot tell them
    apart, however good or bad.
    """
    choice = outlook.choice
    if int(choice.position[HAND : HAND + 4].sum()).bit_count() < FEWEST_HELD:
        return 0.0
    luck = (outlook.open - outlook.seen)[:, choice.turn.seat]
    return float(_centred(luck)[choice.made])


def _favours(own: Sequence[Outlook], seat: int) -> list[list[float]]:
    """For each of a seat's choices, what the move gave each other seat above the mean of the remaining two.

    Good play helps some seats and hurts others, by where they sit. So whatever goes with the mover's own score or
    with the usual move, over all their options in the deal, is taken out by least squares.
    """
    favours, motives, made, rows = [], [], [], 0
    for choice, seen, lying in own:
        scores = _centred(OPEN_SHARE * lying + (1 - OPEN_SHARE) * seen)
        others = scores.sum(axis=1, keepdims=True) - scores[:, [seat]]
        favours.append(scores - (others - scores) / 2)
        is_usual = np.equal(choice.options, bot_move(choice.position))
        motives.append(_centred(np.column_stack([seen[:, seat], is_usual])))
        made.append(rows + (choice.made or 0))
        rows += len(choice.options)
    given, explaining = np.vstack(favours), np.vstack(motives)
    unexplained = given - explaining @ np.linalg.lstsq(explaining, given, rcond=1e-6)[0]
    return [row.tolist() for row in unexplained[made]]


def _centred(by_option: Floats) -> Floats:
    centred: Floats = by_option - by_option.mean(axis=0)
    return centred
