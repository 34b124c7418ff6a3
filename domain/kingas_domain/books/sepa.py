"""The text of a SEPA credit transfer's QR code, as EPC069-12 lays it out."""

from kingas_domain.settlement.currencies import show_amount

LARGEST_CENTS = 99_999_999_999


def epc_text(name: str, iban: str, amount: int, currency: str, reference: str) -> str | None:
    """None for what the code cannot hold. Version 002 needs no BIC, and character set 1 is UTF-8."""
    if currency != "EUR" or amount > LARGEST_CENTS:
        return None
    bic = purpose = ""
    figure = f"EUR{show_amount(amount, currency)}"
    return "\n".join(
        ("BCD", "002", "1", "SCT", bic, " ".join(name.split()), iban, figure, purpose, reference)
    )
