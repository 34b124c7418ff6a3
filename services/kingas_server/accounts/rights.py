"""What a frontend may do for a player, as SQL. Only this module says so, and it is read afresh from the tables.

A frontend has what the player last allowed it. If they have never said, the frontend that made them has everything,
and any other has nothing. A club's key has everything only until the player sets a password or passkey.
"""

# For the row `p` of players and the row `f` of a frontend's key.
ALLOWED = """coalesce(
    (SELECT allow FROM allowances WHERE player = p.id AND via = f.actor),
    CASE WHEN p.frontend = f.frontend AND (f.club IS NULL OR p.kept_by_club)
        THEN '{seats,money,account}' ELSE '{}' END::text[]
)"""
# The newest key of the frontend that has a given name.
NEWEST_KEY = "(SELECT * FROM staff_keys WHERE frontend = {} ORDER BY frontend DESC, number DESC LIMIT 1)"
