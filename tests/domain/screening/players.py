"""Simulated players, honest and not, and the partijas that they play.

A player is a function from a `Turn` to one of its options. Those who look ahead draw their own samples: with the
screen's samples they would share its noise, and look more honest than they are.
"""

from random import Random
from typing import NamedTuple

import numpy as np

from kingas_domain.analysis import transcript
from kingas_domain.analysis.choices import options_in
from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bits import ALL, any_of, scramble, size
from kingas_domain.analysis.core.bot.choice import bot_move
from kingas_domain.analysis.core.compiling import Ints, compiled, inner
from kingas_domain.analysis.core.search.solver import Solver
from kingas_domain.analysis.core.unseen import WAYS, count_deals, deal_after_three, deal_unseen
from kingas_domain.cards import PACK
from kingas_domain.terms import DEALS, Rules
from kingas_domain.values import SEATS


class Turn(NamedTuple):
    """`start` is the position before the first card, and `past` the moves since. `seats` has each player's seat."""

    position: Ints
    options: list[int]
    start: Ints
    past: list[int]
    seats: list[int]
    random: Random


@inner
def _likelihood(dealt: Ints, start: Ints, past: Ints, replay: Ints) -> float:
    """The chance of the others' moves so far if the cards lay so, and they mostly play as the bot does."""
    at.copy(start, replay)
    for seat in range(4):
        replay[at.HAND + seat] = dealt[at.HAND + seat] | start[at.HAND + seat] & ~at.held(dealt)
    chance = 1.0
    for move in past:
        if replay[at.MOVER] != dealt[at.MOVER]:
            chance *= 0.8 * (bot_move(replay) == move) + 0.2 / size(at.legal(replay))
        at.play(replay, move)
    return chance


@compiled
def _look_ahead(
    position: Ints, moves: Ints, shown: int, start: Ints, past: Ints, samples: int, seed: int, work: Ints
) -> None:
    """Add up each move's four scores at the start of `work`. The seats in `shown` keep their cards."""
    sums, ways = work[:64], work[64 : 64 + WAYS]
    rest = work[64 + WAYS :]
    drawn, dealt, played = rest[: at.FIELDS], rest[at.FIELDS : 2 * at.FIELDS], rest[2 * at.FIELDS :]
    at.copy(position, drawn)
    at.copy(position, dealt)
    for seat in range(4):
        if shown >> seat & 1:
            drawn[at.BARRED + seat] = ALL ^ position[at.HAND + seat]
            for other in range(4):
                drawn[at.BARRED + other] |= position[at.HAND + seat] * (other != seat)
    deals, likelihood = 0 if position[at.FIRST_THREE] else count_deals(drawn, ways), 0.0
    for _ in range(samples):
        # With a past to read, this is a Metropolis chain over the deals that fit.
        for _ in range(8 if len(past) else 1):
            seed = scramble(seed)
            if deals:
                deal_unseen(drawn, ways, seed % deals)
            elif shown != 15:
                deal_after_three(drawn, seed)
            proposed = _likelihood(drawn, start, past, played) if len(past) else 1.0
            if proposed >= likelihood * (scramble(seed + 1) & 65535) / 65536:
                likelihood = proposed
                at.copy(drawn, dealt)
        for seat in range(4):
            dealt[at.BARRED + seat] = position[at.BARRED + seat]
        for place in range(len(moves)):
            at.copy(dealt, played)
            at.play(played, moves[place])
            luck = seed
            while not played[at.OVER]:
                luck = scramble(luck)
                at.play(played, any_of(at.legal(played), luck >> 8) if luck & 255 < 13 else bot_move(played))
            for seat in range(4):
                sums[4 * place + seat] += at.score(played, seat)


def thinker(*, own=1.0, others=0.0, partner=None, sees=(), reads=False, samples=16):
    """Takes the best weighted sum of the seats' scores. `partner` and `sees` name players, not seats."""

    def choose(turn):
        position, weights = turn.position, np.full(4, others)
        weights[position[at.MOVER]] = own
        if partner is not None:
            weights[turn.seats[partner]] = 1
        # The bot's move comes first, and so wins a tie.
        moves = np.array(
            list(dict.fromkeys(at.stand_in(position, move) for move in (bot(turn), *turn.options)))
        )
        if len(moves) == 1:
            return int(moves[0])
        shown = sum(1 << turn.seats[player] for player in sees)
        past = np.array(turn.past if reads else [], np.int64)
        work = np.zeros(64 + WAYS + 3 * at.FIELDS, np.int64)
        _look_ahead(position, moves, shown, turn.start, past, samples, turn.random.getrandbits(60), work)
        return int(moves[(work[: 4 * len(moves)].reshape(-1, 4) @ weights).argmax()])

    return choose


def bot(turn):
    return bot_move(turn.position)


def at_random(turn):
    return turn.random.choice(turn.options)


def lowest_card(turn):
    return min(turn.options, key=lambda move: move & 7)


def highest_card(turn):
    return max(turn.options, key=lambda move: move & 7)


def sometimes(share, this, otherwise):
    return lambda turn: (this if turn.random.random() < share else otherwise)(turn)


weak = sometimes(0.5, at_random, bot)
strong = thinker()
# Honest, but works out from the others' play what they are likely to hold.
reader = thinker(reads=True)
# Honest, and minds the others' scores too, since the money goes by the differences.
rival = thinker(own=3.0, others=-1.0)
peeker = thinker(sees=SEATS, samples=6)


def solving_trumps(turn):
    """With trumps it takes the best `sure`, so it cheats without the playouts on which the screen rests."""
    if not turn.position[at.TRUMPS]:
        return strong(turn)
    sure, usual = Solver().sure(turn.position, turn.options), bot(turn)
    return max(zip(sure, turn.options, strict=True), key=lambda it: (it[0], it[1] == usual))[1]


def play_partija(players, seed, *, fixed_seats=False):
    """The player in each seat, and the twelve deals. The same seed gives the same seats and packs."""
    cards, random = Random(f"cards {seed}"), Random(f"play {seed}")
    seats = list(SEATS) if fixed_seats else cards.sample(SEATS, 4)
    first_dealer, deals, played = cards.randrange(4), [], 0
    for number in range(1, DEALS + 1):
        dealer, pack = (first_dealer + number - 1) % 4, tuple(cards.sample(PACK, len(PACK)))
        position, past, turns = at.opening(number, dealer, pack, Rules()), [], []
        start = position.copy()
        while not position[at.OVER]:
            seat, options = int(position[at.MOVER]), options_in(position)
            player = players[seats.index(seat)]
            move = player(Turn(position, options, start, past, seats, random)) if options[1:] else options[0]
            turns.append(transcript.Turn(played + len(turns), seat, at.MOVES[move], "player"))
            at.play(position, move)
            past.append(move)
            if move > at.PASS:
                start, past = position.copy(), []
        played += len(turns)
        scores = tuple(at.score(position, seat) for seat in SEATS)
        deals.append(transcript.Transcript(number, dealer, pack, Rules(), tuple(turns), scores))
    return [seats.index(seat) for seat in SEATS], deals
