"""A period's results, folded. A rating depends on the order of play, so a late change is folded on from before it."""

from collections import OrderedDict
from copy import copy
from typing import NamedTuple

from kingas_domain.standings import Skill, Statistics, places_of, rate
from kingas_projections.clubs import PlayedInClub, changes_of_results, list_results
from kingas_server.core.period import Period
from kingas_store.database import Database
from kingas_store.shares import in_slices

MOST_PERIODS = 100
# Beside the latest tally, so many earlier ones are kept, this far apart: a sheet of last week is folded on from one.
EARLIER_TALLIES = 2
RESULTS_APART = 200


class Tally(NamedTuple):
    """Each player's skill and sums after the result whose time and id are `upto`. A kept one is never changed."""

    upto: tuple[str, str]
    results: int
    skills: dict[str, Skill]
    sums: dict[str, Statistics]


class _Kept(NamedTuple):
    position: int
    tallies: list[Tally]


_EMPTY = Tally(("", ""), 0, {}, {})


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.forget()

    def forget(self) -> None:
        """After a restore or a failover, a position may mean another append than it did."""
        self._kept = OrderedDict[tuple[str, str | None, str | None], _Kept]()

    async def of(self, club: str, period: Period) -> Tally:
        kept, key = self._kept, (club, period.since, period.before)
        known, tallies = kept.get(key, _Kept(-1, []))
        # This is read first, so a result that changes during the fold is found changed the next time.
        position, earliest = await changes_of_results(self._database, *key, known)
        if earliest is not None or not tallies:
            tallies = [it for it in tallies if earliest and it.upto[0] < earliest] or [_EMPTY]
            found = await list_results(self._database, *key, after=tallies[-1].upto)
            while found:
                room = RESULTS_APART - tallies[-1].results % RESULTS_APART
                tallies.append(await _folded(tallies[-1], found[:room]))
                found = found[room:]
            earlier = [it for it in tallies[:-1] if it.results % RESULTS_APART == 0]
            tallies = [*earlier[-EARLIER_TALLIES:], tallies[-1]]
        kept[key] = _Kept(position, tallies)
        kept.move_to_end(key)
        if len(kept) > MOST_PERIODS:
            kept.popitem(last=False)
        return tallies[-1]


async def _folded(before: Tally, results: list[PlayedInClub]) -> Tally:
    skills, sums = dict(before.skills), {player: copy(own) for player, own in before.sums.items()}

    def count(played: PlayedInClub) -> None:
        players = [player for player in played.players if player]
        if played.settled:
            places = places_of(played.settled.totals, played.away)
            rated = rate([skills.get(player, Skill()) for player in players], places)
            for seat, player in enumerate(players):
                skills[player] = rated[seat]
                sums.setdefault(player, Statistics()).count(played.settled, seat, played.away, +1)

    await in_slices(map(count, results))
    return Tally((results[-1].at or "", results[-1].id), before.results + len(results), skills, sums)
