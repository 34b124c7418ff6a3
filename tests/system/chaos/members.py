"""The simulated people, and what they do outside tables and clubs: rule, pay, and watch the books."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from nacl.signing import SigningKey

from tests.support.api import Caller
from tests.system.chaos.client import Client
from tests.system.chaos.devices import Device
from tests.system.chaos.evidence import Head, Proof

PAYS_EVERY_S = 0.5
# The owner, and so many of the nine players, have a device key.
SIGNERS = 5


class Club(NamedTuple):
    id: str
    currency: str
    founded_by: datetime


def found_club(client, owner, members, currency):
    body = {"name": "Club", "time_zone": "Europe/Vilnius", "currency": currency}
    club = client.command(owner, "/v1/clubs", body, keyed=True)
    for member in members:
        client.command(member, f"/v1/clubs/{club['id']}/members", {"invite": club["invite"]})
    return Club(club["id"], currency, datetime.now(UTC))


@dataclass
class Members:
    """All the players are in both `clubs`. Their `owner` never plays, and so may rule on anything."""

    players: list
    owner: object
    clubs: list
    arbiter: object
    auditor: object
    admin: object
    nobody: object

    @staticmethod
    def enrol(server, crowd):
        """Few players, so that partijas which settle at once share some. All are the frontend's."""
        made = [crowd.frontend.post("/v1/players", {"name": f"Player {number}"}) for number in range(10)]
        devices = [Device(player["id"], player["token"]) for player in made]
        for place, device in enumerate(devices[: 1 + SIGNERS]):
            devices[place] = device = device._replace(key=SigningKey.generate())
            Caller(server, device.token).put("/v1/me/key", {"key": device.public_key})
            crowd.evidence.device_keys[device.id] = device.public_key
        keys = {"arbiter": server.staff("arbiter"), "auditor": server.staff("auditor"), "admin": server.admin}
        crowd.evidence.staff = {key.id: role for role, key in keys.items()}
        (owner, *players), staff = devices, [Device(key.id, key.token) for key in keys.values()]
        crowd.evidence.credentials |= {caller.token for caller in [crowd.frontend, *devices, *staff]}
        with closing(Client(crowd, Random(0))) as client:
            clubs = [found_club(client, owner, players, currency) for currency in ("EUR", "JPY")]
            client.command(
                owner, f"/v1/clubs/{clubs[1].id}/settings", {"settles_with": "house"}, method="PUT"
            )
        return Members(players, owner, clubs, *staff, Device(None, None))

    def player(self, account):
        """None for the house."""
        return next((player for player in self.players if player.id == account), None)


class Role:
    """A thread's work: one round after another, until the run closes and there is enough to judge."""

    fewest_rounds = 1

    def __init__(self, crowd, members, seed):
        self.crowd, self.members, self.random = crowd, members, Random(seed)
        self.client, self.rounds = Client(crowd, self.random), 0

    def run(self):
        with closing(self.client):
            while self.rounds < self.fewest_rounds or not self.crowd.closing.is_set():
                self.rounds += self.round()

    def rest(self, seconds):
        self.crowd.pause(0 if self.crowd.closing.is_set() else seconds)

    def text(self):
        """Unique, so that the judge can tell a second copy from a second command."""
        return f"said-in-confidence-{self.random.getrandbits(64):x}"

    def rule(self, dispute, arbiter, voids):
        random = self.random
        [outcome] = random.choices(["void", "dismissed", "adjusted"], [voids, 0.3, 0.7 - voids])
        ruling = {"outcome": outcome, "reason": self.text()}
        if outcome == "adjusted":
            ruling["scores"] = [random.randint(-20, 20) for _ in range(4)]
        self.client.command(arbiter, f"/v1/disputes/{dispute['id']}/ruling", ruling, keyed=True)

    def pay(self, recorder, **book):
        payer, payee = self.random.sample(["house", *(player.id for player in self.members.players)], 2)
        body = {"from": payer, "to": payee, "amount": self.random.randint(1, 5000), "reference": self.text()}
        self.follow_up(recorder, self.client.command(recorder, "/v1/payments", body | book, keyed=True))

    def follow_up(self, treasurer, payment):
        """The payee may confirm it, and it may be reversed. The payer restores what the payee had confirmed."""
        random, client, path = self.random, self.client, f"/v1/payments/{payment['id']}"
        payer, payee = self.members.player(payment["from"]), self.members.player(payment["to"])
        is_confirmed = payment["confirmed_at"] is not None
        if payee and not is_confirmed and random.random() < 0.5:
            if payee.key and random.random() < 0.2:
                client.overstep(payee.stolen(), f"{path}/confirmation", deserves="signature_needed")
            money = {name: payment[name] for name in ("from", "to", "amount", "currency")}
            client.command(
                payee, f"{path}/confirmation", payee.signed(payment, type="confirm_payment", **money)
            )
            is_confirmed = True
        if random.random() < 0.25:
            reason = {"reason": self.text()}
            if payee and is_confirmed:
                client.overstep(payee, f"{path}/reversal", reason, deserves="forbidden")
            undoer = payee if payee and not is_confirmed else treasurer
            client.command(undoer, f"{path}/reversal", reason, keyed=True)
            if payer and is_confirmed:
                client.command(payer, f"{path}/restoration", keyed=True)


class Cashier(Role):
    fewest_rounds = 60

    def round(self):
        self.pay(self.members.admin, currency=self.random.choice(["EUR", "JPY"]))
        self.rest(PAYS_EVERY_S)
        return True


class Browser(Role):
    """Opens tables that nobody comes to, and cancels them."""

    def round(self):
        player = self.random.choice(self.members.players)
        opened = self.client.command(player, "/v1/partijas", keyed=True)
        self.client.command(player, f"/v1/partijas/{opened['id']}", method="DELETE")
        self.rest(3 * PAYS_EVERY_S)
        return True


class Watcher(Role):
    """A member's device. It fetches each book's head, and the proofs that lead to it from the last one."""

    fewest_rounds = 3

    def __init__(self, crowd, members, seed):
        super().__init__(crowd, members, seed)
        self._sizes = dict.fromkeys([None, *(club.id for club in members.clubs)], 0)

    def round(self):
        evidence, player = self.crowd.evidence, self.random.choice(self.members.players)
        for club, earlier in self._sizes.items():
            book = f"club={club}" if club else ""
            note = self.client.read(player, f"/v1/ledger/tree?{book}")["text"]
            evidence.heads.append(Head(club, note))
            self._sizes[club] = size = int(note.split("\n")[1])
            if 0 < earlier < size:
                entry = self.random.randint(1, size)
                for kind, name, number in (("consistency", "from", earlier), ("inclusion", "number", entry)):
                    proof = self.client.read(
                        player, f"/v1/ledger/tree/{kind}?{name}={number}&size={size}&{book}"
                    )
                    evidence.proofs.append(Proof(club, kind, number, size, proof["hashes"]))
            self.rest(PAYS_EVERY_S)
        return True
