import pytest

from kingas_domain.settlement.currencies import read_currency, show_amount


@pytest.mark.parametrize(
    ("minor", "currency", "shown"),
    [
        (-48, "EUR", "-0.48"),
        (0, "EUR", "0.00"),
        (123405, "EUR", "1234.05"),
        (-5, "JPY", "-5"),
        (1, "KWD", "0.001"),
        (2**53 + 1, "USD", "90071992547409.93"),
    ],
)
def test_an_amount_has_its_currencys_own_decimals(minor, currency, shown):
    assert show_amount(minor, currency) == shown


def test_a_currency_is_read_in_any_letter_case():
    assert read_currency("eUr") == "EUR"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("LTL", "LTL is not a current"),
        ("xau", "XAU is not"),
        ("EURO", "three letters"),
        ("uſd", "three letters"),
    ],
)
def test_anything_else_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_currency(text)
