"""Who plays: the token given, one kept from last time, one from signing in, or a new player's."""

import os
import re
import secrets
import tempfile
from pathlib import Path

from msgspec import MsgspecError, json

from kingas_client import ApiError, Client
from kingas_client.wire.accounts import Me, PlayerToken
from kingas_domain.errors import UserError, os_error_as
from kingas_domain.text import isolate
from kingas_tools.play.account import warn_of_recoveries
from kingas_tools.play.prompt import Prompt

# By server, then by name. The last of a server's players is the one who played last.
Tokens = dict[str, dict[str, str]]


def sign_in(client: Client, prompt: Prompt, *, name: str | None, login: str | None, code: str | None) -> str:
    """Give the client a player's token, and return that player's id."""
    me: Me | PlayerToken
    # A token from KINGAS_TOKEN may be another program's too, so only KINGAS_DEVICE_KEY binds it.
    signs = not client.token and not os.environ.get("KINGAS_DEVICE_KEY")
    if login or code:
        me = _returning_player(client, login, code, prompt)
        _keep(client, me, prompt)
    elif client.token:
        me = client.me()
        if me.role != "player":
            raise UserError(f"KINGAS_TOKEN is a key of the role {me.role}, and only a player can sit down")
        if name not in (None, me.name):
            raise UserError(f"KINGAS_TOKEN is {isolate(me.name)}'s token: unset it to play as {name}")
    else:
        me = _kept_player(client, name, prompt) or _new_player(client, name, prompt)
        _keep(client, me, prompt)
    if signs:
        client.use_key(_device_key())
    prompt.say(f"You are {isolate(me.name)}, at {client.url}.")
    warn_of_recoveries(client, prompt)
    return me.id


def _returning_player(client: Client, login: str | None, code: str | None, prompt: Prompt) -> PlayerToken:
    if client.token:
        raise UserError("KINGAS_TOKEN says who plays already: unset it to sign in")
    # A damaged file must not cost the code, which works only once.
    _read()
    if login:
        return client.sign_in(_encodable(login), prompt.ask_secret(f"Password at {client.url}:"))
    return client.sign_in(code=_encodable(code or ""))


def _encodable(argument: str) -> str:
    # An argument in another encoding than the locale's holds lone surrogates.
    return argument.encode(errors="replace").decode()


def _owner(client: Client, token: str) -> Me | None:
    """None if the server no longer knows the token."""
    own, client.token = client.token, token
    try:
        return client.me()
    except ApiError as error:
        if error.status != 401:
            raise
        return None
    finally:
        client.token = own


def _kept_player(client: Client, name: str | None, prompt: Prompt) -> Me | None:
    kept = _read().get(client.url.rstrip("/"), {})
    if (token := kept.get(name or next(reversed(kept), ""))) is None:
        return None
    if me := _owner(client, token):
        client.token = token
        return me
    prompt.say("The server no longer knows the token that was kept, so you start as a new player.", "yellow")
    return None


def _new_player(client: Client, name: str | None, prompt: Prompt) -> PlayerToken:
    # This reports a wrong address before the player is asked anything.
    client.get("/v1/signing-keys")
    if not name:
        prompt.say("If you have played here before, quit and give --login or --code.", "dim")
    while True:
        try:
            typed = _encodable(name or prompt.ask("Your name:") or "")
            made = client.sign_up(typed)
        except ApiError as error:
            if error.status == 401:
                raise UserError(
                    "Sign-up is closed here: give --login or --code, or set KINGAS_TOKEN"
                ) from None
            if name or error.status != 400:
                raise
            prompt.say(
                "A name has 1 to 60 characters, of which one at least is visible, and no control characters.",
                "yellow",
            )
        else:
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


def _keep(client: Client, me: Me | PlayerToken, prompt: Prompt) -> None:
    tokens, url, name = _read(), client.url.rstrip("/"), me.name
    if list(tokens.get(url, {}).items())[-1:] == [(name, client.token)]:
        return
    # The same token is under an older name if the player has changed it.
    kept = tokens[url] = {
        label: token for label, token in tokens.get(url, {}).items() if token != client.token
    }
    # A namesake's token may be the only way to their seat and their money.
    if (token := kept.pop(name, None)) and (namesake := _owner(client, token)) and namesake.id != me.id:
        kept[label := f"{name} {namesake.id[:5]}"] = token
        prompt.say(
            f"Another {isolate(name)} was kept here, and is now `--name '{isolate(label)}'`.", "yellow"
        )
    kept[name] = client.token or ""
    _write(_file(), json.format(json.encode(tokens)) + b"\n")


def _device_key() -> str:
    path = _file().with_name("signing-key")
    if not path.exists():
        _write(path, secrets.token_hex(32).encode())
    with os_error_as(f"Cannot read {path}"):
        key = path.read_text(errors="replace").strip()
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise UserError(f"{path} is damaged: move it away, and sign in again with --login or --code")
    return key


def _write(path: Path, contents: bytes) -> None:
    with os_error_as(f"Cannot write {path}"):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only its owner can read a temporary file, and a crash leaves the old one whole.
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as draft:
            draft.write(contents)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
