"""The search itself, a card at a time. Positions are looked up and stored between tricks."""

from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bits import ALL, above, highest, size, suit_with
from kingas_domain.analysis.core.compiling import Ints, compiled, inner
from kingas_domain.analysis.core.search.table import NODES, PLAIN, UNBOUNDED, recall, remember
from kingas_domain.analysis.core.search.tricks.bounds import (
    EVERYONE,
    between_tricks,
    is_settled,
    least_off_lead,
)
from kingas_domain.analysis.core.search.tricks.ordering import most_promising
from kingas_domain.analysis.core.search.tricks.planes import BOTH, cut_out, distinct, hand_of, tricks_after


@inner
def _search(
    table: Ints,
    game: int,
    trump_suit: int,
    cards: int,
    owners: int,
    mover: int,
    led: int,
    best: int,
    winner: int,
    pot: int,
    own: int,
    takers: int,
    alpha: int,
    beta: int,
) -> int:
    """Seat 0's score if it is inside the window, and otherwise a bound on it.

    `game` is twice the deal's number, and the price of the last trick. The best card of a trick keeps its place
    until it is beaten. `pot` is how many cards that cost are in the trick.
    """
    number, last_price, plain = game >> 1, game & 1, table[PLAIN]
    table[NODES] += 1
    tricks = tricks_after(cards)
    least = most = rest = banked = 0
    if not led:
        if not tricks:
            return at.trick_score(number, own, size(takers), last_price * (mover == 0))
        least, most = between_tricks(number, last_price, cards, own, takers)
        if mover and not trump_suit:
            least = max(least, least_off_lead(number, last_price, cards, owners, own, takers))
        if least < beta and most > alpha and least < most and tricks > 1:
            # Once the price is settled, what has been taken is only added to what is still to come.
            settled = is_settled(number, takers)
            banked = -at.PRICES[number] * own if settled else 0
            rest = (
                mover | (EVERYONE if settled else takers | own << 4) << 2 | size(trump_suit - 1 & ALL) << 10
            )
            known_least, known_most = recall(table, cards, owners, rest)
            if known_least > -UNBOUNDED:
                least, most = max(least, known_least + banked), min(most, known_most + banked)
        if least >= beta or least == most:
            return least
        if most <= alpha:
            return most
    elif not trump_suit and winner and size(hand_of(cards, owners, 0)) == tricks:
        # Seat 0 has played and will not take this trick, so the rest of it may not matter.
        least = least_off_lead(number, last_price, cards, owners, own, takers)
        if least >= beta:
            return least

    moves = hand_of(cards, owners, mover)
    if led:
        moves = at.following(moves, led, trump_suit)
    if not plain:
        moves = distinct(moves, cards)
    result, low, high = UNBOUNDED if mover else -UNBOUNDED, alpha, beta
    while moves and low < high:
        # Late in a deal, an opponent whose best try has failed will most likely have to try them all.
        if plain or not moves & moves - 1 or (mover and result < UNBOUNDED and tricks < 5):
            card = highest(moves)
        else:
            card = most_promising(moves, cards, owners, mover, led, best, winner, trump_suit)
        moves ^= 1 << card
        new_cards, new_owners = cards & ~(BOTH << card), owners & ~(BOTH << card)
        new_pot, new_own, new_takers = pot + (cards >> 32 + card & 1), own, takers
        new_mover, new_led, new_best, new_winner = mover + 1 & 3, led, card, mover
        if not led:
            new_led = suit_with(card)
        else:
            beaten = best
            if not at.beats(card, best, trump_suit):
                beaten, new_best, new_winner = card, best, winner
            if not plain:
                new_cards, new_owners = cut_out(new_cards, beaten), cut_out(new_owners, beaten)
                new_best -= above(beaten) >> new_best & 1
            if not size(new_cards & ALL) & 3:
                if not plain:
                    new_cards, new_owners = cut_out(new_cards, new_best), cut_out(new_owners, new_best)
                new_pot += at.trick_counts(number, tricks)
                new_own += new_pot * (new_winner == 0)
                new_takers |= min(new_pot, 1) << new_winner
                new_mover, new_led, new_pot = new_winner, 0, 0
        value = _search(
            table, game, trump_suit, new_cards, new_owners, new_mover, new_led, new_best, new_winner, new_pot,
            new_own, new_takers, low, high,
        )  # fmt: skip
        if mover:
            result, high = min(result, value), min(high, value)
        else:
            result, low = max(result, value), max(low, value)
    if not led and tricks > 1:
        least, most = result if result > alpha else least, result if result < beta else most
        remember(table, cards, owners, rest, least - banked, most - banked)
    return result


@compiled
def search_tricks(table: Ints, position: Ints, seat: int, alpha: int, beta: int) -> int:
    number, held = position[at.NUMBER], at.held(position)
    cards, owners, takers = held | (at.PENALTY_CARDS[number] & held) << 32, 0, 0
    for step in range(4):
        owners |= position[at.HAND + (seat + step & 3)] * (step & 1 | step >> 1 << 32)
        takers |= min(position[at.TAKEN + (seat + step & 3)], 1) << step
    led, best, pot = (
        (position[at.LED], position[at.BEST], position[at.POT]) if position[at.LAID] else (0, 0, 0)
    )
    gone = 0 if table[PLAIN] else ALL ^ held ^ (1 << best if led else 0)
    while gone:
        card = highest(gone)
        gone ^= 1 << card
        cards, owners = cut_out(cards, card), cut_out(owners, card)
        best -= above(card) >> best & 1
    game, own = 2 * number + position[at.LAST_PRICE], position[at.TAKEN + seat]
    mover, winner = position[at.MOVER] - seat & 3, position[at.WINNER] - seat & 3
    return _search(
        table,
        game,
        position[at.TRUMPS],
        cards,
        owners,
        mover,
        led,
        best,
        winner,
        pot,
        own,
        takers,
        alpha,
        beta,
    )
