"""Talking to the player, on a terminal or through pipes."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from getpass import getpass
from queue import Empty, SimpleQueue

from rich.console import RenderableType

from kingas_domain.text import harmless_line
from kingas_tools.terminal.text import console, safe

_POLL_S = 0.05


class Quit(Exception):
    """The player has quit, or their input has ended."""


class Prompt:
    def __init__(self) -> None:
        self._console = console()
        self._typed = b""
        self._read: SimpleQueue[bytes] | None = None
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
        """The answer is not shown, and keeps its spaces."""
        if not self.on_terminal:
            return self._ask(question, lambda: False) or ""
        try:
            return getpass(f"{harmless_line(question)} ", sys.stdout)
        except (KeyboardInterrupt, EOFError):
            raise Quit from None

    def _ask(self, question: str, unless: Callable[[], bool]) -> str | None:
        if self.on_terminal:
            self._forget_typed()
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

    def _forget_typed(self) -> None:
        """What was typed ahead was meant for another question, and could lay the wrong card."""
        # Where there is such a thing, this also drops a line that is only half typed.
        with suppress(ImportError):
            import termios

            termios.tcflush(0, termios.TCIFLUSH)
        while self._more():
            pass
        self._typed = b""

    def _line(self, unless: Callable[[], bool]) -> str | None:
        while b"\n" not in self._typed:
            if unless():
                return None
            if (more := self._more()) is not None:
                if not more and not self._typed:
                    raise Quit
                self._typed += more or b"\n"
        line, _, self._typed = self._typed.partition(b"\n")
        encoding = os.device_encoding(0) or sys.getfilesystemencoding()
        return line.decode(encoding, "replace").removesuffix("\r")

    def _more(self) -> bytes | None:
        """What comes within a moment, or None. A thread reads it, since Windows cannot poll its standard input."""
        if self._read is None:
            self._read = SimpleQueue()
            threading.Thread(target=_read_once, args=[self._read], daemon=True).start()
        try:
            more = self._read.get(timeout=_POLL_S)
        except Empty:
            return None
        self._read = None
        return more


def _read_once(into: SimpleQueue[bytes]) -> None:
    try:
        into.put(os.read(0, 4096))
    except OSError:
        into.put(b"")
