"""Real Postgres and Redis for tests: containers where a Docker engine answers, else the embedded servers."""

import os
import secrets
import signal
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import docker
import psycopg
import requests

from kingas_local import Postgres, Redis, scratch_data_dir
from kingas_local.binaries import major_version, postgres_programs

REDIS_IMAGE = "redis:8-alpine"


@dataclass(frozen=True)
class SharedStores:
    postgres_url: str
    redis_url: str

    def new_database(self):
        """The superuser's URL of a new, empty database."""
        name = f"test_{secrets.token_hex(6)}"
        with psycopg.connect(self.postgres_url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE template0")
        return urlsplit(self.postgres_url)._replace(path=f"/{name}").geturl()


@contextmanager
def shared_stores():
    """Stores for tests that do them no harm."""
    with ExitStack() as stack:
        if _docker_answers():
            yield _containers(stack)
        else:
            postgres = stack.enter_context(private_postgres(max_connections=400))
            yield SharedStores(postgres.url, stack.enter_context(private_redis()).url)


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


def _containers(stack):
    from testcontainers.community.postgres import PostgresContainer
    from testcontainers.community.redis import RedisContainer

    # The version of this machine's pg_dump, which refuses a newer server.
    image = f"postgres:{major_version(postgres_programs() / 'postgres')}-alpine"
    postgres = PostgresContainer(image, driver=None).with_command("postgres -c max_connections=400")
    stack.enter_context(postgres)
    redis = stack.enter_context(RedisContainer(REDIS_IMAGE))
    redis_url = f"redis://{redis.get_container_host_ip()}:{redis.get_exposed_port(redis.port)}/0"
    return SharedStores(postgres.get_connection_url(), redis_url)
