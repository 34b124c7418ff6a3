"""Which addresses a webhook or a push may reach. Nothing here touches the network."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from kingas_domain.errors import AgainstTheRules
from kingas_server.core.errors import Malformed
from kingas_server.core.rate_limits import Networks

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Special blocks that `is_global` passes, in some or all versions of Python. 6to4 leads to any IPv4 address.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")))
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}\.?")


class Target(NamedTuple):
    """`authority` is for the Host header, and `path` has the query."""

    tls: bool
    host: str
    port: int
    authority: str
    path: str


def may_call(address: IPv4Address | IPv6Address, networks: Networks) -> bool:
    """Whether an address is public, or in a network that the operator has listed."""
    if isinstance(address, IPv6Address):
        address = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address
    if any(address in network for network in networks):
        return True
    if address.is_multicast or any(address in block for block in _SPECIAL):
        return False
    return address.is_global and (address.version == 4 or address in _GLOBAL_UNICAST)


def target_of(url: str, member: str = "url") -> Target:
    """The messages never quote the URL, which may hold a token."""
    if not re.fullmatch(r"[!-~]+", url):
        raise Malformed(
            f"`{member}` must be ASCII without spaces: percent-encode its path, and give its host in punycode."
        )
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise Malformed(f"`{member}` has a host or a port that cannot be read.") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or port == 0:
        raise Malformed(f"`{member}` must look like https://bot.example/kingas.")
    if "@" in parts.netloc:
        raise Malformed(f"`{member}` must not hold a user or a password. The signature shows who is calling.")
    tls, path = parts.scheme == "https", (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(tls, parts.hostname, port or (443 if tls else 80), parts.netloc, path)


def check_url(url: str, networks: Networks, member: str = "url") -> None:
    """Refuse at once what could never be called. A name is judged by its addresses, at each connection."""
    host = target_of(url, member).host
    try:
        addresses = map(ip_address, ("127.0.0.1", "::1")) if host == "localhost" else [ip_address(host)]
    except ValueError:
        if not _HOST_NAME.fullmatch(host):
            raise Malformed(f"`{member}` has a host that is neither a name nor an address.") from None
        return
    if not any(may_call(address, networks) for address in addresses):
        detail = "The address must be public, or in a network that KINGAS_WEBHOOK_NETWORKS lists."
        raise AgainstTheRules("address_not_public", detail)
