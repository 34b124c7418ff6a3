"""Seeded partijas on the domain's own rules, with each choice as both the domain and the core see it."""

from functools import cache

from kingas_domain.analysis.choices import choices
from kingas_domain.analysis.transcript import transcripts
from kingas_domain.bot import choose_move
from kingas_domain.terms import Rules
from tests.support.offline import OfflinePartija


@cache
def played(seed):
    """The state at each turn, and the deals. Half the moves are the bot's. Odd seeds charge for the last trick."""
    rules = Rules(last_trick_penalty=bool(seed % 2))
    partija, states = OfflinePartija(seed, rules=rules), []
    while partija.state.in_play:
        states.append(partija.state)
        if partija.random.random() < 0.5:
            partija.move(choose_move(partija.state))
        else:
            partija.move_at_random()
    return states, transcripts(partija.log, rules)


def choices_in(number, seeds):
    """Each choice of that deal, with the domain's states from its first card up to that choice."""
    for seed in seeds:
        states, deals = played(seed)
        for choice in choices(deals[number - 1]):
            now = states[choice.turn.turn]
            yield choice, states[min(now.deal.first_card_turn, now.turn) : now.turn + 1]
