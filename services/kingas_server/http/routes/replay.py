"""Replay: frames, and scored deals."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from kingas_domain.cards import Cards, Suit, as_hand
from kingas_domain.games import GAMES
from kingas_domain.games.deal import Charge, GameName, dealt_hands
from kingas_domain.partija.replay import Frame, Step, steps
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import Names
from kingas_domain.terms import DealNumber
from kingas_domain.values import BySeat, Seat
from kingas_server.accounts.callers import ANYONE
from kingas_server.errors import Denied, forbidden, not_found
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Counter, Input
from kingas_server.http.paging import Page, PageQuery


class FrameQuery(Input, frozen=True):
    seat: Seat | None = None


class FramesQuery(PageQuery, frozen=True):
    deal: DealNumber | None = None
    seat: Seat | None = None


class ScoredDeal(Struct):
    """`scores` are as played, and `charges` add up to them. `hands` are as dealt."""

    number: int
    game: GameName
    dealer: Seat
    first_turn: int
    last_turn: int
    trump: Suit | None
    hands: BySeat[Cards]
    scores: BySeat[int]
    charges: tuple[Charge, ...]
    ruled_scores: BySeat[int] | None


@endpoint("GET", "/v1/partijas/{id}/replay", ANYONE)
async def list_frames(call: Call, id: str, query: FramesQuery) -> Page[Frame]:
    """A frame for each turn. A scored deal shows all hands, or with `seat` just what that seat saw."""
    state, names, every = await _load(call, id)
    after = query.number(default=-1)
    wanted = (step for step in every if step.state.turn > after and query.deal in (None, step.deal))
    page, cursor = query.split(list(islice(wanted, query.limit + 1)), lambda step: step.state.turn)
    return Page([_frame(call, state, names, step, query.seat) for step in page], cursor)


@endpoint("GET", "/v1/partijas/{id}/replay/{turn}", ANYONE)
async def get_frame(call: Call, id: str, turn: Counter, query: FrameQuery) -> Frame:
    """The table at one turn, and what happened next."""
    state, names, every = await _load(call, id)
    if (step := next(islice(every, turn, None), None)) is None:
        raise not_found("turn")
    return _frame(call, state, names, step, query.seat)


@endpoint("GET", "/v1/partijas/{id}/deals/{number}", ANYONE, refusals={409: ("not_scored",)})
async def get_deal(call: Call, id: str, number: DealNumber) -> ScoredDeal:
    """A scored deal: the hands, and where each point came from."""
    state = (await call.table(id)).state
    if number > len(state.played):
        raise Denied(409, "not_scored", f"Deal {number} has not been scored.")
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


async def _load(call: Call, partija: str) -> tuple[Partija, Names, Iterator[Step]]:
    table = await call.table(partija)
    # What is revealed is judged by this state, so later events must stay out.
    log = (await call.node.tables.history(partija))[: table.head.seq]
    return table.state, await call.node.directory.names(table.state.players), steps(log, table.state.secret)


def _frame(call: Call, now: Partija, names: Names, step: Step, seat: int | None) -> Frame:
    if now.is_revealed(step.deal):
        return step.frame(names, seat, all_hands=seat is None)
    own = now.seat_of(call.caller.id)
    if seat not in (None, own):
        raise forbidden(f"Deal {step.deal} is in play, so only seat {seat} itself may see its view.")
    return step.frame(names, own)
