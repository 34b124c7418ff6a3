"""What the simulated people do: play for stakes, go away, vote to end, dispute, rule and pay."""

import math
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from tests.support.api import Caller
from tests.system.chaos.client import Client
from tests.system.chaos.followers import SocketFollower, StreamFollower

THINK_S = 0.06
PAYS_EVERY_S = 0.5
IN_A_CLUB = 0.4
DISPUTES_A_MOVE = 0.008
DAWDLES = 0.01
LEAVINGS_A_MOVE = 0.03
# The share of partijas that stop early, at a turn below ENDS_BY_TURN.
ENDS_EARLY = 0.4
ENDS_BY_TURN = 150
SEE_OUT_S = 90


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
        owner, *players = (Caller(server, player["token"], player["id"]) for player in made)
        staff = [server.staff("arbiter"), server.staff("auditor")]
        crowd.evidence.credentials |= {caller.token for caller in [owner, crowd.frontend, *players, *staff]}
        with closing(Client(crowd, Random(0))) as client:
            clubs = [found_club(client, owner, players, currency) for currency in ("EUR", "JPY")]
            client.command(
                owner, f"/v1/clubs/{clubs[1].id}/settings", {"settles_with": "house"}, method="PUT"
            )
        return Members(players, owner, clubs, *staff, server.admin, server.anonymous)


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
        self.perhaps_reverse(recorder, self.client.command(recorder, "/v1/payments", body | book, keyed=True))

    def perhaps_reverse(self, recorder, payment):
        if payment and self.random.random() < 0.2:
            path = f"/v1/payments/{payment['id']}/reversal"
            self.client.command(recorder, path, {"reason": self.text()}, keyed=True)


def _present(view, players):
    return [seat for seat in range(len(players)) if seat not in view["away"]]


class Table(Role):
    def round(self):
        """A partija, which counts if it was settled with a deal scored."""
        random, members = self.random, self.members
        players = random.sample(members.players, 2 if random.random() < 0.15 else 4)
        terms = {"visibility": random.choice(["public", "private"])}
        club = random.choice(members.clubs) if len(players) == 4 and random.random() < IN_A_CLUB else None
        if len(players) == 4:
            currency = club.currency if club else random.choice(["EUR", "JPY"])
            terms["stake"] = {"per_point": random.randint(1, 50), "currency": currency}
        if club:
            terms["club"] = club.id
        self._arbiter = members.owner if club else members.arbiter
        if random.random() < 0.3:
            terms["clock"] = {"move_s": 1, "reserve_s": 0}
        opened = self.client.command(players[0], "/v1/partijas", terms, keyed=True)
        partija, path = opened["id"], f"/v1/partijas/{opened['id']}"
        onlooker = members.nobody if terms["visibility"] == "public" and not club else members.admin
        subscribers = [self._follow(StreamFollower, caller, partija) for caller in (onlooker, players[0])]
        for player in players:
            self.client.command(player, f"{path}/seats", {"invite": opened["invite"], "entropy": player.id})
        subscribers.append(self._follow(SocketFollower, players[-1], partija))
        for _ in range(4 - len(players)):
            self.client.command(players[0], f"{path}/bots", keyed=True)
        view = self._play(partija, players)
        settled = view["status"] == "finished" and bool(view["scores"])
        for _ in range(random.randint(2, 4)):
            if settled and view["status"] == "finished":
                self._dispute(view, players, voids=0.1)
                view = self.client.view(players[0], partija)
        if view["status"] == "finished" and view["ended"]:
            self._rematch(path, players)
            view = self.client.view(players[0], partija)
        self._see_out(subscribers, view["seq"])
        return settled

    def _follow(self, follower, caller, partija):
        return follower(self.crowd, caller, partija, Random(self.random.getrandbits(32)))

    def _play(self, partija, players):
        random, view = self.random, self.client.view(players[0], partija)
        ends_at = random.randrange(ENDS_BY_TURN) if random.random() < ENDS_EARLY else math.inf
        while view["status"] == "playing":
            if view["resumes_at"]:
                # A run is shorter than the notice, so the others come back.
                seat = random.choice(view["away"])
                self.client.command(
                    players[seat], f"/v1/partijas/{partija}/seats/{seat}/away", method="DELETE"
                )
                view = self.client.view(players[0], partija)
                continue
            if view["turn"] >= ends_at or random.random() < LEAVINGS_A_MOVE:
                self._come_or_go(view, players, to_end=view["turn"] >= ends_at)
                view = self.client.view(players[0], partija)
                continue
            mover = players[view["to_move"]] if view["to_move"] in _present(view, players) else None
            if mover is None or not view["legal_moves"]:
                self.crowd.pause(0 if mover else THINK_S)
                view = self.client.view(mover or players[0], partija)
                continue
            if not self.crowd.closing.is_set():
                # A dawdler's move races the clock's.
                dawdles = view["clock"] and view["clock"]["move_s"] == 1 and random.random() < DAWDLES
                self.crowd.pause(random.uniform(0.95, 1.25) if dawdles else THINK_S)
            body = {"turn": view["turn"], "move": random.choice(view["legal_moves"])}
            moved = self.client.command(mover, f"/v1/partijas/{partija}/moves", body)
            if view["scores"] and random.random() < DISPUTES_A_MOVE:
                self._dispute(view, players, voids=0.04)
                moved = None
            view = moved["view"] if moved else self.client.view(mover, partija)
        return view

    def _come_or_go(self, view, players, to_end):
        """Somebody goes away, is marked away, comes back, votes or takes a vote back. Or the admin ends it."""
        random, path, present = self.random, f"/v1/partijas/{view['id']}", _present(view, players)
        seat = random.randrange(len(players))
        late = [mark["seat"] for mark in view["markable"] if view["clock"] and mark["seat"] != seat]
        if not present or (seat in view["away"] and not to_end):
            method, route = "DELETE", f"seats/{seat}/away"
        elif to_end and random.random() < 0.05:
            self.client.command(self.members.admin, f"{path}/ending")
            return
        elif seat in view["away"] or (to_end and seat in view["votes"]):
            return
        elif late:
            method, route = "PUT", f"seats/{late[0]}/away"
        elif random.random() < (0.2 if to_end else 0.5):
            method, route = "PUT", f"seats/{seat}/away"
        else:
            method, route = "DELETE" if seat in view["votes"] else "POST", "ending"
        self.client.command(players[seat], f"{path}/{route}", method=method)

    def _rematch(self, path, players):
        """One player asks for it, and then thinks better of it, unless a late copy could then open another."""
        player = self.random.choice(players)
        table = self.client.command(player, f"{path}/rematch", {"entropy": player.id})
        if table and not self.client.unsettled:
            self.client.command(player, f"/v1/partijas/{table['id']}", method="DELETE")

    def _dispute(self, view, players, voids):
        random = self.random
        body = {"deal": random.randint(1, len(view["scores"])), "reason": self.text()}
        path = f"/v1/partijas/{view['id']}/disputes"
        dispute = self.client.command(random.choice(players), path, body, keyed=True)
        if dispute and random.random() < 0.9:
            self.rule(dispute, self._arbiter, voids)

    def _see_out(self, subscribers, last_seq):
        """The judge finds what they have not got by then."""
        give_up = time.monotonic() + SEE_OUT_S
        while any(each.last_id < last_seq for each in subscribers) and time.monotonic() < give_up:
            self.crowd.pause(0.05)
        for subscriber in subscribers:
            subscriber.end()


class Cashier(Role):
    fewest_rounds = 20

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
