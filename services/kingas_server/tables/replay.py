"""Replay: frames, and scored deals."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from msgspec import Raw
from msgspec.json import encode

from kingas_client.wire.common import Page
from kingas_client.wire.history import ScoredDeal
from kingas_domain.cards import as_hand
from kingas_domain.errors import WrongMoment
from kingas_domain.games import GAMES
from kingas_domain.games.deal import dealt_hands
from kingas_domain.partija.replay import Frame, Step, steps
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import Names
from kingas_server import policy
from kingas_server.accounts.identities import Identities
from kingas_server.core.callers import Caller
from kingas_server.core.paging import Paging
from kingas_server.core.tagged import Tagged, tag_of
from kingas_server.tables.partijas import Partijas
from kingas_store.errors import NotFound
from kingas_store.loader import Snapshot
from kingas_store.memory import sized
from kingas_store.shares import in_slices

T = TypeVar("T")

# The steps of a whole partija take about half a megabyte.
MOST_KEPT = 32


class Replays:
    """Keeps the steps of partijas that are over, by their heads. A step holds no name and no free text."""

    def __init__(self, partijas: Partijas, identities: Identities) -> None:
        self._partijas = partijas
        self._identities = identities
        self._kept: OrderedDict[str, list[Step]] = OrderedDict()

    async def list_frames(
        self, caller: Caller, partija: str, paging: Paging, *, deal: int | None, seat: int | None
    ) -> Tagged[Page[Frame]]:
        current, after = await self._partijas.readable(caller, partija), paging.number(default=-1)
        names = await self._identities.names(current.state.players)

        async def make() -> Page[Frame]:
            wanted = [
                it for it in await self._steps(current) if it.state.turn > after and deal in (None, it.deal)
            ]
            page, cursor = paging.split(wanted, lambda step: step.state.turn)
            # Encoding them all at once would hold the loop for milliseconds.
            frames: list[Any] = await in_slices(
                Raw(encode(_frame(caller, current.state, names, step, seat))) for step in page
            )
            return Page(frames, cursor)

        return _tagged(make, caller, current, names, seat, deal, after, paging.limit)

    async def get_frame(self, caller: Caller, partija: str, turn: int, seat: int | None) -> Tagged[Frame]:
        current = await self._partijas.readable(caller, partija)
        names = await self._identities.names(current.state.players)

        async def make() -> Frame:
            if turn >= len(every := await self._steps(current)):
                raise NotFound("turn")
            return _frame(caller, current.state, names, every[turn], seat)

        return _tagged(make, caller, current, names, seat, turn)

    async def get_deal(self, caller: Caller, partija: str, number: int) -> ScoredDeal:
        state = (await self._partijas.readable(caller, partija)).state
        if number > len(state.played):
            raise WrongMoment("not_scored", f"Deal {number} has not been scored.")
        played = state.played[number - 1]
        return ScoredDeal(
            number=number,
            game=GAMES[number].name,
            dealer=played.dealer,
            first_turn=played.first_turn,
            last_turn=played.end_turn - 1,
            trump=played.trump,
            hands=tuple(map(as_hand, dealt_hands(played.scored.pack, played.dealer))),
            scores=played.scored.scores,
            charges=played.scored.charges,
            ruled_scores=played.ruled_scores,
        )

    async def _steps(self, current: Snapshot[Partija]) -> list[Step]:
        state, head = current.state, current.head
        if not (every := self._kept.pop(head.hash, [])):
            # What is revealed is judged by this state, so later events must stay out.
            log = (await self._partijas.loader.history(state.id))[: head.seq]
            every = await in_slices(steps(log, state.secret))
        if state.status != "playing":
            self._kept[head.hash] = every
            if len(self._kept) > sized(MOST_KEPT):
                self._kept.popitem(last=False)
        return every


def _tagged(
    make: Callable[[], Awaitable[T]], caller: Caller, current: Snapshot[Partija], *asked: object
) -> Tagged[T]:
    tag = tag_of(current.head.hash, policy.tables.seat_of(caller, current.state), *asked)
    return Tagged(tag, make, current.state.status != "playing")


def _frame(caller: Caller, current: Partija, names: Names, step: Step, seat: int | None) -> Frame:
    if current.is_revealed(step.deal):
        return step.frame(names, seat, all_hands=seat is None)
    return step.frame(names, policy.tables.see_deal_in_play_as(caller, current, seat))
