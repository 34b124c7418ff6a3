"""Short ways to close a period, and to pay."""

from tests.api.money.books import id_of

IBAN, OTHER_IBAN = "LT121000011101001000", "DE89370400440532013000"


def close(club, **body):
    return club.owner.post(f"{club.path}/statements", body)


def path_of(statement, transfer=None):
    return f"/v1/statements/{statement['id']}" + (f"/transfers/{transfer['reference']}" if transfer else "")


def mark_paid(caller, statement, transfer, **keywords):
    """Gives the response as it is."""
    return caller.send("POST", f"{path_of(statement, transfer)}/payment", {}, **keywords)


def column(statement, name, accounts):
    found = {balance["account"]: balance[name] for balance in statement["balances"]}
    return [found.get(id_of(account), 0) for account in accounts]


def transfer_of(statement, payer, payee):
    [found] = [it for it in statement["transfers"] if (it["from"], it["to"]) == (id_of(payer), id_of(payee))]
    return found


def settle_with_house(club):
    club.owner.put(f"{club.path}/settings", {"settles_with": "house"})
