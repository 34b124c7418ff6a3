"""Whole partijas on the compiled rules, in a few milliseconds each.

A player is a function from a position and its options to one of them. The position holds every hand, so a
player can be made to cheat.
"""

from kingas_domain.analysis.choices import options_in
from kingas_domain.analysis.core import position as at
from kingas_domain.analysis.core.bot.choice import bot_move
from kingas_domain.analysis.core.playouts import mean_scores
from kingas_domain.analysis.transcript import Transcript, Turn
from kingas_domain.cards import PACK
from kingas_domain.terms import DEALS, Rules
from kingas_domain.values import SEATS

USUAL_RULES = Rules()


def bot(position, options):
    return bot_move(position)


def careless(random, share=1.0):
    """Makes this share of its moves at random, and the rest as the bot does."""
    return lambda position, options: random.choice(options) if random.random() < share else bot_move(position)


def best_expected(samples, *, open_cards=False, slips=0.0, sharing_with=()):
    """Takes the best mean for its own seat and those that it shares with. With `open_cards` it sees every hand."""

    def choose(position, options):
        means = mean_scores(position, options, samples, open_cards=open_cards, slips=slips).scores
        return options[means[:, sorted({position[at.MOVER], *sharing_with})].sum(axis=1).argmax()]

    return choose


def play_deal(players, number, dealer, pack, rules=USUAL_RULES, first_turn=0):
    position, turns = at.opening(number, dealer, pack, rules), []
    while not position[at.OVER]:
        seat, options = int(position[at.MOVER]), options_in(position)
        move = players[seat](position, options) if len(options) > 1 else options[0]
        turns.append(Turn(first_turn + len(turns), seat, at.MOVES[move], "player"))
        at.play(position, move)
    scores = tuple(at.score(position, seat) for seat in SEATS)
    return Transcript(number, dealer, pack, rules, tuple(turns), scores)


def play_partija(players, random, rules=USUAL_RULES):
    """The twelve deals of four players by seat. `random` gives only the first dealer and the packs."""
    first_dealer, deals = random.randrange(4), []
    for number in range(1, DEALS + 1):
        pack, turn = tuple(random.sample(PACK, len(PACK))), sum(len(deal.turns) for deal in deals)
        deals.append(play_deal(players, number, (first_dealer + number - 1) % 4, pack, rules, turn))
    return deals
