"""What the simulated people do: play for stakes, go away, vote to end, dispute, rule and pay."""

import math
import time
from contextlib import closing
from dataclasses import dataclass
from random import Random

from tests.system.chaos.client import Client, Subscriber

THINK_S = 0.03
PAYS_EVERY_S = 0.2
DISPUTES_A_MOVE = 0.008
DAWDLES = 0.01
LEAVINGS_A_MOVE = 0.03
# The share of partijas that stop early, at a turn below ENDS_BY_TURN.
ENDS_EARLY = 0.4
ENDS_BY_TURN = 150
CATCH_UP_S = 90


@dataclass
class Members:
    players: list
    arbiter: object
    auditor: object
    admin: object
    nobody: object

    @staticmethod
    def enrol(server, evidence):
        """Few players, so that partijas which settle at once share some."""
        players = [server.player(f"Player {number}") for number in range(9)]
        staff = [server.staff("arbiter"), server.staff("auditor")]
        evidence.credentials |= {caller.token for caller in players + staff}
        return Members(players, *staff, server.admin, server.anonymous)


class Role:
    """A thread's work: one round after another, until the club closes and there is enough to judge."""

    fewest_rounds = 1

    def __init__(self, club, members, seed):
        self.club, self.members, self.random = club, members, Random(seed)
        self.client = Client(club, self.random)

    def run(self):
        with closing(self.client):
            rounds = 0
            while rounds < self.fewest_rounds or not self.club.closing.is_set():
                rounds += self.round()

    def text(self):
        """Unique, so that the judge can tell a second copy from a second command."""
        return f"said-in-confidence-{self.random.getrandbits(64):x}"


def _present(view, players):
    return [seat for seat in range(len(players)) if seat not in view["away"]]


class Table(Role):
    def round(self):
        """A partija, which counts if it was settled with a deal scored."""
        random, members = self.random, self.members
        players = random.sample(members.players, 2 if random.random() < 0.15 else 4)
        terms = {"visibility": random.choice(["public", "private"])}
        if len(players) == 4:
            terms["stake"] = {"per_point": random.randint(1, 50), "currency": random.choice(["EUR", "JPY"])}
        if random.random() < 0.3:
            terms["clock"] = {"move_s": 1, "reserve_s": 0}
        opened = self.client.command(players[0], "/v1/partijas", terms, keyed=True)
        partija, path = opened["id"], f"/v1/partijas/{opened['id']}"
        onlooker = members.nobody if terms["visibility"] == "public" else members.admin
        subscribers = [self._subscribe(onlooker, partija), self._subscribe(players[0], partija)]
        for player in players:
            self.client.command(player, f"{path}/seats", {"invite": opened["invite"], "entropy": player.id})
        subscribers.append(self._subscribe(players[-1], partija))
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

    def _subscribe(self, caller, partija):
        return Subscriber(self.club, caller, partija, Random(self.random.getrandbits(32)))

    def _play(self, partija, players):
        random, view = self.random, self.client.view(players[0], partija)
        ends_at = random.randrange(ENDS_BY_TURN) if random.random() < ENDS_EARLY else math.inf
        while view["status"] == "playing":
            if view["turn"] >= ends_at or random.random() < LEAVINGS_A_MOVE:
                self._come_or_go(view, players, to_end=view["turn"] >= ends_at)
                view = self.client.view(players[0], partija)
                continue
            mover = players[view["to_move"]] if view["to_move"] in _present(view, players) else None
            if mover is None or not view["legal_moves"]:
                self.club.pause(0 if mover else THINK_S)
                view = self.client.view(mover or players[0], partija)
                continue
            if not self.club.closing.is_set():
                # A dawdler's move races the clock's.
                dawdles = view["clock"] and view["clock"]["move_s"] == 1 and random.random() < DAWDLES
                self.club.pause(random.uniform(0.95, 1.25) if dawdles else THINK_S)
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
        """One player asks for it, and then thinks better of it."""
        player = self.random.choice(players)
        table = self.client.command(player, f"{path}/rematch", {"entropy": player.id})
        if table:
            self.client.command(player, f"/v1/partijas/{table['id']}", method="DELETE")

    def _dispute(self, view, players, voids):
        random = self.random
        body = {"deal": random.randint(1, len(view["scores"])), "reason": self.text()}
        path = f"/v1/partijas/{view['id']}/disputes"
        dispute = self.client.command(random.choice(players), path, body, keyed=True)
        if dispute is None or random.random() < 0.1:
            return
        [outcome] = random.choices(["void", "dismissed", "adjusted"], [voids, 0.3, 0.7 - voids])
        ruling = {"outcome": outcome, "reason": self.text()}
        if outcome == "adjusted":
            ruling["scores"] = [random.randint(-20, 20) for _ in range(4)]
        self.client.command(self.members.arbiter, f"/v1/disputes/{dispute['id']}/ruling", ruling, keyed=True)

    def _see_out(self, subscribers, last_seq):
        """The judge finds what they have not got by then."""
        give_up = time.monotonic() + CATCH_UP_S
        while any(each.last_id < last_seq for each in subscribers) and time.monotonic() < give_up:
            self.club.pause(0.05)
        for subscriber in subscribers:
            subscriber.end()


class Cashier(Role):
    fewest_rounds = 20

    def round(self):
        random, admin = self.random, self.members.admin
        payer, payee = random.sample(["house", *(player.id for player in self.members.players)], 2)
        body = {"from": payer, "to": payee, "amount": random.randint(1, 5000), "reference": self.text()}
        body["currency"] = random.choice(["EUR", "JPY"])
        payment = self.client.command(admin, "/v1/payments", body, keyed=True)
        if payment and random.random() < 0.2:
            path = f"/v1/payments/{payment['id']}/reversal"
            self.client.command(admin, path, {"reason": self.text()}, keyed=True)
        self.club.pause(PAYS_EVERY_S)
        return True


class Browser(Role):
    """Opens tables that nobody comes to, and cancels them."""

    def round(self):
        player = self.random.choice(self.members.players)
        opened = self.client.command(player, "/v1/partijas", keyed=True)
        self.client.command(player, f"/v1/partijas/{opened['id']}", method="DELETE")
        self.club.pause(2 * PAYS_EVERY_S)
        return True
