"""The text of a SEPA credit transfer's QR code, as EPC069-12 lays it out."""

from kingas_domain.settlement.currencies import show_amount

LARGEST_CENTS = 99_999_999_999
_EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
_EEA = frozenset([*_EU.split(), "IS", "LI", "NO"])


def epc_text(name: str, iban: str, amount: int, currency: str, reference: str) -> str | None:
    """None for what the code cannot hold. Version 002 needs a BIC outside the EEA, and we keep none. Set 1 is UTF-8."""
    if currency != "EUR" or amount > LARGEST_CENTS or iban[:2] not in _EEA:
        return None
    bic = purpose = ""
    figure = f"EUR{show_amount(amount, currency)}"
    return "\n".join(
        ("BCD", "002", "1", "SCT", bic, " ".join(name.split()), iban, figure, purpose, reference)
    )
