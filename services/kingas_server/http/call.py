"""One request, as a route sees it."""

from hashlib import sha256

from litestar.types import HTTPScope
from msgspec.json import encode

from kingas_domain.partija.view import View, view_of
from kingas_server.accounts.callers import NOBODY, require_reader
from kingas_server.accounts.rate_limits import client_address
from kingas_server.errors import malformed, unauthenticated
from kingas_server.node import Node
from kingas_store.streams import Table
from kingas_store.writer import Claim

LONGEST_KEY = 255


class Call:
    __slots__ = ("caller", "node", "scope", "status")

    def __init__(self, node: Node, scope: HTTPScope, status: int) -> None:
        self.node = node
        self.scope = scope
        self.status = status
        self.caller = NOBODY

    def header(self, name: bytes) -> bytes | None:
        for key, value in self.scope["headers"]:
            if key == name:
                return value
        return None

    def address(self) -> str:
        forwarded = b",".join(value for key, value in self.scope["headers"] if key == b"x-forwarded-for")
        peer = self.scope["client"][0] if self.scope["client"] else ""
        return client_address(peer, forwarded.decode("latin-1"), self.node.settings.trusted_proxies)

    def claim(self, body: object) -> Claim | None:
        """The request's Idempotency-Key. Bodies that differ only in their layout count as the same."""
        if (header := self.header(b"idempotency-key")) is None:
            return None
        key = header.decode("latin-1")
        if not (0 < len(key) <= LONGEST_KEY and key.isascii() and key.isprintable()):
            raise malformed(f"Idempotency-Key must be 1 to {LONGEST_KEY} printable ASCII characters.")
        return Claim(self.caller.actor, key, sha256(encode([self.scope["path"], body])).hexdigest())

    def require_member(self) -> None:
        """A club with closed sign-up does not show its players to strangers."""
        if self.caller is NOBODY and not self.node.settings.open_signup:
            raise unauthenticated("Sign-up is closed here, so this needs a token.")

    async def table(self, partija: str) -> Table:
        """A partija that the caller may read, up to date."""
        table = await self.node.tables.current(partija)
        require_reader(self.caller, table.state)
        return table

    async def view(self, table: Table) -> View:
        state = table.state
        directory, players = self.node.directory, state.players
        names = directory.cached_names(players) or await directory.names(players)
        return view_of(state, table.head, names, state.seat_of(self.caller.id))
