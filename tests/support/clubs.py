"""A club with members, made through the API."""

from tests.support.api import EURO_CENT, Caller, Partija, example_partija

# The scores of the worked example.
EXAMPLE_ROWS = [
    [-2, -3, -2, -1],
    [0, -6, -6, -4],
    [0, 0, -14, -2],
    [-2, -2, -2, -2],
    [0, -4, 0, -4],
    [-8, 0, 0, 0],
    [-3, -7, 0, -6],
    [-8, 0, 0, 0],
    [9, 6, 0, 9],
    [3, 6, 12, 3],
    [15, 0, 3, 6],
    [12, 0, 6, 6],
]


class Club:
    """Its `members` begin with the `owner`. `roles` go to members by name."""

    def __init__(self, server, names="ABCD", *, name="Kauno kingas", time_zone="Europe/Vilnius", **roles):
        self.server = server
        self.owner = server.player(names[0])
        made = self.owner.post("/v1/clubs", {"name": name, "time_zone": time_zone, "currency": "EUR"})
        self.id, self.invite = made["id"], made["invite"]
        self.path = f"/v1/clubs/{self.id}"
        self.members = [self.owner, *(self.member(each, *roles.get(each, ())) for each in names[1:])]

    def member(self, name="Ona", *roles):
        player = self.server.player(name)
        player.post(f"{self.path}/members", {"invite": self.invite})
        if roles:
            self.owner.put(f"{self.path}/members/{player.id}", {"roles": roles})
        return player

    def guest(self, name="Svečias"):
        """Nobody has claimed the account, so it has no token."""
        return Caller(self.server, id=self.owner.post(f"{self.path}/members", {"name": name})["player"])

    def example(self, players=None, **terms):
        """The worked example at a cent a point, which comes to 56, -48, -20 and 12. It is in no standings."""
        return example_partija(self.server, players or self.members[:4], club=self.id, **terms)

    def played(self, players=None, seed=0, **terms):
        """A whole shuffled partija at a cent a point."""
        terms = {"club": self.id, "stake": EURO_CENT} | terms
        return Partija(self.server, players or self.members[:4], **terms).seed_play(seed=seed)

    def sheet_body(self, **more):
        """The worked example on paper, at a cent a point."""
        body = {
            "players": [member.id for member in self.members[:4]],
            "per_point": 1,
            "played_on": "2026-01-05",
            "insist": True,
        }
        return body | ({} if "totals" in more else {"scores": EXAMPLE_ROWS}) | more

    def sheet(self, *, confirmed=True, **more):
        """Entered by the owner. Gives its path."""
        path = "/v1/sheets/" + self.owner.post(f"{self.path}/sheets", self.sheet_body(**more))["id"]
        for member in self.members[1:4] if confirmed else ():
            member.post(f"{path}/confirmations")
        return path

    def pay(self, payer, payee, amount, **more):
        accounts = {"from": getattr(payer, "id", payer), "to": getattr(payee, "id", payee)}
        return self.owner.post(
            "/v1/payments", accounts | {"amount": amount, "currency": "EUR", "club": self.id} | more
        )

    def balances(self, **query):
        self.server.caught_up()
        found = self.owner.items("/v1/ledger/balances", club=self.id, **query)
        return {balance["account"]: balance["amount"] for balance in found}
