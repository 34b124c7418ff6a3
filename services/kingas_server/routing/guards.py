"""The guard that every route of the API has."""

from dataclasses import dataclass
from typing import Any

from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler

from kingas_server.policy.permissions import Permission


@dataclass(frozen=True)
class Allow:
    """Turns away the roles that a permission does not name, before the request is read."""

    permission: Permission[..., Any]

    async def __call__(self, connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
        self.permission.admit(connection.user)
