"""Keys, links and tokens from before a frontend's rights were limited get the safe default."""

import json
from importlib.resources import files

import psycopg

from kingas_server.accounts.rights import ALLOWED

FOUNDED = ("club_created", {"created_by": "ona"})
CO_OWNER = ("roles_changed", {"player": "jonas", "roles": ["owner"]})
HISTORIES = {
    "alone": [FOUNDED, ("roles_changed", {"player": "jonas", "roles": ["treasurer"]})],
    "shared": [
        FOUNDED,
        CO_OWNER,
        *(("suspension_changed", {"player": "jonas", "suspended": it}) for it in (True, False)),
    ],
    "demoted": [FOUNDED, CO_OWNER, ("roles_changed", {"player": "jonas", "roles": []})],
    "left": [FOUNDED, CO_OWNER, ("member_left", {"player": "ona"})],
    "suspended": [FOUNDED, CO_OWNER, ("suspension_changed", {"player": "jonas", "suspended": True})],
}
BEFORE = """
    INSERT INTO staff_keys (id, role, name, actor) VALUES ('app', 'frontend', 'app', 'app');
    INSERT INTO players (id, name, frontend) VALUES
        ('linked', 'A', NULL), ('made', 'B', 'alone/chat'), ('claimed', 'C', 'alone/chat'), ('apps', 'D', 'app');
    INSERT INTO passwords VALUES ('claimed', 'c', 'c', '', now()), ('apps', 'd', 'd', '', now());
    INSERT INTO frontend_links VALUES
        ('alone/chat', '1', 'linked'), ('left/chat', '1', 'linked'), ('app', '1', 'linked');
    INSERT INTO tokens (digest, id, owner, method, club)
    SELECT convert_to(id, 'UTF8'), * FROM (VALUES
        ('phone', 'linked', 'sign_up', NULL), ('by code', 'linked', 'link_code', 'alone'),
        ('by token', 'linked', 'token', 'alone'), ('by app', 'linked', 'frontend', NULL),
        ('by dead key', 'linked', 'frontend', 'left'), ('dead key', 'key of left', NULL, NULL),
        ('made', 'made', 'frontend', 'alone'), ('claimed', 'claimed', 'frontend', 'alone'),
        ('apps', 'apps', 'frontend', NULL)
    ) AS t(id, owner, method, club)
"""


def test_older_keys_and_tokens_are_given_their_holders_and_the_safe_default(stores):
    migrations = sorted(files("kingas_migrations").joinpath("sql").iterdir(), key=lambda file: file.name)
    with psycopg.connect(stores.new_database(), autocommit=True) as connection:
        for file in migrations:
            if file.name < "0018":
                connection.execute(file.read_bytes())
        for club, history in HISTORIES.items():
            key = (
                "INSERT INTO staff_keys (id, role, name, actor, club) VALUES (%s, 'frontend', 'chat', %s, %s)"
            )
            connection.execute(key, [f"key of {club}", f"key of {club}", club])
            for seq, (kind, data) in enumerate(history, 1):
                body = json.dumps({"type": kind, "data": data})
                connection.execute("INSERT INTO events VALUES (%s, %s, '', %s)", [club, seq, body])
        connection.execute(BEFORE)
        connection.execute(next(file for file in migrations if file.name.startswith("0020")).read_bytes())

        live = connection.execute("SELECT club, holders FROM staff_keys WHERE NOT revoked")
        assert {club: sorted(holders) for club, holders in live} == {
            None: [],
            "alone": ["ona"],
            "shared": ["jonas", "ona"],
        }
        tokens = connection.execute(
            f"""
            SELECT t.id, via, CASE WHEN via IS NOT NULL THEN 'money' = ANY({ALLOWED}) END
            FROM tokens t LEFT JOIN players p ON p.id = owner LEFT JOIN staff_keys f ON f.id = via
            """
        )
        assert set(tokens) == {
            ("phone", None, None),
            ("by code", "key of alone", False),
            ("by token", "key of alone", False),
            ("by app", "app", False),
            ("made", "key of alone", True),
            ("claimed", "key of alone", False),
            ("apps", "app", True),
        }
