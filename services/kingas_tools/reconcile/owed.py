"""What the ledger says was won and lost."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from kingas_bankfiles.text import plain, unaccented
from kingas_client import Client
from kingas_domain.errors import UserError


class Owed:
    """Settlements, net of reversals. Recorded payments are left out: the file is a list of those."""

    def __init__(self, names: Mapping[str, str | None], entries: Iterable[Mapping[str, Any]]) -> None:
        self.names = names
        # By account and currency, then by partija.
        self.amounts: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        self.currency_of: dict[str, str] = {}
        self.currencies_of: dict[str, set[str]] = defaultdict(set)
        self._named: dict[str, list[str]] = defaultdict(list)
        for account, name in names.items():
            if name:
                self._named[unaccented(name)].append(account)
        for entry in entries:
            for posting in entry["postings"] if (partija := entry["partija"]) else ():
                own = self.amounts[posting["account"], entry["currency"]]
                own[partija] = own.get(partija, 0) + posting["amount"]
                self.currency_of[partija] = entry["currency"]
                self.currencies_of[posting["account"]].add(entry["currency"])
        self.currencies = set(self.currency_of.values())
        self._partijas = sorted(self.currency_of)
        # A name comes in many rows, and may have many namesakes.
        self.accounts_called = cache(self._accounts_called)

    @classmethod
    def read(cls, client: Client, club: str | None, since: str | None, before: str | None) -> "Owed":
        entries = client.items("/v1/ledger/entries", club=club, since=since, before=before)
        # Every account, not just the period's: a namesake who did not play may be the one who was paid.
        names = {balance.account: balance.names[balance.account] for balance in client.balances(club=club)}
        owed = cls(names, entries)
        if client.behind_s:
            raise UserError(
                f"The ledger is {client.behind_s} s behind and may lack settlements, so nothing was compared. "
                "Try again when the server's /health/ready says ok."
            )
        return owed

    def partijas_beginning(self, digits: str) -> list[str]:
        return self._partijas[bisect_left(self._partijas, digits) : bisect_left(self._partijas, digits + "~")]

    def _accounts_called(self, text: str) -> list[str]:
        """The accounts that an id or a name can mean, whatever its case and accents."""
        word = plain(text)
        if word in self.names:
            return [word]
        # Our own export puts an apostrophe before a name that looks like a formula.
        key = unaccented(text)
        found = self._named.get(key) or self._named.get(key.removeprefix("'"), [])
        same_accents = [account for account in found if plain(self.names[account] or "") == word]
        # Banks drop accents, so RUTA may be Rūta as well as Ruta. Accents or an exact spelling settle it.
        settled = word != key or any(self.names[account] == text for account in same_accents)
        return same_accents if same_accents and settled else found
