"""Two clubs on one server go through two months, on phones and with no admin key.

Only the cards of the online partijas are played behind the pages' backs.
"""

import json
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.api.money.books import audit
from tests.api.statements.files import as_camt, as_csv
from tests.api.statements.months import IBAN
from tests.pages.test_clubs import fill, tab
from tests.pages.test_money import fits, upload
from tests.pages.test_sheets import write
from tests.support.api import Caller
from tests.support.clubs import EXAMPLE_ROWS
from tests.support.seeding import seed_random_play

pytestmark = pytest.mark.slow

ONA, JONAS, RUTA = "Ona Kazlauskaitė-Petrauskienė", "Jonas Augustinavičius", "Rūta Žemaitytė"
ZILVINAS, ALDONA, GUEST = "Žilvinas Šležas", "Aldona Girdžiūtė", "Senelis"


def euros(cents):
    return f"{'+' if cents > 0 else '−' if cents else ''}€{abs(cents) / 100:.2f}"


def winnings(names, totals, per_point):
    """Each player settles the difference of totals with each of the others."""
    return {name: (4 * total - sum(totals)) * per_point for name, total in zip(names, totals, strict=True)}


class Club:
    """What people do at a club's pages. `people` gives each one's browser by name."""

    def __init__(self, server, people, name, members, per_point):
        self.server, self.people, self.name, self.per_point = server, people, name, per_point
        self.owner = owner = people[members[0]]
        self.played, self.corrected = Counter(), Counter()
        owner.open("/#/clubs")
        self._introduce(members[0])
        fill(owner, {"The club’s name": name})
        owner.page.get_by_label("Time zone").select_option("Europe/Vilnius")
        owner.button("Found the club").click()
        invitation = owner.page.get_by_label("Whoever has this link can join").input_value()
        self.id = owner.page.url.split("/")[-2]
        tab(owner, "Settings")
        for option in ("Play for a stake", "Open to all members"):
            owner.page.get_by_label(option).first.check()
        fill(owner, {"A point is worth": f"0,{per_point:02}"})
        self.save_settings()
        for member in members[1:]:
            people[member].open(invitation)
            self._introduce(member)
            people[member].button("Join the club").click()
            expect(people[member].link("Open a table")).to_be_visible()

    def _introduce(self, name):
        if not self.people[name].kept("player"):
            fill(self.people[name], {"Your name": name})

    def save_settings(self):
        self.owner.button("Save the settings").click()
        self.owner.sees("The settings are saved")

    def caller(self, name):
        me = self.people[name].kept("player")
        return Caller(self.server, me["token"], me["id"])

    def go(self, name, where):
        """From the list of clubs to one of this club's tabs. Gives the browser."""
        self.server.caught_up()
        person = self.people[name].open("/#/clubs")
        person.link(self.name).click()
        tab(person, where)
        assert fits(person.settled())
        return person

    def appoint(self, owner, name, role):
        self.go(owner, "Members").button(f"Manage: {name}").click()
        self.owner.page.get_by_role("checkbox", name=role).check()
        self.owner.button("Save the roles").click()
        expect(self.owner.page.locator(".listing > li", has_text=name)).to_contain_text(role)

    def play_online(self, names):
        for name in names:
            person = self.go(name, "Tables")
            is_asked = not person.kept("unsecured")
            person.link("Open a table" if name == names[0] else "Go to the table").click()
            person.button("Open a table" if name == names[0] else "Sit down").click()
            if is_asked:
                person.button("Sit down without securing it").click()
            expect(person.page.locator(".felt").or_(person.button("Leave my seat"))).to_be_visible()
        partija = person.page.url.rpartition("/")[2]
        # Four pages that drew every card would take most of the test's time.
        for name in names:
            self.people[name].open("/#/")
        seed_random_play(self.server, partija)
        totals = self.caller(names[0]).get(f"/v1/partijas/{partija}")["totals"]
        self.played.update(winnings(names, totals, self.per_point))

    def enter_sheet(self, names, rows):
        """The first of them writes it. One row is the totals."""
        author = self.go(names[0], "Paper sheets")
        author.link("New sheet").click()
        for seat in (1, 2, 3):
            author.page.get_by_label(f"Player {seat + 1}").first.select_option(label=names[seat])
        author.page.get_by_label("Enter only the totals").set_checked(len(rows) == 1)
        for deal, row in enumerate(rows, start=1):
            write(author, deal, map(str, row))
        author.button("Enter the sheet").click()
        author.sees("Confirmed by 1 of 4")
        self.played.update(
            winnings(names, [sum(column) for column in zip(*rows, strict=True)], self.per_point)
        )

    def open_sheet(self, name):
        person = self.go(name, "Paper sheets")
        person.page.locator(".listing a").click()
        return person

    def confirm(self, name, guest=None):
        button = self.open_sheet(name).button(f"Confirm for them: {guest}" if guest else "Confirm")
        button.click()
        expect(button).to_have_count(0)

    def correct_sheet(self, name, deal, row):
        person = self.open_sheet(name)
        person.link("Correct the scores").click()
        write(person, deal, map(str, row))
        person.page.get_by_label("Reason").fill("The wrong column")
        person.button("Send the correction").click()
        expect(person.page.locator(".dossier")).to_contain_text("The wrong column")

    def close(self, treasurer, last_day):
        """The statement must show what has been played and corrected since the last. Gives its signed file."""
        person = self.go(treasurer, "Money")
        expect(person.page.get_by_label("Last day")).to_have_value(last_day)
        person.button("Close the period").click()
        person.button("Close and sign").click()
        expect(person.page.locator(".statement-balances")).to_be_visible()
        for name in {name for name, cents in (*self.played.items(), *self.corrected.items()) if cents}:
            figures = {"Play": self.played[name], "Closing": self.played[name] + self.corrected[name]}
            for label, cents in (
                figures | ({"Corrections": self.corrected[name]} if self.corrected else {})
            ).items():
                cell = person.page.locator(f".statement-balances tr:has-text({name!r}) [data-label={label}]")
                expect(cell).to_have_text(euros(cents))
        assert fits(person)
        self.played, self.corrected = Counter(), Counter()
        return json.loads(person.download("Save the signed file").read_text())

    def mark_paid(self, name, transfer):
        person = self.go(name, "Money")
        item = person.page.locator(f"[data-reference={transfer['reference']}]")
        item.get_by_role("button", name="Mark paid").click()
        person.button("The money has come").click()
        expect(item.locator(".state")).to_have_text("Paid")

    def book(self, treasurer, file, count):
        person = self.go(treasurer, "Money")
        person.link("Bank").click()
        upload(person, file)
        summaries = person.page.locator(".bank-preview summary")
        expect(summaries).to_have_text([f"Matched: {count}"])
        person.button("Accept and book").click()
        expect(summaries).to_have_text([f"Already booked: {count}"])

    def is_even(self, treasurer):
        person = self.go(treasurer, "Money")
        person.link("Payments").click()
        person.sees("Nothing is owed.")


