"""The audit finds acts that the server should have refused. They are appended here as a dishonest operator would."""

import json
from zipfile import ZipFile

import pytest

from kingas_domain.books.payments import PAYMENT, ClubPaymentRecorded, ReversePayment, record_payment
from kingas_domain.club.commands import ChangeRoles
from kingas_domain.club.decide import CLUB
from kingas_domain.disputes.commands import Rule
from kingas_domain.partija.decide import PARTIJA
from kingas_domain.sheet.commands import Amend, Confirm
from kingas_domain.sheet.decide import SHEET
from tests.api.money.books import audit
from tests.support.api import example_partija
from tests.support.clubs import EXAMPLE_ROWS, Club
from tests.support.seeding import force, force_start
from tests.support.server import Server, run_kingas
from tests.support.timing import Clock


@pytest.fixture(scope="module")
def node(stores, tmp_path_factory):
    clock = Clock(tmp_path_factory.mktemp("clock") / "offset")
    with Server(stores.new_database(), stores.redis_url, clock=clock) as running:
        yield running


@pytest.fixture
def club(node):
    return Club(node, "ABCDEF", E=["arbiter"], F=["treasurer"])


def audited(club, *options, **more):
    club.server.caught_up()
    return audit(club.server, "--club", club.id, *options, **more)


def set_roles(club, member, *roles):
    club.server.clock.advance(minutes=1)
    club.owner.put(f"{club.path}/members/{member.id}", {"roles": roles})
    club.server.clock.advance(minutes=1)


def id_in(path):
    return path.rpartition("/")[2]


def payment_by(club, member, **more):
    payer, payee = club.members[1].id, club.members[2].id
    paid = ClubPaymentRecorded(member.id, payer, payee, 5, "EUR", None, club.id, **more)
    return force_start(club.server, PAYMENT, record_payment(paid, None))


def ruling_by(club, aggregate, path, arbiter):
    dispute = club.members[1].post(f"{path}/disputes", {"deal": 6, "reason": "Ne"})["id"]
    return force(club.server, aggregate, id_in(path), Rule(dispute, arbiter.id, "void", None, "Taip"))


def a_payers_own_record(club):
    return payment_by(club, club.members[1]), "neither the payee nor a treasurer"


def a_removed_treasurers_record(club):
    set_roles(club, club.members[5])
    return payment_by(club, club.members[5]), "neither the payee nor a treasurer"


def the_restoring_of_an_unconfirmed_payment(club):
    payment = club.pay(club.members[1], club.members[2], 5)["id"]
    club.members[2].post(f"/v1/payments/{payment}/reversal", {"reason": "Negavau"})
    return payment_by(club, club.members[1], restores=payment), "restores no payment"


def a_payees_reversal_after_confirming(club):
    payee, payment = club.members[2], club.pay(club.members[1], club.members[2], 5)["id"]
    payee.post(f"/v1/payments/{payment}/confirmation")
    return force(club.server, PAYMENT, payment, ReversePayment(payee.id, "Ne")), "no right to"


def a_treasurers_confirmation_for_a_member(club):
    command = Confirm(club.members[1].id, club.members[5].id)
    return force(club.server, SHEET, id_in(club.sheet(confirmed=False)), command), "no guest"


def a_members_confirmation_for_another(club):
    command = Confirm(club.members[1].id, club.members[2].id)
    return force(club.server, SHEET, id_in(club.sheet(confirmed=False)), command), "no treasurer"


def an_authors_void_after_a_confirmation(club):
    club.members[1].post(f"{(sheet := club.sheet(confirmed=False))}/confirmations")
    return force(club.server, SHEET, id_in(sheet), Amend(club.owner.id, None, "Ne")), "others had confirmed"


def a_treasurers_binding_correction(club):
    rows = tuple(map(tuple, [*EXAMPLE_ROWS[:7], [0, -8, 0, 0], *EXAMPLE_ROWS[8:]]))
    command = Amend(club.members[5].id, rows, "Taip", binding=True)
    return force(club.server, SHEET, id_in(club.sheet()), command), "no arbiter"


def a_late_arbiters_ruling_on_a_sheet(club):
    sheet = club.sheet()
    set_roles(club, club.members[5], "arbiter")
    return ruling_by(club, SHEET, sheet, club.members[5]), "lacked that role when this began"


def a_late_arbiters_ruling_on_a_partija(club):
    partija = club.example()
    set_roles(club, club.members[5], "arbiter")
    return ruling_by(club, PARTIJA, partija.path, club.members[5]), "lacked that role when this began"


