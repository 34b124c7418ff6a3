import pytest
from playwright.sync_api import expect

from tests.support.api import example_partija
from tests.support.stalling import stalled

pytestmark = pytest.mark.slow


def test_the_auditor_and_the_player_are_warned_while_the_ledger_is_behind(visit, start_server):
    node = start_server(timeouts={"CATCH_UP_S": 0.05})
    player = example_partija(node).players[0]
    with stalled(node, "ledger"):
        node.admin.post("/v1/payments", {"from": player.id, "to": "house", "amount": 5, "currency": "EUR"})
        auditor = visit("/#/auditor", at=node, width=390)
        auditor.give_key(node.staff("auditor"))
        expect(auditor.page.locator("#behind")).to_contain_text("s behind")
        own = visit(f"/#/account/{player.id}", at=node, player=player, locale="lt", width=390)
        expect(own.page.locator("#behind")).to_contain_text("vėluoja")
    node.caught_up()
    own.open("/#/rules")
    expect(own.page.locator("#behind")).to_be_empty()
