"""What the store asks Postgres about synchronous replication.

A commit that waits for a standby has no timeout, and its backend goes on waiting after the client has left.
If the wait is cut short, the commit becomes visible although no standby has it.
"""

import psycopg

_SYNCHRONOUS = """
    current_setting('synchronous_standby_names') <> '' AND current_setting('synchronous_commit') <> 'local'
"""
# A role without privileges sees only that a standby is connected, so our own commits tell whether it answers.
STANDBY = f"""
    SELECT pg_postmaster_start_time(), {_SYNCHRONOUS},
    CASE WHEN {_SYNCHRONOUS} THEN NOT EXISTS (TABLE pg_stat_replication) OR EXISTS (
        SELECT FROM pg_stat_activity
        WHERE wait_event = 'SyncRep' AND usename = session_user AND query_start < now() - interval '3 s'
    ) ELSE false END
"""
# Only a transaction that has written to the log waits for a standby, which then has all earlier commits too.
AWAIT_STANDBY = f"SELECT pg_logical_emit_message(true, 'kingas', '') WHERE {_SYNCHRONOUS}"


class NoStandby(psycopg.OperationalError):
    def __init__(self) -> None:
        super().__init__("no synchronous standby confirms commits")


def says_unreplicated(notice: psycopg.errors.Diagnostic) -> bool:
    """A cancelled wait ends as a success, with only this warning. Its words depend on the server's language."""
    return notice.source_function == "SyncRepWaitForLSN"
