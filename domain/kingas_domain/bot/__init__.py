"""A club player: deterministic, and blind to every card that its seat has not seen."""

from collections.abc import Callable

from kingas_domain.bot.count import avoid_marks
from kingas_domain.bot.last_two import avoid_last_two
from kingas_domain.bot.penalties import avoid_penalties
from kingas_domain.bot.rows import build_rows
from kingas_domain.bot.sight import Sight, sight_of
from kingas_domain.bot.trumps import request_trump, take_tricks
from kingas_domain.cards import Card
from kingas_domain.games.deal import GameName
from kingas_domain.games.moves import Cut, Move, Pass, Play
from kingas_domain.partija.state import Partija

__all__ = ["choose_move"]

_CARD_FOR: dict[GameName, Callable[[Sight], Card]] = {
    "no_tricks": avoid_penalties,
    "no_hearts": avoid_penalties,
    "no_kings_jacks": avoid_penalties,
    "no_queens": avoid_penalties,
    "no_last_two": avoid_last_two,
    "no_king": avoid_penalties,
    "count": avoid_marks,
    "rows": build_rows,
    "trumps": take_tricks,
}


def choose_move(state: Partija) -> Move:
    """A legal move for the seat to move."""
    if (deal := state.in_play) is None:
        raise ValueError("No deal is in play.")
    return _choose(sight_of(deal))


def _choose(sight: Sight) -> Move:
    if sight.phase == "cut":
        # No cut is better than another. This one at least varies.
        return Cut(9 + sight.number)
    if sight.phase == "trump":
        return request_trump(sight)
    if not sight.playable:
        return Pass()
    return Play(sight.playable[0] if len(sight.playable) == 1 else _CARD_FOR[sight.game](sight))
