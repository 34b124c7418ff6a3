"""Players, their ways in, and staff keys. Without a `player`, a method is about the caller."""

# mypy: disable-error-code="empty-body"

from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import Any

from kingas_client.both import both
from kingas_client.connection import Connection
from kingas_client.routes import listing, route
from kingas_client.wire.accounts import (
    Account,
    Allowance,
    BoundKey,
    Device,
    FrontendPlayer,
    KeyToken,
    LinkCode,
    Me,
    Passkey,
    PasskeyChallenge,
    Player,
    PlayerToken,
    Site,
    StaffKey,
    StaffRole,
)
from kingas_client.wire.health import Diagnosis


class AccountMethods(Connection):
    @route("GET /v1/me")
    async def me(self) -> Me: ...

    @route("PUT /v1/me/key")
    async def bind_key(self, key: str) -> BoundKey:
        """For a public key whose private half is kept elsewhere. A client with a `signing_key` binds that itself."""

    @route("GET /v1/site")
    async def site(self) -> Site: ...

    @both
    async def sign_up(self, name: str, *, external_id: str | None = None) -> PlayerToken:
        """A client without a token becomes the new player's. A frontend's stays the frontend's."""
        return self._becoming(await AccountMethods._sign_up(self, name, external_id))

    @both
    async def sign_in(
        self,
        login: str | None = None,
        password: str | None = None,
        *,
        code: str | None = None,
        external_id: str | None = None,
        passkey: dict[str, Any] | None = None,
    ) -> PlayerToken:
        """With a login and its password, a link code or a passkey. A frontend links the player with a code."""
        return self._becoming(
            await AccountMethods._sign_in(self, login, password, code, external_id, passkey)
        )

    def _becoming(self, player: PlayerToken) -> PlayerToken:
        self.token = self.token or player.token
        return player

    @route("POST /v1/players")
    async def _sign_up(self, name: str, external_id: str | None = None) -> PlayerToken: ...

    @route("POST /v1/sign-ins")
    async def _sign_in(
        self,
        login: str | None = None,
        password: str | None = None,
        code: str | None = None,
        external_id: str | None = None,
        passkey: dict[str, Any] | None = None,
    ) -> PlayerToken: ...

    @route("GET /v1/players/{player}")
    async def player(self, player: str | None = None) -> Player: ...

    @listing("GET /v1/players")
    def players(self, /, **filters: Any) -> AsyncIterator[FrontendPlayer]:
        """Those whom the calling frontend has signed up or linked."""

    @route("GET /v1/players/{player}/account")
    async def account(self, player: str | None = None) -> Account: ...

    @route("PUT /v1/players/{player}/name")
    async def rename(self, name: str, *, player: str | None = None) -> None: ...

    @route("PUT /v1/players/{player}/password")
    async def set_password(self, login: str, password: str, *, old_password: str | None = None) -> None: ...

    @route("POST /v1/players/{player}/link-codes")
    async def link_code(
        self, player: str | None = None, *, allow: Sequence[Allowance] | None = None
    ) -> LinkCode:
        """A code with which another device signs in, or a frontend links the player."""

    @route("PUT /v1/players/{player}/frontends?name")
    async def allow_frontend(self, name: str, allow: Sequence[Allowance]) -> None:
        """All that a linked frontend may do. An empty list takes everything back."""

    @route("DELETE /v1/players/{player}/frontends")
    async def unlink_frontend(self, name: str) -> None: ...

    @route("POST /v1/players/{player}/tokens")
    async def new_token(self, player: str | None = None) -> PlayerToken: ...

    @route("DELETE /v1/players/{player}/tokens")
    async def revoke_tokens(self, player: str | None = None) -> None: ...

    @listing("GET /v1/players/{player}/devices")
    def devices(self, /, player: str | None = None, **filters: Any) -> AsyncIterator[Device]: ...

    @route("DELETE /v1/players/{player}/devices/{device}")
    async def revoke_device(self, device: str, *, player: str | None = None) -> None: ...

    @route("DELETE /v1/players/{player}/devices")
    async def revoke_other_devices(self) -> None: ...

    @route("POST /v1/passkey-challenges")
    async def passkey_challenge(self) -> PasskeyChallenge:
        """What an authenticator must answer for `sign_in`."""

    @route("POST /v1/players/{player}/passkey-challenges")
    async def new_passkey_challenge(self) -> PasskeyChallenge:
        """What it must answer for `add_passkey`."""

    @route("POST /v1/players/{player}/passkeys")
    async def add_passkey(self, credential: dict[str, Any]) -> Passkey: ...

    @route("DELETE /v1/players/{player}/passkeys/{passkey}")
    async def remove_passkey(self, passkey: str) -> None: ...

    @route("GET /v1/players/{player}/data")
    async def download_data(self, player: str | None = None) -> bytes:
        """All that the server keeps of the player, as a JSON file."""

    @route("DELETE /v1/players/{player}")
    async def erase_player(self, player: str, *, force: bool | None = None) -> None: ...

    @listing("GET /v1/keys")
    def staff_keys(self, /, **filters: Any) -> AsyncIterator[StaffKey]: ...

    @route("POST /v1/keys")
    async def add_staff_key(
        self, role: StaffRole, name: str, *, expires_at: datetime | None = None
    ) -> KeyToken: ...

    @route("DELETE /v1/keys/{key}")
    async def revoke_staff_key(self, key: str) -> None: ...

    @route("GET /v1/diagnosis")
    async def diagnose(self) -> Diagnosis:
        """What is wrong with the server, for an admin."""
