"""Ways to look at a store from outside."""

import socket
from urllib.parse import urlsplit

import psycopg


def sql(url, statement):
    """Run a statement, and return the first value of its answer if it has one."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def listening(url):
    address = urlsplit(url)
    with socket.socket() as probe:
        return probe.connect_ex((address.hostname, address.port)) == 0
