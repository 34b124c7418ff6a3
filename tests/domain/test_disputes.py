import pytest

from kingas_domain.disputes.commands import AddRemark, OpenDispute, Rule, WithdrawDispute, WithdrawRemark
from kingas_domain.disputes.state import amount_changes
from kingas_domain.games.moves import Pass
from kingas_domain.partija.commands import MakeMove
from kingas_domain.settlement.events import PartijaVoided
from kingas_domain.terms import Stake
from tests.domain.refusals import refusal
from tests.support.offline import OfflinePartija, example_partija


@pytest.fixture
def settled():
    return example_partija(stake=Stake(1, "EUR"))


@pytest.fixture
def in_deal_2():
    return OfflinePartija().play(lambda state: state.turn == 40)


def dispute(by="arbiter", deal=1, turn=None):
    return OpenDispute(by, deal, turn, "why")


def ruling(partija, outcome, scores=None, deal=1):
    [opened] = partija.do(dispute(deal=deal))
    return Rule(opened.dispute, "arbiter", outcome, scores, "because")


def test_an_adjustment_after_the_end_makes_the_next_revision(settled):
    before = settled.state
    settled.wait(5000)
    settled.do(ruling(settled, "adjusted", (0, -8, 0, 0), deal=6))
    after = settled.state
    assert amount_changes(before, after) == (32, -32, 0, 0)
    assert (after.settled.revision, after.settled.contestable_until) == (2, before.settled.contestable_until)
    assert (after.scores[5], after.played[5].scored.scores) == ((0, -8, 0, 0), (-8, 0, 0, 0))


def test_the_latest_adjustment_of_a_deal_wins(settled):
    settled.do(ruling(settled, "adjusted", (0, -8, 0, 0), deal=6))
    settled.do(ruling(settled, "adjusted", (-8, 0, 0, 0), deal=6))
    assert (settled.state.settled.revision, settled.state.settled.amounts) == (3, (56, -48, -20, 12))


def test_a_dismissal_changes_nothing(settled):
    before = settled.state.settled
    assert len(settled.do(ruling(settled, "dismissed"))) == 1
    assert (settled.state.settled, settled.state.open_disputes) == (before, 0)


def test_an_adjustment_during_play_counts_in_the_first_settlement(in_deal_2):
    in_deal_2.do(ruling(in_deal_2, "adjusted", (100, 0, 0, -100)))
    state = in_deal_2.play().state
    assert (state.settled.revision, state.scores[0]) == (1, (100, 0, 0, -100))
    assert state.settled.totals[0] == 100 + sum(played.scored.scores[0] for played in state.played[1:])


def test_the_window_closes_for_seats_and_never_for_arbiters(settled):
    settled.wait(3 * 86_400_000)
    settled.do(dispute("a"))
    settled.wait(1)
    assert refusal(settled, dispute("b")) == "window_closed"
    assert settled.do(dispute())[0].dispute == f"{settled.state.id}-2"


def test_a_seat_has_one_open_dispute_of_a_deal(settled):
    [first] = settled.do(dispute("a"))
    assert refusal(settled, dispute("a")) == "already_open"
    settled.do(dispute("b"))
    settled.do(dispute("a", deal=2))
    settled.do(Rule(first.dispute, "arbiter", "dismissed", None, ""))
    settled.do(dispute("a"))
    assert settled.state.open_disputes == 3


def test_only_an_arbiter_disputes_the_deal_in_play_and_nobody_a_later_one(in_deal_2):
    assert refusal(in_deal_2, dispute("a", deal=2)) == "not_scored"
    assert refusal(in_deal_2, dispute(deal=3)) == "not_scored"
    assert refusal(in_deal_2, ruling(in_deal_2, "adjusted", (0, 0, 0, 0), deal=2)) == "not_scored"


def test_a_disputed_turn_lies_in_its_deal(in_deal_2):
    assert in_deal_2.do(dispute(turn=32))[0].turn == 32
    assert refusal(in_deal_2, dispute(turn=33)) == "turn_not_in_deal"
    assert refusal(in_deal_2, dispute(deal=2, turn=32)) == "turn_not_in_deal"


@pytest.mark.parametrize(
    ("outcome", "scores"), [("adjusted", None), ("adjusted", (0, 0, 0, -101)), ("void", (0, 0, 0, 0))]
)
def test_only_an_adjustment_takes_scores_and_within_the_limit(in_deal_2, outcome, scores):
    assert refusal(in_deal_2, ruling(in_deal_2, outcome, scores)) == "bad_scores"


def test_a_dispute_is_ruled_on_once_and_not_by_a_seat(in_deal_2):
    dismissal = ruling(in_deal_2, "dismissed")
    assert refusal(in_deal_2, Rule(dismissal.dispute, "a", "void", None, "")) == "not_an_arbiter"
    in_deal_2.do(dismissal)
    assert refusal(in_deal_2, dismissal) == "already_ruled"


def test_a_void_in_play_opens_that_deal_and_ends_the_partija(in_deal_2):
    before = in_deal_2.state
    voided = in_deal_2.do(ruling(in_deal_2, "void"))[-1]
    assert voided == PartijaVoided(2, before.secret.seeds[2], before.deal.pack)
    assert [in_deal_2.state.is_revealed(deal) for deal in (1, 2, 3)] == [True, True, False]
    assert refusal(in_deal_2, MakeMove(40, before.deal.to_move, Pass())) == "not_playing"


def test_after_a_void_the_money_is_undone_and_disputes_can_only_be_dismissed(settled):
    before, adjustment = settled.state, ruling(settled, "adjusted", (0, 0, 0, 0))
    settled.do(ruling(settled, "void"))
    assert (settled.state.settled, amount_changes(before, settled.state)) == (None, (-56, 48, 20, -12))
    assert refusal(settled, adjustment) == refusal(settled, dispute()) == "already_void"
    settled.do(Rule(adjustment.dispute, "arbiter", "dismissed", None, ""))
    assert settled.state.open_disputes == 0


def test_one_seat_cannot_use_up_the_room_for_remarks_or_disputes(in_deal_2):
    player = in_deal_2.state.players[0]
    for _ in range(10):
        [opened] = in_deal_2.do(dispute(by=player))
        in_deal_2.do(AddRemark(opened.dispute, 0, "one"))
        in_deal_2.do(AddRemark(opened.dispute, 0, "two"))
        in_deal_2.do(WithdrawDispute(opened.dispute))
    [opened] = in_deal_2.do(dispute(by=player))
    assert refusal(in_deal_2, AddRemark(opened.dispute, 0, "more")) == "too_many"
    assert refusal(in_deal_2, WithdrawDispute(opened.dispute)) == "too_many"
    assert refusal(in_deal_2, WithdrawRemark(opened.dispute, 0)) == "no_such_remark"
    [answer] = in_deal_2.do(AddRemark(opened.dispute, 1, "an answer"))
    assert (answer.remark, in_deal_2.state.open_disputes) == (1, 1)
