"""Adding up a player's luck, which is done in the worker process."""

from msgspec.json import decode

from kingas_client.wire.luck import Luck, Unanalysed
from kingas_domain.analysis.luck import CostedPartija, DealtHand, dealt_counts, split_result
from kingas_domain.games.deal import dealt_hands
from kingas_domain.partija.events import DealScored, DealStarted
from kingas_domain.settlement.results import totals_of
from kingas_domain.values import SEATS


def add_up(
    seats: dict[str, int], events: dict[str, list[str]], costs: dict[tuple[str, int], dict[int, float]]
) -> Luck:
    hands, costed, unanalysed = [], [], []
    for partija, seat in seats.items():
        # The two types of event take turns, and the deal in which a partija ended early has only the first.
        dealers = [decode(data, type=DealStarted).dealer for data in events[partija][::2]]
        scored = [decode(data, type=DealScored) for data in events[partija][1::2]]
        hands += [DealtHand(it.deal, dealt_hands(it.pack, dealers[it.deal - 1])[seat]) for it in scored]
        if missing := [it.deal for it in scored if (partija, it.deal) not in costs]:
            unanalysed.append(Unanalysed(partija, missing))
        else:
            sums = [sum(costs[partija, it.deal].get(each, 0) for it in scored) for each in SEATS]
            costed.append(CostedPartija(seat, totals_of([it.scores for it in scored]), sums))
    return Luck(len(seats), dealt_counts(hands), split_result(costed), unanalysed)
