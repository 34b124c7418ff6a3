"""Who has an inbox."""

from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.permissions import also_confined, by_role_alone, open_to

_PLAYERS = frozenset({"player"})

read_inbox = also_confined(by_role_alone(_PLAYERS))


@open_to(_PLAYERS)
def tend_inbox(caller: Caller) -> None:
    """A linked frontend must not hide a notice from the player, who may have to undo what it tells of."""
    if "account" not in caller.allowed:
        raise Forbidden("Only a device of the player's own may do this.")
