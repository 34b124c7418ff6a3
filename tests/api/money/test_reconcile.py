import json
import os
import pty
import re
from contextlib import suppress

import pytest

from kingas_tools.reconcile.report import MOST_ROWS_FOLDED
from tests.api.money.books import four_players, pay, played, rule, store
from tests.support.forked import Forked
from tests.support.server import environment

HEADER = "Sausio išmokos\r\n\r\nŽaidėjas;Suma;Pastaba\r\n"
JANUARY = "Žilvinas;0,56 €;\r\nrūta;-0,48;grynais\r\n[red]C;-0,20;\r\nJonas;0,12;\r\nIš viso;0;\r\n"


@pytest.fixture(scope="module")
def players(club):
    """The example in January, paid in part, and ruled on long after."""
    players = four_players(club, ["Žilvinas", "Rūta", "[red]C", "Jonas"])
    partija = store(club, played(players))
    pay(club, players[1], players[0], 48)
    rule(club, partija, "adjusted", [0, -8, 0, 0])
    for namesake in four_players(club, ["Ona", "Ona"]):
        pay(club, namesake, "house", 1)
    club.caught_up()
    return players


@pytest.fixture
def reconcile(club, players, tmp_path):
    def run(rows, *options):
        (tmp_path / "payouts.csv").write_bytes((HEADER + rows).encode("cp1257"))
        return club.run("reconcile", tmp_path / "payouts.csv", *options)

    return run


def test_a_treasurers_file_matches_its_period(reconcile):
    result = reconcile(JANUARY, "--since", "2026-01-01", "--before", "2026-01-06")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.endswith("\nRECONCILED: matches 4, differs 0, missing 0, unknown 0, paid twice 0.\n")
    assert ["6", "[red]C", "-0.20", "EUR", "-0.20", "EUR"] in map(str.split, result.stdout.splitlines())


def test_every_kind_of_difference_is_listed_with_its_rows(reconcile, players):
    result = reconcile("Žilvinas;0,56\nRūta;-0,80\nJonas;0,12\nJonas;0,12\nPetras;1\n", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"]) == (1, False)
    assert [(i["status"], i["name"], i["owed"], i["paid"], i["rows"]) for i in report["items"]] == [
        ("matches", "Rūta", -80, -80, [5]),
        ("differs", "Žilvinas", 88, 56, [4]),
        ("missing", "[red]C", -20, None, []),
        ("unknown", "Petras", None, 100, [8]),
        ("paid_twice", "Jonas", 12, 24, [6, 7]),
    ]
    assert report["items"][0]["player"] == players[1].id


def test_every_ambiguous_row_is_named_and_nothing_is_compared(reconcile):
    # A file in which more than one byte in a hundred is a control is refused as a whole, as not being text.
    result = reconcile("Žilvinas;1,234\nOna;1\nJonas;\x1b[2J\n" + ";;\n" * 40)
    assert (result.returncode, result.stdout) == (2, "")
    amount, name, escape, summary = result.stderr.splitlines()
    assert amount.startswith("Row 4: “1,234” is ambiguous")
    assert name.startswith("Row 5: “Ona” is ambiguous")
    assert escape == "Row 6: “\\x1b[2J” is not an amount."
    assert "3 rows" in summary


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--since", "January"], "--since must be a date"),
        (["--currency", "LTL"], "LTL is not"),
        (["--partija-column", "Stalas"], "no header row with “Stalas”"),
    ],
)
def test_a_bad_option_gets_one_line(reconcile, options, cause):
    result = reconcile(JANUARY, *options)
    [line] = result.stderr.splitlines()
    assert result.returncode == 2
    assert cause in line


def test_namesakes_are_told_apart_in_the_table(club, reconcile):
    ids = [account for (account,) in club.sql("SELECT id FROM players WHERE name = 'Ona'")]
    shown = reconcile("".join(f"{account};1\n" for account in ids)).stdout
    assert len(set(re.findall(r"#u\w{4,} Ona", shown))) == 2


def test_a_long_list_is_shown_whole_and_in_columns(reconcile):
    count = MOST_ROWS_FOLDED + 1
    rows = "".join(f"Svečias {number};{number},50\n" for number in range(count - 1))
    result = reconcile(f"{rows}\x1b[2J{'ą' * 2000};1\nZILVINAS;0,56\n")
    *usual, long = [line for line in result.stdout.splitlines() if line.endswith("no such player.")]
    assert [line.split()[:5] for line in usual] == [
        [str(number + 4), "Svečias", str(number), f"{number}.50", "EUR"] for number in range(count - 1)
    ]
    assert len({line.index(" EUR") for line in usual}) == 1
    assert long.split()[1:3] == ["\\x1b[2J" + "ą" * 2000, "1.00"]
    assert f"\nRow {count + 4}: “ZILVINAS” is taken to be “Žilvinas”.\nNOT RECONCILED" in result.stdout


def test_a_terminal_is_shown_how_many_rows_are_done(club, players, tmp_path):
    (tmp_path / "payouts.csv").write_text(HEADER + JANUARY)
    env = environment(url=club.url, token=club.admin.token) | {"TERM": "xterm", "COLUMNS": "100"}
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", 0) as screen, (tmp_path / "out").open("w+") as out:
        with os.fdopen(theirs, "wb") as terminal:
            arguments = ["reconcile", tmp_path / "payouts.csv", "--json"]
            process = Forked(arguments, env=env, stdin=out, stdout=out, stderr=terminal)
        shown = b""
        # Reading fails once the command has closed the terminal.
        with suppress(OSError):
            while more := screen.read(4096):
                shown += more
        process.wait(30)
    assert re.search(rb"Comparing rows.*5/5", shown)
    assert len(json.loads((tmp_path / "out").read_text())["items"]) == 4
