"""A file's text, however a spreadsheet saved it."""

import codecs
import unicodedata

from kingas_domain import Unreadable
from kingas_domain.proof.verifier.strict_json import MAX_BYTES

# The marks of UTF-32 begin like those of UTF-16, so they come first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_NOT_TEXT = {b"PK\x03\x04": "a workbook or a zip file", b"\xd0\xcf\x11\xe0": "a workbook", b"%PDF": "a PDF"}


def read_text(data: bytes, encoding: str | None) -> str:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"It is larger than {MAX_BYTES // 2**20} MiB.")
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise Unreadable(f"It is {kind}. Save the sheet as CSV.")
    encoding = encoding or _encoding_of(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        raise Unreadable(f"There is no encoding named {encoding}.") from None
    except UnicodeError as error:
        raise Unreadable(
            f"It is not text in {encoding} ({error}). Name its encoding with --encoding."
        ) from None
    # Old programs end a file with Ctrl-Z, and files that were joined have a byte-order mark each.
    text = text.rstrip("\x1a\0").replace("\ufeff", "")
    if "\0" in text:
        raise Unreadable("It is not a text file. Save the sheet as CSV.")
    if not text.strip():
        raise Unreadable("It is empty.")
    return text


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:400].rstrip(b"\0")
    if start.count(0) > len(start) // 8:
        return "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    try:
        data.decode()
    except UnicodeDecodeError:
        # Lithuanian Windows. Its accented letters almost never happen to be valid UTF-8.
        return "cp1257"
    return "utf-8"


def plain(text: str) -> str:
    """Without what a reader cannot see: invisible characters, odd spaces and the letters' case."""
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().replace("’", "'").split())


def unaccented(text: str) -> str:
    return "".join(
        char for char in unicodedata.normalize("NFD", plain(text)) if not unicodedata.combining(char)
    )


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"
