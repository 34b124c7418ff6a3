"""What one reader sees of a partija. Only this module turns hands into something that is sent."""

from collections.abc import Mapping, Sequence

from kingas_domain.cards import HEIGHT, Cards, Laid, Suit, suit_of
from kingas_domain.chain import Head
from kingas_domain.disputes.state import Sitter
from kingas_domain.games import GAMES, count
from kingas_domain.games.deal import Deal, GameName, Phase, Trick
from kingas_domain.games.legality import legal_moves
from kingas_domain.games.moves import Move, TrumpRequest
from kingas_domain.partija.clock import deadline
from kingas_domain.partija.events import EndingCause, PartijaAbandoned, SeatsReserved, SeatTaken
from kingas_domain.partija.leaving import Markable, markable
from kingas_domain.partija.state import MissedMove, Partija, PreviousDeal
from kingas_domain.settlement.results import Settlement, settlement_table
from kingas_domain.terms import Clock, Rules, Shuffle, Stake, Status, Visibility
from kingas_domain.timestamps import Timestamp
from kingas_domain.values import BySeat, Seat, Value

Names = Mapping[str, str | None]


class SeatView(Value, frozen=True, omit_defaults=True):
    """A bot has no `player`, and an erased player no `name`. `reserve_ms` is as the turn began.

    `via` is the frontend that the seat was taken through. If that is a club's key, `key_held_by` has the member who
    made it, and who can therefore see this seat's hand.
    """

    player: str | None
    name: str | None
    bot: bool
    reserve_ms: int | None
    via: str | None = None
    key_held_by: tuple[str, ...] = ()


class CountView(Value, frozen=True):
    total: int
    cards: tuple[Laid, ...]


class Row(Value, frozen=True):
    """The ranks at the two ends of a row."""

    low: str
    high: str


class RowsView(Value, frozen=True):
    S: Row | None
    H: Row | None
    D: Row | None
    C: Row | None


class DealView(Value, frozen=True):
    """`hand` is null for a reader without a seat. `hands` is filled only in replays of scored deals."""

    number: int
    game: GameName
    dealer: Seat
    phase: Phase
    hand: Cards | None
    hands: BySeat[Cards] | None
    cards_left: BySeat[int]
    request: TrumpRequest | None
    turned: Cards
    trump: Suit | None
    trick: tuple[Laid, ...]
    last_trick: Trick | None
    tricks_won: BySeat[int]
    taken: BySeat[int]
    count: CountView | None
    rows: RowsView | None


class RuledDeal(Value, frozen=True):
    """A deal that an arbiter has adjusted, and its scores before any ruling."""

    deal: int
    played: BySeat[int]


class Reservation(Value, frozen=True):
    """A rematch keeps each seat for its player in the partija before: null for a bot."""

    rematch_of: str
    players: BySeat[str | None]
    names: BySeat[str | None]


class View(Value, frozen=True):
    """All that a front end needs to draw a table and to offer the next move."""

    id: str
    status: Status
    seq: int
    hash: str
    turn: int
    you: Seat | None
    opened_by: str
    rules: Rules
    stake: Stake | None
    clock: Clock | None
    visibility: Visibility
    dispute_window_s: int
    shuffle: Shuffle
    seats: BySeat[SeatView | None]
    deal: DealView | None
    previous_deal: PreviousDeal | None
    to_move: Seat | None
    deadline: Timestamp | None
    legal_moves: tuple[Move, ...]
    scores: tuple[BySeat[int], ...]
    totals: BySeat[int]
    settlement: Settlement | None
    disputes: int
    away: tuple[Seat, ...]
    votes: tuple[Seat, ...]
    markable: tuple[Markable, ...]
    missed: tuple[MissedMove, ...]
    ended: EndingCause | None
    rematch: str | None
    reserved: Reservation | None
    club: str | None
    ruled_deals: tuple[RuledDeal, ...]
    resumes_at: Timestamp | None
    yet_to_move: tuple[Seat, ...]
    abandoned: PartijaAbandoned | None


def view_of(state: Partija, head: Head, names: Names, seat: int | None, *, all_hands: bool = False) -> View:
    """The view of a seat, or of an onlooker. `all_hands` is for deals that have been revealed."""
    terms, deal, playing = state.terms, state.deal, state.in_play
    may_see_moves = playing is not None and (
        all_hands or (playing.to_move == seat and seat not in state.away and not state.resumes_at)
    )
    return View(
        state.id,
        state.status,
        head.seq,
        head.hash,
        state.turn,
        seat,
        terms.opened_by,
        terms.rules,
        terms.stake,
        terms.clock,
        terms.visibility,
        terms.dispute_window_s,
        terms.shuffle,
        seat_views(state.seats, names, state.reserves_ms if terms.clock else None),
        _deal_view(deal, seat, all_hands) if deal else None,
        state.previous,
        playing.to_move if playing else None,
        deadline(state),
        legal_moves(playing) if playing and may_see_moves else (),
        state.scores,
        state.totals,
        settlement_table(state.settled, state.open_disputes) if state.settled else None,
        len(state.disputes),
        state.away,
        state.votes,
        markable(state),
        () if seat is None else state.missed[seat],
        state.ended.cause if state.ended else None,
        state.rematches[-1] if state.rematches else None,
        _reservation(state.reserved, names) if state.reserved else None,
        state.club,
        _ruled_deals(state) if state.disputes else (),
        state.resumes_at,
        state.yet_to_move,
        state.abandoned,
    )


def _reservation(reserved: SeatsReserved, names: Names) -> Reservation:
    players = reserved.players
    return Reservation(reserved.rematch_of, players, tuple([names.get(it) if it else None for it in players]))


def _ruled_deals(state: Partija) -> tuple[RuledDeal, ...]:
    return tuple(RuledDeal(p.scored.deal, p.scored.scores) for p in state.played if p.ruled_scores)


def seat_views(
    seats: Sequence[Sitter | None], names: Names, reserves_ms: Sequence[int] | None
) -> tuple[SeatView | None, ...]:
    return tuple(
        [
            SeatView(
                sitter.player,
                names.get(sitter.player) if sitter.player else None,
                sitter.player is None,
                reserves_ms[sitter.seat] if reserves_ms else None,
                *((sitter.via, sitter.key_held_by) if isinstance(sitter, SeatTaken) else ()),
            )
            if sitter
            else None
            for sitter in seats
        ]
    )


def _deal_view(deal: Deal, seat: int | None, all_hands: bool) -> DealView:
    game = GAMES[deal.number]
    return DealView(
        deal.number,
        game.name,
        deal.dealer,
        deal.phase,
        None if seat is None else deal.hands[seat],
        deal.hands if all_hands else None,
        deal.cards_left,
        deal.request,
        deal.turned,
        deal.trump,
        deal.table if game.has_tricks else (),
        deal.tricks[-1] if deal.tricks else None,
        deal.tricks_won,
        game.taken(deal),
        CountView(count.total(deal.table), deal.table) if game.name == "count" else None,
        _rows(deal.table) if game.name == "rows" else None,
    )


def _rows(table: tuple[Laid, ...]) -> RowsView:
    rows: dict[str, Row | None] = dict.fromkeys("SHDC")
    for card in sorted([laid.card for laid in table], key=HEIGHT.__getitem__):
        row = rows[suit_of(card)]
        rows[suit_of(card)] = Row(row.low if row else card[0], card[0])
    return RowsView(**rows)
