"""What the client raises."""

from kingas_domain.errors import UserError

# Waiting a few seconds cures neither of these.
_LASTING = ("unknown_event", "too_many_guesses")


class ClientError(UserError):
    """The server cannot be reached or understood, or a setting of the client cannot be used."""


class ApiError(ClientError):
    """The server answered with a problem. Where the `code` is new to you, go by the `status`."""

    def __init__(self, status: int, code: str, detail: str, retry_after_s: int | None = None) -> None:
        super().__init__(status, code, detail, retry_after_s)
        self.status, self.code, self.detail, self.retry_after_s = status, code, detail, retry_after_s

    def __str__(self) -> str:
        return f"The server refused ({self.status} {self.code}): {self.detail}"

    @property
    def transient(self) -> bool:
        """Whether the same request may well succeed in a moment."""
        return self.status in (429, 502, 503, 504) and self.code not in _LASTING
