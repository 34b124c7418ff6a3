"""How often the screen flags honest groups of 30 partijas, how often it catches cheats, and how long it takes.

`python -m tests.bench.screening PART ...` runs only `honest`, `cheats` or `speed`, or the tables whose names begin so.
"""

import json
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from kingas_domain.screening.flags import screen
from kingas_domain.screening.tallies import tally
from tests.bench.report import show_aim
from tests.bench.sizes import size
from tests.domain.proof.forging import record_of
from tests.domain.screening import players as p
from tests.support.offline import OfflinePartija

GROUP, DRAWS = size((30, 500), (2, 2))
HONEST_PARTIJAS, CHEATS_PARTIJAS = size((90, 60), (2, 2))
RECORDS = size(100, 1)
PARTS = size(("honest", "cheats", "speed"), ("7", "sees one", "speed"))
NAMES = "abcd"

# The players keep their seats, which is the hard case: a habit then always helps the same neighbour.
HONEST = {
    "1 strong, bot, random, weak": (p.strong, p.bot, p.at_random, p.weak),
    "2 strong, strong, weak, random": (p.strong, p.strong, p.weak, p.at_random),
    "3 highest, rival, highest, weak": (p.highest_card, p.rival, p.highest_card, p.weak),
    "4 rival, lowest, highest, reader": (p.rival, p.lowest_card, p.highest_card, p.reader),
    "5 reader, bot, reader, bot": (p.reader, p.bot, p.reader, p.bot),
    "6 strong, lowest, strong, lowest": (p.strong, p.lowest_card, p.strong, p.lowest_card),
    "7 random, bot, random, bot": (p.at_random, p.bot, p.at_random, p.bot),
    "8 weak, weak, bot, bot": (p.weak, p.weak, p.bot, p.bot),
}
# The cheats are the first players, and the seats are drawn for each partija.
STYLES = {
    "sees a partner's hand, and shares": [
        p.thinker(partner=other, sees=[other], others=-1.0) for other in (1, 0)
    ],
    "sees one hand": [p.thinker(sees=[2])],
    "sees every hand": [p.peeker],
    "solves the trump deals": [p.solving_trumps],
    "spare each other": [p.thinker(partner=1), p.thinker(partner=0)],
    "share hands only": [p.thinker(sees=[other]) for other in (1, 0)],
    "one feeds the other": [p.thinker(partner=1, own=0.5), p.strong],
}
CHEATS = {}
for style, cheats in STYLES.items():
    CHEATS[style] = cheats
    CHEATS[f"a third: {style}"] = [p.sometimes(1 / 3, cheat, p.strong) for cheat in cheats]
TABLE = (p.strong, p.strong, p.bot, p.weak)


def tallied(number, seated, deals):
    return tally(str(number), [NAMES[player] for player in seated], deals)


def flags(partijas):
    found = screen(partijas)
    pairs = [set(pair.players) for pair in found.pairs if pair.flagged]
    return pairs + [{player.player} for player in found.players if player.flagged]


def drawn(pool):
    """Each group is a true sample of distinct partijas, but the groups overlap."""
    random = Random(0)
    return [flags(random.sample(pool, GROUP)) for _ in range(DRAWS)]


def disjoint(pool):
    return [flags(pool[start : start + GROUP]) for start in range(0, len(pool), GROUP)]


def honest(name):
    pool = [
        tallied(number, *p.play_partija(HONEST[name], f"{name} {number}", fixed_seats=True))
        for number in range(HONEST_PARTIJAS)
    ]
    rate, apart = fmean(map(bool, drawn(pool))), disjoint(pool)
    print(
        f"  {name:34} flagged {rate:5.1%} of {DRAWS} drawn groups, {sum(map(bool, apart))} of {len(apart)} disjoint; "
        f"flags in all {len(pool)} together: {len(flags(pool))}"
    )
    return rate


def results(seated, deals):
    totals = [sum(deal.scores[seated.index(player)] for deal in deals) for player in range(4)]
    return [4 * total - sum(totals) for total in totals]


@cache
def without_cheating(number):
    return results(*p.play_partija(TABLE, number))


def cheating(name):
    count = len(CHEATS[name])
    guilty, pool, gains = set(NAMES[:count]), [], []
    for number in range(CHEATS_PARTIJAS):
        played = p.play_partija([*CHEATS[name], *TABLE[count:]], number)
        pool.append(tallied(number, *played))
        gains.append(fmean(results(*played)[:count]) - fmean(without_cheating(number)[:count]))

    def caught(groups):
        return fmean(any(flag <= guilty for flag in group) for group in groups)

    def in_a_like_pool(random):
        like = random.choices(pool, k=len(pool))
        return caught(flags(random.sample(like, GROUP)) for _ in range(20))

    groups, bootstrap = drawn(pool), sorted(in_a_like_pool(Random(seed)) for seed in range(40))
    wrongly = fmean(any(not flag <= guilty for flag in group) for group in groups)
    print(
        f"  {name:42} each gains {fmean(gains):+4.0f} ± {stdev(gains) / len(gains) ** 0.5:.0f}; caught "
        f"{caught(groups):4.0%} ({bootstrap[1]:.0%} to {bootstrap[-2]:.0%}); an honest player flagged {wrongly:.1%}"
    )
    return fmean(gains), caught(groups)


def speed():
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{seed}.json") for seed in range(RECORDS)]
        for seed, file in enumerate(files):
            file.write_text(json.dumps(record_of(OfflinePartija(seed).play())))
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "kingas_tools", "screen", *files], check=True, capture_output=True
        )
        show_aim(f"seconds to screen {RECORDS} records", time.perf_counter() - began, at_most=300)


def main(parts=PARTS):
    if rates := [honest(name) for name in HONEST if "honest" in parts or name.startswith(parts)]:
        show_aim("% of honest groups flagged", 100 * fmean(rates), at_most=1)
    found = [cheating(name) for name in CHEATS if "cheats" in parts or name.startswith(parts)]
    if rates := [rate for gain, rate in found if gain >= 25]:
        show_aim("% caught, in the worst style that gains 25", 100 * min(rates), at_least=90)
    if "speed" in parts:
        speed()


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    main(tuple(sys.argv[1:]))
