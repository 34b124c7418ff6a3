"""A player who always takes the best `expected`, against three bots.

`python -m tests.bench.worth N` plays N partijas.
"""

import statistics
import sys

from kingas_domain.analysis.choices import CODES, options_in
from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.figures import SAMPLES
from kingas_domain.bot import choose_move
from tests.bench.report import show_aim
from tests.bench.sizes import size
from tests.domain.analysis.simulation import best_expected
from tests.support.offline import OfflinePartija

PARTIJAS = size(300, 2)


def against_bots(seed, player):
    """A player's result in each deal. It sits at `seed % 4`, and the rules and the bots are the server's own."""
    partija, seat = OfflinePartija(seed), seed % 4
    while deal := partija.state.in_play:
        move = choose_move(partija.state)
        if deal.phase != "cut":
            if deal.last_move is None and deal.request is None:
                position = at.opening(deal.number, deal.dealer, deal.pack, partija.state.terms.rules)
            if player and deal.to_move == seat and len(options := options_in(position)) > 1:
                move = at.MOVES[player(position, options)]
            at.play(position, CODES[move])
        partija.move(move)
    return [4 * scores[seat] - sum(scores) for scores in partija.state.scores]


def _with_error(values):
    return statistics.mean(values), statistics.stdev(values) / len(values) ** 0.5


def main(partijas=PARTIJAS):
    by_deal = [against_bots(seed, best_expected(SAMPLES)) for seed in range(partijas)]
    results = list(map(sum, by_deal))
    # A fourth bot's mean result is 0, so taking off what it makes of the same cards removes only luck.
    gains = [result - sum(against_bots(seed, None)) for seed, result in enumerate(results)]
    mean, error = _with_error(results)
    print(f"  {partijas} seeded partijas: mean result {mean:+.1f}, standard error {error:.1f}")
    print("  by deal:", " ".join(f"{statistics.mean(deal):+.1f}" for deal in zip(*by_deal, strict=True)))
    gain, error = _with_error(gains)
    print(f"  less a bot's result with the same cards: {gain:+.1f}, standard error {error:.1f}")
    show_aim("that, less two standard errors", gain - 2 * error, at_least=20)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
