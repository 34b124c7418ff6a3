"""Which faults come when, from the seed alone."""

from random import Random
from typing import NamedTuple

from tests.system.chaos.faults import FAULTS, TARGETS, Fault

OVERLAP = 0.4
# Weights of lengths in seconds. The longer ones outlast, in turn, the timeouts of Redis, of the relay's lock
# and the clients, of an idle transaction, and of a statement.
LENGTHS = {(0.1, 0.7): 40, (0.8, 2.0): 30, (3.2, 4.5): 18, (5.5, 7.0): 7, (10.5, 12.0): 5}


class Episode(NamedTuple):
    """Faults that strike together. `seed` picks their victims."""

    faults: list[Fault]
    seconds: float
    seed: int

    def __str__(self):
        return f"{' + '.join(fault.name for fault in self.faults)} ({self.seconds:.1f} s)"


def schedule(seed, count, longest_s=None):
    """Every kind of fault comes once before any comes again."""
    random, deck, episodes = Random(seed), [], []
    while len(deck) < count:
        deck += random.sample(FAULTS, len(FAULTS))
    del deck[count:]
    while deck:
        faults = [deck.pop(0)]
        while deck and random.random() < OVERLAP and all(f.target != deck[0].target for f in faults):
            faults.append(deck.pop(0))
        faults.sort(key=lambda fault: TARGETS.index(fault.target))
        [length] = random.choices(list(LENGTHS), list(LENGTHS.values()))
        seconds = random.uniform(*(length if any(fault.lasting for fault in faults) else min(LENGTHS)))
        episodes.append(Episode(faults, min(seconds, longest_s or seconds), random.getrandbits(32)))
    return episodes
