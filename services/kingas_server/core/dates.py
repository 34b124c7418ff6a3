"""A date that is far in the past is more often a slip of the finger than the truth."""

from datetime import date, datetime, timedelta

from kingas_domain.errors import AgainstTheRules
from kingas_store.now import now

YEAR = timedelta(days=366)


def require_recent(name: str, day: date, insist: bool) -> None:
    if not insist and day < datetime.fromisoformat(now()).date() - YEAR:
        raise AgainstTheRules(
            "date_too_old",
            f"`{name}` is {day}, which is over a year ago. If that is right, add `insist: true`.",
        )
