"""A file's text, however a spreadsheet saved it."""

import unicodedata
from itertools import filterfalse
from typing import Literal

import chardet
import regex

from kingas_domain import Unreadable
from kingas_domain.books.bank_rows import STROKED
from kingas_domain.proof.verifier.strict_json import MAX_BYTES
from kingas_domain.text import isolate

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1257")
_INVISIBLE = regex.compile(r"\p{Cf}")
# The last two are letters that NFKC turns into accents.
_MANY_ACCENTS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")


def read_text(data: bytes, encoding: str | None, likely: tuple[str, ...] = ENCODINGS) -> str:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"It is larger than {MAX_BYTES // 2**20} MiB.")
    encoding = (
        encoding
        or chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=likely, no_match_encoding="cp1257")[
            "encoding"
        ]
    )
    if encoding is None:
        raise Unreadable(
            "It is a workbook, a PDF or some other file that is not text. Save the sheet as CSV."
        )
    try:
        text = data.decode(encoding)
    except LookupError:
        raise Unreadable(f"There is no encoding named {encoding}.") from None
    except UnicodeError as error:
        raise Unreadable(
            f"It is not text in {encoding} ({error}). Name its encoding with --encoding."
        ) from None
    # Old programs pad cells with NUL and end a file with Ctrl-Z. Joined files have a byte-order mark each.
    text = text.replace("\0", "").replace("\ufeff", "").rstrip("\x1a")
    if not text.strip():
        raise Unreadable("It is empty.")
    return text


def normalized(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Python sorts a run of accents in quadratic time, so a run is cut to the 30 that Unicode calls safe."""
    return unicodedata.normalize(form, _MANY_ACCENTS.sub(r"\1", text) if len(text) > 200 else text)


def plain(text: str) -> str:
    """The text in lower case, with single spaces and without invisible characters."""
    if not text.isascii():
        text = normalized("NFKC", text if text.isprintable() else _INVISIBLE.sub("", text)).replace("’", "'")
    return " ".join(text.casefold().split())


def unaccented(text: str) -> str:
    if (word := plain(text)).isascii():
        return word
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFD", word).translate(STROKED)))


def quoted(text: str) -> str:
    return f"“{isolate(text if len(text) <= 60 else text[:59] + '…')}”"
