"""examples/chat_bot.py, through its console."""

import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from kingas_client import Client
from tests.api.front.guide import ROOT
from tests.support.clubs import Club
from tests.support.server import environment
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

BOT = ROOT / "examples" / "chat_bot.py"


class Chat:
    def __init__(self, process, output):
        self._process, self._output, self._read = process, output, {}

    def say(self, user, text):
        self._process.stdin.write(f"{user}: {text}\n")
        self._process.stdin.flush()

    def next(self, user, pattern):
        """The user's first line since the last one found that matches, if one has come."""
        found = re.compile(rf"^to {user}: .*?{pattern}.*\n", re.M).search(
            self._output.read_text(), self._read.get(user, 0)
        )
        if found:
            self._read[user] = found.end()
        return found

    def hear(self, user, pattern):
        return eventually(lambda: self.next(user, pattern))

    def ask(self, user, text, pattern):
        self.say(user, text)
        return self.hear(user, pattern)


@pytest.fixture
def running(server, tmp_path):
    servers_key = server.staff("frontend", tmp_path.name).token

    @contextmanager
    def running(key=servers_key):
        env = environment(url=server.url, token=key)
        with (
            (output := tmp_path / "output").open("w") as file,
            subprocess.Popen(
                [sys.executable, BOT], env=env, stdin=subprocess.PIPE, stdout=file, text=True
            ) as bot,
        ):
            yield Chat(bot, output)
        assert bot.returncode == 0

    return running


def linked(server, chat, user, allow=()):
    client = Client(server.url, server.player(user.title()).token)
    chat.ask(user, f"link {client.link_code(allow=allow).code}", "You are linked")
    return client


def test_two_people_link_sit_and_play_and_go_on_after_a_restart(server, running):
    assert len(BOT.read_text().splitlines()) < 160
    # The server's own frontend must not take it for its club.
    Club(server, "A")
    with running() as chat:
        chat.ask("ona", "new", "link CODE")
        ona, ruta = (linked(server, chat, user) for user in ("ona", "ruta"))
        join, table = chat.ask("ona", "new", r"`(join (\w+) \S+)`").groups()
        chat.ask("ruta", join, "You are seated")
        chat.ask("ona", "bots", "seated")
        chat.ask("ona", "table", "Deal 1 of 12")
    with running() as chat:
        while (view := ona.view(table)).deal.number == 1:
            if user := {ona.view(table).you: "ona", ruta.view(table).you: "ruta"}.get(view.to_move):
                choice = chat.hear(user, r"Your move: (cut at 1|[^,\n]+)")[1]
                chat.say(user, "the ace of trumps")
                chat.hear(user, "That is not a move")
                chat.say(user, choice)
                eventually(lambda: ona.view(table).turn > view.turn)
        ona.vote_to_end(table)
        ruta.vote_to_end(table)
        chat.hear("ona", rf"Result: Ona \(you\) \+?{ona.view(table).settlement.results[0]}, Ruta")


def test_it_confirms_a_sheet_only_for_a_player_who_has_allowed_money(server, running):
    with running() as chat:
        ona, ruta = linked(server, chat, "ona", ["money"]), linked(server, chat, "ruta")
        owner, fourth = (Client(server.url, server.player().token) for _ in range(2))
        club = owner.create_club("Vakaras", time_zone="UTC", currency="EUR")
        for member in (ona, ruta, fourth):
            member.join_club(club.id, club.invite)
        ids = [it.me().id for it in (owner, ona, ruta, fourth)]
        sheet = owner.enter_sheet(
            club.id, ids, datetime.now(UTC).date(), totals=[16, -10, -3, 5], per_point=5
        )
        for user in ("ona", "ruta"):
            chat.hear(user, r"EUR: .*Ona -2\.40, Ruta -1\.00")
        chat.ask("ona", "confirm", "Confirmed")
        chat.ask("ruta", "confirm", "not allowed")
    assert owner.sheet(sheet.id).awaited == ids[2:]


def test_with_a_clubs_key_it_opens_a_table_of_the_club_for_no_stake(server, running):
    club = Club(server, "AB")
    club.owner.put(f"{club.path}/settings", {"default_terms": {"per_point": 5}})
    ona = Client(server.url, club.members[1].token)
    with running(club.owner.post(f"{club.path}/keys", {"name": "Chat"})["token"]) as chat:
        chat.ask("ona", f"link {ona.link_code(allow=['money']).code}", "You are linked")
        table = chat.ask("ona", "new", r"`join (\w+) ")[1]
        chat.ask("ona", "bots", "seated")
    view = ona.view(table)
    assert (view.club, view.stake, view.status) == (club.id, None, "playing")


def test_a_revoked_key_ends_it_with_one_line(server):
    key = server.staff("frontend", "revoked")
    server.admin.delete(f"/v1/keys/{key.id}")
    env = environment(url=server.url, token=key.token)
    ended = subprocess.run([sys.executable, BOT], env=env, input="", capture_output=True, text=True)
    assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)
