"""Who plays: the token given, one kept from last time, or a new player's."""

import os
from pathlib import Path

from msgspec import MsgspecError, json

from kingas_client.client import ApiError, Client
from kingas_domain.errors import UserError, os_error_as
from kingas_domain.text import isolate
from kingas_local.data_dir import write_private
from kingas_tools.play.prompt import Prompt

# By server, then by name. The last of a server's players is the one who played last.
Tokens = dict[str, dict[str, str]]


def sign_in(client: Client, name: str | None, prompt: Prompt) -> str:
    """Give the client a player's token, and return that player's id."""
    if client.token:
        me = client.get("/v1/me")
        if me["role"] != "player":
            raise UserError(f"KINGAS_TOKEN is a key of the role {me['role']}, and only a player can sit down")
        if name not in (None, me["name"]):
            raise UserError(f"KINGAS_TOKEN is {isolate(me['name'])}'s token: unset it to play as {name}")
    else:
        me = _kept_player(client, name, prompt) or _new_player(client, name, prompt)
        _keep(client, me["name"])
    prompt.say(f"You are {isolate(me['name'])}, at {client.url}.")
    return str(me["id"])


def _kept_player(client: Client, name: str | None, prompt: Prompt) -> dict[str, str] | None:
    kept = _read().get(client.url.rstrip("/"), {})
    client.token = kept.get(name or next(reversed(kept), ""))
    try:
        return dict(client.get("/v1/me")) if client.token else None
    except ApiError as error:
        if error.status != 401:
            raise
    client.token = None
    prompt.say("The server no longer knows the token that was kept, so you start as a new player.", "yellow")
    return None


def _new_player(client: Client, name: str | None, prompt: Prompt) -> dict[str, str]:
    # This reports a wrong address before the player is asked anything.
    client.get("/v1/signing-keys")
    while True:
        try:
            # An argument in another encoding than the locale's holds lone surrogates.
            typed = (name or prompt.ask("Your name:") or "").encode(errors="replace").decode()
            made: dict[str, str] = client.post("/v1/players", {"name": typed})
        except ApiError as error:
            if error.status == 401:
                raise UserError("Sign-up is closed here: get a token, and set KINGAS_TOKEN to it") from None
            if name or error.status != 400:
                raise
            prompt.say(
                "A name has 1 to 60 characters, of which one at least is visible, and no control characters.",
                "yellow",
            )
        else:
            client.token = made["token"]
            prompt.say(f"Your token is kept in {_file()}.", "dim")
            return made


def _file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "kingas" / "tokens.json"


def _read() -> Tokens:
    try:
        with os_error_as(f"Cannot read {_file()}"):
            return json.decode(_file().read_bytes(), type=Tokens) if _file().exists() else {}
    except (MsgspecError, UnicodeError) as error:
        raise UserError(f"{_file()} is damaged ({error}): mend it, or move it away to start anew") from None


def _keep(client: Client, name: str) -> None:
    tokens = _read()
    kept = tokens.setdefault(client.url.rstrip("/"), {})
    if list(kept.items())[-1:] == [(name, client.token)]:
        return
    kept.pop(name, None)
    kept[name] = client.token or ""
    with os_error_as(f"Cannot keep your token in {_file()}"):
        _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(_file(), json.format(json.encode(tokens)) + b"\n")
