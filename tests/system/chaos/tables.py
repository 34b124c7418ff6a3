"""What goes on at a table: play for stakes, going away, breaks, votes to end, disputes and rematches."""

import math
import time
from random import Random

from tests.system.chaos.followers import SocketFollower, StreamFollower
from tests.system.chaos.members import Role

THINK_S = 0.06
IN_A_CLUB = 0.4
DISPUTES_A_MOVE = 0.008
DAWDLES = 0.01
LEAVINGS_A_MOVE = 0.03
# The share of partijas in which everybody takes a break, once each seat has moved.
PAUSES = 0.7
PAUSES_AT = range(10, 60)
# The share of partijas that stop early, at a turn below ENDS_BY_TURN.
ENDS_EARLY = 0.4
ENDS_BY_TURN = 150
SEE_OUT_S = 90
TERMS = ("rules", "stake", "clock", "dispute_window_s", "shuffle")


def _present(view, players):
    return [seat for seat in range(len(players)) if seat not in view["away"]]


def _signed(player, view, /, **act):
    return player.signed(view, **act) if view["stake"] else {}


class Table(Role):
    def round(self):
        """A partija, which counts if it was settled for a stake, with a deal scored."""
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
        # A restore may cancel the table meanwhile.
        if all(self._sit(player, opened) for player in players):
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
        self.client.close()
        return settled and bool(view["stake"])

    def _sit(self, player, opened):
        act = {"player": player.id, "entropy": player.id, "terms": {name: opened[name] for name in TERMS}}
        body = {"invite": opened["invite"], "entropy": player.id} | _signed(
            player, opened, type="take_seat", **act
        )
        return self.client.command(player, f"/v1/partijas/{opened['id']}/seats", body)

    def _follow(self, follower, caller, partija):
        return follower(self.crowd, caller, partija, Random(self.random.getrandbits(32)))

    def _play(self, partija, players):
        random, view = self.random, self.client.view(players[0], partija)
        ends_at = random.randrange(ENDS_BY_TURN) if random.random() < ENDS_EARLY else math.inf
        pauses_at = random.choice(PAUSES_AT) if random.random() < PAUSES else math.inf
        if not self.rounds:
            # Even the shortest run has a vote and a break.
            pauses_at, ends_at = PAUSES_AT.start, max(ends_at, PAUSES_AT.stop)
        while view["status"] == "playing":
            if view["resumes_at"]:
                self._end_the_pause(view, players)
                view = self.client.view(players[0], partija)
                continue
            if view["turn"] >= pauses_at:
                self._vote_and_think_better(view, players)
                for seat in _present(view, players):
                    self.client.command(
                        players[seat], f"/v1/partijas/{partija}/seats/{seat}/away", method="PUT"
                    )
                self.rest(random.uniform(0, 1.5))
                view, pauses_at = self.client.view(players[0], partija), math.inf
                continue
            if view["turn"] >= ends_at or not _present(view, players) or random.random() < LEAVINGS_A_MOVE:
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
            body |= _signed(mover, view, type="move", seat=view["to_move"], **body)
            moved = self.client.command(mover, f"/v1/partijas/{partija}/moves", body)
            if view["scores"] and random.random() < DISPUTES_A_MOVE:
                self._dispute(view, players, voids=0.04)
                moved = None
            view = moved["view"] if moved else self.client.view(mover, partija)
        return view

    def _vote_and_think_better(self, view, players):
        path = f"/v1/partijas/{view['id']}/ending"
        for seat in [it for it in _present(view, players) if it not in view["votes"]][:1]:
            self.client.command(players[seat], path, _signed(players[seat], view, type="vote", seat=seat))
            self.client.command(players[seat], path, method="DELETE")

    def _end_the_pause(self, view, players):
        """The first one back tries to end the partija alone. The notice is long, so the others come back."""
        path, present = f"/v1/partijas/{view['id']}", _present(view, players)
        if len(present) == 1:
            vote = _signed(players[present[0]], view, type="vote", seat=present[0])
            self.client.overstep(players[present[0]], f"{path}/ending", vote, deserves="paused")
            self.rest(self.random.uniform(0, 1.5))
        seat = self.random.choice(view["away"])
        self.client.command(players[seat], f"{path}/seats/{seat}/away", method="DELETE")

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
        vote = _signed(players[seat], view, type="vote", seat=seat) if method == "POST" else None
        self.client.command(players[seat], f"{path}/{route}", vote, method=method)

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
