"""Checks 4 and 5: every command is decided again, and must give exactly the events recorded."""

import re
from collections.abc import Mapping, Sequence
from typing import assert_never

from msgspec import to_builtins
from msgspec.structs import replace

from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.disputes.hearing import command_of
from kingas_domain.errors import Refusal
from kingas_domain.events import Secret
from kingas_domain.games.legality import PLAYS
from kingas_domain.partija import commands as c
from kingas_domain.partija import events as e
from kingas_domain.partija.decide import decide
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.evolve import fold
from kingas_domain.partija.state import Partija, PartijaDecision
from kingas_domain.proof.verifier.differences import difference
from kingas_domain.proof.verifier.hidden_deal import HiddenDeal
from kingas_domain.proof.verifier.strict_json import quote
from kingas_domain.proof.verifier.verdict import Fault

_is_entropy = re.compile("[A-Za-z0-9_-]{0,64}").fullmatch
# A refusal speaks to the player who moved; a verdict speaks about them.
_REFUSALS = {
    "card_not_held": "It does not hold that card.",
    "must_follow_suit": "It holds a card of the suit led, so this is a revoke.",
    "must_trump": "It cannot follow suit and holds a trump, so it must trump.",
    "must_lay": "It can lay a card, and this table refuses false passes.",
    "already_open": "That seat already has a dispute of this deal open.",
}


def check_rules(log: Sequence[PartijaEnvelope], secret: Secret, secrets: Mapping[int, Secret]) -> Partija:
    """The state after the whole log. `secret` is what the shuffle check has found."""
    state, seq = fold(log[:1], secret), 1
    _check_terms(state.terms)
    hidden = None
    while seq < len(log):
        decision = _decide_again(state, log[seq])
        _compare(decision, log, seq, quoting=hidden is None)
        state, seq = decision.state, decision.seq
        if (deal := state.in_play) and not secret.seeds[deal.number]:
            if hidden is None:
                started = max(each.seq for each in log[:seq] if isinstance(each.data, e.DealStarted))
                hidden = HiddenDeal(deal.dealer, log[started:], secrets)
            state = replace(state, deal=hidden.as_seen(deal))
    return state


def _check_terms(terms: e.PartijaOpened) -> None:
    if terms.stake and not re.fullmatch("[A-Z]{3}", terms.stake.currency):
        raise Fault("moves", 1, "The stake's currency is not three capital letters.")
    if terms.stake and terms.shuffle == "committed" and not terms.clock:
        raise Fault("moves", 1, "A shuffled table with a stake always has a clock, and this one has none.")


def _decide_again(state: Partija, envelope: PartijaEnvelope) -> PartijaDecision:
    event, seq = envelope.data, envelope.seq
    try:
        decision = decide(state, _command(state, event, seq), seq - 1, envelope.at)
    except Refusal as refusal:
        why = _REFUSALS.get(refusal.code, refusal.detail)
        if refusal.code == "stale_turn":
            why = f"The partija is at turn {state.turn}: a move is missing or repeated."
        raise Fault("moves", seq, f"{_describe(event)} is not allowed. {why}") from None
    if not decision.facts:
        raise Fault("moves", seq, f"{_describe(event)} changes nothing, so it cannot have been recorded.")
    return decision


def _describe(event: e.PartijaEvent) -> str:
    if isinstance(event, e.CardPlayed):
        return f"Seat {event.seat}'s {event.card}"
    return f"Seat {event.seat}'s {event.type}" if isinstance(event, e.Moved) else f"This {event.type} event"


def _command(state: Partija, event: e.PartijaEvent, seq: int) -> c.Command:
    """The command that an event answers."""
    match event:
        case e.CardPlayed():
            if (play := PLAYS.get(event.card)) is None:
                raise Fault("moves", seq, f"{quote(event.card)} is not a card.")
            return c.MakeMove(event.turn, event.seat, play, event.by, event.via, event.signed)
        case e.Moved():
            return c.MakeMove(event.turn, event.seat, event.move, event.by, event.via, event.signed)
        case e.ClockRestarted():
            return c.RestartClock(event.turn)
        case e.SeatTaken():
            # The server seats its own bots, so a bot's entropy would let it try out shuffles.
            if (
                not _is_entropy(event.entropy)
                or (event.entropy and event.player is None)
                or event.player == ""
            ):
                raise Fault("moves", seq, "This sitter cannot have that id or give that entropy.")
            if (event.via is not None and event.player is None) or (event.key_held_by and not event.via):
                raise Fault("moves", seq, "This seat cannot have been taken through that key.")
            return c.TakeSeat(
                event.player, event.seat, event.entropy, event.via, event.key_held_by, event.signed
            )
        case e.ClubAssigned():
            return c.AssignClub(event.club)
        case e.SeatLeft():
            return c.LeaveSeat(event.seat, event.player)
        case e.PartijaCancelled():
            return c.Cancel(event.cancelled_by)
        case e.DisputeOpened():
            return OpenDispute(event.opened_by, event.deal, event.turn, "", event.via)
        case e.DisputeRuled():
            return Rule(event.dispute, event.ruled_by, event.outcome, event.scores, "", event.via)
        case e.DisputeWithdrawn() | e.RemarkAdded() | e.RemarkWithdrawn() | e.ArbiterAccepted():
            return command_of(event)
        case e.SeatWentAway():
            return c.MarkAway(event.seat, event.marked_by)
        case e.SeatCameBack():
            return c.ComeBack(event.seat)
        case e.VoteCast():
            return c.VoteToEnd(event.seat, event.via, event.signed)
        case e.VoteWithdrawn():
            return c.WithdrawVote(event.seat)
        case e.PartijaEnded():
            if event.cause != "vote":
                return c.End(event.ended_by)
        case e.TableSafeguarded():
            return c.Safeguard()
        case e.PlayResumed():
            return c.Resume()
        case e.PartijaAbandoned():
            return c.Abandon(event.cause)
        case e.RematchOffered():
            return c.OfferRematch(event.seat, event.partija)
        case e.SeatsReserved():
            return c.ReserveSeats(event.rematch_of, event.players)
        case e.CardsDealt() | e.TrumpFixed() | e.TrickTaken() | e.DealScored():
            if state.in_play:
                raise Fault("moves", seq, f"No move leads to this {event.type} event: a move is missing.")
        case (
            e.PartijaOpened() | e.PartijaStarted() | e.DealStarted() | e.PartijaSettled() | e.PartijaVoided()
        ):
            pass
        case _:
            assert_never(event)
    raise Fault("outcomes", seq, f"Nothing before it leads to this {event.type} event.")


def _compare(
    decision: PartijaDecision, log: Sequence[PartijaEnvelope], before: int, *, quoting: bool
) -> None:
    # The chain check has shown that each value encodes to its event's bytes: equal values are equal bytes.
    for seq, fact in enumerate(decision.facts, start=before + 1):
        expected, found = fact.event, log[seq - 1] if seq <= len(log) else None
        if found is None or found.data.type != expected.type:
            instead = f"the record has {found.data.type}" if found else "the record ends"
            raise Fault("outcomes", seq, f"A {expected.type} event is missing: {instead} here.")
        if found.data != expected:
            if not quoting and isinstance(expected, e.TrumpFixed):
                raise Fault(
                    "outcomes", seq, "The request cannot have turned these cards and fixed this trump."
                )
            wrong = difference(to_builtins(found.data), to_builtins(expected))
            raise Fault("outcomes", seq, f"In {expected.type}, {wrong}.")
        if found.at != decision.at:
            raise Fault("outcomes", seq, f"The {expected.type} event does not have the time of its cause.")
