"""The terms of a club's table."""

from collections.abc import Collection

from msgspec import convert, to_builtins
from msgspec.structs import replace

from kingas_client.wire.tables import NewPartija
from kingas_domain.club.decide import check_currency, check_dispute_window, check_stake
from kingas_domain.club.state import Club


def with_club_terms(club: Club, new: NewPartija, given: Collection[str]) -> NewPartija:
    """The club's default terms in place of those that were not given. Refuses terms that the club does not allow."""
    terms = to_builtins(club.settings.default_terms)
    per_point = terms.pop("per_point")
    terms["stake"] = {"per_point": per_point, "currency": club.currency} if per_point else None
    defaults = convert(terms, NewPartija)
    new = replace(new, **{name: getattr(defaults, name) for name in terms if name not in given})
    check_dispute_window(club, new.dispute_window_s)
    if new.stake:
        check_currency(club, new.stake.currency)
        check_stake(club, new.stake.per_point)
    return new
