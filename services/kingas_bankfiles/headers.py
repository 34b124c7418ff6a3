"""Which column each header of a table names."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from kingas_bankfiles.amounts import currencies_meant
from kingas_bankfiles.direction import Direction, direction_of, names_both_directions
from kingas_bankfiles.text import unaccented

LONGEST_HEADER = 200

# A currency after a header, as in "Suma, €" or "Amount (EUR)".
_WITH_UNIT = re.compile(r"(.+?)[ ,_(\[]+([^ ,_()\[\]]+)[)\]]?")

Headers = Mapping[str, tuple[str, ...]]
# A column, if the header names one, and the currency that the header gives.
Column = tuple[str | None, str]


@lru_cache(maxsize=2048)
def _key(header: str) -> str:
    key = re.sub(" ?/ ?", "/", unaccented(header))
    return key.strip("#*:. ") or key


class Variant(Struct, frozen=True):
    """Other headers for some columns, in a file that has all the headers of any one of `known_by`."""

    known_by: tuple[tuple[str, ...], ...]
    headers: Headers


class Layout(Struct, frozen=True):
    """The headers by which a kind of file names its columns, and the columns that it must have.

    `named` gives the user's own header for some, or a place such as `#3`. Of several headers for a `ranked`
    column, the one listed first is taken. Two headers for any other column are refused. `unmarked` is what a
    positive amount is in a file without debit and credit marks.
    """

    headers: Headers
    required: frozenset[str]
    named: Mapping[str, str]
    ranked: frozenset[str] = frozenset()
    most_rows: int = 2**31
    variants: Sequence[Variant] = ()
    unmarked: Direction = "debit"

    @property
    def pointed(self) -> dict[str, int]:
        """The columns that the user gave by their places."""
        places = {column: re.fullmatch("#([1-9][0-9]{0,2})", it) for column, it in self.named.items()}
        return {column: int(place[1]) - 1 for column, place in places.items() if place}

    def headers_of(self, column: str) -> tuple[str, ...]:
        return (self.named[column],) if column in self.named else self.headers[column]

    def columns(self, row: Sequence[str]) -> list[Column]:
        """What each cell names, if this row is the header."""
        keys = [_key(cell[:LONGEST_HEADER]) for cell in row]
        for variant in self.variants:
            if any(set(map(_key, headers)) <= set(keys) for headers in variant.known_by):
                headers, ranked = {**self.headers, **variant.headers}, self.ranked.union(variant.headers)
                return replace(self, headers=headers, ranked=ranked)._columns(keys)
        return self._columns(keys)

    def _columns(self, keys: list[str]) -> list[Column]:
        # A header that the user named comes last, so that it wins over a default header of another column.
        wanted = {
            _key(header): (column, rank)
            for column in sorted(self.headers, key=lambda column: column in self.named)
            for rank, header in enumerate(self.headers_of(column))
        }
        pointed = {place: column for column, place in self.pointed.items()}
        columns: list[Column] = []
        best: dict[str, tuple[int, int]] = {}
        for place, key in enumerate(keys):
            parts = _WITH_UNIT.fullmatch(key)
            stem, unit = parts.groups() if parts and currencies_meant(parts[2]) else ("", "")
            column, rank = (pointed[place], 0) if place in pointed else wanted.get(key, (None, 0))
            if not column and (guessed := self._guess(key, stem, wanted)) not in self.named:
                column, rank = guessed, len(wanted)
            if column == "amount" and column not in self.named and self.named.keys() & {"debit", "credit"}:
                column = None
            if column:
                best[column] = min(best.get(column, (rank, place)), (rank, place))
            columns.append((column, unit))
        return [
            (None, "") if column in self.ranked and best[column][1] != place else (column, unit)
            for place, (column, unit) in enumerate(columns)
        ]

    @staticmethod
    def _guess(key: str, stem: str, wanted: Mapping[str, tuple[str, int]]) -> str | None:
        if stem and wanted.get(stem, ("",))[0] == "amount":
            return "amount"
        if names_both_directions(key):
            return "direction"
        # A single letter is too little to take a column for amounts.
        return direction_of(stem or key) if len(stem or key) > 1 else None
