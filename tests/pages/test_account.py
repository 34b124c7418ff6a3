"""Getting back in, on a phone."""

import json
import re
from types import SimpleNamespace

import pytest
import zxingcpp
from playwright.sync_api import expect

from tests.api.accounts.authenticator import Authenticator
from tests.api.accounts.signing_in import (
    PASSWORD,
    account_of,
    is_dead,
    key_of,
    link,
    link_code,
    sign_in,
    with_password,
)
from tests.support.api import EURO_CENT, Caller, Partija, example_partija
from tests.support.clubs import Club
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def kept_player(visitor, server):
    kept = visitor.kept("player")
    return Caller(server, kept["token"], kept["id"])


def clear_browser(visitor):
    devtools = visitor.page.context.new_cdp_session(visitor.page)
    visitor.page.goto("about:blank")
    devtools.send("Storage.clearDataForOrigin", {"origin": visitor.server.url, "storageTypes": "all"})


def type_password(visitor, login, password, button):
    visitor.page.get_by_label("Login", exact=True).fill(login)
    visitor.page.get_by_label("Password", exact=True).fill(password)
    visitor.button(button).click()


def in_dialog(visitor, button):
    visitor.page.get_by_role("dialog").get_by_role("button", name=button, exact=True).click()


def join_for_money(visit, server, **options):
    """A guest at the last free seat, with the question about their account before them."""
    partija = Partija(server, [server.player(name) for name in "ABC"], stake=EURO_CENT)
    phone = visit(f"/#/table/{partija.id}?invite={partija.invite}", width=390, **options)
    phone.page.get_by_label("Your name").fill("Žydrūnė")
    phone.button("Sit down").click()
    phone.sees("Secure your account")
    assert partija.view()["seats"][3] is None
    return partija, phone


def plays_on(phone, partija):
    turn = partija.view()["turn"]
    phone.at_turn(turn)
    phone.make_a_move()
    eventually(lambda: partija.view()["turn"] == turn + 1)


def until_the_guests_turn(phone, partija):
    expect(phone.page.locator(".felt")).to_be_visible()
    partija.seed_play(until=lambda state: state.turn > 8 and state.deal.to_move == 3)
    partija.server.caught_up()


def test_a_player_clears_the_browser_in_a_staked_partija_and_is_back_in_their_seat(visit, server):
    partija, phone = join_for_money(visit, server, tolerating="status of 401")
    type_password(phone, partija.id, PASSWORD, "Save the password")
    until_the_guests_turn(phone, partija)
    hand = kept_player(phone, server).get(partija.path)["deal"]["hand"]

    clear_browser(phone)
    phone.open("/").link("Played before? Get back in").click()
    assert phone.kept("player") is None
    type_password(phone, partija.id, "not the password", "Sign in with the password")
    phone.sees("The login, password, code or passkey is wrong.")
    type_password(phone, partija.id, PASSWORD, "Sign in with the password")

    expect(phone.page.locator(".near .name")).to_contain_text("Žydrūnė")
    assert sorted(phone.cards(".near")) == sorted(hand)
    plays_on(phone, partija)


def test_a_passkey_brings_a_player_back_to_the_tables_own_link(visit, server):
    localhost = SimpleNamespace(url=f"http://localhost:{server.port}")
    partija, phone = join_for_money(visit, server, at=localhost, tolerating="status of 404")
    devtools = phone.page.context.new_cdp_session(phone.page)
    devtools.send("WebAuthn.enable")
    abilities = {"hasResidentKey": True, "hasUserVerification": True, "isUserVerified": True}
    devtools.send(
        "WebAuthn.addVirtualAuthenticator",
        {"options": {"protocol": "ctap2", "transport": "internal"} | abilities},
    )
    phone.button("Add a passkey").click()
    until_the_guests_turn(phone, partija)

    clear_browser(phone)
    phone.open(f"/#/table/{partija.id}").page.get_by_role("main").get_by_role("link", name="Sign in").click()
    phone.button("Sign in with a passkey").click()
    plays_on(phone, partija)

    phone.open("/#/me").button("Add a passkey").click()
    phone.sees("This device has your passkey already.")
    phone.button("Remove").click()
    in_dialog(phone, "Remove")
    phone.sees("You are a guest")


def test_closing_the_question_seats_nobody_and_a_guest_who_declines_is_not_asked_again(visit, server):
    partija, phone = join_for_money(visit, server)
    phone.page.keyboard.press("Escape")
    phone.sees("You have not sat down.")
    assert partija.view()["seats"][3] is None
    phone.button("Sit down").click()
    phone.button("Sit down without securing it").click()
    expect(phone.page.locator(".felt")).to_be_visible()
    phone.open("/#/new").page.get_by_label("Play for a stake").first.check()
    phone.button("Open a table").click()
    expect(phone.page.get_by_label("Send this link to the others")).to_be_visible()


