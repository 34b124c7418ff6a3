"""`kingas play`, as a process with a terminal or with pipes."""

import json
import os
import pty
import re
import select
import signal
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from kingas_domain.proof.signatures import DeviceKey
from kingas_local.server import free_port
from tests.api.money.books import four_players
from tests.support.api import EURO_CENT, Caller, Partija, example_partija
from tests.support.clubs import Club
from tests.support.server import ADMIN_KEY, KINGAS, environment, run_kingas
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@pytest.fixture
def command(server, tmp_path):
    def command(*arguments, **settings):
        variables = environment(**{"url": server.url} | settings)
        variables |= {"XDG_CONFIG_HOME": str(tmp_path), "PYTHONIOENCODING": "utf-8", "TERM": "xterm"}
        return {"args": [*KINGAS, "play", *arguments], "env": variables}

    return command


@pytest.fixture
def piped(server, tmp_path):
    """Runs it with all that is typed given beforehand."""

    def run(*arguments, typed="", **settings):
        env = {"XDG_CONFIG_HOME": str(tmp_path), "TERM": "xterm"}
        return run_kingas("play", *arguments, stdin=typed, env=env, **{"url": server.url} | settings)

    return run


class Terminal:
    def __init__(self, command):
        self._master, slave = pty.openpty()
        self.process = subprocess.Popen(**command, stdin=slave, stdout=slave, stderr=slave)
        self._slave, self.raw, self._seen = slave, b"", 0

    def expect(self, pattern):
        """The first match in what has been shown since the last one."""

        def found():
            while select.select([self._master], [], [], 0)[0]:
                self.raw += os.read(self._master, 65536)
            text = COLOUR.sub("", self.raw.decode(errors="ignore"))
            match = re.compile(pattern).search(text, self._seen)
            assert match, text[-2000:]
            return match

        match = eventually(found, within_s=60)
        self._seen = match.end()
        return match

    def answer(self, question, line):
        self.expect(question)
        os.write(self._master, f"{line}\n".encode())

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)


@pytest.fixture
def terminal(command):
    started = []
    yield (
        lambda *arguments, **settings: (
            started.append(Terminal(command(*arguments, **settings))) or started[-1]
        )
    )
    for each in started:
        each.close()


MOVE = r"Your move[^:\n]*: "


def kept_player(server, tmp_path, name):
    token = json.loads((tmp_path / "kingas/tokens.json").read_text())[server.url][name]
    return Caller(server, token, Caller(server, token).get("/v1/me")["id"])


def test_a_new_player_plays_against_bots_leaves_and_comes_back_to_finish(server, piped, tmp_path):
    first = piped(typed="\nŽilvinas\n" + "1\n" * 12 + "scores\nquit\n")
    assert (first.returncode, first.stderr) == (0, "")
    assert "A name has 1 to 60 characters" in first.stdout and "You keep your seat" in first.stdout
    assert stat.S_IMODE((tmp_path / "kingas/tokens.json").stat().st_mode) == 0o600
    server.caught_up()

    second = piped(typed="\n" + "1\n" * 200)
    assert (second.returncode, second.stderr) == (0, "")
    assert "You are Žilvinas" in second.stdout and "Go on with it?" in second.stdout
    player = kept_player(server, tmp_path, "Žilvinas")
    key = tmp_path / "kingas/signing-key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    [device] = player.items(f"/v1/players/{player.id}/devices")
    assert device["key"] == DeviceKey(bytes.fromhex(key.read_text())).public
    [listed] = player.items("/v1/partijas", player=player.id)
    path = f"/v1/partijas/{listed['id']}"
    [shown] = re.findall(r"Result(.*)", second.stdout)
    assert list(map(int, shown.split())) == player.get(path)["settlement"]["results"]
    assert len(player.get(f"{path}/events")["items"][1]["data"]["entropy"]) >= 22
    assert player.token not in first.stdout + second.stdout


def test_friends_meet_by_the_link_and_each_sees_the_others_card(server, terminal):
    host = terminal("--name", "Ona", "--bots", "2")
    link, partija = host.expect(r"http\S+/#/table/(\w+)\?invite=\S{22}").group(0, 1)
    guest = terminal(link, "--name", "Jonas", url=None)
    guest.expect("Seated: Ona, Bot 1, Bot 2")
    seats, path, played = (
        {0: (host, guest, "Ona"), 3: (guest, host, "Jonas")},
        f"/v1/partijas/{partija}",
        set(),
    )
    while len(played) < 2:
        view = eventually(lambda: (now := server.admin.get(path))["to_move"] in seats and now)
        mover, other, name = seats[view["to_move"]]
        mover.answer(MOVE, "1")
        if other.expect(rf" {view['turn']}  {name} (cuts at 1|plays \w+[♠♥♦♣])")[1].startswith("plays"):
            played.add(name)


