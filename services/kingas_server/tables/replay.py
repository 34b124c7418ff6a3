"""Replay: frames, and scored deals."""

from collections.abc import Iterator
from itertools import islice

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
from kingas_server.callers import Caller
from kingas_server.paging import Paging
from kingas_server.tables.partijas import Partijas, readable
from kingas_store.errors import NotFound


async def list_frames(
    partijas: Partijas,
    identities: Identities,
    caller: Caller,
    partija: str,
    paging: Paging,
    *,
    deal: int | None,
    seat: int | None,
) -> Page[Frame]:
    state, names, every = await _load(partijas, identities, caller, partija)
    after = paging.number(default=-1)
    wanted = (step for step in every if step.state.turn > after and deal in (None, step.deal))
    page, cursor = paging.split(list(islice(wanted, paging.limit + 1)), lambda step: step.state.turn)
    return Page([_frame(caller, state, names, step, seat) for step in page], cursor)


async def get_frame(
    partijas: Partijas, identities: Identities, caller: Caller, partija: str, turn: int, seat: int | None
) -> Frame:
    state, names, every = await _load(partijas, identities, caller, partija)
    if (step := next(islice(every, turn, None), None)) is None:
        raise NotFound("turn")
    return _frame(caller, state, names, step, seat)


async def get_deal(partijas: Partijas, caller: Caller, partija: str, number: int) -> ScoredDeal:
    state = (await readable(partijas, caller, partija)).state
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


async def _load(
    partijas: Partijas, identities: Identities, caller: Caller, partija: str
) -> tuple[Partija, Names, Iterator[Step]]:
    current = await readable(partijas, caller, partija)
    # What is revealed is judged by this state, so later events must stay out.
    log = (await partijas.loader.history(partija))[: current.head.seq]
    return current.state, await identities.names(current.state.players), steps(log, current.state.secret)


def _frame(caller: Caller, current: Partija, names: Names, step: Step, seat: int | None) -> Frame:
    if current.is_revealed(step.deal):
        return step.frame(names, seat, all_hands=seat is None)
    return step.frame(names, policy.tables.see_deal_in_play_as(caller, current, seat))
