"""The client of the commands that read a whole ledger."""

from kingas_client import ApiError, Client, ClientError
from kingas_domain.errors import UserError


class PatientClient(Client):
    """It waits out a rate limit for however long that takes, where another client would give up."""

    def _is_patient(self, error: ClientError, waited_s: float) -> bool:
        return (isinstance(error, ApiError) and error.status == 429) or super()._is_patient(error, waited_s)


def auditors_client(club: str | None) -> Client:
    """A client that sees the whole of a ledger. Any other role sees a part, and would draw wrong conclusions."""
    client = PatientClient.from_environment()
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
        raise UserError(
            f"KINGAS_TOKEN has the role {me['role']}. The server's book needs an auditor's or an admin's key. "
            "For a club's book, give --club."
        )
    return client
