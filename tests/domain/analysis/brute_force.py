"""Both figures the slow way, from the domain's own `decide` and bot. Nothing here knows the compiled core."""

from itertools import combinations

from msgspec.structs import replace

from kingas_domain.bot import choose_move
from kingas_domain.cards import as_hand
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Play
from kingas_domain.partija.commands import MakeMove
from kingas_domain.partija.decide import decide


def after(state, move):
    return decide(state, MakeMove(state.turn, state.deal.to_move, move, "player"), 1, state.turn_began).state


def sure(state, move):
    """Minimax over every line of play."""
    seat, number = state.deal.to_move, state.deal.number

    def value(state):
        if len(state.scores) == number:
            return state.scores[-1][seat]
        values = [value(after(state, move)) for move in legal_moves(state.deal)]
        return max(values) if state.deal.to_move == seat else min(values)

    return value(after(state, move))


def played_out(state, move):
    """The four scores if the bot plays on for everyone."""
    number, state = state.deal.number, after(state, move)
    while len(state.scores) < number:
        state = after(state, choose_move(state))
    return state.scores[-1]


def deals_that_fit(states):
    """The hands, by seat, with which every move would have been legal. `states` are the deal's so far."""
    deal, moves = states[-1].deal, [state.deal.last_move for state in states[1:]]
    seat = deal.to_move
    first, second, third = (other for other in range(4) if other != seat)
    unseen = {card for other in (first, second, third) for card in deal.hands[other]}
    for one in combinations(sorted(unseen), deal.cards_left[first]):
        for two in combinations(sorted(unseen - {*one}), deal.cards_left[second]):
            held = {seat: deal.hands[seat], first: one, second: two, third: unseen - {*one, *two}}
            if unseen & {*deal.turned} <= {*held[(deal.dealer + 1) % 4]} and _fits(held, states, moves):
                yield tuple(as_hand(held[other]) for other in range(4))


def _fits(held, states, moves):
    hands = [{*held[seat]} for seat in range(4)]
    for state, made in reversed(list(zip(states, moves, strict=False))):
        if isinstance(made.move, Play):
            hands[made.seat].add(made.move.card)
        if made.move not in legal_moves(replace(state.deal, hands=tuple(map(as_hand, hands)))):
            return False
    return True
