"""Which card to try first. A bad guess costs time, and never changes a score.

`led` is the cards of the suit led, or none. `best` is the card that leads the trick so far, and `winner` its seat.
"""

from kingas_domain.analysis.core.bits import ALL, above, below, lowest, size, suit_with
from kingas_domain.analysis.core.compiling import inner
from kingas_domain.analysis.core.search.tricks.bounds import DUCKS
from kingas_domain.analysis.core.search.tricks.planes import hand_of


@inner
def _floor(cards: int, owners: int, mover: int, suit: int, best: int) -> tuple[int, int]:
    """The trick's best card if the opponents still to play all play low, and seat 0's cards if it is to follow."""
    waiting = 0
    for step in range(1, 4 - (-size(cards & ALL) & 3)):
        following = hand_of(cards, owners, mover + step & 3) & suit
        if not mover + step & 3:
            waiting = following
        elif following:
            best = max(best, lowest(following))
    return best, waiting


@inner
def _with_penalties(card: int, cards: int, owners: int, mover: int, led: int, best: int, winner: int) -> int:
    suit, height, costs = suit_with(card), card & 7, cards >> 32 + card & 1
    own = hand_of(cards, owners, 0) & suit
    others = cards & suit ^ own
    exposed = int(not DUCKS[own >> (card & 24), others >> (card & 24)])
    floor, waiting = _floor(cards, owners, mover, led if led else suit, best if led else -1)
    if mover == 0:
        # Seat 0 throws its most dangerous card, and otherwise loses the trick with the highest that it can.
        if led and not suit & led:
            danger: int = 8 * exposed + 2 * size(others & below(card)) - size(own)
            return danger + 4 * costs if others else costs - 10
        if card < floor:
            return int(30 + 4 * costs + height + (0 if led else 8 * exposed - size(own)))
        return int(height - 8 * costs if led else -4 * costs - size(others & cards >> 32))
    # The others lead where seat 0 must win or is weak, and put what costs on its tricks.
    if not led:
        if own and lowest(own) > max(card, floor):
            return int(40 + size(cards >> 32 & suit) + 4 * costs - height)
        return 10 + 10 * exposed - height if own else 0
    to_beat = best if winner == 0 else lowest(waiting) if waiting else -2
    if not suit & led:
        return height + (12 if to_beat >= floor else -12) * costs + (4 if own & below(card) else 0)
    return 30 + height + 8 * costs if to_beat >= max(floor, card) else height - 8 * costs


@inner
def _with_trumps(card: int, own: int, mover: int, led: int, best: int, winner: int) -> int:
    height = card & 7
    if not led:
        return height if mover == 0 else 0 if own & above(card) else 8 + height
    takes_over = led >> card & 1 and card > best and (mover == 0 or winner == 0)
    return 10 - height if takes_over else -height


@inner
def most_promising(
    moves: int, cards: int, owners: int, mover: int, led: int, best: int, winner: int, trump_suit: int
) -> int:
    chosen, most = 0, -1000
    while moves:
        card = lowest(moves)
        moves &= moves - 1
        if trump_suit:
            merit = _with_trumps(card, hand_of(cards, owners, 0), mover, led, best, winner)
        else:
            merit = _with_penalties(card, cards, owners, mover, led, best, winner)
        if merit > most:
            chosen, most = card, merit
    return chosen
