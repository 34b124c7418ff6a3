"""What a player can type about leaving: going away, marking another seat away, and votes to end."""

import time
from collections.abc import Iterator

from rich.text import Text

from kingas_client import ApiError, Client
from kingas_domain.partija.view import View
from kingas_domain.timestamps import to_ms
from kingas_tools.play.prompt import Prompt
from kingas_tools.terminal.cards import show_move
from kingas_tools.terminal.text import safe, seat_names

HELP = "`away` has the server move for you, `end` votes to stop early, and `stay` takes the vote back."


def _overdue(view: View) -> list[int]:
    now_ms = 1000 * time.time()
    return [mark.seat for mark in view.markable if mark.seat != view.you and to_ms(mark.after) <= now_ms]


def tell_notice(view: View) -> str:
    minutes = max(0, round((to_ms(view.resumes_at or "") / 1000 - time.time()) / 60))
    return f"The break is ending. Play goes on once everyone is back, or in {minutes} minutes."


def question(view: View) -> str | None:
    """What there is to decide while it is not the player's move, if anything."""
    names = seat_names(view.seats, view.you)
    if view.you in view.away:
        return "You are away. Type `back` to play again, or `quit`:"
    if overdue := _overdue(view):
        return f"Type `mark` to have the server move for {' and '.join(names[seat] for seat in overdue)}:"
    if view.votes and view.you not in view.votes:
        return "Type `end` to agree to stop:"
    return None


def obey(word: str, client: Client, view: View, prompt: Prompt) -> bool:
    """Carry out one of these words. False for any other."""
    try:
        match word:
            case "away":
                client.step_away(view.id, seat=view.you)
            case "back":
                client.come_back(view.id, seat=view.you)
            case "mark" if not _overdue(view):
                prompt.say("Nobody has kept the table waiting long enough.", "yellow")
            case "mark":
                for seat in _overdue(view):
                    client.step_away(view.id, seat=seat)
            case "end":
                client.vote_to_end(view.id)
            case "stay":
                client.withdraw_vote(view.id)
            case _:
                return False
    except ApiError as error:
        if error.status != 409:
            raise
        prompt.say(error.detail, "yellow")
    return True


def show_missed(view: View, replay_url: str) -> Iterator[Text]:
    """The moves made for the player, deal by deal."""
    for number in dict.fromkeys(missed.deal for missed in view.missed):
        made = [missed for missed in view.missed if missed.deal == number]
        moves = Text(", ").join(show_move(missed.move) for missed in made)
        yield Text.assemble((f"Made for you in deal {number}: ", "yellow"), moves)
        yield safe(f"  {replay_url}/{made[0].turn}", "dim")
