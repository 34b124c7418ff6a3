"""The embedded Caddy, which gets the certificate and ends TLS in front of the server."""

import errno
import json
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kingas_domain.errors import UserError, os_error_as
from kingas_local.binaries import caddy_program
from kingas_local.data_dir import write_private
from kingas_local.server import HOST, StoreProcess
from kingas_store.memory import sized

LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory"
HSTS = "max-age=31536000"


@dataclass(frozen=True)
class Https:
    """Without an `acme_url`, Caddy's own CA signs. An empty `host` is every address of the machine."""

    domain: str
    host: str
    port: int
    http_port: int
    acme_url: str | None
    acme_root: Path | None

    @property
    def url(self) -> str:
        return f"https://{self.domain}{'' if self.port == 443 else f':{self.port}'}"


@contextmanager
def embedded_caddy(directory: Path, https: Https, upstream: str) -> Iterator[None]:
    """We open the ports and hand them over, so Caddy needs no privilege, and a restart refuses nobody."""
    with ExitStack() as stack:
        ports = [https.port, https.http_port] if https.acme_url else [https.port]
        listeners = [stack.enter_context(_listen(https.host, port)) for port in ports]
        stack.enter_context(Caddy(directory, https, upstream, listeners).supervised())
        yield


def _listen(host: str, port: int) -> socket.socket:
    both = not host and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=both, backlog=4096)
    except OSError as error:
        causes = {
            errno.EADDRINUSE: "the port is taken. Is another web server running?",
            errno.EACCES: "only root may. Use `sudo kingas install`, or set KINGAS_HTTPS_PORT",
        }
        raise UserError(f"Cannot listen on port {port}: {causes.get(error.errno or 0, error)}") from None


class Caddy(StoreProcess):
    name = "Caddy"

    def __init__(self, directory: Path, https: Https, upstream: str, listeners: list[socket.socket]) -> None:
        super().__init__(directory)
        self._https, self._upstream = https, upstream
        self.handed_over = [listener.fileno() for listener in listeners]

    @property
    def url(self) -> str:
        return self._https.url

    def _prepare(self, inside: Path) -> Sequence[str | Path]:
        # Caddy would otherwise keep files in its user's home.
        self.environment = {name: str(inside) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}
        # Go lets its heap double between collections, which a small machine cannot spare.
        self.environment |= {"GOGC": str(sized(100))}
        if root := self._https.acme_root:
            with os_error_as(f"Cannot read KINGAS_ACME_ROOT, {root}"):
                write_private(self.directory / "acme-root.pem", root.read_bytes())
        write_private(self.directory / "caddy.json", json.dumps(self._config(inside), indent=1).encode())
        return [caddy_program(), "run", "--config", inside / "caddy.json"]

    def _config(self, inside: Path) -> dict[str, Any]:
        https = self._https
        proxy = {
            "handler": "reverse_proxy",
            # It passes an event stream on at once by itself. The server ends an idle connection after 75 s.
            "upstreams": [{"dial": self._upstream}],
            "transport": {"protocol": "http", "compression": False, "keep_alive": {"idle_timeout": "60s"}},
        }
        hsts = {"handler": "headers", "response": {"set": {"Strict-Transport-Security": [HSTS]}}}
        redirect = {
            "handler": "static_response",
            "status_code": 308,
            "headers": {"Location": [https.url + "{http.request.uri}"]},
        }
        servers = {
            name: {
                "listen": [f"fd/{descriptor}"],
                "routes": [{"handle": handlers}],
                "protocols": ["h1", "h2"] if name == "https" else ["h1"],
                "automatic_https": {"disable": True},
                "read_header_timeout": "10s",
                "idle_timeout": "75s",
            }
            for descriptor, name, handlers in zip(
                self.handed_over, ("https", "http"), ([hsts, proxy], [redirect]), strict=False
            )
        }
        servers["https"]["tls_connection_policies"] = [{"default_sni": https.domain}]
        # An error about a request would quote its query, which may hold a ticket or an invitation.
        unquoting = {
            "format": "filter",
            "wrap": {"format": "json"},
            "fields": {"request": {"filter": "delete"}},
        }
        apps: dict[str, Any] = {
            "http": {
                "https_port": https.port,
                "http_port": https.http_port,
                "grace_period": "3s",
                "servers": servers,
            },
            "tls": {
                "certificates": {"automate": [https.domain]},
                "automation": {"policies": [{"issuers": [self._issuer(inside)]}]},
            },
        }
        if not https.acme_url:
            apps["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
        return {
            "admin": {"disabled": True, "config": {"persist": False}},
            "storage": {"module": "file_system", "root": str(inside)},
            "logging": {"logs": {"default": {"encoder": unquoting}}},
            "apps": apps,
        }

    def _issuer(self, inside: Path) -> dict[str, Any]:
        https = self._https
        if not https.acme_url:
            return {"module": "internal"}
        # Caddy finds these ports taken, and leaves the CA's challenges to its servers on them.
        challenges = {"http": {"alternate_port": https.http_port}, "tls-alpn": {"alternate_port": https.port}}
        issuer: dict[str, Any] = {
            "module": "acme",
            "ca": https.acme_url,
            "challenges": {"bind_host": https.host, **challenges},
        }
        if https.acme_url != LETS_ENCRYPT:
            # After a failure, Caddy tries a test CA first, which by default is that of Let's Encrypt.
            issuer["test_ca"] = https.acme_url
        if https.acme_root:
            issuer["trusted_roots_pem_files"] = [str(inside / "acme-root.pem")]
        return issuer

    def _answers(self) -> bool:
        """A public CA may take minutes, or refuse, and the server runs meanwhile."""
        if "serving initial configuration" not in self._logged():
            return False
        return bool(self._https.acme_url) or shakes_hands(self._https)


def shakes_hands(https: Https) -> bool:
    """Whether this machine has a certificate to show for the domain. Whose it is, is not asked."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with (
        suppress(OSError),
        socket.create_connection((https.host or HOST, https.port), timeout=2) as connection,
        context.wrap_socket(connection, server_hostname=https.domain),
    ):
        return True
    return False
