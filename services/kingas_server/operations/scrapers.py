"""Telling the operator's own scraper from the public, whom a proxy on this machine may bring in from loopback."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_network
from urllib.parse import urlsplit

from kingas_server.core.rate_limits import is_trusted
from kingas_server.core.settings import Settings

_LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


@dataclass(frozen=True)
class Arrival:
    peer: str
    http_version: str
    headers: Mapping[str, str]


def is_private(arrival: Arrival, settings: Settings) -> bool:
    # nginx adds no header unless it is told to, but then it speaks HTTP/1.0.
    if arrival.http_version == "1.0" or any(name in arrival.headers for name in _PROXY_HEADERS):
        return False
    if settings.metrics_networks:
        return is_trusted(arrival.peer, settings.metrics_networks)
    # A server with a public name has something in front of it, which need not show itself.
    names = (f"//{arrival.headers.get('host', '')}", settings.public_url or "//localhost")
    return is_trusted(arrival.peer, _LOOPBACK) and all(map(_is_this_machine, names))


def _is_this_machine(url: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(url).hostname or ""
        return host == "localhost" or is_trusted(host, _LOOPBACK)
    return False
