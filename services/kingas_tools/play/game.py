"""One seat's partija: tell what happens, and ask whenever it is the player's move."""

import time
from contextlib import suppress

from msgspec.structs import replace
from rich.text import Text

from kingas_client import ApiError, Client, Update
from kingas_domain.partija.envelopes import PartijaEnvelope
from kingas_domain.partija.events import Moved, SeatCameBack, SeatWentAway
from kingas_domain.partija.replay import Frame, FrameMove, transactions
from kingas_domain.partija.view import View
from kingas_domain.timestamps import to_ms
from kingas_tools.play import leaving
from kingas_tools.play.choices import HELP, offer, read_choice
from kingas_tools.play.links import ShareLink
from kingas_tools.play.prompt import Prompt, Quit
from kingas_tools.play.stream import news_of
from kingas_tools.terminal.frames import show_frame, tell_ending, tell_leaving
from kingas_tools.terminal.sheets import score_sheet, settlement_sheet
from kingas_tools.terminal.table import show_table
from kingas_tools.terminal.text import WORDS, seat_names

_POLL_S = 0.05


class TerminalGame:
    def __init__(self, client: Client, view: View, prompt: Prompt) -> None:
        self._client = client
        self._view = view
        self._prompt = prompt
        self._news = news_of(client, view)
        self._pending: list[PartijaEnvelope] = []
        self._drawn: tuple[object, ...] = ()
        self._online = True
        self._answered_turn = -1
        self._resumes_at: str | None = None
        # Who was away as of the last event told, which may be older than the view.
        self._away = set(view.away)

    def play(self) -> View:
        """Gives the table as it was left."""
        self._prompt.say(f"{HELP} {leaving.HELP}", "dim")
        try:
            if self._view.status == "playing" and self._view.you in self._away:
                leaving.obey("back", self._client, self._view, self._prompt)
            else:
                self._show_missed()
            while self._view.status in ("open", "playing"):
                self._receive()
                if self._news.empty() and self._online and self._view.status in ("open", "playing"):
                    self._draw()
                    if self._view.legal_moves and self._view.turn > self._answered_turn:
                        self._move()
                    else:
                        self._wait()
        except (Quit, KeyboardInterrupt, BrokenPipeError):
            self._leave()
        else:
            self._show_end()
        return self._view

    def _receive(self) -> None:
        match news := self._news.get():
            case None:
                self._online = False
                self._prompt.say("The connection is lost. Trying again…", "yellow")
            case Update():
                if not self._online:
                    self._online, self._drawn = True, ()
                    self._prompt.say("Connected again.", "green")
                self._view = news.view
                self._narrate(news.events)
                self._tell_of_notice()
            case _:
                raise news

    def _tell_of_notice(self) -> None:
        if self._view.resumes_at not in (None, self._resumes_at):
            self._prompt.say(leaving.tell_notice(self._view), "yellow")
        self._resumes_at = self._view.resumes_at

    def _narrate(self, events: list[PartijaEnvelope]) -> None:
        # Without its deal, a view names the seats and shows no hand, which would be that of a later turn.
        seats = replace(self._view, deal=None)
        for caused in transactions(events):
            first = caused[0].data
            if told := tell_leaving(first, seat_names(seats.seats, seats.you)):
                self._prompt.say(told, "yellow")
                if isinstance(first, SeatWentAway | SeatCameBack):
                    self._away ^= {first.seat}
                if isinstance(first, SeatCameBack) and first.seat == seats.you:
                    self._show_missed()
                continue
            self._pending += caused
            if isinstance(moved := first, Moved):
                move = FrameMove(moved.seat, moved.move, moved.by, caused[0].at, moved.seat in self._away)
                self._prompt.show(show_frame(Frame(moved.turn, seats, move, tuple(self._pending))))
                self._pending = []

    def _draw(self) -> None:
        """Draw the table if the player has to move, a new hand has come, or the seats have changed."""
        view, deal = self._view, self._view.deal
        if deal is None:
            scene: tuple[object, ...] = view.seats
        else:
            scene = (deal.number, deal.phase == "play", view.turn if view.legal_moves else None)
        if scene == self._drawn or (deal and not view.legal_moves and scene[:2] == self._drawn[:2]):
            return
        if deal and view.scores and scene[:1] != self._drawn[:1]:
            self._show_scores()
        self._drawn = scene
        self._prompt.show(Text(), show_table(view))
        self._prompt.say(WORDS.goal(deal.game) if deal else "Waiting for the other seats…", "dim")
        if view.legal_moves:
            self._prompt.show(offer(view.legal_moves))

    def _move(self) -> None:
        """Ask until a move is made, or until there is news, such as the clock having moved first."""
        view, prompt = self._view, self._prompt
        while self._news.empty() and (answer := prompt.ask(self._question(), self._has_news)) is not None:
            if self._obey(answer.lower()):
                continue
            if (move := read_choice(answer.lower(), view.legal_moves)) is None:
                prompt.say(HELP, "yellow")
            else:
                try:
                    self._client.move(view, move)
                    self._answered_turn = view.turn
                    return
                except ApiError as error:
                    if error.status not in (409, 422):
                        raise
                    prompt.say(error.detail, "yellow")
                    if error.status == 409:
                        return

    def _has_news(self) -> bool:
        return not self._news.empty()

    def _wait(self) -> None:
        """Until there is news, ask about whatever can be decided meanwhile."""
        # Lines from a pipe are meant for the player's moves, unless there will be none.
        if not (self._prompt.on_terminal or self._view.you in self._view.away):
            return
        while self._news.empty():
            if (question := leaving.question(self._view)) is None:
                time.sleep(_POLL_S)
                continue
            answer = self._prompt.ask(question, self._has_news)
            if answer is not None and not self._obey(answer.lower()):
                self._prompt.say(leaving.HELP, "yellow")

    def _obey(self, word: str) -> bool:
        """Carry out a word that is no move. False if it is none of those."""
        if word in ("q", "quit"):
            raise Quit
        if word in ("s", "scores"):
            self._show_scores()
            return True
        if not leaving.obey(word, self._client, self._view, self._prompt):
            return False
        # The next question depends on what this has changed, so give the stream a moment to bring it.
        give_up = time.monotonic() + 1
        while self._news.empty() and time.monotonic() < give_up:
            time.sleep(_POLL_S)
        return True

    @property
    def _replay_url(self) -> str:
        return f"{self._client.url.rstrip('/')}/#/replay/{self._view.id}"

    def _show_missed(self) -> None:
        self._prompt.show(*leaving.show_missed(self._view, self._replay_url))

    def _question(self) -> str:
        view = self._view
        hints = ["Enter makes the only one"] if len(view.legal_moves) == 1 else []
        if view.deadline:
            hints.append(f"{max(0, to_ms(view.deadline) / 1000 - time.time()):.0f} s left")
        return f"Your move ({', '.join(hints)}):" if hints else "Your move:"

    def _show_scores(self) -> None:
        self._prompt.show(
            Text(), score_sheet(self._view.scores, seat_names(self._view.seats, self._view.you))
        )

    def _show_end(self) -> None:
        view = self._view
        if told := tell_ending(view):
            self._prompt.say(told, "yellow")
        if view.scores:
            self._show_scores()
        if view.settlement and view.scores:
            self._prompt.show(Text(), settlement_sheet(view.settlement, seat_names(view.seats, view.you)))
            if view.club and view.stake:
                self._prompt.say(
                    "This goes into the club's book. The club's next statement says whom to pay."
                )
        self._prompt.say(f"The partija is {view.status}.")
        if view.turn:
            self._prompt.say(f"Its replay: {self._replay_url}", "dim")

    def _leave(self) -> None:
        view = self._view
        if view.status == "open":
            # Otherwise play could start without the player, and the clock could lose their money.
            # The server refuses if play has just started.
            with suppress(ApiError):
                self._client.leave_seat(view.id, seat=view.you)
                self._prompt.say("You have left the table.")
                return
        self._prompt.say(
            f"You keep your seat. To go on: kingas play '{ShareLink(self._client.url, view.id, None)}'"
        )
        if view.you in view.away:
            self._prompt.say("Until then, the server moves for you.", "yellow")
        elif view.clock:
            self._prompt.say("Until then, the clock moves for you whenever your time runs out.", "yellow")
