"""Real Postgres and Redis for tests: containers where a Docker engine answers, else the embedded servers."""

import hashlib
import hmac
import os
import secrets
import signal
from base64 import b64encode
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import docker
import psycopg
import requests

from kingas_local import Postgres, Redis, scratch_data_dir
from kingas_local.binaries import major_version, postgres_programs

REDIS_IMAGE = "redis:8-alpine"
NOT_DURABLE = {"fsync": "off", "full_page_writes": "off", "shared_buffers": "64MB"}


@dataclass(frozen=True)
class SharedStores:
    postgres_url: str
    redis_url: str

    def new_database(self, copy_of=None):
        """The superuser's URL of a new database: empty, or a copy of the one at another URL."""
        template = urlsplit(copy_of).path[1:] if copy_of else "template0"
        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(self.postgres_url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return urlsplit(self.postgres_url)._replace(path=f"/{name}").geturl()


@contextmanager
def shared_stores(*, durable=True):
    """Stores for tests that do them no harm. Benchmarks need them durable."""
    settings = {"max_connections": 400} | ({} if durable else NOT_DURABLE)
    with ExitStack() as stack:
        if _docker_answers():
            yield _containers(stack, settings)
        else:
            postgres = stack.enter_context(private_postgres(**settings))
            if not durable:
                make_signing_in_cheap(postgres.url)
            yield SharedStores(postgres.url, stack.enter_context(private_redis()).url)


def make_signing_in_cheap(url):
    """Store the same random password with one round of SCRAM. The usual 4,096 slow every connection."""
    user, salt = urlsplit(url), secrets.token_bytes(16)
    salted = hashlib.pbkdf2_hmac("sha256", user.password.encode(), salt, 1)
    client, server = (hmac.digest(salted, name, "sha256") for name in (b"Client Key", b"Server Key"))
    parts = (b64encode(part).decode() for part in (salt, hashlib.sha256(client).digest(), server))
    with psycopg.connect(url) as connection:
        connection.execute("ALTER ROLE {} PASSWORD 'SCRAM-SHA-256$1:{}${}:{}'".format(user.username, *parts))


@contextmanager
def private_postgres(**settings):
    """A running `Postgres` that a test may stop, kill and start again."""
    with scratch_data_dir() as directory, Postgres(directory / "postgres", settings) as server:
        yield server
        if server.running:
            # The data is about to be deleted, so skip the last checkpoint. SIGKILL would leak shared memory.
            os.kill(server.pid, signal.SIGQUIT)


@contextmanager
def private_redis(**settings):
    """A running `Redis` that a test may stop, kill and start again."""
    with scratch_data_dir() as directory, Redis(directory / "redis", settings) as server:
        yield server


def _docker_answers():
    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, requests.RequestException):
        return False


def _containers(stack, settings):
    from testcontainers.community.postgres import PostgresContainer
    from testcontainers.community.redis import RedisContainer

    # The version of this machine's pg_dump, which refuses a newer server.
    image = f"postgres:{major_version(postgres_programs() / 'postgres')}-alpine"
    options = " ".join(f"-c {name}={value}" for name, value in settings.items())
    postgres = PostgresContainer(image, driver=None).with_command(f"postgres {options}")
    stack.enter_context(postgres)
    redis = stack.enter_context(RedisContainer(REDIS_IMAGE))
    redis_url = f"redis://{redis.get_container_host_ip()}:{redis.get_exposed_port(redis.port)}/0"
    return SharedStores(postgres.get_connection_url(), redis_url)
