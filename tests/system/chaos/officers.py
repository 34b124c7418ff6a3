"""What goes on in the clubs besides play: members and seasons, paper sheets, payments and statements."""

from datetime import UTC, datetime, timedelta

from tests.support.clubs import EXAMPLE_ROWS
from tests.system.chaos.members import Role, found_club

PAUSE_S = 0.4
FOUNDS_EVERY = 20
# More than any node's clock is behind.
SURELY_PAST = timedelta(seconds=10)


class Secretary(Role):
    """It never asks for the same thing twice, so a request that arrives late cannot undo a later one."""

    def round(self):
        random, command, owner = self.random, self.client.command, self.members.owner
        if self.rounds % FOUNDS_EVERY == 0:
            founder, member = random.sample(self.members.players, 2)
            found_club(self.client, founder, [member], "EUR")
        path = f"/v1/clubs/{random.choice(self.members.clubs).id}"
        guest = command(owner, f"{path}/members", {"name": "Guest"}, keyed=True)
        season = {"name": "Winter", "since": "2026-01-01", "before": "2026-03-01"}
        season = command(owner, f"{path}/seasons", season, keyed=True)
        self.rest(PAUSE_S)
        command(owner, f"{path}/members/{guest['player']}", method="DELETE")
        command(owner, f"{path}/seasons/{season['id']}", method="DELETE")
        self.rest(3 * PAUSE_S)
        return True


def _rows(form, figures):
    return [figures] if form == "totals" else figures


def _signed(player, sheet, rows):
    agreed = {"player": player.id, "players": sheet["players"], "stake": sheet["stake"], "rows": rows}
    return player.signed(sheet, type="confirm_sheet", **agreed)


class Scorer(Role):
    """Enters a sheet and has it confirmed. In turn, it is then left, corrected, disputed or voided."""

    fewest_rounds = 5

    def round(self):
        random, command, owner = self.random, self.client.command, self.members.owner
        club, players = random.choice(self.members.clubs), random.sample(self.members.players, 4)
        form = random.choice(["scores", "totals"])
        body = {"players": [player.id for player in players], "played_on": "2026-01-05", "insist": True}
        body |= {"per_point": random.choice([None, *range(1, 10)]), form: self._figures(form)}
        sheet = command(random.choice([owner, *players]), f"/v1/clubs/{club.id}/sheets", body, keyed=True)
        path, figures = f"/v1/sheets/{sheet['id']}", self._figures(form, but=body[form])
        sheet = self._confirm(sheet, players, _rows(form, body[form]))
        match self.rounds % self.fewest_rounds:
            case 1 | 2 as turn:
                # The owner's word is binding, and a player's is a proposal.
                author = (owner, players[0])[turn - 1]
                self._amend(author, sheet, players, "corrections", {form: figures}, _rows(form, figures))
            case 3:
                dispute = command(
                    players[0], f"{path}/disputes", {"deal": 1, "reason": self.text()}, keyed=True
                )
                self.rule(dispute, owner, voids=0.2)
            case 4:
                self._amend(random.choice([owner, *players]), sheet, players, "void", {}, None)
        self.rest(2 * PAUSE_S)
        return True

    def _figures(self, form, but=None):
        rows = [self.random.sample(row, 4) for row in EXAMPLE_ROWS]
        figures = rows if form == "scores" else [sum(column) for column in zip(*rows, strict=True)]
        return self._figures(form, but) if figures == but else figures

    def _amend(self, author, sheet, players, route, body, rows):
        body |= {"reason": self.text()} | (_signed(author, sheet, rows) if author in players else {})
        amended = self.client.command(author, f"/v1/sheets/{sheet['id']}/{route}", body, keyed=True)
        self._confirm(amended, players, rows)

    def _confirm(self, sheet, players, rows):
        """Gives the sheet as it is then. All sign what they saw before any of them had confirmed."""
        path, latest = f"/v1/sheets/{sheet['id']}/confirmations", sheet
        for player in (player for player in players if player.id in sheet["awaited"]):
            body = {"player": player.id, "version": sheet["version"]} | _signed(player, sheet, rows)
            latest = self.client.command(player, path, body, keyed=self.random.random() < 0.5)
            self.rest(PAUSE_S / 4)
        return latest


class Treasurer(Role):
    """Closes a period and has its transfers paid, whole or in parts. Two of them race for the same clubs."""

    fewest_rounds = 3

    def round(self):
        random, owner, club = self.random, self.members.owner, self.random.choice(self.members.clubs)
        self.pay(owner, club=club.id, currency=club.currency)
        path = f"/v1/clubs/{club.id}/statements"
        before = datetime.now(UTC) - SURELY_PAST
        if random.random() < 0.3 and before > club.founded_by:
            body = {"before": before.isoformat(timespec="milliseconds")}
            statement = self.client.command(owner, path, body, keyed=True)
        else:
            # A node whose clock is behind the last closing refuses until it has got there.
            statement = self.client.command(owner, path, keyed=True, outwaits="already_closed")
        paid = [
            self._pay_transfer(club, statement, it)
            for it in (statement["transfers"] if statement else [])[:3]
        ]
        self.rest(4 * PAUSE_S)
        return any(paid)

    def _pay_transfer(self, club, statement, transfer):
        random, owner = self.random, self.members.owner
        self.rest(PAUSE_S)
        if random.random() < 0.3:
            row = {name: transfer[name] for name in ("from", "to", "amount", "reference")}
            row |= {"key": f"{random.getrandbits(128):032x}-0", "paid_on": "2026-01-05"}
            self.client.command(owner, f"/v1/clubs/{club.id}/bank-bookings", {"bookings": [row]})
            return False
        path = f"/v1/statements/{statement['id']}/transfers/{transfer['reference']}"
        payer, payee = self.members.player(transfer["from"]), self.members.player(transfer["to"])
        if payer and random.random() < 0.4:
            self.client.overstep(payer, f"{path}/payment", deserves="forbidden")
            self.client.command(payer, f"{path}/report")
        part = {"amount": random.randint(1, transfer["amount"])}
        paid = False
        for body in random.choice([[None], [part], [part, None]]):
            recorder = random.choice([owner, payee or owner])
            if payment := self.client.command(recorder, f"{path}/payment", body, keyed=True):
                self.follow_up(owner, payment)
                paid = True
        return paid
