"""Playing the caller's seats to the end."""

import inspect
import time
from collections.abc import Awaitable, Callable
from copy import copy

from msgspec.structs import replace

from kingas_client.errors import ApiError, ClientError
from kingas_client.methods.tables import TableMethods
from kingas_client.sockets import AsyncTableSocket, Refused
from kingas_client.updates import Update
from kingas_domain.bot import Bot
from kingas_domain.games.moves import Move
from kingas_domain.partija.view import View

Choose = Callable[[View], Move]
AsyncChoose = Callable[[View], Move | Awaitable[Move]]

_UNFINISHED = ("open", "playing")
_LOOK_FOR_TABLES_S = 5


async def play(client: TableMethods, table: str | None, choose: AsyncChoose | None) -> View | list[View]:
    async with client._socket() as socket:
        # The socket outlasts any outage, so the requests beside it must too, or the seats are left to the clock.
        patient = copy(client)
        patient.retry_for_s, patient._reached = float("inf"), True
        seats = _Seats(patient, socket, choose or Bot())
        if table is not None:
            await seats.add(table)
            await seats.play(until=float("inf"))
            if seats.views[table].you is None:
                raise ClientError("You have no seat at this table.")
            return seats.views[table]
        while await seats.add_all():
            await seats.play(until=time.monotonic() + _LOOK_FOR_TABLES_S)
        return [view for view in seats.views.values() if view.you is not None]


class _Seats:
    def __init__(self, client: TableMethods, socket: AsyncTableSocket, choose: AsyncChoose) -> None:
        self._client, self._socket, self._choose = client, socket, choose
        self.views: dict[str, View] = {}
        self._playing: set[str] = set()
        # The view on which each table's last move was made.
        self._moved: dict[str, View] = {}

    async def add(self, table: str) -> None:
        self.views[table] = view = await TableMethods.view(self._client, table)
        if view.you is not None and view.status in _UNFINISHED:
            self._playing.add(table)
            await self._socket.follow(table, after=view.seq)

    async def add_all(self) -> bool:
        """False if there is nothing to play."""
        # Open tables come first, so that one which starts meanwhile is in the second list.
        for status in _UNFINISHED:
            async for listed in TableMethods.tables(self._client, mine=True, status=status):
                if listed.id not in self._playing:
                    await self.add(listed.id)
        return bool(self._playing)

    async def play(self, until: float) -> None:
        while self._playing and (left_s := until - time.monotonic()) > 0:
            changed: set[str] = set()
            # All that has come is read first, so that `choose` is not asked about a turn that is over.
            while news := await self._socket.receive(0 if changed else left_s):
                if isinstance(news, Update):
                    self.views[news.view.id] = news.view
                    changed.add(news.view.id)
                elif isinstance(news, Refused) and news.error.status == 404:
                    # A private table is hidden from one who has left it.
                    self.views[news.partija] = replace(self.views[news.partija], you=None)
                    changed.add(news.partija)
                elif isinstance(news, Refused) and self._may_try_again(news):
                    changed.add(news.partija)
            for table in changed:
                await self._act(self.views[table])

    def _may_try_again(self, refused: Refused) -> bool:
        """After a lost race, whether the table's news has already come."""
        if refused.turn is None or refused.error.status != 409:
            raise refused.error
        moved = self._moved.get(refused.partija)
        if moved is None or moved.turn != refused.turn:
            return False
        del self._moved[refused.partija]
        return self.views[refused.partija].seq > moved.seq

    async def _act(self, view: View) -> None:
        if view.you is None or view.status not in _UNFINISHED:
            self._playing.discard(view.id)
            await self._socket.unfollow(view.id)
        elif view.you in view.away:
            try:
                await TableMethods.come_back(self._client, view.id, seat=view.you)
            except ApiError as error:
                if error.status != 409:
                    raise
        elif view.legal_moves and not (view.id in self._moved and self._moved[view.id].turn == view.turn):
            chosen = self._choose(view)
            move = await chosen if inspect.isawaitable(chosen) else chosen
            if not isinstance(move, Move):
                raise TypeError(f"`choose` must give one of the view's legal_moves, and not {move!r}")
            self._moved[view.id] = view
            await self._socket.move(view, move)
