"""A move, and all that follows from it: dealing, tricks, scores and the settlement."""

from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.games import GAMES
from kingas_domain.games.deal import Deal, scores_of
from kingas_domain.games.legality import legal_moves, objection
from kingas_domain.games.moves import Cut, NameTrump, Pass, Play, TurnForHighest, TurnForSuit
from kingas_domain.games.tricks import winner
from kingas_domain.games.trumps import fix_trump
from kingas_domain.money.settlement import settle
from kingas_domain.partija import events as e
from kingas_domain.partija.clock import clock_move, deadline, reserve_left
from kingas_domain.partija.commands import MakeMove, RestartClock
from kingas_domain.partija.decision import Decision
from kingas_domain.partija.state import Partija
from kingas_domain.terms import DEALS
from kingas_domain.timestamps import later
from kingas_domain.values import ZEROS, left_of, put

EIGHT_EACH = (8, 8, 8, 8)


def make_move(decision: Decision, command: MakeMove) -> None:
    state, turn, seat, move, by = decision.state, command.turn, command.seat, command.move, command.by
    deal = _deal_at(state, turn)
    if seat != deal.to_move:
        raise WrongMoment("not_your_turn", f"It is seat {deal.to_move}'s move.")
    _check_mover(decision, deal, command)
    honest = move in legal_moves(deal)
    if not honest:
        refusal = objection(deal, move)
        if refusal.code != "must_lay" or state.terms.rules.false_pass == "refuse":
            raise refusal

    due, left = deadline(state), reserve_left(state, seat, decision.at)
    match move:
        case Play(card):
            count = GAMES[deal.number].count_with(deal, card)
            decision.emit(
                e.CardPlayed(card, count, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left)
            )
            _after_card(decision, turn)
        case Pass():
            decision.emit(e.Passed(not honest, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left))
            _after_card(decision, turn)
        case Cut():
            decision.emit(e.PackCut(move.at, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left))
            _deal_cards(decision, deal.number, deal.dealer)
        case NameTrump() | TurnForSuit() | TurnForHighest():
            decision.emit(e.TrumpRequested(move, turn=turn, seat=seat, by=by, deadline=due, reserve_ms=left))
            decision.emit(e.TrumpFixed(*fix_trump(move, deal.pack)))
            decision.emit(e.CardsDealt(deal.number, put(EIGHT_EACH, seat, 5)))


def restart_clock(decision: Decision, command: RestartClock) -> None:
    _deal_at(decision.state, command.turn)
    if decision.state.terms.clock is None:
        raise AgainstTheRules("no_clock", "This table has no clock.")
    decision.emit(e.ClockRestarted(command.turn))


def start_deal(decision: Decision, number: int, dealer: int) -> None:
    decision.emit(e.DealStarted(number, GAMES[number].name, dealer))
    if decision.state.terms.shuffle == "arranged":
        _deal_cards(decision, number, dealer)


def _deal_at(state: Partija, turn: int) -> Deal:
    if turn != state.turn:
        raise WrongMoment("stale_turn", f"The partija is at turn {state.turn}, not {turn}.")
    if (deal := state.in_play) is None:
        raise WrongMoment("not_playing", f"The partija is not in play: its status is {state.status}.")
    return deal


def _check_mover(decision: Decision, deal: Deal, command: MakeMove) -> None:
    if command.by == "clock":
        due = deadline(decision.state)
        if due is None or decision.at < due:
            raise WrongMoment("not_due", "The clock moved before the seat's time had run out.")
        if command.move != clock_move(deal):
            raise AgainstTheRules(
                "not_the_clocks_move", "The clock did not make the move that the rules give it."
            )
    elif (command.by == "bot") != decision.state.is_bot(command.seat):
        raise AgainstTheRules("wrong_mover", f"Seat {command.seat} is not a {command.by}'s.")


def _deal_cards(decision: Decision, number: int, dealer: int) -> None:
    choosers_three = put(ZEROS, left_of(dealer), 3)
    decision.emit(e.CardsDealt(number, choosers_three if GAMES[number].has_trump else EIGHT_EACH))


def _after_card(decision: Decision, turn: int) -> None:
    deal = _deal_at(decision.state, turn + 1)
    game, rules = GAMES[deal.number], decision.state.terms.rules
    if game.has_tricks:
        if len(deal.table) < 4:
            return
        decision.emit(e.TrickTaken(winner(deal.table, deal.trump), deal.table))
        deal = _deal_at(decision.state, turn + 1)
    if not game.is_over(deal, rules):
        return
    charges = tuple(game.charges(deal, rules, turn))
    seed = decision.state.secret.seeds[deal.number]
    decision.emit(e.DealScored(deal.number, scores_of(charges), charges, deal.pack, seed))
    if deal.number < DEALS:
        start_deal(decision, deal.number + 1, left_of(deal.dealer))
    else:
        terms = decision.state.terms
        until = later(decision.at, 1000 * terms.dispute_window_s)
        decision.emit(settle(1, decision.state.totals, terms.stake, until))
