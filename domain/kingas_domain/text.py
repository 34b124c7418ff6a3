"""Users' text, made unable to drive a terminal or to reorder what stands around it."""

import unicodedata

# Controls, format characters (bidi overrides among them), lone surrogates, line and paragraph separators.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
# Persian spelling and emoji need the two joiners, and they move nothing.
_JOINERS = "\u200c\u200d"


def harmless(text: str) -> str:
    """The text with each character that could drive a terminal written out, as in `\\x1b`."""
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE and char not in _JOINERS else char
        for char in text
    )
