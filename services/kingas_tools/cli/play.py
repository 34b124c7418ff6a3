"""`kingas play`: a table in the terminal, through the public API alone."""

from contextlib import suppress

import click

from kingas_client import Client
from kingas_domain.errors import UserError
from kingas_tools.play.account import set_password, show_link_code
from kingas_tools.play.game import TerminalGame
from kingas_tools.play.links import read_link
from kingas_tools.play.prompt import Prompt, Quit
from kingas_tools.play.seating import join, open_table, rematch, unfinished
from kingas_tools.play.sign_in import sign_in


@click.command()
@click.argument("table", required=False)
@click.option("--invite", help="The table's invite, if TABLE is a bare id.")
@click.option("--name", help="Play as this player, who is signed up if new to this machine.")
@click.option(
    "--bots", type=click.IntRange(0, 3), help="Open a new table with this many bots, and a link for friends."
)
@click.option("--login", help="Sign in with this login, and a password that is asked for.")
@click.option("--code", help="Sign in with a link code from another device.")
@click.option(
    "--set-password", "sets_password", is_flag=True, help="Set your login and password, and do not play."
)
@click.option(
    "--link-code", "shows_code", is_flag=True, help="Show a code for another device, and do not play."
)
def play(
    table: str | None,
    invite: str | None,
    name: str | None,
    bots: int | None,
    login: str | None,
    code: str | None,
    sets_password: bool,
    shows_code: bool,
) -> None:
    """Play in the terminal: against three bots, or with friends.

    TABLE is a share link or a partija's id. Without it, this offers to resume your unfinished partija, or
    else opens a new one.

    The server is the link's, or else KINGAS_URL. You play as KINGAS_TOKEN if that is set; if not, you are
    signed up or signed in once, and your token is kept under ~/.config/kingas.
    """
    if table and bots is not None:
        raise UserError("--bots opens a new table, so it does not go with a table to join")
    if invite and not table:
        raise UserError("--invite needs the table's id too: kingas play TABLE --invite INVITE")
    if sum(map(bool, (name, login, code))) > 1:
        raise UserError("--name, --login and --code each say who plays: give one")
    if (sets_password or shows_code) and (table or bots is not None):
        raise UserError("--set-password and --link-code do not play, so they take no table and no --bots")
    link = read_link(table, invite) if table else None
    client, prompt = Client.from_environment(), Prompt()
    if link and link.server and link.server != client.url.rstrip("/"):
        # A link comes from someone else, and must not lead our token, password or code to their server.
        if login or code:
            raise UserError("The link is to another server. If it is yours, set KINGAS_URL to it to sign in")
        client = Client(link.server)
    with suppress(Quit):
        player = sign_in(client, prompt, name=name, login=login, code=code)
        if sets_password:
            set_password(client, prompt)
        if shows_code:
            show_link_code(client, prompt)
        if sets_password or shows_code:
            return
        if link:
            view = join(client, link, prompt)
        else:
            resumed = unfinished(client, player, prompt) if bots is None else None
            view = resumed or open_table(client, 3 if bots is None else bots, prompt)
        while again := rematch(client, TerminalGame(client, view, prompt).play(), prompt):
            view = again
