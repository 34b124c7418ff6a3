"""What one partija adds to the evidence about each of its players and pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest

from kingas_domain.analysis.transcript import Transcript
from kingas_domain.screening.results import WeighedMove
from kingas_domain.values import Value

# A server keeps tallies under this number. Raise it with any change that alters one.
METHOD = 1
MOVES_SHOWN = 5


class Tally(Value, frozen=True):
    """It is about one player's sight of hidden cards, or two players' favours to each other.

    `deals` has the sum of the moves' points in each deal, since the moves of one deal are not independent.
    """

    players: tuple[str, ...]
    deals: tuple[float, ...]
    moves: tuple[WeighedMove, ...]


def tally(partija: str, players: Sequence[str | None], deals: Iterable[Transcript]) -> list[Tally]:
    """`players` are by seat, with None for a bot."""
    from kingas_domain.screening.effects import effects

    weighed = defaultdict[tuple[str, ...], list[WeighedMove]](list)
    for deal in deals:
        for turn, sight, favours in effects(deal):
            if (mover := players[turn.seat]) is None:
                continue
            for seat, player in enumerate(players):
                if player is not None:
                    points = round(sight if player == mover else favours[seat], 3)
                    move = WeighedMove(partija, deal.number, turn.turn, mover, turn.move, points)
                    weighed[tuple(sorted({mover, player}))].append(move)
    return [Tally(about, _by_deal(moves), weightiest(moves)) for about, moves in weighed.items()]


def weightiest(moves: Iterable[WeighedMove]) -> tuple[WeighedMove, ...]:
    return tuple(nlargest(MOVES_SHOWN, moves, lambda move: (move.points, move.partija, move.turn)))


def _by_deal(moves: list[WeighedMove]) -> tuple[float, ...]:
    sums = defaultdict[int, float](float)
    for move in moves:
        sums[move.deal] += move.points
    return tuple(round(points, 3) for points in sums.values())
