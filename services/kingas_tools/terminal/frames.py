"""A frame of a replay as a line or two."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from kingas_domain.partija import events as e
from kingas_domain.partija.replay import Frame
from kingas_domain.partija.view import View
from kingas_tools.terminal.cards import show_cards, show_move, show_suit
from kingas_tools.terminal.text import by_seat, safe, seat_names

ENDINGS: dict[e.EndingCause, str] = {
    "vote": "The players voted to end the partija. This deal counts for nothing.",
    "idle": "The partija ended after 14 days without a move. This deal counts for nothing.",
    "admin": "An admin ended the partija. This deal counts for nothing.",
}


def show_frame(frame: Frame) -> Text:
    """The turn, the move, the hand that it came from if the view shows it, and what followed."""
    names, made = seat_names(frame.view.seats, frame.view.you), frame.move
    line = Text.assemble((f"{frame.turn:4}  ", "dim"))
    if made is None:
        if told := tell_ending(frame.view):
            return line + safe(told)
        to_move = frame.view.to_move
        return line + safe("The end." if to_move is None else f"{names[to_move]} is to move.")
    line += Text.assemble(safe(names[made.seat]), " ", show_move(made.move))
    if made.away:
        line.append(f" (away: moved by the {made.by})", "yellow")
    elif made.by == "clock":
        line.append(" (moved by the clock)", "yellow")
    elif made.signer:
        line.append(f" (signed by a {made.signer})", "dim")
    line += _hand(frame.view, made.seat)
    for envelope in frame.events:
        for consequence in _told(envelope.data, names):
            line += Text.assemble("\n      ", consequence)
    return line


def tell_ending(view: View) -> str | None:
    """Why a partija stopped before its last deal, if it did."""
    if abandoned := view.abandoned:
        if abandoned.seat is None:
            return "The server was restored from a backup, so nobody owes anything."
        return f"{seat_names(view.seats, view.you)[abandoned.seat]} missed the first move, so nobody owes anything."
    return ENDINGS[view.ended] if view.ended else None


def tell_leaving(event: e.PartijaEvent, names: Sequence[str]) -> str | None:
    match event:
        case e.SeatWentAway() if event.marked_by == event.seat:
            return f"{names[event.seat]} went away."
        case e.SeatWentAway():
            return f"{names[event.marked_by]} marked {names[event.seat]} away."
        case e.SeatCameBack():
            return f"{names[event.seat]} came back."
        case e.PlayResumed():
            return "Play went on without those who were still away."
        case e.VoteCast():
            return f"{names[event.seat]} voted to end the partija."
        case e.VoteWithdrawn():
            return f"{names[event.seat]} took back the vote to end."
    return None


def _hand(view: View, seat: int) -> Text:
    deal = view.deal
    hand = deal and (deal.hands[seat] if deal.hands else deal.hand if seat == view.you else None)
    return Text.assemble(("  holding ", "dim"), show_cards(hand)) if hand else Text()


def _told(event: e.PartijaEvent, names: Sequence[str]) -> Iterator[Text]:
    if told := tell_leaving(event, names):
        yield safe(f"Before this move {told}", "yellow")
    match event:
        case e.CardPlayed(count=int(count)):
            yield Text(f"The count is {count}.", "dim")
        case e.Passed(false_pass=True):
            yield Text("A false pass: there was a card to lay.", "yellow")
        case e.TrumpFixed():
            turned = Text.assemble("Turned: ", show_cards(event.turned), ". ") if event.turned else ""
            yield Text.assemble(turned, "Trump is ", show_suit(event.trump), ".")
        case e.TrickTaken():
            cards = show_cards(laid.card for laid in event.cards)
            yield Text.assemble(safe(f"{names[event.seat]} takes ", "cyan"), cards)
        case e.DealScored():
            yield safe(f"Deal {event.deal} scores: {by_seat(event.scores, names)}.", "bold")
        case e.ClockRestarted():
            yield Text("Before this move the clock was restarted, after an outage.", "yellow")
        case e.DisputeOpened():
            yield Text(f"Before this move a dispute of deal {event.deal} was opened.", "yellow")
        case e.DisputeWithdrawn():
            yield Text(f"Before this move a dispute of deal {event.deal} was withdrawn.", "yellow")
        case e.RemarkAdded():
            who = names[event.seat]
            yield safe(
                f"Before this move {who} added a statement to a dispute of deal {event.deal}.", "yellow"
            )
        case e.ArbiterAccepted():
            yield safe(
                f"Before this move {names[event.seat]} accepted an arbiter for deal {event.deal}.", "yellow"
            )
        case e.RemarkWithdrawn():
            yield Text(f"Before this move a statement on deal {event.deal} was withdrawn.", "yellow")
        case e.DisputeRuled():
            scores = f" to {by_seat(event.scores, names)}" if event.scores else ""
            yield safe(f"Before this move deal {event.deal} was ruled on: {event.outcome}{scores}.", "yellow")
