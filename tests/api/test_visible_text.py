import pytest

from tests.support.api import Partija, refusal


@pytest.mark.parametrize("text", ["\u200b", "\u3164", "\u2800 \u0301"], ids=ascii)
def test_a_name_or_a_reason_that_shows_as_nothing_is_refused(server, text):
    partija = Partija(server)
    payment = {"from": partija.players[0].id, "to": "house", "amount": 1, "currency": "EUR"}
    dispute = server.admin.post(f"{partija.path}/disputes", {"deal": 1, "reason": "Look"})
    for path, body in {
        "/v1/players": {"name": text},
        "/v1/keys": {"role": "auditor", "name": text},
        f"{partija.path}/disputes": {"deal": 1, "reason": text},
        f"/v1/disputes/{dispute['id']}/ruling": {"outcome": "dismissed", "reason": text},
        "/v1/payments": payment | {"reference": text},
        f"/v1/payments/{server.admin.post('/v1/payments', payment)['id']}/reversal": {"reason": text},
    }.items():
        response = server.admin.send("POST", path, body)
        assert refusal(response)[0] == 400
        assert "show as nothing" in response.json()["detail"]


@pytest.mark.parametrize("name", ["علی\u200cرضا", "ශ්\u200dරී", "👩\u200d💻"], ids=ascii)
def test_a_real_name_keeps_its_joiners(server, name):
    assert server.player(name).get("/v1/me")["name"] == name
