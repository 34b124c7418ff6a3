"""How each event changes the state. Nothing here refuses or chooses."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from msgspec.structs import replace

from kingas_domain.cards import Card, Laid, as_hand
from kingas_domain.disputes.state import Dispute
from kingas_domain.errors import UnknownEvent
from kingas_domain.events import Secret
from kingas_domain.games import GAMES
from kingas_domain.games.deal import Deal, SeatMove, Trick, dealt_hands
from kingas_domain.games.legality import PLAYS
from kingas_domain.partija import events as e
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.state import MissedMove, Partija, Played, PreviousDeal
from kingas_domain.settlement.results import totals_of
from kingas_domain.shuffle import cut
from kingas_domain.terms import RULESET
from kingas_domain.timestamps import Timestamp, later
from kingas_domain.values import SEATS, left_of, put, right_of

# How long the others have to come back, once somebody returns to a paused table.
NOTICE_MS = 600_000


def begin(partija: str, opened: e.PartijaOpened, secret: Secret, at: Timestamp) -> Partija:
    """The state after a partija's first event."""
    if opened.ruleset != RULESET:
        raise UnknownEvent(f"The ruleset {opened.ruleset!a} is not one that this release knows.")
    if not secret.seeds:
        raise UnknownEvent(f"The seeds of partija {partija} are missing.")
    reserve_ms = 1000 * opened.clock.reserve_s if opened.clock else 0
    return Partija(
        partija,
        opened,
        secret,
        at,
        (reserve_ms,) * 4,
        safeguarded=opened.safeguarded,
        yet_to_move=SEATS if opened.stake else (),
    )


def fold(log: Sequence[PartijaEnvelope], secret: Secret) -> Partija:
    """The state after a log that starts at its first event, whose secret this is."""
    first = log[0]
    if not isinstance(first.data, e.PartijaOpened):
        raise UnknownEvent("The stream does not begin with partija_opened.")
    state = begin(first.stream, first.data, secret, first.at)
    # A state shows the cards of its last two deals only, so earlier ones need not be laid out again.
    starts = [index for index, envelope in enumerate(log) if type(envelope.data) is e.DealStarted]
    shown = starts[-2] if len(starts) > 1 else 1
    # Without their seeds, they are not even shuffled.
    state = replace(state, secret=replace(secret, seeds=("",) * len(secret.seeds)))
    for envelope in log[1:shown]:
        event = envelope.data
        if type(event) is e.CardPlayed:
            state = _moved(state, event, envelope.at, deal_of(state))
        elif type(event) not in (e.TrickTaken, e.CardsDealt):
            state = evolve(state, event, envelope.seq, envelope.at)
    return advance(replace(state, secret=secret), log[shown:])


def advance(state: Partija, log: Iterable[PartijaEnvelope]) -> Partija:
    for envelope in log:
        state = evolve(state, envelope.data, envelope.seq, envelope.at)
    return state