def test_a_stake_is_shown_before_sitting_and_leaving_before_play_frees_the_seat(server, piped, terminal):
    partija = Partija(server, [server.player()], stake={"per_point": 25, "currency": "EUR"})
    player = server.player()
    declined = piped(partija.id, "--invite", partija.invite, typed="\n", token=player.token)
    assert "Stake: 0.25 EUR a point" in declined.stdout and "You have no password" in declined.stdout
    assert (declined.returncode, partija.view()["seats"][1]) == (0, None)

    screen = terminal(f"/#/table/{partija.id}?invite={partija.invite}", token=player.token)
    screen.answer(r"for this stake\? \[y/N\] ", "y")
    screen.expect("Waiting for the other seats")
    assert partija.view()["seats"][1]["player"] == player.id
    screen.process.send_signal(signal.SIGINT)
    screen.expect("You have left the table")
    assert (screen.process.wait(30), partija.view()["seats"][1]) == (0, None)


def test_the_end_gives_the_debts_between_pairs_and_in_a_club_points_to_the_statement(server, piped):
    partija = example_partija(server)
    shown = piped(partija.id, token=partija.players[0].token).stdout
    assert re.findall(r"(\w) owes (\w).* 0\.(\d+) EUR", shown) == [
        *(("B", "A", "26"), ("B", "C", "07"), ("B", "D", "15")),
        *(("C", "A", "19"), ("C", "D", "08"), ("D", "A", "11")),
    ]
    club = Club(server, "ABCD")
    shown = piped(club.example().id, token=club.members[0].token).stdout
    assert "next statement" in shown


def test_a_card_is_typed_by_name_and_a_wrong_one_gets_the_servers_reason(server, piped):
    partija = example_partija(server, moves=1, stake=None)
    player, view = partija.mover()
    legal = [move["card"] for move in view["legal_moves"]]
    illegal = next(card for card in view["deal"]["hand"] if card not in legal)
    typed = f"pass\n99\n\xff\n{illegal}\n{legal[-1].replace('T', '10').lower()}\n"
    detail = player.send(
        "POST", f"{partija.path}/moves", {"turn": 1, "move": {"type": "play", "card": illegal}}
    )

    def finish():
        eventually(lambda: partija.view()["turn"] == 2, within_s=60)
        dispute = server.admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "Enough"})
        server.admin.post(f"/v1/disputes/{dispute['id']}/ruling", {"outcome": "void", "reason": "Yes"})

    with ThreadPoolExecutor() as pool:
        finishing = pool.submit(finish)
        shown = piped(partija.id, typed=typed, token=player.token).stdout
        finishing.result()
    assert detail.json()["detail"] in shown and "The partija is void." in shown
    assert shown.count("Type a move's number") == 4
    assert partija.view()["deal"]["trick"][-1]["card"] == legal[-1]


def test_names_do_nothing_to_the_terminal(server, terminal):
    players = [server.player(name) for name in ("[red]李[/red]", "\u202e<b>=1+1\u2028", "x")]
    # The API refuses this name, but another server might not.
    server.sql("UPDATE players SET name = %s WHERE id = %s", ["\x1b]0;owned\x07\x9b2J", players[2].id])
    partija = Partija(server, players, visibility="public")
    screen = terminal(partija.id, "--name", "Ona")
    screen.expect("Deal 1 of 12")
    for shown in ("[red]李[/red]", r"\u202e<b>=1+1\u2028", r"\x1b]0;owned\x07\x9b2J"):
        screen.expect(re.escape(shown))
    screen.expect("Take no tricks")
    assert not re.search("[\x1b\x07\x9b\u202e\u2028]", COLOUR.sub("", screen.raw.decode(errors="ignore")))


def test_the_question_is_taken_back_when_the_clock_moves_and_play_survives_a_restart(start_server, terminal):
    server = start_server()
    player = server.player("Ona")
    partija = Partija(server, [player], bots=3, clock={"move_s": 2, "reserve_s": 0})
    screen = terminal(partija.id, url=server.url, token=player.token)
    screen.expect(r"Your move \(.*\d s left\): ")
    screen.expect(r"Ona .*\(moved by the clock\)")
    server.kill()
    screen.expect("The connection is lost")
    server.start()
    screen.expect("Connected again")
    screen.expect(MOVE)
    player.delete(f"/v1/players/{player.id}/tokens")
    screen.expect("kingas: You can no longer follow this table")
    assert screen.process.wait(30) == 2


