"""The rules once more, on a deal that is an array of integers. The tests hold them to `kingas_domain.games`."""

import numpy as np

from kingas_domain.analysis.core.bits import (
    ALL,
    SEVENS,
    SUIT,
    above,
    bits_of,
    lowest,
    size,
    suit_with,
)
from kingas_domain.analysis.core.compiling import Ints, compiled, inner
from kingas_domain.cards import PACK, SUITS
from kingas_domain.games import GAMES, count, rows, trumps
from kingas_domain.games.deal import dealt_hands
from kingas_domain.games.legality import PASS as PASSING
from kingas_domain.games.legality import PLAYS
from kingas_domain.games.moves import Move, NameTrump, TurnForHighest, TurnForSuit
from kingas_domain.games.penalties import SWEEP
from kingas_domain.terms import DEALS, Rules
from kingas_domain.values import left_of

# A move is its place in MOVES, so a set of moves is bits too.
MOVES: tuple[Move, ...] = (
    *PLAYS.values(),
    PASSING,
    *map(NameTrump, SUITS),
    *map(TurnForSuit, SUITS),
    TurnForHighest(),
)
PASS, NAME, TURN_FOR, TURN_FOR_HIGHEST = 32, 33, 37, 41
REQUESTS = 0x1FF << NAME

# The fields of a position. These have one entry for each seat: its cards, the cards that everyone knows it
# not to hold, and how much it has taken of what the game counts. In the count, that is points.
HAND, BARRED, TAKEN = 0, 4, 8
# TRUMPS is the cards of the trump suit. LAST_PRICE is what the last trick costs by the house rules.
NUMBER, LAST_PRICE, TRUMPS, MOVER, OVER = 12, 13, 14, 15, 16
# The trick so far: how many cards, the suit led, the best card, its seat, and what taking it would count.
LAID, LED, BEST, WINNER, POT = 17, 18, 19, 20, 21
COUNT = 22
# Until the request is made: the chooser's first three cards, and the next three in order.
FIRST_THREE, PACKET = 23, 24
FIELDS = 27

NO_TRICKS, NO_QUEENS, NO_LAST_TWO, NO_KING, THE_COUNT, THE_ROWS, FIRST_TRUMPS = 1, 4, 5, 6, 7, 8, 9

_GAMES = [GAMES.get(number) for number in range(DEALS + 1)]
PENALTY_CARDS = np.array([bits_of(getattr(game, "penalty_cards", ())) for game in _GAMES])
PRICES = np.array([getattr(game, "price", -trumps.REWARD) for game in _GAMES])
PIPS = np.array([count.PIPS[card] for card in PACK])
# What the marks up to each count cost together.
PAID = np.array([sum(price for mark, price in count.MARKS.items() if mark <= upto) for upto in range(256)])
LAST_MARK = max(count.MARKS)
LAST_OUT = rows.PRICE
JACKS = SEVENS << 4


def opening(number: int, dealer: int, pack: tuple[str, ...], rules: Rules) -> Ints:
    """The position once a pack that has been cut is dealt."""
    position = np.zeros(FIELDS, np.int64)
    position[HAND : HAND + 4] = [bits_of(hand) for hand in dealt_hands(pack, dealer)]
    position[NUMBER], position[MOVER] = number, left_of(dealer)
    if getattr(GAMES[number], "last_trick_rule_applies", False):
        position[LAST_PRICE] = rules.last_trick_penalty
    if GAMES[number].has_trump:
        position[FIRST_THREE] = bits_of(pack[:3])
        position[PACKET : PACKET + 3] = [PACK.index(card) for card in pack[12:15]]
    return position


def members(bits: int) -> list[int]:
    """The moves or cards of a set, from the highest down, which is the order of a hand."""
    return [member for member in range(bits.bit_length() - 1, -1, -1) if bits >> member & 1]


@inner
def held(position: Ints) -> int:
    """The cards that have not been laid, which every seat knows."""
    return int(position[HAND] | position[HAND + 1] | position[HAND + 2] | position[HAND + 3])


@inner
def fitting(laid: int) -> int:
    """The cards that the rows can take next."""
    return (JACKS | (laid << 1) & 0xE0 * SEVENS | (laid >> 1) & 0x0F * SEVENS) & ~laid


@inner
def following(hand: int, led: int, trump_suit: int) -> int:
    if hand & led:
        return hand & led
    return hand & trump_suit if hand & trump_suit else hand


@inner
def beats(card: int, best: int, trump_suit: int) -> bool:
    return card > best if card >> 3 == best >> 3 else trump_suit >> card & 1 != 0


@compiled
def legal(position: Ints) -> int:
    hand: int = position[HAND + position[MOVER]]
    if position[FIRST_THREE]:
        return REQUESTS
    if position[NUMBER] == THE_ROWS:
        cards = hand & fitting(ALL ^ held(position))
        return cards if cards else 1 << PASS
    return following(hand, position[LED], position[TRUMPS]) if position[LAID] else hand