def evolve(state: Partija, event: e.PartijaEvent, seq: int, at: Timestamp) -> Partija:
    match event:
        case e.CardPlayed():
            return _moved(state, event, at, _laid(deal_of(state), event.seat, event.card))
        case e.TrickTaken():
            return replace(state, deal=_trick_taken(deal_of(state), Trick(event.cards, event.seat)))
        case e.Passed():
            return _moved(state, event, at, _passed(deal_of(state), event))
        case e.PackCut():
            deal = deal_of(state)
            return _moved(state, event, at, replace(deal, pack=cut(deal.pack, event.at)))
        case e.TrumpRequested():
            return _moved(state, event, at, replace(deal_of(state), request=event.request))
        case e.TrumpFixed():
            return replace(state, deal=replace(deal_of(state), trump=event.trump, turned=event.turned))
        case e.CardsDealt():
            return replace(state, deal=_dealt(deal_of(state), event, state.turn))
        case e.DealStarted():
            pack = state.pack_for(event.deal)
            return replace(
                state, deal=Deal(event.deal, event.dealer, state.turn, pack, "cut", right_of(event.dealer))
            )
        case e.DealScored():
            return _scored(state, deal_of(state), event)
        case e.ClubAssigned():
            return replace(state, club=event.club)
        case e.SeatTaken():
            return replace(state, seats=put(state.seats, event.seat, event))
        case e.SeatLeft():
            return replace(
                state, seats=put(state.seats, event.seat, None), leavers=(*state.leavers, event.player)
            )
        case e.PartijaStarted():
            return replace(state, status="playing", began_at=at, turn_began=at, moved_at=at)
        case e.ClockRestarted():
            return replace(
                state, turn_began=at, resumes_at=later(at, NOTICE_MS) if state.resumes_at else None
            )
        case e.TableSafeguarded():
            return replace(state, safeguarded=True)
        case e.PlayResumed():
            return replace(state, turn_began=at, resumes_at=None)
        case e.PartijaAbandoned():
            return replace(state, abandoned=event)
        case e.PartijaSettled():
            return replace(state, status="finished", settled=event)
        case e.DisputeOpened():
            return replace(state, disputes=(*state.disputes, Dispute(event, seq, at)))
        case e.DisputeRuled():
            return _ruled(state, event, seq, at)
        case e.DisputeWithdrawn() | e.RemarkAdded() | e.RemarkWithdrawn() | e.ArbiterAccepted():
            return replace(state, disputes=tuple(it.after(event, seq, at) for it in state.disputes))
        case e.PartijaCancelled():
            return replace(state, status="cancelled")
        case e.PartijaVoided():
            return replace(state, status="void", settled=None, resumes_at=None)
        case e.SeatWentAway():
            return _went_away(state, event.seat)
        case e.SeatCameBack():
            return _changed_mind(_came_back(state, event.seat, at), event.seat)
        case e.VoteCast():
            return replace(state, votes=_with(state.votes, event.seat))
        case e.VoteWithdrawn():
            return _changed_mind(replace(state, votes=_without(state.votes, event.seat)), event.seat)
        case e.PartijaEnded():
            return replace(state, ended=event)
        case e.RematchOffered():
            return replace(state, rematches=(*state.rematches, event.partija))
        case e.SeatsReserved():
            return replace(state, reserved=event)
        case e.PartijaOpened():
            raise UnknownEvent(f"Event {seq} opens a partija that is already open.")
        case _:
            assert_never(event)


def deal_of(state: Partija) -> Deal:
    if state.deal is None:
        raise UnknownEvent("An event of a deal comes before any deal has started.")
    return state.deal


def _moved(state: Partija, event: e.Moved, at: Timestamp, deal: Deal) -> Partija:
    reserves = state.reserves_ms
    if event.reserve_ms is not None and event.reserve_ms != reserves[event.seat]:
        reserves = put(reserves, event.seat, event.reserve_ms)
    state = replace(state, deal=deal, turn=event.turn + 1, turn_began=at, moved_at=at, reserves_ms=reserves)
    seat = event.seat
    if event.by != "player" and not state.is_bot(seat):
        missed = (*state.missed[seat], MissedMove(deal.number, event.turn, event.move, event.by))
        timed_out = state.timed_out if seat in state.away else _with(state.timed_out, seat)
        return replace(state, missed=put(state.missed, seat, missed), timed_out=timed_out)
    if seat in state.yet_to_move:
        state = replace(state, yet_to_move=_without(state.yet_to_move, seat))
    if state.missed[seat]:
        return replace(state, missed=put(state.missed, seat, ()), timed_out=_without(state.timed_out, seat))
    return state


def _went_away(state: Partija, seat: int) -> Partija:
    away = _with(state.away, seat)
    return replace(
        state,
        away=away,
        resumes_at=state.resumes_at if len(away) < len(state.players) else None,
        votes=_without(state.votes, seat),
        timed_out=_without(state.timed_out, seat),
    )