def test_a_link_to_another_server_is_not_given_the_token(start_server, server, piped):
    elsewhere = start_server()
    partija = Partija(elsewhere, [elsewhere.player()], stake=EURO_CENT)
    link = f"{elsewhere.url}/#/table/{partija.id}?invite={partija.invite}"
    done = piped(link, typed="Jonas\nn\n", token=server.player().token)
    assert f"You are Jonas, at {elsewhere.url}" in done.stdout
    assert '"status":401' not in elsewhere.output()


def test_a_revoked_token_is_replaced_and_a_damaged_file_is_left_alone(server, piped, tmp_path):
    piped("--name", "Ona", "--bots", "3")
    old = kept_player(server, tmp_path, "Ona")
    old.delete(f"/v1/players/{old.id}/tokens")
    assert "you start as a new player" in piped(typed="Ona\n").stdout
    assert kept_player(server, tmp_path, "Ona").id != old.id
    (tmp_path / "kingas/tokens.json").write_text("{")
    assert "is damaged" in piped().stderr
    assert (tmp_path / "kingas/tokens.json").read_text() == "{"


def test_a_password_set_here_signs_in_again_unseen_and_a_namesakes_token_is_kept(
    server, piped, terminal, tmp_path
):
    player, password = server.player("Ona"), " tarpai lieka "
    assert (
        piped("--set-password", typed=f"{player.id}\n{password}\n{password}\n", token=player.token).returncode
        == 0
    )
    assert "wrong_credentials" in piped("--login", player.id, typed=f"{password.strip()}\n").stderr
    piped("--name", "Ona", "--link-code")
    guest = kept_player(server, tmp_path, "Ona")

    screen = terminal("--login", player.id, "--link-code")
    screen.answer(f"Password at {server.url}: ", password)
    screen.expect("/#/sign-in")
    assert b"tarpai" not in screen.raw
    assert kept_player(server, tmp_path, "Ona").id == player.id
    assert kept_player(server, tmp_path, f"Ona {guest.id[:5]}").token == guest.token


def test_a_link_code_leads_back_to_the_seat_and_an_admins_is_mentioned(server, piped):
    player = Partija(server).players[0]
    server.admin.post(f"/v1/players/{player.id}/link-codes")
    [code] = re.findall(r"\?code=(\S+)", piped("--link-code", token=player.token).stdout)
    server.caught_up()
    shown = piped("--code", code).stdout
    assert "You are A" in shown and "issued by another (admin)" in shown and "Go on with it?" in shown


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["not a link"], {}, "TABLE must be"),
        (["--invite", "abc"], {}, "needs the table's id"),
        (["abc", "--name", "Ona"], {}, "no such table"),
        ([], {"url": f"http://127.0.0.1:{free_port()}"}, "Cannot reach the server"),
        ([], {"token": "wrong"}, "unknown or revoked"),
        ([], {"token": ADMIN_KEY}, "only a player can sit down"),
        ([f"http://127.0.0.1:{free_port()}/#/table/abc", "--login", "ona"], {}, "another server"),
    ],
    ids=["link", "invite", "table", "server", "token", "role", "password"],
)
def test_a_mistake_gets_one_line_that_names_it(piped, arguments, settings, cause):
    done = piped(*arguments, **settings)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_a_player_goes_away_is_told_what_was_played_ends_the_partija_and_has_a_rematch(server, terminal):
    partija = example_partija(server, four_players(server, ["Ona", "Jonas", "C", "D"]), moves=0, stake=None)
    partija.seed_play(lambda state: state.deal.to_move == 0 and len(state.deal.table) < 3)
    screen = terminal(partija.id, token=partija.players[0].token)
    screen.answer(MOVE, "away")
    screen.expect(r"Ona \(you\) plays .* \(away: moved by the bot\)")
    turn = partija.view(0)["missed"][0]["turn"]
    screen.answer("Type `back`", "back")
    screen.expect(rf"Made for you in deal 1: plays .*\s+http\S+/#/replay/{partija.id}/{turn}")
    partija.leave(2)
    partija.leave(3)
    partija.vote(1)
    screen.answer("Jonas voted to end the partija.*\\s+Type `end`", "end")
    screen.answer(r"voted to end the partija. This deal(?s:.*)A rematch.*\] ", "y")
    screen.expect("Waiting for the other seats")
    assert partija.view()["rematch"]


def test_a_player_marks_away_a_seat_that_has_kept_the_table_waiting(start_server, clock, terminal):
    clock.advance(minutes=-3)
    server = start_server(clock=clock)
    partija = Partija(server)
    gone = partija.view()["to_move"]
    clock.advance(minutes=3)
    screen = terminal(partija.id, url=server.url, token=partija.players[gone - 1].token)
    screen.answer(f"Type `mark` to have the server move for {'ABCD'[gone]}: ", "mark")
    screen.expect(r"away: moved by the bot")
    assert partija.view()["away"] == [gone]
