"""Giving a player who signed up in the terminal a way in from elsewhere."""

from contextlib import suppress

from kingas_client import ApiError, Client
from kingas_client.wire.accounts import Account, LinkCode
from kingas_domain.errors import UserError
from kingas_domain.text import isolate
from kingas_tools.play.prompt import Prompt


def _account(client: Client, player: str) -> Account:
    return client.call(Account, "GET", f"/v1/players/{player}/account")


def set_password(client: Client, player: str, prompt: Prompt) -> None:
    account = _account(client, player)
    login = prompt.ask(f"Login [{isolate(account.login)}]:" if account.login else "Choose a login:")
    body = {"login": login or account.login or ""}
    if account.needs_old_password:
        body["old_password"] = prompt.ask_secret("Current password:")
    body["password"] = prompt.ask_secret("New password, of 8 characters or more:")
    if prompt.ask_secret("The same again:") != body["password"]:
        raise UserError("The two passwords differ, so nothing was changed")
    client.request("PUT", f"/v1/players/{player}/password", body)
    prompt.say("Saved. Sign in elsewhere with `kingas play --login`, or on the pages.")


def show_link_code(client: Client, player: str, prompt: Prompt) -> None:
    issued = client.call(LinkCode, "POST", f"/v1/players/{player}/link-codes")
    prompt.say("Within ten minutes, give this code to `kingas play --code`, or open the link. It works once.")
    prompt.say(issued.code, "bold")
    prompt.say(issued.url)


def warn_of_recoveries(client: Client, player: str, prompt: Prompt) -> None:
    # A server of the first release has no such route.
    with suppress(ApiError):
        for recovery in _account(client, player).recoveries[:1]:
            use = f"used at {recovery.used_at}" if recovery.used_at else "not used"
            issued = f"A code for your account was issued by another ({recovery.issuer_role})"
            prompt.say(f"{issued} at {recovery.issued_at}, and {use}.", "yellow")


def warn_a_guest(client: Client, prompt: Prompt) -> None:
    with suppress(ApiError):
        if not _account(client, client.me().id).secured:
            prompt.say(
                "You have no password: if you lose your token, you lose your seat and your balance.", "yellow"
            )
            prompt.say("`kingas play --set-password` secures your account.", "yellow")
