"""The client that `kingas audit` and `kingas reconcile` read the books with."""

from kingas_client.client import Client
from kingas_domain.errors import UserError


def auditors_client() -> Client:
    """Any other role would be shown a part of the ledger, and draw wrong conclusions from it."""
    client = Client.from_environment()
    if client.token is None:
        raise UserError(
            "Set KINGAS_TOKEN to an auditor's key. `kingas keys create --role auditor` makes one."
        )
    me = client.get("/v1/me")
    if not isinstance(me, dict) or "role" not in me:
        raise UserError(f"{client.url} does not answer as a Kingas server does.")
    if me["role"] not in ("auditor", "admin"):
        raise UserError(f"KINGAS_TOKEN has the role {me['role']}. This needs an auditor's or an admin's key.")
    return client
