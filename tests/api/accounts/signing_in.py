"""What the tests of accounts share."""

from tests.support.api import Caller

PASSWORD = "žąsys ant ežero 7"
WRONG = (401, "wrong_credentials")
THROTTLED = (429, "too_many_guesses")


def attempt(caller, **credentials):
    return caller.send("POST", "/v1/sign-ins", credentials)


def sign_in(caller, **credentials):
    answer = attempt(caller, **credentials)
    assert answer.status_code == 201, answer.text
    return Caller(caller.server, answer.json()["token"], answer.json()["id"])


def put_password(player, login, password=PASSWORD, **more):
    return player.send(
        "PUT", f"/v1/players/{player.id}/password", {"login": login, "password": password} | more
    )


def with_password(player):
    """The player's id serves as the login."""
    assert put_password(player, player.id).status_code == 204
    return player


def account_of(player):
    return player.get(f"/v1/players/{player.id}/account")


def link_code(player, issuer=None):
    return (issuer or player).post(f"/v1/players/{player.id}/link-codes")["code"]


def is_dead(caller):
    return caller.send("GET", "/v1/me").status_code == 401


def key_of(club, maker=None, name="chat"):
    made = (maker or club.owner).post(f"{club.path}/keys", {"name": name})
    return Caller(club.server, made["token"], made["id"])


def link(key, player, **body):
    code = player.post(f"/v1/players/{player.id}/link-codes", body)["code"]
    return sign_in(key, code=code, external_id=player.id)
