"""Opening a table, sitting at it, moving and leaving. Without a `seat`, a method is about the caller's."""

# mypy: disable-error-code="empty-body"

import secrets
from collections.abc import AsyncIterator, Callable
from typing import Any, TypedDict, Unpack

from kingas_client.both import both, both_each
from kingas_client.connection import Connection
from kingas_client.lines import Line
from kingas_client.routes import address, listing, route
from kingas_client.sockets import AsyncTableSocket
from kingas_client.updates import Cursor, Update
from kingas_client.wire.history import PartijaSummary
from kingas_client.wire.tables import (
    Arranged,
    Invitation,
    MoveAnswer,
    NewClock,
    NewRules,
    NewStake,
    OpenedView,
    Ticket,
)
from kingas_domain.events import Signed
from kingas_domain.games.moves import Move
from kingas_domain.partija.view import View
from kingas_domain.proof.signatures import move_act, seat_act, vote_act
from kingas_domain.terms import Visibility


class Terms(TypedDict, total=False):
    """Only what is given is sent, so that the rest are the server's defaults, or the club's."""

    rules: NewRules
    stake: NewStake | None
    clock: NewClock | None
    visibility: Visibility
    dispute_window_s: int
    arranged: Arranged
    club: str


class TableMethods(Connection):
    _line: type[Line]

    @route("POST /v1/partijas")
    async def open_table(
        self, /, *, idempotency_key: str | None = None, **terms: Unpack[Terms]
    ) -> OpenedView:
        """Seats nobody. The answer has the `invite`."""

    @listing("GET /v1/partijas")
    def tables(self, /, **filters: Any) -> AsyncIterator[PartijaSummary]: ...

    @route("GET /v1/partijas/{partija}")
    async def view(self, partija: str, *, invite: str | None = None) -> View: ...

    @route("GET /v1/partijas/{partija}/invitation")
    async def invitation(self, partija: str, *, invite: str | None = None) -> Invitation: ...

    @route("DELETE /v1/partijas/{partija}")
    async def cancel_table(self, partija: str) -> None: ...

    @both
    async def sit(self, partija: str, *, invite: str | None = None, seat: int | None = None) -> View:
        """Gives fresh entropy, so that the server cannot have picked the cards."""
        entropy, signed = secrets.token_urlsafe(24), None
        if self._key and (view := await TableMethods.view(self, partija, invite=invite)).stake:
            signed = await self._sign(partija, view.hash, seat_act(await self._own_id(), entropy, view))
        return await TableMethods._sit(self, partija, entropy, invite, seat, signed)

    @both
    async def rematch(self, partija: str) -> View:
        """The new table, with the caller seated."""
        view = await TableMethods._rematch(self, partija, secrets.token_urlsafe(24))
        return await TableMethods.sit(self, view.id) if view.you is None else view

    @both
    async def move(self, view: View, move: Move) -> MoveAnswer:
        """Make one of the view's `legal_moves`. A 409 means that the table has moved on."""
        return await TableMethods._move(self, view.id, view.turn, move, await self._sign_move(view, move))

    @both
    async def vote_to_end(self, partija: str) -> View:
        signed = None
        if self._key and (view := await TableMethods.view(self, partija)).stake:
            signed = await self._sign(partija, view.hash, vote_act(view.you))
        return await TableMethods._vote_to_end(self, partija, signed)

    async def _sign_move(self, view: View, move: Move) -> Signed | None:
        act = move_act(view.to_move, view.turn, move)
        return await self._sign(view.id, view.hash, act) if view.stake else None

    @route("POST /v1/partijas/{partija}/seats")
    async def _sit(
        self,
        partija: str,
        entropy: str,
        invite: str | None = None,
        seat: int | None = None,
        signed: Signed | None = None,
    ) -> View: ...

    @route("POST /v1/partijas/{partija}/rematch")
    async def _rematch(self, partija: str, entropy: str) -> View: ...

    @route("POST /v1/partijas/{partija}/moves")
    async def _move(
        self, partija: str, turn: int, move: Move, signed: Signed | None = None
    ) -> MoveAnswer: ...

    @route("POST /v1/partijas/{partija}/bots")
    async def add_bot(
        self, partija: str, *, seat: int | None = None, idempotency_key: str | None = None
    ) -> View: ...

    @route("DELETE /v1/partijas/{partija}/seats/{seat}")
    async def leave_seat(self, partija: str, *, seat: int | None = None) -> None:
        """Before play starts. The host may name a bot's seat."""

    @route("PUT /v1/partijas/{partija}/seats/{seat}/away")
    async def step_away(self, partija: str, *, seat: int | None = None) -> View:
        """Have the server move for the seat. Name another's if it keeps the table waiting."""

    @route("DELETE /v1/partijas/{partija}/seats/{seat}/away")
    async def come_back(self, partija: str, *, seat: int | None = None) -> None: ...

    @route("POST /v1/partijas/{partija}/ending")
    async def _vote_to_end(self, partija: str, signed: Signed | None = None) -> View: ...

    @route("DELETE /v1/partijas/{partija}/ending")
    async def withdraw_vote(self, partija: str) -> None: ...

    @route("POST /v1/partijas/{partija}/tickets")
    async def stream_ticket(self, partija: str) -> Ticket:
        """For a browser's EventSource, which cannot send a token."""

    @both_each
    async def follow(
        self, partija: str, *, after: int = 0, on_lost: Callable[[], object] | None = None
    ) -> AsyncIterator[Update]:
        """The table's updates, without end. `on_lost` is called once in each outage, and an update follows it."""
        cursor, path = Cursor(after), address("/v1/partijas/{partija}/stream", partija=partija)
        async for message in self._stream(path, lambda: cursor.after, on_lost):
            if message.event == "event":
                cursor.take_event(message.json())
            elif message.event == "view":
                yield cursor.take_view(message.json())

    def _socket(self) -> AsyncTableSocket:
        retry_for_s = self.retry_for_s if self._reached else 0
        return AsyncTableSocket(
            self.url, self.token, self._line, self._sign_move, direct=self._direct, retry_for_s=retry_for_s
        )
