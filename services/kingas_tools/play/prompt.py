"""Talking to the player, on a terminal or through pipes."""

import os
import select
import sys
import termios
from collections.abc import Callable

from rich.console import RenderableType

from kingas_tools.terminal.text import console, safe

_POLL_S = 0.05


class Quit(Exception):
    """The player has quit, or their input has ended."""


class Prompt:
    def __init__(self) -> None:
        self._console = console()
        self._typed = b""
        self.on_terminal = os.isatty(0)

    def show(self, *parts: RenderableType) -> None:
        for part in parts:
            self._console.print(part)

    def say(self, text: str, style: str = "") -> None:
        # Where there is a link the terminal does the wrapping, so that it can be copied whole.
        self._console.print(safe(text, style), soft_wrap="://" in text)

    def ask(self, question: str, unless: Callable[[], bool] = lambda: False) -> str | None:
        """The answer, or None if `unless` becomes true before there is one."""
        answer = self._ask(question, unless)
        return answer and answer.strip()

    def ask_secret(self, question: str) -> str:
        """The answer is not shown, and keeps its spaces. `getpass` would miss input that is already read ahead."""
        if not self.on_terminal:
            return self._ask(question, lambda: False) or ""
        before, hidden = termios.tcgetattr(0), termios.tcgetattr(0)
        hidden[3] = hidden[3] & ~termios.ECHO | termios.ECHONL
        termios.tcsetattr(0, termios.TCSANOW, hidden)
        try:
            return self._ask(question, lambda: False) or ""
        finally:
            termios.tcsetattr(0, termios.TCSANOW, before)

    def _ask(self, question: str, unless: Callable[[], bool]) -> str | None:
        if self.on_terminal:
            # What was typed ahead was meant for another question, and could lay the wrong card.
            termios.tcflush(0, termios.TCIFLUSH)
            self._typed = b""
        self._console.print(safe(f"{question} ", "bold"), end="", soft_wrap=True)
        answer = None
        try:
            answer = self._line(unless)
        except KeyboardInterrupt:
            raise Quit from None
        finally:
            if answer is None or not self.on_terminal:
                self._console.print()
        return answer

    def confirm(self, question: str, *, default: bool) -> bool:
        while True:
            answer = (self.ask(f"{question} [{'Y/n' if default else 'y/N'}]") or "").lower()
            if answer in ("", "y", "yes", "n", "no"):
                return answer.startswith("y") if answer else default

    def _line(self, unless: Callable[[], bool]) -> str | None:
        while b"\n" not in self._typed:
            if unless():
                return None
            if select.select([0], [], [], _POLL_S)[0]:
                more = os.read(0, 4096)
                if not more and not self._typed:
                    raise Quit
                self._typed += more or b"\n"
        line, _, self._typed = self._typed.partition(b"\n")
        return line.decode(sys.getfilesystemencoding(), "replace").removesuffix("\r")
