"""Which faults come when, from the seed alone."""

from itertools import cycle
from random import Random
from typing import NamedTuple

from tests.system.chaos.faults import FAULTS, TARGETS, Fault

# Weights of how many faults strike together. Some strike alone, since one fault can mend what another jams.
SIZES = {1: 10, 2: 10, 3: 20, 4: 25, 5: 20, 6: 15}
# Weights of lengths in seconds. The longer ones outlast, in turn, the timeouts of Redis, of the relay's lock
# and the clients, of an idle transaction, and of a statement and a webhook.
LENGTHS = {(0.1, 0.7): 45, (0.8, 2.0): 28, (3.2, 4.5): 14, (5.5, 7.0): 6, (15.5, 17.0): 7}
# A restore costs as much processor time as a deck of the other faults.
DECKS_TO_A_RESTORE = 4


class Episode(NamedTuple):
    """Faults that strike together. `seed` picks their victims."""

    faults: list[Fault]
    seconds: float
    seed: int

    def __str__(self):
        return f"{' + '.join(fault.name for fault in self.faults)} ({self.seconds:.1f} s)"


def schedule(seed, count, longest_s=None):
    """The kinds are dealt from one shuffled deck after another, so all but the restore come equally often."""
    random, deck, episodes = Random(seed), [], []
    decks = cycle([FAULTS] + [[it for it in FAULTS if not it.is_alone]] * (DECKS_TO_A_RESTORE - 1))
    while len(deck) < count:
        kinds = next(decks)
        deck += random.sample(kinds, len(kinds))
    del deck[count:]
    while deck:
        size, by_target = 1 if deck[0].is_alone else _weighted(random, SIZES), {}
        for fault in deck[: len(FAULTS)]:
            if len(by_target) < size and fault.target not in by_target and not (by_target and fault.is_alone):
                by_target[fault.target] = fault
                deck.remove(fault)
        faults = [by_target[target] for target in TARGETS if target in by_target]
        length = _weighted(random, LENGTHS) if any(fault.lasting for fault in faults) else min(LENGTHS)
        seconds = random.uniform(*length)
        episodes.append(Episode(faults, min(seconds, longest_s or seconds), random.getrandbits(32)))
    return episodes


def _weighted(random, weights):
    return random.choices(list(weights), list(weights.values()))[0]
