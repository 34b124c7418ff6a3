"""Deals 1 to 6: what a card costs, and the chance of a sweep."""

from kingas_domain.analysis.core.bits import SUIT, above, below, highest, lowest, size, suit_with
from kingas_domain.analysis.core.bot.odds import is_best_so_far, power, ratio, share, standing
from kingas_domain.analysis.core.compiling import Ints, inner
from kingas_domain.analysis.core.position import LAID, POT
from kingas_domain.bot import last_two, sweep
from kingas_domain.bot.penalties import (
    BEST_GUARD,
    DRAWN,
    LATER,
    LEAD,
    OVERTAKES,
    OWN,
    UNLED,
    VOID,
    WORST_GUARD,
)

ALONE, TAKING_EARLY = last_two.ALONE, last_two.TAKING_EARLY
TAKING_SIXTH, TAKING_SEVENTH = last_two.TAKING[3], last_two.TAKING[2]
SWEEP_OVERTAKES, SLIPS_BY, SURVIVES = sweep.OVERTAKES, sweep.SLIPS_BY, sweep.SURVIVES


@inner
def _chance_to_take(position: Ints, card: int, unseen: int) -> float:
    if not is_best_so_far(position, card):
        return 0.0
    overtaken = 0.0
    for step in range(1, 4 - position[LAID]):
        holds = share(position, step, card >> 3)
        forced = power(1 - holds, size(unseen & below(card)))
        overtaken += holds * (forced + OVERTAKES * (1 - forced))
    return power(1 - overtaken, size(unseen & above(card)))


@inner
def _in_trick(position: Ints, card: int, unseen: int, costly: int) -> float:
    if not costly:
        return 1.0
    under, out = size(costly & unseen & below(card)), size(unseen & suit_with(card))
    thrown = 1 - power(2 / 3, size(costly & unseen & ~suit_with(card)))
    pot = float((position[POT] if position[LAID] else 0) + (costly >> card & 1))
    for step in range(1, 4 - position[LAID]):
        misses = 1 - share(position, step, card >> 3)
        pot += 1 - power(misses, under) + power(misses, out) * thrown
    return pot


@inner
def _danger(hand: int, unseen: int, costly: int, average: float) -> float:
    danger = thrown_away = 0.0
    for suit in range(4):
        cards, out = hand & SUIT << 8 * suit, unseen & SUIT << 8 * suit
        if out:
            thrown_away += VOID * power(0.5, size(cards))
            exposed = 1 - power(UNLED, size(out))
            while cards:
                card = lowest(cards)
                cards &= cards - 1
                high, drawn = standing(card, out), min(2, size(costly & out & below(card)))
                danger += (
                    exposed * high * high * (LATER * average + OWN * (costly >> card & 1) + DRAWN * drawn)
                )
                exposed *= BEST_GUARD + (WORST_GUARD - BEST_GUARD) * high
    return danger * (1 - thrown_away)


@inner
def penalty_cost(position: Ints, card: int, hand: int, unseen: int, costly: int) -> float:
    average = ratio(size(costly & unseen), size(hand)) if costly else 1.0
    now = _chance_to_take(position, card, unseen)
    if now:
        now *= _in_trick(position, card, unseen, costly) + LEAD * average
    return now + _danger(hand ^ 1 << card, unseen, costly, average)


@inner
def last_two_cost(position: Ints, card: int, hand: int, unseen: int) -> float:
    taking = TAKING_SEVENTH if size(hand) == 2 else TAKING_SIXTH if size(hand) == 3 else TAKING_EARLY
    out = size(unseen & suit_with(card))
    danger = standing(card, unseen) * (1 - power(0.5, out)) if out else ALONE
    return taking * _chance_to_take(position, card, unseen) - danger


@inner
def sweep_chance(position: Ints, card: int, hand: int, unseen: int, costly: int) -> float:
    if not is_best_so_far(position, card):
        return 0.0
    later = 0.0
    for step in range(1, 4 - position[LAID]):
        later += share(position, step, card >> 3)
    chance = power(1 - SWEEP_OVERTAKES * later, size(unseen & above(card)))
    kept = hand ^ 1 << card
    left = size(costly & (kept | unseen))
    if costly and not left:
        return chance
    harmless = power(1 - ratio(1, size(kept)), left) / 2 if costly else 0.0
    for suit in range(4):
        cards = kept & SUIT << 8 * suit
        for rounds in range(min(size(cards), size(unseen & SUIT << 8 * suit))):
            top = highest(cards)
            cards ^= 1 << top
            takes = SLIPS_BY ** (size(unseen & above(top)) * power(SURVIVES, rounds))
            chance *= takes + (1 - takes) * harmless
    return chance