def test_a_scanned_code_signs_a_phone_in_and_the_laptop_revokes_it(visit, server):
    partija = Partija(server)
    server.caught_up()
    laptop = visit("/#/me", player=partija.players[0])
    laptop.button("Use another device").click()
    picture = laptop.page.locator("img.qr")
    pixels = picture.evaluate(
        """async image => {
            await image.decode();
            const drawing = new OffscreenCanvas(240, 240).getContext("2d");
            drawing.drawImage(image, 0, 0, 240, 240);
            return [...drawing.getImageData(0, 0, 240, 240).data.filter((_, at) => at % 4 === 0)];
        }"""
    )
    scanned = zxingcpp.read_barcode(memoryview(bytes(pixels)).cast("B", (240, 240))).text
    assert scanned == f"{server.url}/#/sign-in?code={laptop.page.locator('.link-code').inner_text()}"

    phone = visit(scanned, width=390, tolerating="status of 40[14]")
    assert phone.page.url == f"{server.url}/#/sign-in"
    phone.button("Sign in with the code").click()
    expect(phone.page.locator(".near .name")).to_contain_text("A")
    on_the_phone = kept_player(phone, server)
    laptop.open("/#/rules").open("/#/me").sees("With your code")
    laptop.button("Revoke").click()
    in_dialog(laptop, "Revoke")
    eventually(lambda: is_dead(on_the_phone))
    assert not is_dead(partija.players[0])


@pytest.mark.parametrize("has", ["a seat", "a balance"])
def test_signing_in_over_a_guest_warns_before_the_code_is_used(visit, server, has):
    guest, other = (Partija if has == "a seat" else example_partija)(server).players[1], server.player()
    server.caught_up()
    phone = visit(f"/#/sign-in?code={link_code(other)}", player=guest, width=390)
    phone.button("Sign in with the code").click()
    phone.sees("They have a seat at a table." if has == "a seat" else "Their balance is −€0.48.")
    in_dialog(phone, "Go back")
    assert phone.kept("player")["id"] == guest.id
    phone.page.get_by_text("I have a token or a staff key").click()
    phone.page.get_by_label("Token or key").fill(other.token)
    phone.button("Sign in").click()
    in_dialog(phone, "Go back")
    phone.button("Sign in with the code").click()
    in_dialog(phone, "Sign in anyway")
    eventually(lambda: phone.kept("player")["id"] == other.id)


def test_an_admins_code_is_shown_to_the_player_and_lets_them_set_a_new_password(visit, server):
    player = with_password(server.player())
    admin = visit("/#/auditor")
    admin.give_key(server.admin)
    admin.open(f"/#/history/{player.id}").button("Issue a sign-in code").click()
    phone = visit("/#/sign-in", width=390)
    phone.page.get_by_label("Code", exact=True).fill(admin.page.locator(".link-code").inner_text().lower())
    phone.button("Sign in with the code").click()
    phone.link("Your profile").click()
    phone.page.get_by_label("New password").fill("a new password")
    phone.button("Save the password").click()
    expect(phone.page.get_by_label("Current password")).to_be_visible()

    old_device = visit("/#/rules", player=player)
    old_device.sees("issued a sign-in code for your account")
    old_device.button("Got it").click()
    expect(old_device.page.locator("#alert")).to_be_empty()


def test_a_newer_code_does_not_hide_that_an_older_one_was_used(visit, server):
    player = server.player()
    older, _ = (link_code(player, server.admin) for _ in range(2))
    phone = visit("/#/rules", player=player)
    phone.button("Got it").click()
    sign_in(server.anonymous, code=older)
    phone.page.reload()
    expect(phone.page.locator("#alert")).to_contain_text("It was used on")
    phone.button("Got it").click()
    expect(phone.page.locator("#alert")).to_be_empty()


def test_a_player_renames_downloads_signs_out_and_is_erased(visit, server):
    player = with_password(server.player())
    phone = visit("/#/me", player=player, width=390)
    phone.sees(f"Passkeys work only at http://localhost:{server.port}.")
    phone.page.get_by_label("Your name").fill("Austėja")
    phone.button("Change the name").click()
    expect(phone.page.locator("#top .me")).to_have_text("Austėja")
    assert json.loads(phone.download("Download all my data").read_text())["account"] == account_of(player)
    phone.button("Sign out").click()
    phone.link("Played before? Get back in").click()
    assert is_dead(player)
    type_password(phone, player.id, PASSWORD, "Sign in with the password")
    phone.sees("You are playing as Austėja")
    phone.open("/#/me").button("Erase my account").click()
    in_dialog(phone, "Erase my account")
    expect(phone.link("Played before? Get back in")).to_be_visible()
    assert server.admin.get(f"/v1/players/{player.id}")["name"] is None


