import pytest
from msgspec.structs import replace

from kingas_domain.aggregate import Decision
from kingas_domain.partija.events import TrumpFixed
from kingas_domain.partija.evolve import evolve
from kingas_domain.partija.play import start_deal
from kingas_domain.settlement.results import Transfer
from kingas_domain.terms import Rules, Stake
from tests.support.cases import DEAL_CASES, EXAMPLE
from tests.support.offline import OfflinePartija, example_partija, move_of


def at_the_start_of(case):
    rules = Rules(last_trick_penalty=case["last_trick_penalty"])
    partija = OfflinePartija(packs=[case["pack"].split()] * 12, rules=rules)
    decision = Decision(evolve, replace(partija.state, deal=None), partija.head.seq, partija.at)
    start_deal(decision, case["deal"], case["dealer"])
    partija.state = decision.state
    return partija


@pytest.mark.parametrize("case", DEAL_CASES, ids=lambda case: f"{case['deal']}: {case['name']}")
def test_a_deal_goes_as_its_case_says(case):
    partija, events = at_the_start_of(case), []
    for word, seat, legal in zip(case["moves"].split(), case["seats"], case["legal"], strict=True):
        view = partija.view(seat)
        assert (view.to_move, view.scores) == (seat, ())
        assert sorted(map(repr, view.legal_moves)) == sorted(repr(move_of(word)) for word in legal.split())
        events += partija.move(word)
    fixed = [(event.trump, list(event.turned)) for event in events if isinstance(event, TrumpFixed)]
    assert fixed == ([(case["trump"], case["turned"])] if case["trump"] else [])
    assert partija.state.scores == (tuple(case["scores"]),)


def test_the_example_partija_settles_as_the_rules_show():
    view = example_partija(stake=Stake(1, "EUR")).view(None)
    assert [list(row) for row in view.scores] == [deal["scores"] for deal in EXAMPLE["deals"]]
    table = view.settlement
    assert (table.totals, table.winners, table.losers) == ((16, -10, -3, 5), (0,), (1,))
    assert table.differences == ((0, 26, 19, 11), (-26, 0, -7, -15), (-19, 7, 0, -8), (-11, 15, 8, 0))
    assert table.results == table.amounts == (56, -48, -20, 12)
    assert table.transfers == (Transfer(1, 0, 48), Transfer(2, 0, 8), Transfer(2, 3, 12))
