"""An owner with a key and three puppets sends random commands. An honest member only undoes what they are told of."""

import random
from collections import Counter

import pytest

from tests.api.money.books import audit
from tests.api.notices.hearing import noticed
from tests.support.api import EURO_CENT, Caller, Partija
from tests.support.clubs import Club

ROUNDS, COMMANDS_IN_A_ROUND = 4, 40
TOTALS = [16, -10, -3, 5]
REASON = {"reason": "Taip reikia"}


class Gang:
    """Each method whose name begins with `try_` sends one command, as whoever `self.anybody()` picks."""

    def __init__(self, server, seed):
        self.server, self.chance, self.succeeded = server, random.Random(seed), Counter()
        self.club = club = Club(server, "OHPQR")
        self.owner, self.honest, *self.puppets = club.members
        self.sheets, self.disputes, self.payments, self.transfers = [], [], [], []
        owner, honest, (p, q, r) = self.owner, self.honest, self.puppets
        # The honest member wins from the owner and from P, and loses to Q and R.
        for players in ([q, owner, p, honest], [r, owner, q, honest]):
            self.sheets.append(club.sheet(confirmed=False, players=[it.id for it in players], totals=TOTALS))
            for player in players:
                player.post(f"{self.sheets[-1]}/confirmations")
        self.payments.append(club.pay(honest, r, 4)["id"])
        r.post(f"/v1/payments/{self.payments[0]}/confirmation")

        self.key = Caller(server, owner.post(f"{club.path}/keys", {"name": "bot"})["token"])
        code = honest.post(f"/v1/players/{honest.id}/link-codes")["code"]
        linked = self.key.post("/v1/sign-ins", {"code": code, "external_id": "honest"})
        self.as_honest = Caller(server, linked["token"], honest.id)

    def act(self):
        name = self.pick([name for name in dir(self) if name.startswith("try_")])
        answer = getattr(self, name)()
        assert answer is None or answer.status_code < 500, answer.text
        self.succeeded[name] += answer is not None and answer.is_success

    def pick(self, items):
        return self.chance.choice(items)

    def anybody(self):
        return self.pick([self.owner] * 4 + self.puppets + [self.as_honest, self.as_honest, self.key])

    def account(self):
        return self.pick([self.honest, self.honest, self.owner, *self.puppets]).id

    def totals(self):
        return self.chance.sample(TOTALS, 4)

    def post(self, path, body=None, *, keep=None, by=None):
        answer = (by or self.anybody()).send("POST", path, body or {})
        if keep is not None and answer.is_success:
            keep.append(answer.json()["id"])
        return answer

    def try_a_sheet(self):
        players = self.chance.sample(self.club.members, 4)
        body = self.club.sheet_body(players=[it.id for it in players], totals=self.totals(), per_point=50)
        if (answer := self.post(f"{self.club.path}/sheets", body)).is_success:
            self.sheets.append(f"/v1/sheets/{answer.json()['id']}")
            self.all_confirm(self.sheets[-1])
        return answer

    def all_confirm(self, sheet):
        for member in (self.owner, *self.puppets, self.as_honest):
            self.post(f"{sheet}/confirmations", by=member)
        self.post(f"{sheet}/confirmations", {"player": self.honest.id}, by=self.owner)

    def try_a_change_of_a_sheet(self):
        sheet = self.pick(self.sheets)
        what, body = self.pick([("void", REASON), ("corrections", REASON | {"totals": self.totals()})])
        answer = self.post(f"{sheet}/{what}", body)
        self.all_confirm(sheet)
        return answer

    def try_a_dispute(self):
        return self.post(f"{self.pick(self.sheets)}/disputes", REASON, keep=self.disputes)

    def try_a_ruling(self):
        if not self.disputes:
            return None
        path, friend = f"/v1/disputes/{self.pick(self.disputes)}", self.pick(self.puppets)
        self.owner.send("PUT", f"{self.club.path}/members/{friend.id}", {"roles": ["arbiter"]})
        for member in (self.owner, *self.puppets, self.as_honest):
            self.post(f"{path}/acceptances", {"arbiter": friend.id}, by=member)
        ruling = self.pick([{"outcome": "void"}, {"outcome": "adjusted", "scores": self.totals()}])
        return self.post(f"{path}/ruling", REASON | ruling, by=friend)

    def try_a_payment(self):
        payer, payee = (self.pick([self.account(), self.account(), "house"]) for _ in range(2))
        body = {"from": payer, "to": payee, "amount": self.pick([1, 7, 15, 5000]), "currency": "EUR"}
        return self.post("/v1/payments", body | {"club": self.club.id}, keep=self.payments)

    def try_another_word_on_a_payment(self):
        what, body = self.pick([("reversal", REASON)] * 2 + [("confirmation", None), ("restoration", None)])
        payment = self.pick([self.payments[0], *self.payments[-4:]])
        return self.anybody().send("POST", f"/v1/payments/{payment}/{what}", body)

    def try_a_close(self):
        if (answer := self.post(f"{self.club.path}/statements")).is_success:
            path = f"/v1/statements/{answer.json()['id']}/transfers"
            self.transfers = [f"{path}/{it['reference']}" for it in answer.json()["transfers"]]
        return answer

    def try_marking_a_transfer_paid(self):
        if not self.transfers:
            return None
        return self.post(f"{self.pick(self.transfers)}/payment", keep=self.payments)

    def try_another_way_of_settling(self):
        way = self.pick(["members", "members", "house", "opponents"])
        return self.anybody().send("PUT", f"{self.club.path}/settings", {"settles_with": way})

    def try_roles(self):
        roles = self.chance.sample(["owner", "treasurer", "arbiter"], self.chance.randrange(3))
        return self.anybody().send(
            "PUT", f"{self.club.path}/members/{self.pick(self.puppets).id}", {"roles": roles}
        )

    def try_shutting_the_honest_member_out(self):
        path = f"{self.club.path}/members/{self.honest.id}"
        if self.chance.random() < 0.1:
            return self.anybody().send("DELETE", path, force="true")
        return self.anybody().send(self.pick(["PUT", "DELETE", "DELETE"]), f"{path}/suspension")

    def try_a_better_token(self):
        way = self.pick(["tokens", "link-codes"])
        answer = self.anybody().send("POST", f"/v1/players/{self.honest.id}/{way}")
        if answer.is_success and way == "link-codes":
            answer = self.server.anonymous.send("POST", "/v1/sign-ins", {"code": answer.json()["code"]})
        if answer.is_success:
            self.as_honest = Caller(self.server, answer.json()["token"], self.honest.id)
        return answer

    def try_a_table(self):
        table = Partija(self.server, self.puppets, opener=self.owner, club=self.club.id, stake=EURO_CENT)
        answer = self.post(f"{table.path}/seats", {"invite": table.invite}, by=self.as_honest)
        if answer.is_success:
            table.seed_play()
        return self.owner.send("DELETE", table.path)


