"""From a sheet and a command to events, or to a refusal."""

from typing import assert_never

from kingas_domain.aggregate import Aggregate, Decision
from kingas_domain.disputes.commands import (
    AcceptArbiter,
    AddRemark,
    OpenDispute,
    Rule,
    WithdrawDispute,
    WithdrawRemark,
)
from kingas_domain.disputes.events import ClosingCause, DisputeOpened, DisputeRuled, DisputeWithdrawn
from kingas_domain.disputes.hearing import hear
from kingas_domain.disputes.rules import (
    check_ruling,
    check_seat_may_dispute,
    require_dispute,
    require_not_void,
)
from kingas_domain.disputes.state import Dispute
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Fact, Secret
from kingas_domain.settlement.events import PartijaVoided
from kingas_domain.settlement.results import settle
from kingas_domain.sheet.commands import Amend, CloseDispute, Confirm, Lapse, Refuse, SheetCommand
from kingas_domain.sheet.events import (
    Rows,
    SheetAmended,
    SheetConfirmed,
    SheetEntered,
    SheetEvent,
    SheetLapsed,
    SheetRefused,
)
from kingas_domain.sheet.possible import check_row, check_totals
from kingas_domain.sheet.state import Sheet, begin, evolve
from kingas_domain.terms import DEALS
from kingas_domain.timestamps import Timestamp, later

# The players stop at half, so that they cannot leave an arbiter without room to put things right.
MOST_EVENTS = 200

SheetDecision = Decision[Sheet, SheetEvent]


def enter_sheet(entered: SheetEntered) -> Fact:
    """The first event of a sheet's stream."""
    if len(set(entered.players)) != 4:
        raise AgainstTheRules("bad_players", "A sheet has four different players.")
    _check_rows(entered, entered.rows, ())
    return Fact(entered)


def _check_rows(terms: SheetEntered, rows: Rows, standing: Rows) -> None:
    """A row that stands already is not checked again, since a ruling may give what no play can."""
    if len(rows) not in (1, DEALS) or len(rows) != len(terms.rows):
        raise AgainstTheRules(
            "bad_scores", "A sheet has `totals` or twelve rows of `scores`, and keeps that form."
        )
    for deal, row in enumerate(rows, start=1):
        if standing and row == standing[deal - 1]:
            continue
        if len(rows) == 1:
            check_totals(row, terms.rules.last_trick_penalty)
        else:
            check_row(deal, row, terms.rules.last_trick_penalty)


def decide(state: Sheet, command: SheetCommand, seq: int, at: Timestamp) -> SheetDecision:
    decision: SheetDecision = Decision(evolve, state, seq, at)
    match command:
        case Confirm():
            _confirm(decision, command)
        case Refuse():
            _refuse(decision, command)
        case Lapse():
            _lapse(decision)
        case CloseDispute():
            dispute = require_dispute(state, command.dispute)
            if dispute.status == "open" and (cause := _closing_cause(state, dispute)):
                decision.emit(DisputeWithdrawn(command.dispute, dispute.opened.deal, cause))
        case Amend():
            _amend(decision, command)
        case OpenDispute():
            _open_dispute(decision, command)
        case Rule():
            _rule(decision, command)
        case AddRemark() | WithdrawRemark():
            _require_room(decision, for_arbiter=False)
            hear(decision, command)
        case WithdrawDispute() | AcceptArbiter():
            hear(decision, command)
        case _:
            assert_never(command)
    return decision


def _confirm(decision: SheetDecision, command: Confirm) -> None:
    state = decision.state
    # A repeat of a confirmation is answered as one, even if what it confirmed was a void.
    if state.status == "void" and any(it.player == command.player for it in state.changes[-1].confirmations):
        return
    _check_answer(state, command)
    if command.player in state.awaited:
        decision.emit(SheetConfirmed(command.player, command.by, via=command.via, signed=command.signed))
        if not decision.state.awaited:
            _conclude(decision, is_void=state.proposal is not None and state.proposal.after is None)


def _refuse(decision: SheetDecision, command: Refuse) -> None:
    """It always has room: each version of the sheet can be refused only once by each player."""
    state = decision.state
    _check_answer(state, command)
    if any(it.player == command.player for it in state.refusals):
        return
    if state.proposal is None and command.player not in state.awaited:
        raise WrongMoment("already_confirmed", "You have confirmed this sheet. You can dispute it.")
    secret = Secret(reason=command.reason) if command.reason else None
    decision.emit(SheetRefused(command.player, via=command.via), secret)


