import json
import subprocess
import sys
from random import Random

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from kingas_domain.games.moves import Play
from kingas_domain.screening.flags import screen
from kingas_domain.screening.results import WeighedMove
from kingas_domain.screening.tallies import Tally, tally
from kingas_tools.cli import kingas
from kingas_tools.terminal.screening import show_screening
from tests.domain.proof.forging import record_of
from tests.domain.proof.partijas import in_deal
from tests.domain.screening import players as p
from tests.support.offline import OfflinePartija


def screened(players, partijas):
    played = [p.play_partija(players, seed) for seed in range(partijas)]
    return screen(
        [tally(str(n), ["abcd"[it] for it in seated], deals) for n, (seated, deals) in enumerate(played)]
    )


def flagged(screening):
    pairs = [pair.players for pair in screening.pairs if pair.flagged]
    return pairs + [player.player for player in screening.players if player.flagged]


def run(*arguments):
    return CliRunner().invoke(kingas, ["screen", *map(str, arguments)])


def saved(path, partija):
    path.write_text(json.dumps(record_of(partija)))
    return path


def test_a_player_who_sees_every_hand_is_flagged_with_their_own_moves():
    screening = screened([p.peeker, p.bot, p.weak, p.at_random], 8)
    assert flagged(screening) == ["a"]
    moves = screening.players[0].moves
    assert [move.player for move in moves] == ["a"] * 5
    assert moves[0].points >= moves[-1].points > 0
    assert not any(player.moves for player in screening.players[1:])


@pytest.mark.slow
def test_a_pair_who_spare_each_other_are_flagged():
    assert flagged(screened([p.thinker(partner=1), p.thinker(partner=0), p.bot, p.weak], 30)) == [("a", "b")]


@pytest.mark.slow
def test_strong_and_careless_players_are_not_flagged():
    assert flagged(screened([p.reader, p.strong, p.weak, p.at_random], 30)) == []


def test_neither_a_bot_nor_the_clocks_moves_are_screened():
    _, (deal, *_) = p.play_partija([p.at_random] * 4, 0)
    turns = tuple(replace(turn, by="clock") if turn.seat == 0 else turn for turn in deal.turns)
    tallies = tally("id", ["a", "b", "c", None], [replace(deal, turns=turns)])
    assert sorted("".join(it.players) for it in tallies) == ["ab", "ac", "b", "bc", "c"]
    assert {move.player for it in tallies for move in it.moves} == {"b", "c"}


def test_a_p_value_allows_for_the_number_tested_and_a_few_deals_prove_nothing():
    suspect = Tally(("a",), (1.0,) * 10, ())
    others = [Tally((str(number), "z"), (0.0,), ()) for number in range(99)]
    alone, among = (screen([tallies]).players[0] for tallies in ([suspect], [suspect, *others]))
    assert among.p_value == pytest.approx(100 * alone.p_value, rel=0.01)
    assert (alone.flagged, among.flagged) == (True, False)
    assert flagged(screen([[Tally(("a",), (1000.0,) * 4, ())]])) == []


def test_a_slight_lean_is_not_flagged_however_many_partijas_show_it():
    random = Random(0)
    deals = tuple(random.gauss(0, 1) for _ in range(50_000))
    for lean, expected in ((0.025, []), (0.1, [("a", "b"), "a"])):
        leaning = tuple(points + lean for points in deals)
        assert flagged(screen([[Tally(who, leaning, ()) for who in (("a",), ("a", "b"))]])) == expected


def test_a_flag_in_the_terminal_names_the_record_and_the_turn():
    move = WeighedMove("id", 6, 170, "b", Play("KH"), 4.0)
    screening = screen([[Tally(("a", "b"), (1.0,) * 40, (move,))]])
    text = "\n".join(line.plain for line in show_screening(screening, [], {"id": "friday.json"}))
    assert "Worth a look: a and b seem to spare each other." in text
    assert "+4.0  b plays K♥ in deal 6, turn 170 of friday.json" in text


def test_the_command_counts_a_partija_once_and_in_any_order(tmp_path):
    partija = OfflinePartija(1).play(in_deal(2))
    early = saved(tmp_path / "early", partija)
    late = saved(tmp_path / "late", partija.play(in_deal(4)))
    other = saved(tmp_path / "other", OfflinePartija(2, players=("b", "a", "e", None)).play(in_deal(3)))
    unplayed = saved(tmp_path / "open", OfflinePartija(3, players=("f",)))
    found = json.loads(run(late, other, "--json").stdout)
    assert json.loads(run(other, early, late, unplayed, early, "--json").stdout) == found
    assert found["partijas"] == 2
    assert {it["player"]: it["partijas"] for it in found["players"]} == {
        "a": 2,
        "b": 2,
        "c": 1,
        "d": 1,
        "e": 1,
    }
    assert len(found["pairs"]) == 8
    assert all(0 < it["p_value"] <= 1 and not it["flagged"] for it in found["pairs"] + found["players"])
    assert "Screened 4 players and 6 pairs in 1 partija.\nNothing stands out." in run(early).stdout


def test_the_command_names_the_record_that_it_cannot_use(tmp_path):
    sound = saved(tmp_path / "sound", OfflinePartija(1).play(in_deal(2)))
    forged, junk = tmp_path / "forged", tmp_path / "junk"
    record = json.loads(sound.read_text())
    del record["events"][9]
    forged.write_text(json.dumps(record))
    junk.write_text("scores")
    for file, status in ((forged, 1), (junk, 2), (tmp_path / "missing", 2)):
        result = run(sound, file, "--json")
        assert (result.exit_code, json.loads(result.stdout)["ok"]) == (status, False)
        assert str(file) in result.stderr
    assert "At most 2,000" in run(*[sound] * 2001).stderr


@pytest.mark.slow
def test_only_tallying_loads_numba():
    code = "import sys, kingas_tools.cli.screen; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
