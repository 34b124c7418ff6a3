"""Every endpoint. A route says who may, which command or query, and what comes back."""

from importlib import import_module
from pkgutil import iter_modules

from kingas_server.http.endpoint import Endpoint

ENDPOINTS = [
    member
    for module in iter_modules(__path__)
    for member in vars(import_module(f"{__name__}.{module.name}")).values()
    if isinstance(member, Endpoint)
]
