"""Who may read which account, and how fresh it is."""

from typing import Annotated

from msgspec import Meta

from kingas_projections.progress import caught_up
from kingas_server.accounts.callers import AUDITORS, Caller
from kingas_server.errors import forbidden
from kingas_server.node import Node

BOOK_READERS = AUDITORS | {"player"}
CATCH_UP_S = 1.5

Account = Annotated[str, Meta(min_length=1, max_length=64, description="A player's id, or `house`.")]


def account_for(caller: Caller, asked: str | None) -> str | None:
    """The account that a list is limited to, if any."""
    if caller.role in AUDITORS:
        return asked
    if asked not in (None, caller.id):
        raise forbidden("A player may read only their own account.")
    return caller.id


async def let_ledger_catch_up(node: Node, cursor: str | None = None) -> None:
    """Whoever has just paid or ruled expects to see it. A ledger that is far behind is served as it is."""
    if cursor is None:
        await caught_up(node.database, "ledger", within_s=CATCH_UP_S)
