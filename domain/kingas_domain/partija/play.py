"""A move, and all that follows from it: dealing, tricks, scores and the settlement."""

from typing import assert_never

from msgspec.structs import replace

from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Fact, Secret
from kingas_domain.games import GAMES
from kingas_domain.games.deal import Deal, scores_of
from kingas_domain.games.legality import is_legal, objection
from kingas_domain.games.moves import Cut, NameTrump, Pass, Play, TurnForHighest, TurnForSuit
from kingas_domain.games.tricks import winner
from kingas_domain.games.trumps import fix_trump
from kingas_domain.partija import events as e
from kingas_domain.partija.clock import clock_move, deadline, reserve_left, stand_in
from kingas_domain.partija.commands import MakeMove, RestartClock
from kingas_domain.partija.evolve import deal_of
from kingas_domain.partija.state import Partija, PartijaDecision
from kingas_domain.settlement.results import settle
from kingas_domain.terms import DEALS
from kingas_domain.timestamps import later
from kingas_domain.values import ZEROS, left_of, put

EIGHT_EACH = (8, 8, 8, 8)

MoveEvent = e.CardPlayed | e.Passed | e.PackCut | e.TrumpRequested


def make_move(decision: PartijaDecision, command: MakeMove) -> None:
    state, turn, seat, move, by = decision.state, command.turn, command.seat, command.move, command.by
    deal = _deal_at(state, turn)
    if seat != deal.to_move:
        raise WrongMoment("not_your_turn", f"It is seat {deal.to_move}'s move.")
    _check_mover(decision, deal, command)
    honest = is_legal(deal, move)
    if not honest:
        refusal = objection(deal, move)
        if refusal.code != "must_lay" or state.terms.rules.false_pass == "refuse":
            raise refusal

    due, left = deadline(state), reserve_left(state, seat, decision.at)

    def emit(event: MoveEvent) -> None:
        decision.emit(replace(event, via=command.via, signed=command.signed) if command.signed else event)

    match move:
        case Play():
            count = GAMES[deal.number].count_with(deal, move.card)
            emit(e.CardPlayed(move.card, count, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left))
            _after_card(decision, turn)
        case Pass():
            emit(e.Passed(not honest, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left))
            _after_card(decision, turn)
        case Cut():
            emit(e.PackCut(move.at, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left))
            _deal_cards(decision, deal.number, deal.dealer)
        case NameTrump() | TurnForSuit() | TurnForHighest():
            emit(e.TrumpRequested(move, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left))
            decision.emit(e.TrumpFixed(*fix_trump(move, deal.pack)))
            _hand_out(decision, deal.number, put(EIGHT_EACH, seat, 5))
        case _:
            assert_never(move)


def restart_clock(decision: PartijaDecision, command: RestartClock) -> None:
    _deal_at(decision.state, command.turn)
    if decision.state.terms.clock is None and not decision.state.resumes_at:
        raise AgainstTheRules("no_clock", "This table has no clock.")
    decision.emit(e.ClockRestarted(command.turn))


def start_deal(decision: PartijaDecision, number: int, dealer: int) -> None:
    decision.emit(e.DealStarted(number, GAMES[number].name, dealer))
    if decision.state.terms.shuffle == "arranged":
        _deal_cards(decision, number, dealer)


def settle_first(decision: PartijaDecision) -> None:
    terms = decision.state.terms
    until = later(decision.at, 1000 * terms.dispute_window_s)
    decision.emit(settle(1, decision.state.totals, terms.stake, until))


def void(decision: PartijaDecision) -> None:
    if deal := decision.state.in_play:
        decision.emit(e.PartijaVoided(deal.number, decision.state.secret.seeds[deal.number], deal.pack))
    else:
        decision.emit(e.PartijaVoided(None, None, None))


def require_unpaused(state: Partija) -> None:
    require_no_notice(state)
    if state.paused:
        raise WrongMoment("paused", "Nothing moves while every person is away.")


def require_no_notice(state: Partija) -> None:
    if state.resumes_at:
        raise WrongMoment(
            "paused", f"The table is paused until everyone is back, or until {state.resumes_at}."
        )


def require_present(state: Partija, seat: int) -> None:
    if seat in state.away:
        raise WrongMoment("seat_away", f"Seat {seat} is away, and must come back first.")


def require_in_play(state: Partija) -> Deal:
    if (deal := state.in_play) is None:
        raise WrongMoment("not_playing", f"The partija is not in play: its status is {state.status}.")
    return deal


def _deal_at(state: Partija, turn: int) -> Deal:
    if turn != state.turn:
        raise WrongMoment("stale_turn", f"The partija is at turn {state.turn}, not {turn}.")
    return require_in_play(state)


def _check_mover(decision: PartijaDecision, deal: Deal, command: MakeMove) -> None:
    state, seat, by = decision.state, command.seat, command.by
    if state.away:
        if by == "player":
            require_present(state, seat)
        require_unpaused(state)
    if seat in state.away:
        if by != stand_in(state):
            raise AgainstTheRules(
                "wrong_mover", f"At this table the {stand_in(state)} moves for an away seat."
            )
    elif by == "clock":
        due = deadline(state)
        if due is None or decision.at < due:
            raise WrongMoment("not_due", "The clock moved before the seat's time had run out.")
    elif (by == "bot") != state.is_bot(seat):
        raise AgainstTheRules("wrong_mover", f"Seat {seat} is not a {by}'s.")
    if by == "clock" and command.move != clock_move(deal):
        raise AgainstTheRules(
            "not_the_clocks_move", "The clock did not make the move that the rules give it."
        )
    if by != "player" and state.must_move_itself(seat):
        raise AgainstTheRules("wrong_mover", "With a stake, the server never makes a seat's first move.")


def _deal_cards(decision: PartijaDecision, number: int, dealer: int) -> None:
    choosers_three = put(ZEROS, left_of(dealer), 3)
    _hand_out(decision, number, choosers_three if GAMES[number].has_trump else EIGHT_EACH)


def _hand_out(decision: PartijaDecision, number: int, counts: tuple[int, ...]) -> None:
    decision.emit(dealt := e.CardsDealt(number, counts))
    # The secret is the new cards, which are known only once the event has been folded.
    hands = deal_of(decision.state).just_dealt
    decision.facts[-1] = Fact(dealt, Secret(hands=hands))


def _after_card(decision: PartijaDecision, turn: int) -> None:
    deal = deal_of(decision.state)
    game, rules = GAMES[deal.number], decision.state.terms.rules
    if game.has_tricks:
        if len(deal.table) < 4:
            return
        decision.emit(e.TrickTaken(winner(deal.table, deal.trump), deal.table))
        deal = deal_of(decision.state)
    if not game.is_over(deal, rules):
        return
    charges = tuple(game.charges(deal, rules, turn))
    seed = decision.state.secret.seeds[deal.number]
    decision.emit(e.DealScored(deal.number, scores_of(charges), charges, deal.pack, seed))
    if deal.number < DEALS:
        start_deal(decision, deal.number + 1, left_of(deal.dealer))
    else:
        settle_first(decision)