def _check_answer(state: Sheet, command: Confirm | Refuse) -> None:
    require_not_void(state)
    if command.player not in state.players:
        raise AgainstTheRules("bad_players", "Only the sheet's four players confirm or refuse it.")
    if command.version not in (None, state.version):
        raise WrongMoment("sheet_changed", "The sheet has changed since you read it. Read it again.")


def _lapse(decision: SheetDecision) -> None:
    if (due := decision.state.lapses_at) and decision.at >= due:
        decision.emit(SheetLapsed())
        if decision.state.lapsed:
            _conclude(decision, is_void=True)


def _closing_cause(state: Sheet, dispute: Dispute) -> ClosingCause | None:
    if state.lapsed:
        return "lapsed"
    if not state.changes or (change := state.changes[-1]).dispute:
        return None
    # A correction of a pending sheet is confirmed together with the sheet.
    given = {it.player: it.at for it in change.confirmations or state.confirmations if it.at >= change.at}
    # Whoever disputes a correction after confirming it has not agreed that it settles the matter.
    if len(given) == 4 and dispute.opened_at <= given.get(dispute.opened.opened_by, max(given.values())):
        return "agreed"
    return None


def _amend(decision: SheetDecision, command: Amend) -> None:
    state, rows = decision.state, command.rows
    require_not_void(state)
    if command.binding and command.by in state.players:
        raise AgainstTheRules("not_an_arbiter", "A seat cannot rule on its own partija.")
    if rows is not None:
        _check_rows(state.terms, rows, state.rows)
    # Asking for the rows that stand withdraws a proposal.
    if rows == state.rows and state.proposal is None:
        return
    is_pending = state.status == "pending"
    is_final = (is_pending and rows is None) or (command.binding and not is_pending)
    # A void that ends the sheet always has room.
    if not (is_final and rows is None):
        _require_room(decision, for_arbiter=command.binding)
    decision.emit(
        SheetAmended(command.by, rows, command.binding, via=command.via), Secret(reason=command.reason)
    )
    if rows == state.rows:
        return
    if is_final:
        _conclude(decision, is_void=rows is None)
    elif command.by in state.players:
        decision.emit(SheetConfirmed(command.by, command.by, via=command.via, signed=command.signed))


def _conclude(decision: SheetDecision, *, is_void: bool, until: Timestamp | None = None) -> None:
    state = decision.state
    if is_void:
        decision.emit(PartijaVoided(None, None, None))
    else:
        revision = state.settled.revision + 1 if state.settled else 1
        until = until or later(decision.at, 1000 * state.terms.dispute_window_s)
        decision.emit(settle(revision, state.totals, state.terms.stake, until))


def _open_dispute(decision: SheetDecision, command: OpenDispute) -> None:
    state = decision.state
    by_seat = command.opened_by in state.players
    require_not_void(state)
    if command.deal > len(state.rows):
        raise WrongMoment("not_scored", "This sheet has only totals, so leave `deal` out.")
    if by_seat:
        check_seat_may_dispute(state, command, decision.at)
    # One player could otherwise fill the sheet with proposals, and leave the others no room to dispute it.
    is_first = all(it.opened.opened_by != command.opened_by for it in state.disputes)
    _require_room(decision, for_arbiter=is_first or not by_seat)
    dispute = f"{state.id}-{len(state.disputes) + 1}"
    decision.emit(
        DisputeOpened(dispute, command.deal, None, command.opened_by, via=command.via),
        Secret(reason=command.reason),
    )


def _rule(decision: SheetDecision, command: Rule) -> None:
    state = decision.state
    deal = check_ruling(state, command).opened.deal
    ruled = DisputeRuled(
        command.dispute, deal, command.ruled_by, command.outcome, command.scores, via=command.via
    )
    decision.emit(ruled, Secret(reason=command.reason))
    if command.outcome == "void":
        _conclude(decision, is_void=True)
    elif command.outcome == "adjusted" and state.settled:
        _conclude(decision, is_void=False, until=state.settled.contestable_until)


def _require_room(decision: SheetDecision, *, for_arbiter: bool) -> None:
    if decision.seq >= (MOST_EVENTS if for_arbiter else MOST_EVENTS // 2):
        raise WrongMoment("too_many", "This sheet has had as many changes and disputes as it can hold.")


SHEET = Aggregate(
    "sheet",
    SheetEvent,
    begin,
    evolve,
    decide,
    lambda state: state.lapses_at,
    club_of=lambda state: state.terms.club,
)
