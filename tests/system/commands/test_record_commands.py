import json
import subprocess

import msgspec
import pytest

from kingas_domain import Analysis, analyse, read_record
from tests.domain.proof.forging import KEY, Forgery, resigned
from tests.domain.proof.partijas import cancelled, left, ruled, shuffled, unfinished
from tests.support.server import KINGAS, environment, run_kingas


@pytest.fixture
def kingas(tmp_path):
    """Runs the command in a folder that holds the given files."""

    def run(line, stdin="", **files):
        for name, value in files.items():
            (tmp_path / name).write_text(value if isinstance(value, str) else json.dumps(value))
        done = run_kingas(*line.split(), cwd=tmp_path, stdin=stdin)
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout, done.stderr

    return run


def forged_amounts():
    forged = Forgery(shuffled())
    forged.events[-1]["data"]["amounts"] = [1, -1, 0, 0]
    return resigned(forged.record)


def test_verify_tells_a_treasurer_what_was_checked_and_who_owes_what(kingas):
    code, out, _ = kingas(f"verify r --key {KEY} --receipt earlier", r=ruled(), earlier=ruled()["receipt"])
    assert (code, out[:6]) == (0, "SOUND:")
    assert "Žilvinas owes Ona 0.42 EUR." in out
    assert "adjusted to Ona 0, Žilvinas -8, 李 0, Jonas 0. Reason: Peržiūrėta" in out
    assert "agrees with 1 receipt" in out
    assert "unproven" not in out


def test_verify_says_where_a_failure_is_and_names_no_debt(kingas):
    code, out, _ = kingas("verify -", stdin=json.dumps(forged_amounts()))
    last = shuffled()["events"][-1]["seq"]
    assert (code, out[:10]) == (1, "NOT SOUND:")
    assert f"FAILED  outcomes At seq {last}, deal 12, turn " in out
    assert " owes " not in out


def test_verify_prints_json_whatever_it_finds(kingas):
    code, out, _ = kingas("verify r --json", r=ruled())
    assert (code, json.loads(out)["settlement"]["transfers"][0]) == (0, {"from": 1, "to": 0, "amount": 80})
    code, out, _ = kingas(f"verify r --json --key {'0' * 64}")
    assert (code, json.loads(out)["failure"]["check"]) == (1, "receipt")
    code, out, _ = kingas("verify r --json", r="{}")
    assert (code, json.loads(out)["ok"]) == (2, False)


def test_verify_gives_each_of_many_files_a_line_and_goes_on_after_a_bad_one(kingas):
    files = {
        "r": ruled(),
        "u": unfinished(),
        "forged": forged_amounts(),
        "half": "{",
        "saved": ruled()["receipt"],
    }
    code, out, _ = kingas("verify r half forged u", **files)
    assert (code, [line[:9].strip() for line in out.splitlines()[:4]]) == (
        1,
        ["SOUND", "UNREAD", "NOT SOUND", "SOUND"],
    )
    assert "forged fails the outcomes check. At seq" in out
    assert out.endswith(
        "4 files: 2 sound, 1 not sound, 1 not read. The signers are unproven: no trusted key was given.\n"
    )
    assert kingas("verify r half")[0] == 2


def test_of_many_records_each_is_held_against_its_own_receipts(kingas):
    files = {"r": ruled(), "c": cancelled(), "saved": ruled()["receipt"]}
    code, out, _ = kingas(f"verify c r --receipt saved --key {KEY} --json", **files)
    results = json.loads(out)["files"]
    assert (code, [it["file"] for it in results]) == (0, ["c", "r"])
    assert ["agrees with 1 receipt" in it["checks"][1]["detail"] for it in results] == [False, True]
    code, out, _ = kingas("verify c c --receipt saved")
    assert (code, "saved is a receipt for none of these records" in out) == (2, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("verify half", "cut short"),
        ("verify absent", "No such file"),
        ("verify .", "Is a directory"),
        ("verify r --receipt half", "Cannot read half"),
        ("verify r --key abc", "64 hex digits"),
        ("replay half", "cut short"),
        ("replay r --deal 10", "ends in deal 9"),
        ("replay r --deal 2 --turn 5", "from turn 33 to turn 65"),
        ("replay none --turn 0", "play had not started"),
        ("analyse half", "cut short"),
        ("analyse r --deal 9", "Deal 9 has not been scored"),
        ("settle 1 2 3", "four totals"),
        ("settle 1 2 3 4.5", "'4.5' is not a total"),
        ("settle 1 2 3 4 --per-pint 2", "no option --per-pint"),
        ("settle 1 2 3 4 --per-point 0", "1 to 1,000,000"),
        ("settle 1 2 3 4 --per-point 1 --currency LTL", "LTL is not a current"),
    ],
)
def test_what_cannot_be_used_is_one_line_and_exit_2(kingas, line, cause):
    code, out, error = kingas(line, r=unfinished(), none=cancelled(), half=json.dumps(ruled())[:5000])
    assert (code, out, len(error.splitlines())) == (2, "", 1)
    assert cause in error


