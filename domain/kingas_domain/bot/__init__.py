"""A club player: deterministic, and blind to every card that its seat has not seen."""

from collections.abc import Callable

from kingas_domain.bot.count import avoid_marks
from kingas_domain.bot.last_two import avoid_last_two
from kingas_domain.bot.penalties import avoid_penalties
from kingas_domain.bot.rows import build_rows
from kingas_domain.bot.sight import Sight, sight_in, sight_of
from kingas_domain.bot.trumps import request_trump, take_tricks
from kingas_domain.cards import Card
from kingas_domain.games.deal import GameName, Trick
from kingas_domain.games.moves import Cut, Move, Pass, Play
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View

__all__ = ["Bot", "choose_move"]

# The seats at which one `Bot` remembers the tricks.
_MOST_SEATS = 10_000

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


class Bot:
    """The same player as a function from a view to a move. One will do for many tables.

    A view shows only the last trick, so it remembers the others, as a person does. If it joins a deal late, it
    plays on as if the cards that it missed were still out.
    """

    def __init__(self) -> None:
        self._seen: dict[tuple[str, int], tuple[int, dict[Trick, None]]] = {}

    def __call__(self, view: View) -> Move:
        if view.deal is None or view.you is None or not view.legal_moves:
            raise ValueError("The view has no legal move.")
        number, tricks = self._seen.pop((view.id, view.you), (0, {}))
        if number != view.deal.number:
            tricks = {}
        if view.deal.last_trick:
            tricks[view.deal.last_trick] = None
        self._seen[view.id, view.you] = view.deal.number, tricks
        if len(self._seen) > _MOST_SEATS:
            del self._seen[next(iter(self._seen))]
        return _choose(sight_in(view, view.deal, view.you, tuple(tricks)))


def _choose(sight: Sight) -> Move:
    if sight.phase == "cut":
        # No cut is better than another. This one at least varies.
        return Cut(9 + sight.number)
    if sight.phase == "trump":
        return request_trump(sight)
    if not sight.playable:
        return Pass()
    return Play(sight.playable[0] if len(sight.playable) == 1 else _CARD_FOR[sight.game](sight))
