"""Failures that a person or a client can mend."""

from kingas_domain.errors import Refusal


class Denied(Refusal):
    """A request that the server, rather than the game, turns down."""

    def __init__(self, status: int, code: str, detail: str, retry_after_s: int | None = None) -> None:
        super().__init__(code, detail)
        self.status = status
        self.retry_after_s = retry_after_s


def malformed(detail: str) -> Denied:
    return Denied(400, "malformed", detail)


def unauthenticated(detail: str) -> Denied:
    return Denied(401, "unauthenticated", detail)


def forbidden(detail: str) -> Denied:
    return Denied(403, "forbidden", detail)


def not_found(what: str) -> Denied:
    return Denied(404, "not_found", f"There is no such {what}, or it is not yours to see.")


def unavailable(detail: str) -> Denied:
    return Denied(503, "unavailable", detail, retry_after_s=1)
