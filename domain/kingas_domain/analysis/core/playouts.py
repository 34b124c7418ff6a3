"""Playing a deal out many times, after each of the mover's options."""

from typing import NamedTuple

import numpy as np

from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bits import any_of, lowest, scramble
from kingas_domain.analysis.core.bot.choice import bot_move
from kingas_domain.analysis.core.compiling import Floats, Ints, compiled, inner
from kingas_domain.analysis.core.unseen import WAYS, count_deals, deal_after_three, deal_unseen

# The sums of an option: each seat's score, and the square of the mover's.
SQUARES, SUMS = 4, 5


class Means(NamedTuple):
    """For each option, a row of the four seats' mean scores, and the standard error of the mover's."""

    scores: Floats
    errors: Floats


def mean_scores(
    position: Ints, options: list[int], samples: int, *, open_cards: bool = False, slips: float = 0.0
) -> Means:
    """Every option meets the same deals. If no more than `samples` fit, each is played once, with no error.

    With `open_cards` the cards stay where they are. `slips` is the share of later moves made at random.
    """
    ways, deals = np.zeros(WAYS, np.int64), 0
    if not open_cards and not position[at.FIRST_THREE]:
        deals = count_deals(position, ways)
    exact = not slips and (open_cards or 0 < deals <= samples)
    if exact:
        samples = deals or 1
    stand_ins = [at.stand_in(position, option) for option in options]
    sums = np.zeros((len(at.MOVES), SUMS), np.int64)
    moves = sum({1 << move for move in stand_ins})
    spare = np.empty(2 * at.FIELDS, np.int64)
    _add_up(position, moves, samples, open_cards, exact, slips, ways, deals, spare, sums.reshape(-1))
    means = sums[stand_ins] / samples
    variances = np.maximum(0, means[:, SQUARES] - means[:, position[at.MOVER]] ** 2)
    return Means(means[:, :SQUARES], np.sqrt(variances * (not exact) / max(1, samples - 1)))


@inner
def _seed(position: Ints) -> int:
    """It is drawn from the mover's own cards and those laid, and so from nothing that the mover cannot see."""
    own = position[at.FIRST_THREE] if position[at.FIRST_THREE] else position[at.HAND + position[at.MOVER]]
    return scramble(scramble(own) + at.held(position))


@inner
def _is_decided(position: Ints) -> bool:
    """Once every card that costs has been taken, the tricks that remain change no score."""
    costly = at.PENALTY_CARDS[position[at.NUMBER]]
    if costly and not position[at.LAID] and not position[at.LAST_PRICE]:
        return not costly & at.held(position)
    return bool(position[at.OVER])


@compiled
def _add_up(
    position: Ints,
    moves: int,
    samples: int,
    open_cards: bool,
    exact: bool,
    slips: float,
    ways: Ints,
    deals: int,
    spare: Ints,
    sums: Ints,
) -> None:
    dealt, played = spare[: at.FIELDS], spare[at.FIELDS :]
    seed, slip_below = _seed(position), int(slips * 65536)
    at.copy(position, dealt)
    for sample in range(samples):
        chance = scramble(seed + sample)
        if deals:
            deal_unseen(dealt, ways, sample if exact else chance % deals)
        elif not open_cards:
            deal_after_three(dealt, chance)
        rest = moves
        while rest:
            option = move = lowest(rest)
            rest &= rest - 1
            at.copy(dealt, played)
            luck = chance
            while True:
                at.play(played, move)
                if _is_decided(played):
                    break
                if slip_below:
                    luck = scramble(luck)
                move = any_of(at.legal(played), luck >> 16) if luck & 65535 < slip_below else bot_move(played)
            for seat in range(4):
                points = at.score(played, seat)
                sums[SUMS * option + seat] += points
                if seat == position[at.MOVER]:
                    sums[SUMS * option + SQUARES] += points * points
