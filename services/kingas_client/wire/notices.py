"""Notices, and the webhooks that deliver them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from kingas_client.wire.inputs import Input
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
    "dispute_ruled",
    "sheet_to_confirm",
    "payment_due",
]


class Notice(Struct):
    """Something that `player` should hear of. The members that do not apply to its `type` are null.

    `id` is also the cursor that follows it. `amount` is in minor units of `currency`.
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


class NoticePage(Struct):
    """`next` is null on the last page. `cursor` never is: keep it, and pass it as `after` to resume."""

    items: list[Notice]
    next: str | None
    cursor: str


class NewWebhook(Input, frozen=True):
    """Without `types`, every type is sent, including those of later releases."""

    url: Annotated[str, Meta(min_length=1, max_length=2000, examples=["https://bot.example/kingas"])]
    types: Annotated[list[NoticeType], Meta(min_length=1, max_length=50)] | None = None


class Webhook(Struct):
    id: str
    url: str
    types: list[NoticeType] | None
    created_at: Timestamp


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
