"""Notices, and the webhooks and push subscriptions that deliver them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from kingas_client.wire.inputs import Input
from kingas_domain.club.events import ClubRole
from kingas_domain.disputes.events import Outcome
from kingas_domain.timestamps import Timestamp

NoticeType = Literal[
    "your_turn",
    "partija_started",
    "partija_settled",
    "partija_voided",
    "marked_away",
    "rematch_offered",
    "dispute_opened",
    "dispute_to_rule",
    "dispute_ruled",
    "sheet_to_confirm",
    "sheet_refused",
    "payment_due",
    "payment_recorded",
    "payment_reversed",
    "payment_reported",
    "vote_cast",
    "play_resuming",
    "roles_changed",
    "settings_changed",
    "membership_changed",
    "credentials_changed",
]
MembershipChange = Literal["added", "removed", "suspended", "reinstated"]
CredentialsChange = Literal[
    "password_set",
    "passkey_added",
    "passkey_removed",
    "frontend_linked",
    "frontend_allowed",
    "device_linked",
    "device_key",
    "bank_account",
]


class Notice(Struct):
    """Something that `player` should hear of. The members that do not apply to its `type` are null.

    `id` is also the cursor that follows it. `amount` is in minor units of `currency`. `by` is whose act it
    tells of. `club` is there if the notice is about a club.

    - `your_turn`: to the person to move, unless they are away or the table is paused. It has `partija`, `turn` and
      any `deadline`. It comes again if its deadline moves, its seat comes back or its player links a frontend.
    - `partija_started`, `partija_settled`, `partija_voided`: to each player, with `partija` or `sheet`. A correction
      settles anew.
    - `vote_cast`, `rematch_offered`: to the other players, with `by`. A rematch's `partija` is the new table.
    - `marked_away`: to a player whom another seat has marked.
    - `play_resuming`: to those still away from a paused table. Play goes on without them at `deadline`.
    - `dispute_opened`, `dispute_ruled`: to each player, with `dispute`, and once ruled `outcome`.
    - `dispute_to_rule`: to each of the club's arbiters who may rule on it.
    - `sheet_to_confirm`: to each player who has yet to confirm this `version` of the `sheet`.
    - `sheet_refused`: to the other players, with `by`.
    - `payment_due`: to the payer of each transfer of a new `statement`, with `to`, `amount` and `reference`.
    - `payment_reported`: to the payee, or for `house` the treasurers, when the payer says "I have paid".
    - `payment_recorded`, `payment_reversed`: to both parties, unless the payee did it on their own device.
    - `roles_changed`, `membership_changed`: to the member, with `roles` or `change`, if somebody else did it.
    - `settings_changed`: to every other member.
    - `credentials_changed`: to the player, with `change`.
    """

    id: str
    type: NoticeType
    player: str
    at: Timestamp
    club: str | None = None
    partija: str | None = None
    turn: int | None = None
    deadline: Timestamp | None = None
    sheet: str | None = None
    version: int | None = None
    dispute: str | None = None
    outcome: Outcome | None = None
    statement: str | None = None
    to: str | None = None
    amount: int | None = None
    currency: str | None = None
    reference: str | None = None
    payment: str | None = None
    payer: str | None = field(name="from", default=None)
    by: str | None = None
    roles: list[ClubRole] | None = None
    change: Literal[MembershipChange, CredentialsChange] | None = None


class NoticePage(Struct):
    """`next` is null on the last page. `cursor` never is: keep it, and pass it as `after` to resume."""

    items: list[Notice]
    next: str | None
    cursor: str


class Inbox(Struct):
    """`turns` are the open turns, and `waiting` needs the player's answer. `news` is the rest, newest first.

    `unread` has the ids of the news that the player has yet to see, and should. `names` are by player.
    """

    turns: list[Notice]
    waiting: list[Notice]
    news: list[Notice]
    unread: list[str]
    cursor: str
    names: dict[str, str | None]


class NewInboxMark(Input, frozen=True):
    """The `cursor` of the inbox that the player has seen."""

    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,18}\Z")]


class NewWebhook(Input, frozen=True):
    """Without `types`, every type is sent, including those of later releases."""

    url: Annotated[str, Meta(min_length=1, max_length=2000, examples=["https://bot.example/kingas"])]
    types: Annotated[list[NoticeType], Meta(min_length=1, max_length=50)] | None = None


class Webhook(Struct):
    """`stopped_at` is when the receiver answered 410. `paused_until` is the end of the last pause that it asked for."""

    id: str
    url: str
    types: list[NoticeType] | None
    created_at: Timestamp
    stopped_at: Timestamp | None
    paused_until: Timestamp | None


class WebhookSecret(Webhook):
    """The secret is shown only this once. A Standard Webhooks library takes it as it is."""

    secret: str


class FailedDelivery(Struct):
    """`status` is the receiver's last answer, if it gave one. `next_attempt_at` is null once retries have ended."""

    notice: Notice
    attempts: int
    last_attempt_at: Timestamp
    status: int | None
    error: str
    next_attempt_at: Timestamp | None


class NewPushKeys(Input, frozen=True):
    p256dh: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{87}=?\Z")]
    auth: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{22}(==)?\Z")]


class NewPushSubscription(Input, frozen=True):
    """What a browser's `PushSubscription.toJSON()` gives. The push service says when it has expired."""

    endpoint: Annotated[str, Meta(min_length=1, max_length=2000, examples=["https://push.example/a1b2"])]
    keys: NewPushKeys
    expiration_time: float | None = field(name="expirationTime", default=None)


class PushSubscription(Struct):
    """It ends when its `device` is signed out."""

    id: str
    endpoint: str
    device: str
    created_at: Timestamp
