"""Pushed notices in a real browser and its service worker.

A headless browser has no push service and no place to show a notification, so the tests stand in for those two.
"""

import json

import pytest
from playwright.sync_api import expect

from tests.api.notices.hearing import noticed
from tests.support.api import Partija
from tests.support.clubs import Club
from tests.support.pushing import PushService
from tests.support.receiver import LOOPBACK
from tests.support.timing import SHORT
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

STAND_IN = """json => {
    const subscription = {
        endpoint: json.endpoint,
        toJSON: () => json,
        unsubscribe: async () => sessionStorage.removeItem("key"),
    };
    Object.defineProperty(Notification, "permission", { get: () => sessionStorage.getItem("asked") ?? "default" });
    Notification.requestPermission = async () => (sessionStorage.asked = "granted");
    PushManager.prototype.getSubscription = async () => (sessionStorage.getItem("key") ? subscription : null);
    PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        sessionStorage.setItem("key", applicationServerKey);
        return subscription;
    };
}"""
SHOW = """() => {
    self.shown = {};
    registration.showNotification = async (title, options) => { shown[options.tag] = options; };
}"""
TAP = """() => {
    const notification = { ...Object.values(shown)[0], close() {} };
    dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil: it => it.catch(() => {}) }));
}"""
HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def node(start_server):
    quick = {"HOLD_S": 2, "LOOK_AT_HELD_EVERY_S": 0.05}
    return start_server(webhook_networks=LOOPBACK, timeouts=SHORT | quick)


@pytest.fixture
def service():
    with PushService() as service:
        yield service


def phone_of(visit, node, player, service):
    phone = visit("/#/rules", at=node, player=player, worker=True, touch=True, width=360, locale="lt-LT")
    phone.page.add_init_script(f"({STAND_IN})({json.dumps(service.subscription)})")
    phone.page.reload()
    return phone.settled()


def subscriptions(player):
    return player.items(f"/v1/players/{player.id}/push-subscriptions")


def deliver(phone, *notices):
    """Gives the worker, in which `shown` has the notifications by tag."""
    [worker] = phone.page.context.service_workers
    worker.evaluate(SHOW)
    session, found = phone.page.context.new_cdp_session(phone.page), []
    session.on("ServiceWorker.workerRegistrationUpdated", lambda event: found.extend(event["registrations"]))
    session.send("ServiceWorker.enable")
    eventually(lambda: phone.page.evaluate("1") and found)
    address = {"origin": phone.server.url, "registrationId": found[0]["registrationId"]}
    for notice in notices:
        session.send("ServiceWorker.deliverPushMessage", address | {"data": json.dumps(notice)})
    return worker


def test_a_phone_is_offered_pushes_once_it_has_a_reason_and_is_told_of_a_turn_once_it_is_put_away(
    service, node, visit
):
    players = [node.player(name) for name in "ABCD"]
    phone = phone_of(visit, node, me := players[1], service)
    expect(phone.open("/#/").button("Pranešti man")).to_have_count(0)
    partija = Partija(node, players)
    partija.play(until=lambda view: view["to_move"] == 0)
    node.caught_up()
    phone.open("/#/rules").open("/#/")
    phone.button("Pranešti man").click()
    expect(phone.page.locator(".push")).to_be_empty()
    assert [it["endpoint"] for it in subscriptions(me)] == [service.url]
    assert phone.page.evaluate("sessionStorage.getItem('key')") == me.get("/v1/site")["push_key"]

    phone.open(f"/#/table/{partija.id}").page.evaluate(HIDE, True)
    view = partija.play(until=lambda view: view["to_move"] == 1)
    [turn] = service.pushed()
    worker = deliver(phone, turn, turn | {"turn": 99}, turn | {"type": "of_a_later_release"})
    shown = "Object.values(shown).map(it => [it.body, it.data.turn])"
    eventually(
        lambda: worker.evaluate(shown) == [["Jūsų eilė.", 99], ["Gavote naują pranešimą.", turn["turn"]]]
    )
    phone.page.evaluate(HIDE, False)
    phone.at_turn(view["turn"])


def test_a_pushed_notice_leads_to_its_page_and_the_inbox_switches_pushes_off(service, node, visit):
    club = Club(node)
    phone = phone_of(visit, node, me := club.members[1], service)
    phone.open("/#/inbox").button("Pranešti man").click()
    phone.sees("Šis įrenginys praneša")
    sheet = club.sheet(confirmed=False).rpartition("/")[2]
    [notice] = service.pushed()
    worker = deliver(phone, notice)
    eventually(lambda: worker.evaluate("shown"))
    worker.evaluate(TAP)
    phone.page.wait_for_url(f"**/sheets/{sheet}")

    # A restored server may have lost the subscription.
    node.sql("DELETE FROM webhooks")
    phone.page.reload()
    eventually(lambda: subscriptions(me))
    phone.settled().open("/#/inbox").button("Nebepranešti").click()
    expect(phone.button("Pranešti man")).to_be_visible()
    assert (subscriptions(me), phone.page.evaluate("sessionStorage.getItem('key')")) == ([], None)


def test_a_slow_table_offers_pushes_and_a_quick_one_does_not(service, node, visit):
    players = [node.player(name) for name in "ABCD"]
    quick, slow = (Partija(node, players, clock={"move_s": it}) for it in (600, 86_400))
    phone = phone_of(visit, node, players[0], service)
    expect(phone.open(f"/#/table/{slow.id}").button("Pranešti man")).to_be_visible()
    phone.open(f"/#/table/{quick.id}").at_turn(0)
    expect(phone.button("Pranešti man")).to_have_count(0)


def test_an_iphone_is_told_what_it_needs_and_can_decline(visit, server):
    partija = Partija(server)
    noticed(server)
    server.caught_up()
    phone = visit("/#/rules", player=partija.players[0], width=360)
    phone.page.evaluate("() => { delete window.PushManager; navigator.standalone = false; }")
    phone.open("/#/").sees("Add to Home Screen")
    phone.button("No, thanks").click()
    expect(phone.open("/#/rules").open("/#/").page.locator(".push")).to_be_empty()
    phone.open("/#/inbox").sees("Add to Home Screen")
