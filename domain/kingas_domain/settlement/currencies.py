"""Currencies, and amounts as people read them. An amount is always an integer of minor units."""

# ISO 4217 List One of 2026-01-01, without the metals and units of account, which have no minor unit.
# Add to it, but never drop a code: a stored stake may be in it.
_CODES_BY_DECIMALS = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
    2: (
        "AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF "
        "CHE CHF CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD "
        "GTQ GYD HKD HNL HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL "
        "MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR "
        "PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP "
        "TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST XAD XCD XCG YER ZAR ZMW ZWG"
    ),
    3: "BHD IQD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
DECIMALS: dict[str, int] = {
    code: decimals for decimals, codes in _CODES_BY_DECIMALS.items() for code in codes.split()
}


def read_currency(text: str) -> str:
    # Only ASCII, since some other letters have S or I as their capital.
    if len(text) != 3 or not (text.isascii() and text.isalpha()):
        raise ValueError("Expected a currency as three letters of ISO 4217, such as EUR")
    if (code := text.upper()) not in DECIMALS:
        raise ValueError(f"{code} is not a current ISO 4217 currency with a minor unit")
    return code


def show_amount(minor: int, currency: str) -> str:
    """Major units with the currency's own decimals: -48 EUR cents are `-0.48`, and 5 yen are `5`."""
    decimals = DECIMALS[currency]
    whole, fraction = divmod(abs(minor), 10**decimals)
    sign = "-" if minor < 0 else ""
    return f"{sign}{whole}.{fraction:0{decimals}}" if decimals else f"{sign}{whole}"