def a_role_that_a_member_gave_themselves(club):
    member = club.members[1].id
    return force(club.server, CLUB, club.id, ChangeRoles(member, member, frozenset({"owner"}))), "no owner"


@pytest.mark.parametrize(
    "act",
    [
        a_payers_own_record,
        a_removed_treasurers_record,
        the_restoring_of_an_unconfirmed_payment,
        a_payees_reversal_after_confirming,
        a_treasurers_confirmation_for_a_member,
        a_members_confirmation_for_another,
        an_authors_void_after_a_confirmation,
        a_treasurers_binding_correction,
        a_late_arbiters_ruling_on_a_sheet,
        a_late_arbiters_ruling_on_a_partija,
        a_role_that_a_member_gave_themselves,
    ],
)
def test_an_act_without_the_right_is_a_fault(club, act):
    stream, cause = act(club)
    [fault] = audited(club)["faults"]
    assert (fault["check"], fault["stream"]) == ("consent", stream) and cause in fault["detail"]


def test_a_player_who_rules_in_the_servers_own_book_is_found(start_server):
    club = Club(start_server(), "ABCDE")
    partija = example_partija(club.server, club.members[:4])
    ruling_by(club, PARTIJA, partija.path, club.members[4])
    club.server.caught_up()
    [fault] = audit(club.server)["faults"]
    assert (fault["check"], fault["stream"]) == ("consent", partija.id)


def test_rightful_acts_stay_sound_after_the_roles_have_changed(club, tmp_path):
    a, b, c, d, arbiter, treasurer = club.members
    guest = a.post(f"{club.path}/members", {"name": "Svečias"})["player"]
    sheet = club.sheet(confirmed=False, players=[a.id, b.id, c.id, guest])
    treasurer.post(f"{sheet}/confirmations", {"player": guest})
    for member in (b, c):
        member.post(f"{sheet}/confirmations")
    arbiter.post(f"{sheet}/void", {"reason": "Klaida"})

    disputed = b.post(f"{club.sheet()}/disputes", {"deal": 6, "reason": "Ne"})["id"]
    set_roles(club, treasurer, "treasurer", "arbiter")
    for member in (a, b, c, d):
        member.post(f"/v1/disputes/{disputed}/acceptances", {"arbiter": treasurer.id})
    treasurer.post(f"/v1/disputes/{disputed}/ruling", {"outcome": "dismissed", "reason": "Ne"})

    payment = f"/v1/payments/{club.pay(b, a, 10)['id']}"
    treasurer.post(f"{payment}/reversal", {"reason": "Klaida"})
    b.post(f"{payment}/restoration")
    club.server.caught_up()
    treasurer.post(f"{club.path}/statements", {})
    for member in (arbiter, treasurer):
        set_roles(club, member)

    report = audited(club, "--bundle", tmp_path / "all.zip")
    assert (report["faults"], report["consent"]) == ([], True)
    total = sum(item["amount"] for item in report["review"])
    assert report["review_amounts"] == {"EUR": total} and total > 0
    offline = run_kingas("audit", "--offline", tmp_path / "all.zip")
    assert offline.returncode == 0 and f"worth {total / 100:.2f} EUR" in offline.stdout.splitlines()[0]


@pytest.mark.parametrize("change", ["edit", "cut", "empty"])
def test_a_bundle_whose_club_history_was_changed_fails(club, tmp_path, change):
    audited(club, "--bundle", tmp_path / "true.zip")
    with ZipFile(tmp_path / "true.zip") as true, ZipFile(tmp_path / "false.zip", "w") as false:
        page = json.loads(true.read("club.jsonl"))
        if change == "edit":
            page["items"][-1]["data"]["roles"] = ["owner"]
        else:
            page["items"].pop()
        for name in true.namelist():
            forged = "" if change == "empty" else json.dumps(page)
            false.writestr(name, forged if name == "club.jsonl" else true.read(name))
    faults = json.loads(run_kingas("audit", "--json", "--offline", tmp_path / "false.zip").stdout)["faults"]
    assert [(fault["check"], fault["stream"]) for fault in faults] == [("consent", club.id)]


def test_the_clubs_stream_shows_no_invitation_and_is_only_for_its_auditors(club):
    assert club.invite not in club.owner.send("GET", f"{club.path}/events").text
    assert club.members[1].send("GET", f"{club.path}/events").status_code == 403