def test_a_token_for_one_club_is_seated_unasked_and_can_sign_out(visit, server):
    club = Club(server, "A")
    frontend = Caller(server, club.owner.post(f"{club.path}/keys", {"name": "chat"})["token"])
    member = Caller(server, frontend.post("/v1/players", {"name": "Ieva", "external_id": "1"})["token"])
    table = Partija(server, [], opener=frontend, club=club.id, stake=EURO_CENT)
    phone = visit(f"/#/table/{table.id}?invite={table.invite}", player=member, tolerating="status of 403")
    phone.button("Sit down").click()
    eventually(lambda: table.view()["seats"][0])
    phone.open("/#/me").button("Sign out").click()
    eventually(lambda: phone.kept("player") is None)


def test_a_code_warns_before_it_replaces_a_guest_who_has_a_club_a_role_and_money_there(visit, server):
    club = Club(server, B=["treasurer"])
    club.sheet()
    server.caught_up()
    phone = visit(f"/#/sign-in?code={link_code(server.player())}", player=club.members[1], width=390)
    phone.button("Sign in with the code").click()
    expect(phone.page.get_by_role("dialog")).to_contain_text(re.compile(r"Kauno kingas.*reasurer.*−€0\.48"))


def test_a_player_links_a_bot_allows_it_money_and_takes_it_all_back(visit, server):
    club = Club(server, "AB")
    key, member = key_of(club), club.members[1]
    phone = visit("/#/me", player=member, width=390)
    phone.button("Link a bot or an app").click()
    phone.page.get_by_role("dialog").get_by_label("My money").check()
    phone.button("Get the code").click()
    through = sign_in(key, code=phone.page.locator(".link-code").inner_text(), external_id="b")
    assert through.get("/v1/me")["allow"] == ["money"]
    phone.page.keyboard.press("Escape")
    phone.page.locator(".app").get_by_label("My money").uncheck()
    phone.button("Save what it may do").click()
    eventually(lambda: through.get("/v1/me")["allow"] == [])
    phone.button("Unlink").click()
    in_dialog(phone, "Unlink")
    eventually(lambda: is_dead(through))


def test_the_table_sees_that_a_seat_is_played_through_another_players_key(visit, server):
    club = Club(server)
    table = Partija(
        server, [club.owner, link(key_of(club), club.members[1]), *club.members[2:]], club=club.id
    )
    phone = visit(f"/#/table/{table.id}", player=club.members[2], width=390)
    expect(phone.page.locator(".right .plate")).to_contain_text("via key")
    expect(phone.page.locator(".key-held")).to_contain_text(re.compile("B.* plays through a key that .*A"))


def test_removing_a_passkey_asks_for_the_password_again_and_leaves_one_device(visit, server):
    player = server.player()
    Authenticator().register(player)
    laptop = sign_in(server.anonymous, code=link_code(with_password(player)))
    phone = visit("/#/me", player=laptop, width=390, tolerating="status of 40[13]")
    phone.button("Remove").click()
    in_dialog(phone, "Remove")
    phone.page.get_by_role("dialog", name="Confirm that it is you").get_by_label("Password").fill(PASSWORD)
    in_dialog(phone, "Sign in with the password")
    eventually(lambda: is_dead(laptop))
    assert account_of(kept_player(phone, server))["passkeys"] == []


@pytest.mark.parametrize("how", ["in another tab", "revoked"])
def test_the_hand_leaves_the_screen_of_a_player_who_is_signed_out_and_it_says_why(visit, server, how):
    partija = Partija(server, visibility="public").seed_play(until=lambda state: state.turn > 1)
    player = with_password(partija.players[0])
    phone = visit(f"/#/table/{partija.id}", player=player, width=390, tolerating="status of 401")
    eventually(lambda: phone.cards(".near"))
    if how == "revoked":
        server.admin.delete(f"/v1/players/{player.id}/tokens")
    else:
        other = phone.page.context.new_page()
        other.goto("/#/me")
        other.get_by_role("button", name="Sign out").click()
    expect(phone.page.locator("#alert")).to_contain_text(how)
    expect(phone.page.locator(".felt")).to_be_visible()
    assert not phone.cards(".near")
