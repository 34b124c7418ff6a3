"""RFC 9162's tree, straight from its definition, and changes to a book such as an operator could make."""

from base64 import b64decode
from hashlib import sha256


def root_of(entry_hashes):
    if len(entry_hashes) < 2:
        return sha256(b"".join(b"\0" + bytes.fromhex(it) for it in entry_hashes)).digest()
    half = max(2**power for power in range(64) if 2**power < len(entry_hashes))
    return sha256(b"\1" + root_of(entry_hashes[:half]) + root_of(entry_hashes[half:])).digest()


def head_of(caller, **query):
    answer = caller.server.http.get(
        "/v1/ledger/tree", params=query, headers={"Authorization": f"Bearer {caller.token}"}
    )
    assert (answer.status_code, answer.headers["content-type"]) == (200, "text/plain; charset=utf-8")
    return answer.text


def size_and_root(note):
    _, size, root, *_ = note.split("\n")
    return int(size), b64decode(root)


def cut_off(server, club, after):
    """The book as a backup would have it that was made after this entry."""
    server.caught_up()
    mine = f"book = '{club.id}'"
    server.sql(f"""
        DELETE FROM ledger_entries WHERE {mine} AND number > {after};
        DELETE FROM ledger_postings WHERE {mine} AND number > {after};
        DELETE FROM ledger_balances WHERE {mine};
        INSERT INTO ledger_balances (book, account, currency, amount, entry)
        SELECT book, account, currency, sum(amount), max(number) FROM ledger_postings WHERE {mine} GROUP BY 1, 2, 3
    """)
