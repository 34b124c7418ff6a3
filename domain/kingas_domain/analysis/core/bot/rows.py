"""Deal 8: the card that is of most use to our own."""

import numpy as np

from kingas_domain.analysis.core.bits import SUIT, highest
from kingas_domain.analysis.core.compiling import inner
from kingas_domain.bot.rows import use_of
from kingas_domain.cards import PACK

# The bot looks only at its own cards of the suit, so its judgement of every holding fits a table.
_HOLDINGS = [tuple(card for height, card in enumerate(PACK[:8]) if bits >> height & 1) for bits in range(256)]
USE = np.array([[use_of(card, holding) for card in PACK[:8]] for holding in _HOLDINGS], np.float64)


@inner
def rows_card(hand: int, cards: int) -> int:
    best, most = 0, -np.inf
    while cards:
        card: int = highest(cards)
        cards ^= 1 << card
        use = USE[hand >> (card & 24) & SUIT, card & 7]
        if use > most:
            best, most = card, use
    return best
