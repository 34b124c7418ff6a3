"""Who may reach the server's own routes."""

from kingas_server.core.callers import Caller
from kingas_server.core.errors import Forbidden
from kingas_server.policy.permissions import ADMINS, ANYONE, SIGNED_IN, also_confined, by_role_alone, open_to

anyone = also_confined(by_role_alone(ANYONE))
signed_in = also_confined(by_role_alone(SIGNED_IN))
manage_keys = by_role_alone(ADMINS)
diagnose = by_role_alone(ADMINS)


@open_to(ANYONE)
def read_metrics(caller: Caller, *, privately: bool) -> None:
    if not privately and caller.role not in ADMINS:
        raise Forbidden("Metrics are only for an admin, or for a scraper in KINGAS_METRICS_NETWORKS.")
