"""A table before play, for its host and for those who hold its link."""

import pytest
from playwright.sync_api import expect

from tests.api.notices.hearing import noticed
from tests.support.api import Partija

pytestmark = pytest.mark.slow


def test_an_invitation_follows_the_seats_and_says_when_it_has_come_too_late(visit, server):
    partija, cancelled = Partija(server, [server.player("Ona")]), Partija(server, [server.player()])
    guest = visit("/#/rules", tolerating="status of 404")
    guest.page.clock.install()
    guest.open(f"/#/table/{partija.id}?invite={partija.invite}")
    guest.page.get_by_label("Your name").fill("Jon")
    for _ in range(2):
        partija.opener.post(f"{partija.path}/bots")
    guest.page.clock.run_for(2000)
    expect(guest.page.locator(".places li")).to_have_text(["Ona", "Bot B", "Bot C", "Free seat"])
    expect(guest.page.get_by_label("Your name")).to_have_value("Jon")

    server.player().post(f"{partija.path}/seats", {"invite": partija.invite})
    guest.page.clock.run_for(2000)
    guest.sees("All four seats were taken, and play has begun.")
    cancelled.opener.delete(cancelled.path)
    guest.open(f"/#/table/{cancelled.id}?invite={cancelled.invite}").sees("This table was cancelled")
    guest.open(f"/#/table/{partija.id}?invite=wrong").sees("It does not exist, or it is private.")


def test_a_host_finds_every_table_on_another_device_removes_a_bot_and_is_asked_before_cancelling(
    visit, server
):
    host, others = server.player("Ona"), [server.player() for _ in range(3)]
    for _ in range(4):
        # A table at which it is her turn is listed apart.
        Partija(server, [host, *others]).play(until=lambda view: view["to_move"] != 0)
    waiting = Partija(server, others[:1], opener=host, bots=1)
    noticed(server)
    server.caught_up()
    ona = visit(player=host, width=390)
    playing, open_tables = (
        ona.page.locator(".resume section").nth(n).locator(".listing > li") for n in (0, 1)
    )
    expect(playing).to_have_count(3)
    ona.button("Show more").click()
    expect(playing).to_have_count(4)

    open_tables.get_by_role("link", name="Go to the table").click()
    assert ona.page.get_by_label("Send this link to the others").input_value().endswith(f"={waiting.invite}")
    ona.button("Remove the bot").click()
    expect(ona.page.locator(".places .free")).to_have_count(3)

    ona.button("Cancel the table").click()
    ona.button("Go back").click()
    assert waiting.view()["status"] == "open"
    ona.button("Cancel the table").click()
    ona.button("Cancel it for everyone").click()
    ona.sees("Play against three bots")
    assert waiting.view()["status"] == "cancelled"
