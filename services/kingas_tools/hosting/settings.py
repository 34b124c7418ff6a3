"""The KINGAS_* variables for what runs beside the node: HTTPS and backups."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kingas_domain.errors import UserError
from kingas_local.caddy import LETS_ENCRYPT, Https
from kingas_local.restic import Repository
from kingas_local.server import HOST

_LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_NAMES = """
    DATA_DIR DATABASE_URL REDIS_URL REDIS_AT_START STANDBY MEMORY_MB ADMIN_KEY SIGNING_KEY OLD_SIGNING_KEY SIGNUP
    DOMAIN HTTPS_HOST HTTPS_PORT HTTP_PORT ACME_URL ACME_ROOT PUBLIC_URL BACKUP_TO BACKUP_PASSWORD BACKUP_EVERY_S
    CORS_ORIGINS RATE_LIMIT TABLES_PER_CALLER STREAMS_PER_CALLER ANALYSIS_PROCESSES TRUSTED_PROXIES
    METRICS_NETWORKS WEBHOOK_NETWORKS LOG_LEVEL
"""
SERVERS_VARIABLES = {f"KINGAS_{name}" for name in _NAMES.split()}
CLIENTS_VARIABLES = {"KINGAS_URL", "KINGAS_TOKEN", "KINGAS_DEVICE_KEY"}


@dataclass(frozen=True)
class Hosting:
    https: Https | None = None
    repository: Repository | None = None
    backup_every_s: float = 3600


def read_hosting(environment: Mapping[str, str] = os.environ, domain: str | None = None) -> Hosting:
    def get(name: str) -> str:
        return environment.get(f"KINGAS_{name}", "").strip()

    def number(name: str, default: int, most: int) -> int:
        try:
            value = float(get(name) or default)
        except ValueError:
            value = math.nan
        if not 0 < value <= most:
            raise UserError(f"KINGAS_{name} must be a number from 1 to {most}, not {get(name)!a}")
        return math.ceil(value)

    https, repository = None, None
    if domain := domain or get("DOMAIN"):
        domain = checked_domain(domain)
        is_local = domain.rpartition(".")[2] == "localhost"
        if get("ACME_URL") and not get("ACME_URL").startswith("https://"):
            raise UserError("KINGAS_ACME_URL must be the https:// address of a CA's ACME directory")
        if get("ACME_ROOT") and not Path(get("ACME_ROOT")).is_file():
            raise UserError(f"KINGAS_ACME_ROOT must be a certificate's file, not {get('ACME_ROOT')!a}")
        https = Https(
            domain,
            get("HTTPS_HOST") or (HOST if is_local else ""),
            number("HTTPS_PORT", 443, 65535),
            number("HTTP_PORT", 80, 65535),
            get("ACME_URL") or (None if is_local else LETS_ENCRYPT),
            Path(get("ACME_ROOT")) if get("ACME_ROOT") else None,
        )
    if get("BACKUP_TO"):
        if not get("BACKUP_PASSWORD"):
            raise UserError(
                "KINGAS_BACKUP_TO needs KINGAS_BACKUP_PASSWORD, with which the backups are encrypted"
            )
        if get("DATABASE_URL"):
            raise UserError(
                "KINGAS_BACKUP_TO is for the embedded store. Back up your own Postgres with its tools"
            )
        repository = Repository(get("BACKUP_TO"), get("BACKUP_PASSWORD"))
    return Hosting(https, repository, number("BACKUP_EVERY_S", 3600, 7 * 86_400))


def unknown_variables() -> list[str]:
    """A misspelt KINGAS_SIGNUP would leave sign-up open, and nobody would know."""
    given = {name for name, value in os.environ.items() if name.startswith("KINGAS_") and value.strip()}
    return sorted(given - SERVERS_VARIABLES - CLIENTS_VARIABLES)


def checked_domain(text: str) -> str:
    domain = text.strip().lower().removeprefix("https://").rstrip("/.")
    is_name = re.fullmatch(rf"localhost|(?:{_LABEL}\.)+(?![0-9]+$){_LABEL}", domain)
    if not is_name or len(domain) > 253:
        raise UserError(
            "KINGAS_DOMAIN (--domain) must be a name such as club.example or localhost: in ASCII, "
            f"without a port, and no IP address. It is {text!a}"
        )
    return domain
