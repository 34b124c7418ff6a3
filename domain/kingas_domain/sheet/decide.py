"""From a sheet and a command to events, or to a refusal. Who may ask is the server's concern."""

from typing import assert_never

from kingas_domain.aggregate import Aggregate, Decision
from kingas_domain.disputes.commands import (
    AddRemark,
    HearingCommand,
    OpenDispute,
    Rule,
    WithdrawDispute,
    WithdrawRemark,
)
from kingas_domain.disputes.events import DisputeOpened, DisputeRuled
from kingas_domain.disputes.hearing import hear
from kingas_domain.disputes.rules import check_ruling, check_seat_may_dispute, require_not_void
from kingas_domain.errors import AgainstTheRules, WrongMoment
from kingas_domain.events import Fact, Secret
from kingas_domain.settlement.events import PartijaVoided
from kingas_domain.settlement.results import settle
from kingas_domain.sheet.events import Rows, SheetAmended, SheetConfirmed, SheetEntered, SheetEvent
from kingas_domain.sheet.possible import check_row, check_totals
from kingas_domain.sheet.state import Sheet, begin, evolve
from kingas_domain.terms import DEALS
from kingas_domain.timestamps import Timestamp, later
from kingas_domain.values import Value

# The players stop at half, so that they cannot leave an arbiter without room to put things right.
MOST_EVENTS = 200

SheetDecision = Decision[Sheet, SheetEvent]


class Confirm(Value, frozen=True):
    """With a `version`, it is refused if the sheet has changed since."""

    player: str
    by: str
    version: int | None = None


class Amend(Value, frozen=True):
    """No `rows` means a void. A `binding` amendment is that of an arbiter who did not play."""

    by: str
    rows: Rows | None
    reason: str
    binding: bool = False


SheetCommand = Confirm | Amend | OpenDispute | Rule | HearingCommand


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
        case Amend():
            _amend(decision, command)
        case OpenDispute():
            _open_dispute(decision, command)
        case Rule():
            _rule(decision, command)
        case AddRemark() | WithdrawRemark():
            _require_room(decision, for_arbiter=False)
            hear(decision, command)
        case WithdrawDispute():
            hear(decision, command)
        case _:
            assert_never(command)
    return decision


def _confirm(decision: SheetDecision, command: Confirm) -> None:
    state = decision.state
    # A repeat of a confirmation is answered as one, even if what it confirmed was a void.
    if state.status == "void" and any(it.player == command.player for it in state.changes[-1].confirmations):
        return
    require_not_void(state)
    if command.player not in state.players:
        raise AgainstTheRules("bad_players", "Only the sheet's four players confirm it.")
    if command.version not in (None, state.version):
        raise WrongMoment("sheet_changed", "The sheet has changed since you read it. Read it again.")
    if command.player in state.awaited:
        decision.emit(SheetConfirmed(command.player, command.by))
        if not decision.state.awaited:
            _conclude(decision, is_void=state.proposal is not None and state.proposal.after is None)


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
    decision.emit(SheetAmended(command.by, rows, command.binding), Secret(reason=command.reason))
    if rows == state.rows:
        return
    if is_final:
        _conclude(decision, is_void=rows is None)
    elif command.by in state.players:
        decision.emit(SheetConfirmed(command.by, command.by))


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
    _require_room(decision, for_arbiter=not by_seat)
    dispute = f"{state.id}-{len(state.disputes) + 1}"
    decision.emit(
        DisputeOpened(dispute, command.deal, None, command.opened_by), Secret(reason=command.reason)
    )


def _rule(decision: SheetDecision, command: Rule) -> None:
    state = decision.state
    deal = check_ruling(state, command).opened.deal
    ruled = DisputeRuled(command.dispute, deal, command.ruled_by, command.outcome, command.scores)
    decision.emit(ruled, Secret(reason=command.reason))
    if command.outcome == "void":
        _conclude(decision, is_void=True)
    elif command.outcome == "adjusted" and state.settled:
        _conclude(decision, is_void=False, until=state.settled.contestable_until)


def _require_room(decision: SheetDecision, *, for_arbiter: bool) -> None:
    if decision.seq >= (MOST_EVENTS if for_arbiter else MOST_EVENTS // 2):
        raise WrongMoment("too_many", "This sheet has had as many changes and disputes as it can hold.")


SHEET = Aggregate("sheet", SheetEvent, begin, evolve, decide, club_of=lambda state: state.terms.club)
