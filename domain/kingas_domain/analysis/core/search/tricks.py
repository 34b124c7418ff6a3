"""The games with tricks.

Only the order of the cards in a suit matters, so a card that can no longer win is cut out and the higher ones
move down. Positions that differ only in such cards then have one key, and equivalent cards are neighbours.

The cards are four planes of 32 bits, in two words. `cards` has those still held, and above them those that cost.
`owners` has the low bit of each card's seat, and above them the high bit.
"""

from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bits import ALL, SEVENS, above, below, highest, lowest, size, suit_with
from kingas_domain.analysis.core.compiling import Ints, compiled, inner
from kingas_domain.analysis.core.search.table import NODES, PLAIN, UNBOUNDED, recall, remember
from kingas_domain.games.penalties import SWEEP

BOTH = 1 << 32 | 1
EVERYONE = 15


@inner
def _cut_out(planes: int, card: int) -> int:
    moving = ((1 << (card | 7)) - (1 << card)) * BOTH
    return planes & ~(moving | BOTH << (card | 7)) | planes >> 1 & moving


@inner
def _hand(cards: int, owners: int, seat: int) -> int:
    return cards & (owners ^ (seat & 1) - 1) & (owners >> 32 ^ (seat >> 1) - 1) & ALL


@inner
def _limits(number: int, last_price: int, cards: int, owners: int, own: int, takers: int) -> tuple[int, int]:
    """The least and the most that seat 0 can score, between two tricks."""
    tricks, price = size(cards & ALL) >> 2, at.PRICES[number]
    if number >= at.FIRST_TRUMPS:
        return -price * own, -price * (own + tricks)
    left = tricks if number == at.NO_TRICKS else 2 if number == at.NO_LAST_TWO else size(cards >> 32 & ALL)
    if number > at.NO_QUEENS or takers == EVERYONE:
        return -price * (own + left) - last_price, -price * own
    if not left and size(takers) == 1:
        return (SWEEP, SWEEP) if own else (0, 0)
    least = -2 * price * (own + left - (takers < 2)) - last_price
    if takers < 2:
        return least, SWEEP
    return least, -price * own * (1 if 4 - size(takers) <= min(left, tricks) else 2)


@inner
def _next_card(
    moves: int, cards: int, owners: int, mover: int, led: int, best: int, winner: int, takes: bool
) -> int:
    """The most promising of the moves. `takes` says whether seat 0 wants tricks."""
    own, costly = _hand(cards, owners, 0), cards >> 32 & ALL
    chosen, most = 0, -1000
    while moves:
        card = lowest(moves)
        moves &= moves - 1
        suit, height, dear = suit_with(card), card & 7, costly >> card & 1
        if not led:
            if mover == 0:
                merit = height if takes else -size(cards & ~own & below(card)) * 4 - size(own & suit)
            elif takes:
                merit = 0 if own & above(card) else 8 + height
            elif own & suit:
                merit = (
                    20 + 2 * size(cards & below(lowest(own & suit))) - height
                    if not own & below(card)
                    else -height
                )
            else:
                merit = -10
        elif not suit & led:
            merit = (
                -height
                if takes
                else height + 8 * dear * (mover == 0 or winner == 0) - 8 * dear * (mover != 0 and winner != 0)
            )
        elif takes:
            merit = 10 - height if card > best and (mover == 0 or winner == 0) else -height
        elif mover == 0:
            merit = 10 + height + 8 * dear if card < best else height - 8 * dear
        elif winner == 0:
            merit = 10 + height + 8 * dear if card < best else height
        else:
            merit = height
            if own & suit and size(own) * 4 > size(cards & ALL) and max(card, best) < lowest(own & suit):
                merit += 10 + 8 * dear
        if merit > most:
            chosen, most = card, merit
    return chosen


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
    until it is beaten. `own` is what seat 0 has taken, and `takers` has a bit for each seat that has taken any.
    """
    number, last_price, plain = game >> 1, game & 1, table[PLAIN]
    table[NODES] += 1
    least = most = rest = banked = 0
    if not led:
        if not cards:
            return at.trick_score(number, own, size(takers), last_price * (mover == 0))
        least, most = _limits(number, last_price, cards, owners, own, takers)
        if least < beta and most > alpha and least < most:
            # Once the price is settled, what has been taken is only added to what is still to come.
            settled = number > at.NO_QUEENS or takers == EVERYONE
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

    moves = _hand(cards, owners, mover)
    if led:
        moves = at.following(moves, led, trump_suit)
    if not plain:
        costly = cards >> 32
        moves &= ~(moves >> 1 & ~(costly ^ costly >> 1) & 0x7F * SEVENS)
    result, low, high = UNBOUNDED if mover else -UNBOUNDED, alpha, beta
    while moves and low < high:
        if plain or not moves & moves - 1:
            card = lowest(moves)
        else:
            card = _next_card(moves, cards, owners, mover, led, best, winner, trump_suit != 0)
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
                new_cards, new_owners = _cut_out(new_cards, beaten), _cut_out(new_owners, beaten)
                new_best -= above(beaten) >> new_best & 1
            if not size(new_cards & ALL) & 3:
                if not plain:
                    new_cards, new_owners = _cut_out(new_cards, new_best), _cut_out(new_owners, new_best)
                new_pot += at.trick_counts(number, size(new_cards & ALL) >> 2)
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
    if not led:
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
        cards, owners = _cut_out(cards, card), _cut_out(owners, card)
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
