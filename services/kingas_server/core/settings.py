"""The KINGAS_* variables, checked once at the start. An empty variable counts as unset."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict
from redis.asyncio.connection import parse_url

from kingas_domain.errors import UserError


@dataclass(frozen=True)
class Settings:
    database_url: str = field(repr=False)
    redis_url: str = field(repr=False)
    admin_key: str = field(repr=False)
    signing_key: str = field(repr=False)
    old_signing_key: str = field(repr=False)
    needs_redis_at_start: bool
    needs_standby: bool
    open_signup: bool
    public_url: str | None
    cors_origins: frozenset[str]
    rate_limit: float
    streams_per_caller: int
    tables_per_caller: int
    analysis_processes: int
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...]
    metrics_networks: tuple[IPv4Network | IPv6Network, ...]
    webhook_networks: tuple[IPv4Network | IPv6Network, ...]
    log_level: str
    # No variable sets these two. `kingas serve` gives the directory, if it keeps anything there.
    data_dir: Path | None = None
    is_drill: bool = False


def read_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    def get(name: str) -> str:
        return environment.get(f"KINGAS_{name}", "").strip()

    def choice(name: str, *choices: str) -> str:
        value = get(name).lower() or choices[0]
        if value not in choices:
            raise UserError(f"KINGAS_{name} must be one of {', '.join(choices)}, not {value!a}")
        return value

    def number(name: str, default: int) -> float:
        try:
            value = float(get(name) or default)
        except ValueError:
            value = math.nan
        if not 0 <= value <= 10**9:
            raise UserError(f"KINGAS_{name} must be a number from 0 to 1000000000, not {get(name)!a}")
        return value

    def networks(name: str) -> tuple[IPv4Network | IPv6Network, ...]:
        return tuple(_network(text, name) for text in _listed(get(name)))

    return Settings(
        database_url=_database_url(get("DATABASE_URL")),
        redis_url=_redis_url(get("REDIS_URL")),
        admin_key=get("ADMIN_KEY") and checked_admin_key(get("ADMIN_KEY"), "KINGAS_ADMIN_KEY"),
        signing_key=get("SIGNING_KEY") and checked_signing_key(get("SIGNING_KEY"), "KINGAS_SIGNING_KEY"),
        old_signing_key=get("OLD_SIGNING_KEY")
        and checked_signing_key(get("OLD_SIGNING_KEY"), "KINGAS_OLD_SIGNING_KEY"),
        needs_redis_at_start=choice("REDIS_AT_START", "required", "optional") == "required",
        needs_standby=choice("STANDBY", "optional", "required") == "required",
        open_signup=choice("SIGNUP", "open", "closed") == "open",
        public_url=_public_url(get("PUBLIC_URL")) if get("PUBLIC_URL") else None,
        cors_origins=frozenset(map(_origin, _listed(get("CORS_ORIGINS")))),
        rate_limit=number("RATE_LIMIT", 100),
        streams_per_caller=math.ceil(number("STREAMS_PER_CALLER", 32)),
        tables_per_caller=math.ceil(number("TABLES_PER_CALLER", 200)),
        analysis_processes=int(choice("ANALYSIS_PROCESSES", *"12345678")),
        trusted_proxies=networks("TRUSTED_PROXIES"),
        metrics_networks=networks("METRICS_NETWORKS"),
        webhook_networks=networks("WEBHOOK_NETWORKS"),
        log_level=choice("LOG_LEVEL", "info", "debug", "warning", "error").upper(),
    )


def checked_admin_key(key: str, source: str) -> str:
    if not re.fullmatch(r"[!-~]{32,512}", key):
        raise UserError(f"{source} must be 32 to 512 ASCII characters without spaces")
    return key


def checked_signing_key(key: str, source: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", key):
        raise UserError(f"{source} must be 32 bytes in hex, which is 64 digits")
    return key


def _listed(text: str) -> list[str]:
    return text.replace(",", " ").split()


# The libraries' own messages are not passed on, because they quote the URL with its password.
def _database_url(url: str) -> str:
    try:
        conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise UserError(
            "KINGAS_DATABASE_URL must look like postgresql://user:password@host:5432/name"
        ) from None
    return url


def _redis_url(url: str) -> str:
    try:
        if url:
            parse_url(url)
    except ValueError:
        raise UserError("KINGAS_REDIS_URL must look like redis://:password@host:6379/0") from None
    return url


def _public_url(text: str) -> str:
    """In the form in which a browser gives an origin, which leaves out the scheme's own port."""
    found = re.fullmatch(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?", text.lower())
    if not found:
        raise UserError("KINGAS_PUBLIC_URL must look like https://club.example: in ASCII, and without a path")
    scheme, host, port = found.groups("")
    return f"{scheme}://{host}{'' if (scheme, port) in (('https', ':443'), ('http', ':80')) else port}"


def _origin(text: str) -> str:
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[a-z0-9_.:\[\]-]+", origin):
        raise UserError(f"KINGAS_CORS_ORIGINS takes * or origins such as https://club.example, not {text!a}")
    return origin


def _network(text: str, name: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise UserError(f"KINGAS_{name} takes addresses or networks, not {text!a}") from None
