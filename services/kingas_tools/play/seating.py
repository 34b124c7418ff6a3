"""Getting to a seat: a new table, a friend's, or the one left unfinished."""

from collections.abc import Iterator
from itertools import islice

from kingas_client import ApiError, Client
from kingas_domain.errors import UserError
from kingas_domain.partija.view import View
from kingas_domain.settlement.currencies import show_amount
from kingas_tools.play.account import warn_a_guest
from kingas_tools.play.links import ShareLink
from kingas_tools.play.prompt import Prompt, Quit
from kingas_tools.terminal.table import show_table


def unfinished(client: Client, player: str, prompt: Prompt) -> View | None:
    """The player's newest partija that is not over, if they want to go on with it."""
    for status in ("playing", "open"):
        for listed in islice(client.tables(player=player, status=status, limit=1), 1):
            # The list may trail the log, and the view never does.
            view = client.view(listed.id)
            if view.you is not None and view.status in ("open", "playing"):
                where = f"in deal {view.deal.number}" if view.deal else "waiting for players"
                if prompt.confirm(f"You have a partija {where}. Go on with it?", default=True):
                    return view
    return None


def open_table(client: Client, bots: int, prompt: Prompt) -> View:
    opened = client.open_table()
    link = ShareLink(client.url, opened.id, opened.invite)
    view = client.sit(link.partija, invite=link.invite)
    for _ in range(bots):
        view = client.add_bot(view.id)
    if view.status == "open":
        prompt.say("Friends can open this link in a browser, or give it to `kingas play` in quotes:")
        prompt.say(str(link), "bold")
    return view


def join(client: Client, link: ShareLink, prompt: Prompt) -> View:
    try:
        view = client.view(link.partija, invite=link.invite)
    except ApiError as error:
        if error.status != 404:
            raise
        raise UserError(
            "There is no such table, or it is no longer open, or it takes another invite"
        ) from None
    if view.you is not None:
        return view
    if view.status != "open":
        raise UserError(f"That table is no longer open: its status is {view.status}")
    prompt.show(show_table(view))
    for term in _terms(view):
        prompt.say(term)
    if view.stake:
        warn_a_guest(client, prompt)
    if view.stake and not prompt.confirm("Sit down and play for this stake?", default=False):
        raise Quit
    return client.sit(link.partija, invite=link.invite)


def rematch(client: Client, view: View, prompt: Prompt) -> View | None:
    """The new table, if the partija is finished and the player wants another."""
    if view.status != "finished" or not prompt.on_terminal:
        return None
    if not prompt.confirm("A rematch, with the same people and terms?", default=False):
        return None
    return client.rematch(view.id)


def _terms(view: View) -> Iterator[str]:
    if stake := view.stake:
        point, hundred = (show_amount(n * stake.per_point, stake.currency) for n in (1, 100))
        yield f"Stake: {point} {stake.currency} a point, so a result of -100 costs {hundred} {stake.currency}."
    else:
        yield "No stake."
    if clock := view.clock:
        yield f"Clock: {clock.move_s} s a move, and {clock.reserve_s} s in reserve."
    if view.rules.last_trick_penalty:
        yield "House rule: the last trick of deals 1 to 4 and 6 costs a point."
    if view.shuffle == "arranged":
        yield "The packs are arranged by an arbiter, not shuffled."
