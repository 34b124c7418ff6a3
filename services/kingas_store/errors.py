"""Why the store turns a request down."""

from kingas_domain.errors import Refusal


class NotFound(Refusal):
    """The same answer serves what is missing and what is hidden, so that neither can be told from the other."""

    def __init__(self, what: str) -> None:
        super().__init__("not_found", f"There is no such {what}, or it is not yours to see.")


class Unavailable(Refusal):
    """The request may or may not have taken effect, and should be sent again."""

    def __init__(self, detail: str, code: str = "unavailable") -> None:
        super().__init__(code, detail)
