"""The client of the commands that read a whole ledger."""

from kingas_client import Client
from kingas_domain.errors import UserError


def auditors_client(club: str | None) -> Client:
    """A client that sees the whole of a ledger. Any other role sees a part, and would draw wrong conclusions."""
    client = Client.from_environment()
    if client.token is None:
        raise UserError(
            "Set KINGAS_TOKEN to an auditor's key. `kingas keys create --role auditor` makes one."
        )
    me = client.get("/v1/me")
    if not isinstance(me, dict) or "role" not in me:
        raise UserError(f"{client.url} does not answer as a Kingas server does.")
    if club is not None:
        if not {"auditor", "treasurer"} & set(client.club(club).roles):
            raise UserError("KINGAS_TOKEN must be that of the club's auditor, treasurer or owner.")
    elif me["role"] not in ("auditor", "admin"):
        raise UserError(f"KINGAS_TOKEN has the role {me['role']}. This needs an auditor's or an admin's key.")
    return client
