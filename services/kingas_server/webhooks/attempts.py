"""An attempt to deliver a notice, and what follows from its answer."""

import random

from msgspec import Struct

from kingas_domain.terms import DAY_S
from kingas_domain.timestamps import Timestamp, later
from kingas_server.webhooks.receiver import FailedPost
from kingas_server.webhooks.subscriptions import held_until

FIRST_RETRY_S = 1
LONGEST_RETRY_S = 3600
# Up to this share of each wait is taken off at random, so that what failed together does not return together.
JITTER = 0.25


class Retry(Struct, kw_only=True):
    """A row of `webhook_retries`."""

    notice: int
    attempts: int = 0
    first_at: Timestamp
    last_at: Timestamp | None = None
    next_at: Timestamp | None
    status: int | None = None
    error: str | None = None
    held_at: str | None = None


class Delivery(Struct):
    """`first_at` is None unless it is a retry. `held_at` is the table of a turn that is held back from a push."""

    notice: int
    body: str | None
    attempts: int
    first_at: Timestamp | None
    failure: FailedPost | None = None
    held_at: str | None = None

    def retry(self, at: Timestamp) -> Retry | None:
        """None if it is done with."""
        if self.held_at:
            return Retry(notice=self.notice, first_at=at, next_at=held_until(), held_at=self.held_at)
        if (failure := self.failure) is None:
            return None
        first_at, attempts = self.first_at or at, self.attempts + 1
        # The first attempt that is a day late is the last.
        is_last = failure.status == 410 or at >= later(first_at, 1000 * DAY_S)
        return Retry(
            notice=self.notice,
            attempts=attempts,
            first_at=first_at,
            last_at=at,
            next_at=None if is_last else later(at, _wait_ms(attempts, failure)),
            status=failure.status,
            error=failure.error,
        )

    @property
    def asks_for_quiet(self) -> bool:
        """Such an answer is about the whole webhook, and not only this notice."""
        failure = self.failure
        return failure is not None and (failure.status in (410, 429) or failure.retry_after_s is not None)


def _wait_ms(attempts: int, failure: FailedPost) -> int:
    """The waits treble from a second up to an hour. A receiver may ask for up to a day."""
    own = min(LONGEST_RETRY_S, FIRST_RETRY_S * 3 ** min(attempts - 1, 10)) * random.uniform(1 - JITTER, 1)
    return round(1000 * max(own, min(failure.retry_after_s or 0, DAY_S)))
