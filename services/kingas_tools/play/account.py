"""Giving a player who signed up in the terminal a way in from elsewhere."""

from kingas_client import ApiError, Client
from kingas_client.wire.accounts import Account
from kingas_domain.errors import UserError
from kingas_domain.text import isolate
from kingas_tools.play.prompt import Prompt


def set_password(client: Client, prompt: Prompt) -> None:
    account = client.account()
    login = prompt.ask(f"Login [{isolate(account.login)}]:" if account.login else "Choose a login:")
    old_password = prompt.ask_secret("Current password:") if account.needs_old_password else None
    password = prompt.ask_secret("New password, of 8 characters or more:")
    if prompt.ask_secret("The same again:") != password:
        raise UserError("The two passwords differ, so nothing was changed")
    client.set_password(login or account.login or "", password, old_password=old_password)
    prompt.say("Saved. Sign in elsewhere with `kingas play --login`, or on the pages.")


def show_link_code(client: Client, prompt: Prompt) -> None:
    issued = client.link_code()
    prompt.say("Within ten minutes, give this code to `kingas play --code`, or open the link. It works once.")
    prompt.say("Whoever has it can sign in as you. A code for a bot comes from your page in the browser.")
    prompt.say(issued.code, "bold")
    prompt.say(issued.url)


def _own_account(client: Client) -> Account | None:
    """None for a token that a linked frontend made, which may play but may not see the account."""
    try:
        return client.account()
    except ApiError as error:
        if error.status != 403:
            raise
        return None


def warn_of_recoveries(client: Client, prompt: Prompt) -> None:
    account = _own_account(client)
    for recovery in account.recoveries[:1] if account else ():
        use = f"used at {recovery.used_at}" if recovery.used_at else "not used"
        issued = f"A code for your account was issued by another ({recovery.issuer_role})"
        prompt.say(f"{issued} at {recovery.issued_at}, and {use}.", "yellow")


def warn_a_guest(client: Client, prompt: Prompt) -> None:
    if (account := _own_account(client)) and not account.secured:
        prompt.say(
            "You have no password: if you lose your token, you lose your seat and your balance.", "yellow"
        )
        prompt.say("`kingas play --set-password` secures your account.", "yellow")
