"""The settlement of a partija that was scored on paper."""

from collections.abc import Sequence

from msgspec import ValidationError, convert

from kingas_domain.settlement.currencies import read_currency
from kingas_domain.settlement.results import Settlement, settle, settlement_table
from kingas_domain.terms import Stake
from kingas_domain.values import BySeat


def settle_totals(
    totals: Sequence[int], *, per_point: int | None = None, currency: str = "EUR"
) -> Settlement:
    """The result table for four totals, at `per_point` minor units a point. Raises `ValueError`."""
    try:
        four = convert(totals, BySeat[int])
    except ValidationError:
        raise ValueError("Expected four totals, each a whole number") from None
    terms = {"per_point": per_point, "currency": read_currency(currency)}
    try:
        stake = None if per_point is None else convert(terms, Stake)
    except ValidationError:
        raise ValueError("Expected a stake of 1 to 1,000,000 minor units a point") from None
    return settlement_table(settle(1, four, stake, until=""), open_disputes=0)