def bank_rows(statement, transfers, day, *, quoting):
    """As the bank of the club's cash box lists them."""
    for it in transfers:
        sign, member = ("-", it["to"]) if it["from"] == "house" else ("", it["from"])
        text = it["reference"] if quoting else "Už kortas"
        yield day, f"{sign}{it['amount'] / 100:.2f}", statement["names"][member].upper(), "", text


def test_two_clubs_play_rule_close_pay_and_correct_until_nothing_is_owed(start_server, clock, visit):
    clock.set_to("2026-01-09T17:00:00.000Z")
    server = start_server(clock=clock)

    def wake_on(day):
        clock.advance_to(f"{day}T10:00:00.000Z")
        server.tells_the_time()

    people = {name: visit(at=server, width=390) for name in (ONA, JONAS, RUTA, ZILVINAS, ALDONA)}

    # In Kaunas the members pay each other, and Aldona only arbitrates. In Vilnius she keeps the cash box.
    four = [ONA, JONAS, RUTA, ZILVINAS]
    kaunas = Club(server, people, "Kauno kingas", [*four, ALDONA], per_point=5)
    kaunas.appoint(ONA, RUTA, "Treasurer")
    kaunas.appoint(ONA, ALDONA, "Arbiter")
    vilnius = Club(server, people, "Vilniaus karaliai", [ALDONA, JONAS, ZILVINAS, ONA], per_point=10)
    aldona = vilnius.go(ALDONA, "Settings")
    aldona.page.get_by_label("Each settles with").check()
    vilnius.save_settings()
    tab(aldona, "Members")
    fill(aldona, {"The guest’s name": GUEST})
    aldona.button("Add the guest").click()
    expect(aldona.button(f"Manage: {GUEST}")).to_be_visible()
    tab(aldona, "Money")
    aldona.link("Bank").click()
    expect(aldona.button("Save the account")).to_have_count(2)
    aldona.page.get_by_label("IBAN").last.fill(IBAN)
    aldona.page.get_by_label("Account holder").last.fill("Vilniaus karaliai")
    aldona.button("Save the account").last.click()
    aldona.sees("The account is saved.")

    # January's play, and a ruling that gives Jonas two points.
    kaunas.play_online(four)
    vilnius.play_online([JONAS, ALDONA, ONA, ZILVINAS])
    jonas = kaunas.go(JONAS, "Tables")
    jonas.link("Replay").click()
    jonas.page.get_by_role("slider").fill("10")
    jonas.button("Dispute this move").click()
    jonas.page.get_by_label("What went wrong?").fill("A card was shown")
    jonas.button("Send to the arbiter").click()
    jonas.sees("Waiting for a ruling.")
    kaunas.go(ALDONA, "Disputes").link("See the cards").click()
    aldona.page.get_by_role("radio", name="Change this deal’s scores").check()
    points = aldona.page.get_by_role("spinbutton", name=JONAS)
    points.fill(str(int(points.input_value()) + 2))
    aldona.page.get_by_label("Grounds").fill("So it was")
    aldona.button("Make the ruling").click()
    expect(aldona.page.locator(".ruling blockquote")).to_have_text("So it was")
    kaunas.played.update(winnings(four, [0, 2, 0, 0], 5))

    wake_on("2026-01-30")
    kaunas.enter_sheet(four, EXAMPLE_ROWS)
    for name in four[1:]:
        kaunas.confirm(name)
    at_home = [JONAS, GUEST, ALDONA, ONA]
    vilnius.enter_sheet(at_home, [[16, -10, -3, 5]])
    vilnius.confirm(ONA)
    vilnius.confirm(ALDONA)
    vilnius.confirm(ALDONA, GUEST)

    def settle_up(last_day, paid_on, as_file, *, quoting):
        statement = kaunas.close(RUTA, last_day)
        for transfer in statement["transfers"]:
            kaunas.mark_paid(statement["names"][transfer["to"]], transfer)
        kaunas.is_even(RUTA)

        statement = vilnius.close(ALDONA, last_day)
        [cash] = [
            it
            for it in statement["transfers"]
            if GUEST in map(statement["names"].get, (it["from"], it["to"]))
        ]
        vilnius.mark_paid(ALDONA, cash)
        banked = [it for it in statement["transfers"] if it is not cash]
        vilnius.book(
            ALDONA, as_file(list(bank_rows(statement, banked, paid_on, quoting=quoting))), len(banked)
        )
        vilnius.is_even(ALDONA)

    wake_on("2026-02-02")
    settle_up("2026-01-31", "2026-02-02", as_camt, quoting=True)

    # Both of January's sheets turn out wrong. An arbiter puts one right, and its players agree on the other.
    kaunas.correct_sheet(ALDONA, 6, [0, -8, 0, 0])
    kaunas.corrected.update(winnings(four, [8, -8, 0, 0], 5))
    vilnius.correct_sheet(JONAS, 1, [13, -7, -3, 5])
    vilnius.confirm(ONA)
    vilnius.confirm(ALDONA)
    vilnius.confirm(ALDONA, GUEST)
    vilnius.corrected.update(winnings(at_home, [-3, 3, 0, 0], 10))

    wake_on("2026-03-02")
    settle_up("2026-02-28", "2026-03-02", as_csv, quoting=False)

    for club, treasurer in ((kaunas, RUTA), (vilnius, ALDONA)):
        caller = club.caller(treasurer)
        assert {it["amount"] for it in caller.items("/v1/ledger/balances", club=club.id)} == {0}
        assert audit(server, "--club", club.id, token=caller.token)["faults"] == []
    assert kaunas.caller(JONAS).items("/v1/ledger/balances") == []
    assert [it["name"] for it in kaunas.caller(RUTA).items("/v1/clubs")] == [kaunas.name]
