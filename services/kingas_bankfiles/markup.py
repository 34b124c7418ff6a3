"""XML and ZIP files, walked in time and memory that follow their size."""

import io
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from kingas_domain import Unreadable

MOST_UNPACKED = 8 * 2**20
MOST_MEMBERS = 1000
MOST_ELEMENTS = 500_000
DEEPEST = 40


def unpacked(data: bytes) -> dict[str, bytes]:
    """A ZIP's files, in the order of their names. Raises `Unreadable`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            if len(members) > MOST_MEMBERS:
                raise Unreadable(f"It holds more than {MOST_MEMBERS:,} files.")
            if sum(member.file_size for member in members) > MOST_UNPACKED:
                raise Unreadable(f"It unpacks to more than {MOST_UNPACKED // 2**20} MiB.")
            return dict(_contents(archive, members))
    except Unreadable:
        raise
    except Exception:
        # A damaged archive raises whatever the code that trips over it happens to raise.
        raise Unreadable(
            "It is not an XLSX workbook or a ZIP, or is damaged, or has a password. Save it again."
        ) from None


def _contents(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]) -> Iterator[tuple[str, bytes]]:
    for member in members:
        # Only with these two methods, and a size to read, does zipfile unpack no more than was declared.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("It is a ZIP packed by an unusual method. Pack it again with Deflate.")
        with archive.open(member) as file:
            yield member.filename, file.read(member.file_size + 1)


def is_xml(data: bytes) -> bool:
    """In UTF-8, UTF-16 or a code page, after any byte-order mark."""
    return data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


class XmlWalker:
    """Calls its methods for each element, and builds no tree. All the files that it walks share one limit."""

    def __init__(self) -> None:
        # The names of the open elements, without their namespaces.
        self.path: list[str] = []
        self._elements = 0

    def opened(self, attributes: dict[str, str]) -> None:
        """The element is the last of `path`."""

    def closed(self) -> None:
        """The element is still the last of `path`."""

    def text(self, text: str) -> None:
        """An element's text may come in several pieces."""

    def walk(self, xml: bytes | str) -> None:
        """Bytes are decoded as the XML declares. Raises `Unreadable`."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self.text, self._doctype
        try:
            parser.Parse(xml.lstrip(), True)
        except Unreadable:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise Unreadable(
                f"Its XML is broken: {str(error)[:100]}. If it declares a wrong encoding, give --encoding."
            ) from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > MOST_ELEMENTS:
            raise Unreadable(f"Its XML has more than {MOST_ELEMENTS:,} elements.")
        if len(self.path) == DEEPEST:
            raise Unreadable(f"Its XML is nested more than {DEEPEST} deep.")
        self.path.append(name.rpartition(":")[2][:40])
        self.opened(attributes)

    def _end(self, name: str) -> None:
        self.closed()
        self.path.pop()

    def _doctype(self, *declared: object) -> None:
        raise Unreadable("Its XML has a DOCTYPE or entities, which no bank statement has.")
