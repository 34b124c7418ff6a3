"""A short run of the simulator, and proof that its judge can fail."""

import ast
import re
import sys
from pathlib import Path

import pytest

from tests.system.chaos.faults import FAULTS
from tests.system.chaos.judge import CHECKS, judge
from tests.system.chaos.judge.history import History
from tests.system.chaos.schedule import Episode, schedule
from tests.system.chaos.simulator import simulate
from tests.system.chaos.tampering import TAMPERINGS

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def run():
    return simulate(1, schedule(1, len(FAULTS), longest_s=1), tables=2)


def test_the_judge_finds_nothing_after_a_fault_of_every_kind(run):
    assert judge(run.evidence) == {check: [] for check in CHECKS}
    assert {fault for episode, _ in run.recoveries for fault in episode.faults} == set(FAULTS)


def test_the_faults_were_felt_and_there_was_play_and_money_to_judge(run):
    types = {event["type"] for event in History(run.evidence.log).events.values()}
    assert types >= {
        "deal_scored",
        "dispute_ruled",
        "payment_recorded",
        "payment_confirmed",
        "payment_reversed",
    }
    assert types >= {"seat_went_away", "seat_came_back", "vote_cast"}
    assert types >= {"member_left", "sheet_amended", "statement_carried_over", "transfer_paid"}
    assert {answer.deserves for answer in run.evidence.answers} >= {"paused", "forbidden"}
    assert any(
        '"signed":' in row["body"] and "card_played" in row["body"] for row in run.evidence.log["events"]
    )
    assert run.evidence.moves_by_socket > 0
    assert run.retries["no answer"] > 0
    assert run.retries["503"] > 0
    assert max(subscription.connections for subscription in run.evidence.subscriptions) > 2
    assert any("card_played" in argument for argument in run.evidence.redis)


@pytest.mark.parametrize("tampering", TAMPERINGS, ids=lambda tampering: tampering.change.__name__)
def test_the_judge_finds_what_is_wrong_with_altered_evidence(run, tampering):
    evidence = tampering.applied_to(run.evidence)
    findings = judge(evidence, [tampering.check])[tampering.check]
    assert any(tampering.finding in finding for finding in findings), findings


def test_every_check_is_shown_to_fail():
    assert {tampering.check for tampering in TAMPERINGS} == set(CHECKS)


def test_the_judge_fails_a_server_with_planted_bugs():
    lost_answers = Episode(
        [fault for fault in FAULTS if fault.name == "lose answers to clients"], 0.5, seed=1
    )
    command = [sys.executable, HERE / "planted.py"]
    planted = simulate(1, [lost_answers], tables=1, patience_s=5, command=command)
    verdict = {check: "\n".join(findings) for check, findings in judge(planted.evidence).items()}
    assert 'stored more often than acknowledged: ["pay"' in verdict["commands"]
    for over in ("stream", "socket"):
        assert re.search(f"the {over} of .* got another event than the stored one", verdict["subscribers"])
    assert "scoreboards at position" in verdict["projections"]
    assert re.search(r"the view of \w+ at seq \d+ for \w+ holds \w\w,", verdict["secrecy"])
    assert re.search(r"event \d+ of \w+ for \w+ holds \w\w,", verdict["secrecy"])
    assert re.search(r"the log of node . holds [0-9a-f]{64}", verdict["secrecy"])
    assert "ledger_balances at position" in verdict["projections"]
    assert "in vain for the projections after the last command" in verdict["recovery"]
    assert "of another book than the stored one" in verdict["trees"]
    assert "closes with" in verdict["statements"]
    assert re.search(r"'partija_started', .* was never delivered", verdict["notices"])
    assert "kingas audit ended with status 1" in verdict["audit"]
    assert verdict["log"] == ""


def test_a_seed_always_gives_the_same_faults_and_as_many_as_asked():
    assert schedule(7, 200) == schedule(7, 200) != schedule(8, 200)
    assert sum(len(episode.faults) for episode in schedule(7, 200)) == 200


def test_the_judge_imports_nothing_of_the_server():
    imports = [
        ast.unparse(node)
        for path in [*(HERE / "judge").glob("*.py"), HERE / "evidence.py"]
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    assert imports
    assert [line for line in imports if "kingas_" in line or "tests.support" in line] == []