def _came_back(state: Partija, seat: int, at: Timestamp) -> Partija:
    back = replace(state, away=_without(state.away, seat))
    if not state.paused or (state.resumes_at and back.away):
        return back
    # Nobody was waiting during a pause, so the turn starts afresh after it.
    needs_notice = state.safeguarded and back.away
    return replace(back, turn_began=at, resumes_at=later(at, NOTICE_MS) if needs_notice else None)


def _changed_mind(state: Partija, seat: int) -> Partija:
    return replace(state, changes_of_mind=put(state.changes_of_mind, seat, state.changes_of_mind[seat] + 1))


def _with(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple(sorted({*seats, seat}))


def _without(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple([other for other in seats if other != seat])


def _laid(deal: Deal, seat: int, card: Card) -> Deal:
    hands, cards_left = list(deal.hands), list(deal.cards_left)
    cards_left[seat] -= 1
    if card in (hand := hands[seat]):
        place = hand.index(card)
        hands[seat] = hand[:place] + hand[place + 1 :]
    return replace(
        deal,
        hands=tuple(hands),
        cards_left=tuple(cards_left),
        table=(*deal.table, Laid(seat, card)),
        to_move=_next_with_cards(seat, cards_left),
        last_move=SeatMove(seat, PLAYS[card]),
    )


def _trick_taken(deal: Deal, trick: Trick) -> Deal:
    seat, counted = trick.winner, GAMES[deal.number].counted(trick, len(deal.tricks))
    return replace(
        deal,
        table=(),
        tricks=(*deal.tricks, trick),
        tricks_won=put(deal.tricks_won, seat, deal.tricks_won[seat] + 1),
        taken=put(deal.taken, seat, deal.taken[seat] + len(counted)),
        to_move=seat,
    )


def _passed(deal: Deal, event: e.Passed) -> Deal:
    return replace(
        deal,
        to_move=_next_with_cards(event.seat, deal.cards_left),
        last_move=SeatMove(event.seat, event.move),
        false_pass=event.seat if event.false_pass else None,
    )


def _next_with_cards(seat: int, cards_left: Sequence[int]) -> int:
    for step in (1, 2, 3):
        if cards_left[(seat + step) % 4]:
            return (seat + step) % 4
    return seat


def _dealt(deal: Deal, event: e.CardsDealt, turn: int) -> Deal:
    # The cards come from the pack, so that a fold needs no secret but the first event's.
    whole = dealt_hands(deal.pack, deal.dealer)
    had = deal.cards_left
    has = tuple(before + new for before, new in zip(had, event.counts, strict=True))
    return replace(
        deal,
        hands=tuple(as_hand(cards[:held]) for cards, held in zip(whole, has, strict=True)),
        just_dealt=tuple(cards[before:held] for cards, before, held in zip(whole, had, has, strict=True)),
        cards_left=has,
        phase="play" if all(has) else "trump",
        to_move=left_of(deal.dealer),
        first_card_turn=turn,
    )


def _scored(state: Partija, deal: Deal, event: e.DealScored) -> Partija:
    last_trick = deal.tricks[-1] if deal.tricks else None
    scores = (*state.scores, event.scores)
    return replace(
        state,
        deal=replace(deal, phase="scored"),
        previous=PreviousDeal(deal.number, last_trick, deal.last_move, event.scores, event.charges),
        played=(*state.played, Played(event, deal.dealer, deal.first_turn, state.turn, deal.trump)),
        scores=scores,
        totals=totals_of(scores),
        votes=(),
    )


def _ruled(state: Partija, event: e.DisputeRuled, seq: int, at: Timestamp) -> Partija:
    disputes = tuple(it.after(event, seq, at) for it in state.disputes)
    if event.scores is None:
        return replace(state, disputes=disputes)
    index = event.deal - 1
    scores = put(state.scores, index, event.scores)
    played = put(state.played, index, replace(state.played[index], ruled_scores=event.scores))
    return replace(state, disputes=disputes, played=played, scores=scores, totals=totals_of(scores))
