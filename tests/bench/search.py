"""`sure` for all the leads of an opening position, beside the same search with its four techniques off.

`python -m tests.bench.search N` takes N openings of each game.
"""

import random
import sys
import time
from statistics import median

from kingas_domain.analysis.choices import options_in
from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bot.choice import bot_move
from kingas_domain.analysis.core.search.solver import Solver
from kingas_domain.cards import PACK
from kingas_domain.games import GAMES
from kingas_domain.terms import Rules
from tests.bench.sizes import size

OPENINGS = size(9, 1)


def _opening(number, seed):
    position = at.opening(number, 0, tuple(random.Random(seed).sample(PACK, len(PACK))), Rules())
    if GAMES[number].has_trump:
        at.play(position, bot_move(position))
    while len(options_in(position)) == 1:
        at.play(position, *options_in(position))
    return position


def _solve(position, plain):
    began, solver = time.process_time(), Solver(plain=plain)
    return solver.sure(position, options_in(position)), 1000 * (time.process_time() - began), solver.nodes


def main(openings=OPENINGS):
    print(
        f"  medians of {openings} openings: processor ms and positions searched, then the same with all four off"
    )
    for number in range(1, at.FIRST_TRUMPS + 1):
        positions = [_opening(number, seed) for seed in range(openings)]
        figures, ms, nodes = zip(*[_solve(position, False) for position in positions], strict=True)
        same, plain_ms, plain_nodes = zip(*[_solve(position, True) for position in positions], strict=True)
        if same != figures:
            sys.exit(f"The two searches disagree in deal {number}.")
        print(
            f"  {GAMES[number].name:15} {median(ms):7.1f} {median(nodes):11,.0f} {median(plain_ms):9.1f} "
            f"{median(plain_nodes):13,.0f}  {median(plain_ms) / median(ms):5.1f} times"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
