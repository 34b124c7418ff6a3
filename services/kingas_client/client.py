"""The routes that most programs need, by name. `call` and `each` reach the others."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Any, TypedDict, Unpack
from urllib.parse import quote

from kingas_client.connection import BaseClient, given
from kingas_client.reading import read
from kingas_client.sockets import TableSocket
from kingas_client.updates import Cursor, Update
from kingas_client.wire.accounts import Me, PlayerToken
from kingas_client.wire.books import AccountBalance, LedgerEntry, Payment
from kingas_client.wire.clubs import ClubMember, ClubView
from kingas_client.wire.disputes import DisputeView, RulingAnswer
from kingas_client.wire.history import PartijaSummary
from kingas_client.wire.notices import Notice, NoticeType, WebhookSecret
from kingas_client.wire.tables import Arranged, MoveAnswer, NewClock, NewRules, NewStake, OpenedView
from kingas_domain.disputes.events import Outcome
from kingas_domain.games.moves import Move
from kingas_domain.partija.view import View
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


def _path(*parts: str) -> str:
    return "/v1/" + "/".join(quote(part, safe="") for part in parts)


def _entropy() -> str:
    return secrets.token_urlsafe(24)


class Client(BaseClient):
    """One caller at one server. Threads may share it. `filters` are a list's query parameters, as in /docs."""

    def me(self) -> Me:
        return self.call(Me, "GET", "/v1/me")

    def sign_up(self, name: str, *, external_id: str | None = None) -> PlayerToken:
        """A client without a token becomes the new player's. A frontend's stays the frontend's."""
        player = self.call(
            PlayerToken, "POST", "/v1/players", given({"name": name, "external_id": external_id})
        )
        self.token = self.token or player.token
        return player

    def open_table(self, **terms: Unpack[Terms]) -> OpenedView:
        """Seats nobody. The answer has the `invite`."""
        return self.call(OpenedView, "POST", "/v1/partijas", terms)

    def sit(self, partija: str, *, invite: str | None = None, seat: int | None = None) -> View:
        """Gives fresh entropy, so that the server cannot have picked the cards."""
        body = given({"invite": invite, "seat": seat, "entropy": _entropy()})
        return self.call(View, "POST", _path("partijas", partija, "seats"), body)

    def add_bot(self, partija: str, *, seat: int | None = None) -> View:
        return self.call(View, "POST", _path("partijas", partija, "bots"), given({"seat": seat}))

    def view(self, partija: str, *, invite: str | None = None) -> View:
        return self.call(View, "GET", _path("partijas", partija), invite=invite)

    def move(self, view: View, move: Move) -> MoveAnswer:
        """Make one of the view's `legal_moves`. A 409 means that the table has moved on."""
        body = {"turn": view.turn, "move": move}
        return self.call(MoveAnswer, "POST", _path("partijas", view.id, "moves"), body)

    def rematch(self, partija: str) -> View:
        """The new table, with the caller seated."""
        return self.call(View, "POST", _path("partijas", partija, "rematch"), {"entropy": _entropy()})

    def tables(self, **filters: Any) -> Iterator[PartijaSummary]:
        return self.each(PartijaSummary, "/v1/partijas", **filters)

    def follow(
        self, partija: str, *, after: int = 0, on_lost: Callable[[], object] | None = None
    ) -> Iterator[Update]:
        """The table's updates, without end. `on_lost` is called once in each outage, and an update follows it."""
        cursor = Cursor(after)
        for message in self._stream(_path("partijas", partija, "stream"), lambda: cursor.after, on_lost):
            if message.event == "event":
                cursor.take_event(message.json())
            elif message.event == "view":
                yield cursor.take_view(message.json())

    def socket(self) -> TableSocket:
        """Open a WebSocket, to follow many tables and to move at them."""
        return TableSocket(self.url, self.token, direct=self._direct)

    def notices(self, *, after: str | None = None) -> Iterator[Notice]:
        """The notices that there are now, after the one whose `id` is given."""
        return self.each(Notice, "/v1/notices", after=after)

    def follow_notices(
        self, *, after: str | None = None, on_lost: Callable[[], object] | None = None
    ) -> Iterator[Notice]:
        """The same, and then each new one as it comes."""

        def cursor() -> str | None:
            return after

        for message in self._stream("/v1/notices/stream", cursor, on_lost):
            # A heartbeat brings an id too, which keeps the cursor of a quiet reader from expiring.
            after = message.id or after
            if message.event == "notice":
                yield read(Notice, message.json())

    def add_webhook(self, url: str, *, types: Sequence[NoticeType] | None = None) -> WebhookSecret:
        return self.call(WebhookSecret, "POST", "/v1/webhooks", given({"url": url, "types": types}))

    def dispute(self, partija: str, deal: int, reason: str, *, turn: int | None = None) -> DisputeView:
        body = given({"deal": deal, "reason": reason, "turn": turn})
        return self.call(DisputeView, "POST", _path("partijas", partija, "disputes"), body)

    def disputes(self, **filters: Any) -> Iterator[DisputeView]:
        return self.each(DisputeView, "/v1/disputes", **filters)

    def rule(
        self, dispute: str, outcome: Outcome, reason: str, *, scores: Sequence[int] | None = None
    ) -> RulingAnswer:
        body = given({"outcome": outcome, "reason": reason, "scores": scores})
        return self.call(RulingAnswer, "POST", _path("disputes", dispute, "ruling"), body)

    def balances(self, **filters: Any) -> Iterator[AccountBalance]:
        return self.each(AccountBalance, "/v1/ledger/balances", **filters)

    def entries(self, **filters: Any) -> Iterator[LedgerEntry]:
        return self.each(LedgerEntry, "/v1/ledger/entries", **filters)

    def record_payment(
        self,
        payer: str,
        to: str,
        amount: int,
        currency: str,
        *,
        paid_on: date | None = None,
        reference: str | None = None,
        club: str | None = None,
        idempotency_key: str | None = None,
    ) -> Payment:
        """With an `idempotency_key` of your own, even a second run of your program books it only once."""
        body = {"from": payer, "to": to, "amount": amount, "currency": currency}
        body |= given({"paid_on": paid_on, "reference": reference, "club": club})
        return self.call(Payment, "POST", "/v1/payments", body, idempotency_key=idempotency_key)

    def create_club(self, name: str, *, time_zone: str, currency: str) -> ClubView:
        body = {"name": name, "time_zone": time_zone, "currency": currency}
        return self.call(ClubView, "POST", "/v1/clubs", body)

    def club(self, club: str) -> ClubView:
        return self.call(ClubView, "GET", _path("clubs", club))

    def clubs(self) -> Iterator[ClubView]:
        return self.each(ClubView, "/v1/clubs")

    def join_club(self, club: str, invite: str) -> ClubMember:
        return self.call(ClubMember, "POST", _path("clubs", club, "members"), {"invite": invite})

    def members(self, club: str) -> Iterator[ClubMember]:
        return self.each(ClubMember, _path("clubs", club, "members"))