@pytest.mark.parametrize("line", ["verify r", "verify r --json", "replay r --deal 1", "analyse r --deal 8"])
def test_names_do_nothing_to_a_terminal(kingas, line):
    names = {"a": "\x1b[2J\x9b", "b": "[red]x[/]", "c": "\u202eabc", "d": ":smile:\nSOUND"}
    code, out, _ = kingas(line, r=ruled() | {"names": names})
    assert code == 0
    assert all(part.isprintable() for part in out.split("\n"))
    assert "[red]x[/]" in out
    assert ":smile:\\nSOUND" in out


def test_namesakes_right_to_left_names_and_the_reader_are_marked(kingas):
    record = ruled() | {"names": {"a": "Ona", "b": "ОNА", "c": "דנה", "d": "علي"}}
    out = kingas("verify r", r=record)[1]
    assert "#b ОNА owes #a Ona 0.42 EUR." in out
    assert "#b ОNА -8, \u2068דנה\u2069 0, \u2068علي\u2069 0." in out
    assert "Deal 1 scores: #a Ona -2, #b ОNА (you) -3," in kingas("replay r --deal 1 --seat 1")[1]


def test_a_huge_name_is_cut_short(kingas):
    code, out, _ = kingas("verify r", r=ruled() | {"names": {"a": "O" * 10**6}})
    assert (code, len(out) < 20_000) == (0, True)
    assert "O… 0.42 EUR." in out


def test_output_survives_an_encoding_without_suits_or_lithuanian():
    done = subprocess.run(
        [*KINGAS, "replay", "-"],
        env=environment() | {"PYTHONIOENCODING": "ascii"},
        input=json.dumps(ruled()),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "\\u017dilvinas owes Ona 0.42 EUR." in done.stdout


def test_analyse_gives_the_figures_of_the_python_api_and_refuses_a_forgery(kingas):
    code, out, error = kingas("analyse r --deal 8 --json", r=ruled())
    wanted = analyse(read_record(json.dumps(ruled())), deal=8)
    assert (code, msgspec.json.decode(out, type=Analysis), error) == (0, wanted, "")
    code, out, error = kingas("analyse r --json", r=forged_amounts())
    assert (code, json.loads(out)["failure"]["check"], "not sound" in error) == (1, "outcomes", True)
    assert kingas("analyse r", r=cancelled())[:2] == (
        0,
        "The record has no scored deal with a choice in it.\n",
    )


def test_replay_shows_a_deal_a_turn_or_what_one_seat_saw(kingas):
    _, deal, _ = kingas("replay r --deal 1", r=ruled())
    assert (deal.count(" plays "), deal.count(" takes ")) == (32, 8)
    assert "Deal 1 scores: Ona -2, Žilvinas -3, 李 -2, Jonas -1." in deal
    _, turn, _ = kingas("replay r --turn 6")
    assert "Legal: plays A♦\n" in turn
    assert "▒" not in turn
    _, seen, _ = kingas("replay r --turn 6 --seat 2")
    assert "K♠" in turn
    assert "K♠" not in seen
    assert "Legal" not in seen


def test_replay_refuses_a_record_that_is_not_sound(kingas):
    code, out, error = kingas("replay r", r=forged_amounts())
    assert (code, out) == (1, "")
    assert "fails the outcomes check" in error


def test_settle_prints_the_table_of_the_rules(kingas):
    code, out, _ = kingas("settle +16 -10 −3 5")
    assert code == 0
    assert ["Result", "+56", "-48", "-20", "+12"] in map(str.split, out.splitlines())
    assert "pays" not in out
    assert "B pays A 0.48 EUR." in kingas("settle 16 -10 -3 5 --per-point 1")[1]
    assert "B pays A 480 JPY." in kingas("settle --per-point 10 --currency jpy 16 -10 -3 5")[1]
    assert "A and B win.\nC and D lose." in kingas("settle 1 1 0 0")[1]


def test_replay_tells_who_went_away_which_moves_were_made_for_them_and_how_it_ended(kingas):
    code, out, _ = kingas("replay r", r=left())
    assert (code, out.count("Before this move Jonas went away.")) == (0, 1)
    by_clock = [event for event in left()["events"] if event["data"].get("by") == "clock"]
    assert out.count("(away: moved by the clock)") == len(by_clock) > 5
    assert "The players voted to end the partija. This deal counts for nothing." in out
