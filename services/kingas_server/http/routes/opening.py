"""Opening a table, and cancelling it."""

import secrets
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, force_setattr, replace

from kingas_domain.cards import PACK, Cards, read_card
from kingas_domain.money.currencies import read_currency
from kingas_domain.partija.commands import Cancel, Command
from kingas_domain.partija.events import Secret
from kingas_domain.partija.opening import OpenPartija
from kingas_domain.partija.state import Partija
from kingas_domain.partija.view import View
from kingas_domain.proof.shuffle import SEEDS
from kingas_domain.terms import DEALS, Clock, DisputeWindow, Rules, Stake, Visibility
from kingas_domain.values import Seat
from kingas_server.accounts.callers import ARBITERS, OPENERS, require_opener
from kingas_server.errors import forbidden
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Input
from kingas_store.idempotency import Made, once


class Arranged(Input, frozen=True):
    """Given packs in place of the shuffle, each with its top card first."""

    first_dealer: Seat
    packs: Annotated[
        tuple[Annotated[Cards, Meta(min_length=32, max_length=32)], ...],
        Meta(min_length=DEALS, max_length=DEALS),
    ]

    def __post_init__(self) -> None:
        packs = tuple(tuple(map(read_card, pack)) for pack in self.packs)
        for number, pack in enumerate(packs, start=1):
            if missing := sorted(set(PACK) - set(pack)):
                raise ValueError(f"Pack {number} has a card twice, and lacks {', '.join(missing)}")
        force_setattr(self, "packs", packs)


class NewPartija(Input, frozen=True):
    """A shuffled table with a stake always has a clock. Only an arbiter may arrange the packs."""

    rules: Rules = Rules()
    stake: Stake | None = None
    clock: Clock | None = None
    visibility: Visibility = "private"
    dispute_window_s: DisputeWindow = 1800
    arranged: Arranged | None = None

    def __post_init__(self) -> None:
        if self.stake:
            force_setattr(self, "stake", replace(self.stake, currency=read_currency(self.stake.currency)))


class OpenedView(View, frozen=True):
    """The view of a new table, and the invite that others need to sit at it."""

    invite: str


@endpoint("POST", "/v1/partijas", OPENERS, 201, idempotent=True)
async def open_partija(call: Call, body: NewPartija) -> OpenedView:
    """Open a table. This seats nobody."""
    caller, node, arranged, claim = call.caller, call.node, body.arranged, call.claim(body)
    if arranged and caller.role not in ARBITERS:
        raise forbidden("Only an arbiter may arrange the packs.")
    if not arranged and caller.role == "arbiter":
        raise forbidden("An arbiter may open only arranged partijas.")

    async def make() -> Made:
        secret = Secret(
            seeds=tuple(secrets.token_hex(32) for _ in range(SEEDS)),
            packs=arranged.packs if arranged else (),
            first_dealer=arranged.first_dealer if arranged else None,
            invite=secrets.token_urlsafe(16),
        )
        terms = (body.rules, body.stake, body.clock, body.visibility, body.dispute_window_s)
        table = await node.tables.open(OpenPartija(caller.actor, secret, *terms), claim)
        return table.state.id, table.head.seq

    partija, _ = await once(node.database, claim, make)
    table = await call.table(partija)
    return OpenedView(**asdict(await call.view(table)), invite=table.state.secret.invite or "")


@endpoint("DELETE", "/v1/partijas/{id}", OPENERS, 204, refusals={409: ("not_open",)})
async def cancel_partija(call: Call, id: str) -> None:
    """Cancel a table before play starts: its opener may, and an admin."""

    def plan(state: Partija, at: str) -> list[Command]:
        if call.caller.role != "admin":
            require_opener(call.caller, state)
        return [Cancel(call.caller.actor)]

    await call.node.tables.execute(id, plan)
