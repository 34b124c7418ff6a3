"""The errors that every package shares."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """A request is turned down. The detail never names a card that its reader cannot see."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


class WrongMoment(Refusal):
    """The command may have been right earlier, or may be right later."""


class AgainstTheRules(Refusal):
    """The rules do not allow the command."""


class UnknownEvent(Exception):
    """A stream holds a type, a shape or a ruleset that this release does not know."""


class UserError(Exception):
    """A setting, file, port or store cannot be used. The command line prints the message alone."""


@contextmanager
def os_error_as(message: str) -> Iterator[None]:
    """Turn an OSError into a UserError that gives the message and then the system's reason."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{message}: {error.strerror}") from None
