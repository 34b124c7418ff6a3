"""Why the server, rather than the game or the store, turns a request down."""

from kingas_domain.errors import Refusal


class Malformed(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("malformed", detail)


class TooLarge(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("too_large", detail)


class Unauthenticated(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("unauthenticated", detail)


class WrongCredentials(Refusal):
    def __init__(self, detail: str) -> None:
        super().__init__("wrong_credentials", detail)


class Forbidden(Refusal):
    def __init__(self, detail: str, code: str = "forbidden") -> None:
        super().__init__(code, detail)


class Throttled(Refusal):
    def __init__(self, code: str, detail: str, retry_after_s: int) -> None:
        super().__init__(code, detail)
        self.retry_after_s = retry_after_s