@compiled
def stand_in(position: Ints, move: int) -> int:
    """The highest legal move that is bound to come to the same as this one, wherever the unseen cards lie."""
    number, hand = position[NUMBER], position[HAND + position[MOVER]]
    if move >= PASS or number == THE_ROWS:
        return move
    if number == THE_COUNT:
        for card in range(move + 1, 32):
            if hand >> card & 1 and PIPS[card] == PIPS[move]:
                move = card
        return move
    costly = PENALTY_CARDS[number]
    higher = (held(position) | (1 << position[BEST] if position[LAID] else 0)) & above(move)
    while higher and hand >> lowest(higher) & 1 and costly >> lowest(higher) & 1 == costly >> move & 1:
        move = lowest(higher)
        higher &= higher - 1
    return move


@inner
def trick_counts(number: int, tricks_after: int) -> int:
    """Whether a trick counts as a whole, given how many follow it."""
    return int(number == NO_TRICKS or number >= FIRST_TRUMPS or (number == NO_LAST_TWO and tricks_after < 2))


@inner
def _request(position: Ints, move: int) -> None:
    trump, turned = 8 * (move - NAME), 0
    if move >= TURN_FOR:
        trump = position[PACKET]
        for card in position[PACKET : PACKET + 3]:
            turned |= 1 << card
            found = card & 7 == 7 if move == TURN_FOR_HIGHEST else card >> 3 == move - TURN_FOR
            if found or card & 7 > trump & 7:
                trump = card
            if found:
                break
    position[TRUMPS], position[FIRST_THREE] = suit_with(trump), 0
    for step in range(1, 4):
        position[BARRED + (position[MOVER] + step & 3)] = turned


@inner
def _to_trick(position: Ints, seat: int, card: int) -> None:
    number, bit = position[NUMBER], 1 << card
    if not position[LAID]:
        position[LED], position[POT] = suit_with(card), 0
    elif not bit & position[LED]:
        position[BARRED + seat] |= position[LED] | (0 if bit & position[TRUMPS] else position[TRUMPS])
    if not position[LAID] or beats(card, position[BEST], position[TRUMPS]):
        position[BEST], position[WINNER] = card, seat
    position[POT] += PENALTY_CARDS[number] >> card & 1
    position[LAID] = position[LAID] + 1 & 3
    if position[LAID]:
        position[MOVER] = seat + 1 & 3
        return
    tricks_after = size(position[HAND])
    position[MOVER] = position[WINNER]
    position[TAKEN + position[WINNER]] += position[POT] + trick_counts(number, tricks_after)
    position[OVER] = tricks_after == 0 or (number == NO_KING and position[POT] > position[LAST_PRICE])


@compiled
def play(position: Ints, move: int) -> None:
    """Make a legal move, in place."""
    seat, number = position[MOVER], position[NUMBER]
    if move > PASS:
        _request(position, move)
        return
    position[HAND + seat] &= ~(1 << move)
    if number == THE_COUNT:
        before = position[COUNT]
        position[COUNT] += PIPS[move]
        position[TAKEN + seat] += PAID[position[COUNT]] - PAID[before]
        position[MOVER], position[OVER] = seat + 1 & 3, position[COUNT] >= LAST_MARK
    elif number == THE_ROWS:
        if move == PASS:
            position[BARRED + seat] |= fitting(ALL ^ held(position))
        holders = 0
        for step in range(4, 0, -1):
            if position[HAND + (seat + step & 3)]:
                position[MOVER] = seat + step & 3
                holders += 1
        position[OVER] = holders == 1
    else:
        _to_trick(position, seat, move)


@inner
def trick_score(number: int, own: int, takers: int, last_price: int) -> int:
    """A seat's score for what it took, given how many seats took any, and what the last trick costs it."""
    price: int = PRICES[number]
    if number <= NO_QUEENS:
        if takers == 1:
            return SWEEP if own else 0
        if takers < 4:
            price *= 2
    return -price * own - last_price


@compiled
def score(position: Ints, seat: int) -> int:
    """A seat's score once the deal is over."""
    number, own = position[NUMBER], position[TAKEN + seat]
    if number == THE_COUNT:
        return -int(own)
    if number == THE_ROWS:
        return -LAST_OUT if position[HAND + seat] else 0
    takers = 0
    for other in range(4):
        takers += position[TAKEN + other] > 0
    return trick_score(number, own, takers, position[LAST_PRICE] * (position[WINNER] == seat))


@inner
def is_void(position: Ints, seat: int, suit: int) -> bool:
    """Whether everyone knows that a seat has none of a suit, which is 0 to 3."""
    return bool(position[BARRED + seat] >> 8 * suit & SUIT == SUIT)


@inner
def copy(source: Ints, target: Ints) -> None:
    for field in range(FIELDS):
        target[field] = source[field]