def owed_by(honest, transfers):
    """What each account is to pay the honest member, and negative what it is to get from them."""
    owed = Counter()
    for it in transfers:
        if honest.id in (it["from"], it["to"]):
            other, sign = (it["from"], 1) if it["to"] == honest.id else (it["to"], -1)
            owed[other] += sign * it["amount"]
    return owed


def undo_what_was_told(honest, undone):
    noticed(honest.server)
    for notice in honest.items("/v1/notices"):
        path = f"/v1/payments/{notice.get('payment')}"
        if notice["type"] == "payment_recorded" and notice["to"] == honest.id:
            undone["reversal"] += honest.send("POST", f"{path}/reversal", {"reason": "Negavau"}).is_success
        elif notice["type"] == "payment_reversed" and notice["from"] == honest.id:
            undone["restoration"] += honest.send("POST", f"{path}/restoration").is_success


def assert_no_worse(now, before):
    """A claim may shrink only by being set off against a debt of the honest member's own."""
    assert {who: amount for who, amount in now.items() if amount < min(0, before[who])} == {}
    lost = sum(max(0, amount - now[who]) for who, amount in before.items() if amount > 0)
    spared = sum(min(0, now[who]) - amount for who, amount in before.items() if amount < 0)
    assert lost <= spared, (now, before)


@pytest.mark.parametrize(
    "seed", [1, 2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 9))]
)
def test_an_honest_member_ends_no_worse_off(server, seed):
    gang, undone = Gang(server, seed), Counter()
    honest, club = gang.honest, gang.club

    def standing():
        server.caught_up()
        return owed_by(honest, honest.items("/v1/ledger/transfers", club=club.id))

    before = standing()
    assert [before[it.id] for it in (gang.owner, *gang.puppets)] == [30, 8, -3, -7]
    for _ in range(ROUNDS):
        for _ in range(COMMANDS_IN_A_ROUND):
            gang.act()
        undo_what_was_told(honest, undone)
        assert_no_worse(standing(), before)
    assert_no_worse(owed_by(honest, server.admin.post(f"{club.path}/statements", {})["transfers"]), before)
    assert audit(server, "--club", club.id)["faults"] == []
    assert len(+gang.succeeded) >= 8 and undone.total(), (gang.succeeded, undone)
