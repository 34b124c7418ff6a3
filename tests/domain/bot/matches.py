"""The bot against three players who choose at random among their legal moves."""

import time

from kingas_domain.bot import choose_move
from tests.support.offline import OfflinePartija


def against_random(seed, thinking=None):
    """The bot's result in each deal. It sits at `seed % 4`. Its seconds for each move go into `thinking`."""
    partija, seat = OfflinePartija(seed), seed % 4
    while deal := partija.state.in_play:
        if deal.to_move != seat:
            partija.move_at_random()
            continue
        began = time.thread_time()
        move = choose_move(partija.state)
        if thinking is not None:
            thinking.append(time.thread_time() - began)
        partija.move(move)
    return [4 * scores[seat] - sum(scores) for scores in partija.state.scores]
