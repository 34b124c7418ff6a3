"""A typed client of a Kingas server. docs/clients.md describes it.

The names below and the types in `kingas_client.wire` are public. They are loaded on first use, because the server
imports `wire` and has no need of an HTTP client.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "ApiError",
    "AsyncClient",
    "AsyncTableSocket",
    "Bot",
    "Client",
    "ClientError",
    "Refused",
    "TableSocket",
    "Update",
    "View",
    "Words",
    "read_webhook",
]

if TYPE_CHECKING:
    from kingas_client.client import AsyncClient, Client
    from kingas_client.errors import ApiError, ClientError
    from kingas_client.sockets import AsyncTableSocket, Refused, TableSocket
    from kingas_client.updates import Update
    from kingas_client.webhooks import read_webhook
    from kingas_client.words import Words
    from kingas_domain.bot import Bot
    from kingas_domain.partija.view import View
else:
    _MODULES = {
        "ApiError": "kingas_client.errors",
        "AsyncClient": "kingas_client.client",
        "AsyncTableSocket": "kingas_client.sockets",
        "Bot": "kingas_domain.bot",
        "Client": "kingas_client.client",
        "ClientError": "kingas_client.errors",
        "Refused": "kingas_client.sockets",
        "TableSocket": "kingas_client.sockets",
        "Update": "kingas_client.updates",
        "View": "kingas_domain.partija.view",
        "Words": "kingas_client.words",
        "read_webhook": "kingas_client.webhooks",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)
