"""Players and their tokens."""

from typing import Annotated, cast

from msgspec import Meta, Struct

from kingas_projections.leaderboard import Statistics, standing_of
from kingas_projections.ledger.balances import has_balance
from kingas_projections.progress import caught_up
from kingas_projections.scoreboard import is_at_a_table
from kingas_server.accounts import accounts
from kingas_server.accounts.callers import ANYONE, SIGNED_IN, Role
from kingas_server.errors import Denied, forbidden, not_found, unavailable
from kingas_server.http.call import Call
from kingas_server.http.endpoint import endpoint
from kingas_server.http.inputs import Input, Name, check_name, check_text

_OWNERS = frozenset({"player", "frontend"})


class NewPlayer(Input, frozen=True):
    """`external_id` is a frontend's own id for the player."""

    name: Name
    external_id: Annotated[str, Meta(min_length=1, max_length=255)] | None = None

    def __post_init__(self) -> None:
        check_name("name", self.name)
        check_text("external_id", self.external_id)


class PlayerToken(Struct):
    """The token is shown only this once."""

    id: str
    name: str
    token: str


class Me(Struct):
    id: str
    role: Role
    name: str


class Player(Struct):
    """The figures beside `rating` are the leaderboard's. `statistics` also counts bots and arranged packs."""

    id: str
    name: str | None
    rating: float
    partijas: int
    wins: int
    result: int
    statistics: Statistics


class ErasureQuery(Input, frozen=True):
    force: Annotated[bool, Meta(description="Lets an admin erase a player who has a balance.")] = False


@endpoint("POST", "/v1/players", _OWNERS | {"anonymous", "admin"}, 201, 200)
async def create_player(call: Call, body: NewPlayer) -> PlayerToken:
    """Sign up. For a frontend, a known `external_id` gives 200, the same player and a new token."""
    caller, node = call.caller, call.node
    call.require_member()
    if body.external_id is not None and caller.role != "frontend":
        raise forbidden("Only a frontend's key may give an `external_id`.")
    if caller.role == "player" and not node.settings.open_signup:
        raise forbidden("Sign-up is closed here.")
    if caller.role in ("anonymous", "player"):
        node.limits.signups.take(call.address())
    frontend = caller.name if caller.role == "frontend" else None
    player, token, is_new = await accounts.sign_up(node.database, body.name, frontend, body.external_id)
    call.status = 201 if is_new else 200
    return PlayerToken(player.id, player.name or body.name, token)


@endpoint("GET", "/v1/me", SIGNED_IN)
async def get_me(call: Call) -> Me:
    """Whose token this is."""
    return Me(call.caller.id, cast(Role, call.caller.role), call.caller.name)


@endpoint("GET", "/v1/players/{id}", ANYONE)
async def get_player(call: Call, id: str) -> Player:
    """A player's name, rating and statistics."""
    call.require_member()
    player, standing = await _find(call, id), await standing_of(call.node.database, id)
    rated = standing.rated
    return Player(
        id, player.name, standing.rating, rated.partijas, rated.wins, rated.result, standing.overall
    )


@endpoint("POST", "/v1/players/{id}/tokens", _OWNERS, 201)
async def create_token(call: Call, id: str) -> PlayerToken:
    """A token for another device."""
    player = await _find_own(call, id)
    if player.name is None:
        raise not_found("player")
    async with call.node.database.connection() as connection:
        return PlayerToken(id, player.name, await accounts.issue_token(connection, id))


@endpoint("DELETE", "/v1/players/{id}/tokens", _OWNERS | {"admin"}, 204)
async def revoke_tokens(call: Call, id: str) -> None:
    """Revoke all of a player's tokens, and close their streams."""
    await _find_own(call, id)
    async with call.node.database.transaction() as connection:
        await accounts.revoke_tokens(connection, id)
    call.node.directory.forget()


@endpoint(
    "DELETE",
    "/v1/players/{id}",
    _OWNERS | {"admin"},
    204,
    refusals={409: ("still_playing", "balance_outstanding")},
)
async def erase_player(call: Call, id: str, query: ErasureQuery) -> None:
    """Erase a player's name, external id, tokens and texts. The log and the money stay."""
    database = call.node.database
    await _find_own(call, id)
    await _require_caught_up(call, "scoreboard")
    if await is_at_a_table(database, id):
        raise Denied(409, "still_playing", "The player sits at a table that is open or in play.")
    if not (query.force and call.caller.role == "admin"):
        await _require_caught_up(call, "ledger")
        if await has_balance(database, id):
            detail = "The player owes money or is owed some. Settle it, or have an admin add `?force=true`."
            raise Denied(409, "balance_outstanding", detail)
    await accounts.erase_player(database, id)
    call.node.directory.forget()


async def _require_caught_up(call: Call, projection: str) -> None:
    if not await caught_up(call.node.database, projection, within_s=3):
        raise unavailable(f"The {projection} is behind, so this cannot be checked yet.")


async def _find(call: Call, player: str) -> accounts.PlayerRow:
    if found := await accounts.find_player(call.node.database, player):
        return found
    raise not_found("player")


async def _find_own(call: Call, player: str) -> accounts.PlayerRow:
    found, caller = await _find(call, player), call.caller
    if (
        caller.id == player
        or caller.role == "admin"
        or (caller.role == "frontend" and caller.name == found.frontend)
    ):
        return found
    raise forbidden("Only the player, or the frontend that created them, may do this.")
