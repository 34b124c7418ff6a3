"""A sheet's own rules, and what the audit makes of a forged one."""

import json
import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from kingas_domain.chain import Head, seal
from kingas_domain.disputes.commands import OpenDispute, Rule
from kingas_domain.errors import Refusal
from kingas_domain.events import Fact, Secret
from kingas_domain.proof.audit.sheets import audit_sheet
from kingas_domain.sheet.commands import Amend, Confirm
from kingas_domain.sheet.decide import SHEET, enter_sheet
from kingas_domain.sheet.events import SheetConfirmed, SheetEntered
from kingas_domain.terms import Rules, Stake

AT = "2026-01-05T18:00:00.000Z"
ROWS, OTHER_ROWS = ((16, -10, -3, 5),), ((24, -18, -3, 5),)
ENTERED = SheetEntered("c1", "a", tuple("abcd"), "2026-01-05", AT, Rules(), Stake(1, "EUR"), 60, ROWS)


class Paper:
    def __init__(self, confirmed_by="abcd"):
        self.facts, self.state = [enter_sheet(ENTERED)], SHEET.begin("sh1", ENTERED, Secret(), AT)
        for player in confirmed_by:
            self.do(Confirm(player, player))

    def do(self, command, at=AT):
        decision = SHEET.decide(self.state, command, len(self.facts), at)
        self.state, self.facts = decision.state, self.facts + decision.facts


def findings(facts):
    events = [
        json.loads(it.body) | {"hash": it.hash} for it in seal("sh1", Head(), AT, facts, lambda: "0" * 32)
    ]
    return [finding.detail for finding in audit_sheet("sh1", None, [], events, "c1").findings]


def test_a_player_disputes_within_the_window_and_an_arbiter_at_any_time():
    paper, late = Paper(), "2026-01-05T18:01:00.001Z"
    with pytest.raises(Refusal, match="Disputes closed"):
        paper.do(OpenDispute("a", 1, None, "Late"), late)
    paper.do(OpenDispute("arbiter", 1, None, "Late"), late)
    assert paper.state.open_disputes == 1


def test_the_players_cannot_use_up_the_room_that_an_arbiter_needs():
    paper = Paper()
    with pytest.raises(Refusal, match="as many changes"):
        for _ in range(100):
            paper.do(Amend("a", OTHER_ROWS, "Again"))
    paper.do(Amend("arbiter", None, "Enough", binding=True))
    assert paper.state.status == "void"


def test_whatever_is_asked_money_follows_the_rows_and_the_audit_agrees():
    chance, statuses = random.Random(1), set()
    for _ in range(60):
        paper = Paper(confirmed_by="")
        for _ in range(chance.randrange(40)):
            player, dispute = chance.choice("abcd"), f"sh1-{chance.randint(1, 2)}"
            rows = chance.choice([ROWS, OTHER_ROWS] * 3 + [None])
            rulings = [
                Rule(dispute, "r", "adjusted", (1, 2, 3, 4), ""),
                Rule(dispute, "r", "dismissed", None, ""),
            ]
            others = [Amend(player, rows, ""), Amend("r", rows, "", True), OpenDispute(player, 1, None, "")]
            before = paper.state
            command = chance.choice([Confirm(player, player)] * 20 + rulings + others)
            with suppress(Refusal):
                paper.do(command)
            state = paper.state
            assert state.settled is None or (state.settled.totals, len(state.confirmations)) == (
                state.totals,
                4,
            )
            if isinstance(command, Amend) and not command.binding:
                assert state.settled == before.settled
        statuses.add((paper.state.status, bool(paper.state.changes)))
        assert findings(paper.facts) == []
    assert {("pending", True), ("settled", True), ("void", True)} <= statuses


def test_the_audit_finds_a_forged_sheet_whose_hashes_are_good():
    *confirmed, settled = Paper().facts
    richer = Fact(replace(settled.event, amounts=(57, -49, -20, 12)))
    for facts, cause in [
        ([*confirmed[:-1], settled], "partija_settled event does not follow"),
        ([*confirmed[:-1], Fact(SheetConfirmed("a", "a")), settled], "sheet_confirmed event does not follow"),
        ([*confirmed, richer], "partija_settled event does not follow"),
        (confirmed, "must follow is missing"),
        ([Fact(replace(ENTERED, rows=((1, 2, 3, 4),)))], "No partija gives"),
    ]:
        [finding] = findings(facts)
        assert cause in finding


def test_a_pending_sheet_that_is_full_can_still_be_voided():
    paper = Paper(confirmed_by="")
    with pytest.raises(Refusal, match="as many changes"):
        for rows in [OTHER_ROWS, ROWS] * 50:
            paper.do(Amend("b", rows, "Again"))
    paper.do(Amend("a", None, "Enough"))
    assert paper.state.status == "void"
