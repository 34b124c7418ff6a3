"""May this caller do this to that? No other module of the server looks at a caller's role.

A `Permission` names the roles that may try an action, which a route's guard checks and the schema lists.
A use case calls the permission, which checks the role and then its rule about the thing itself.
A rule about something that a club may own takes that `club`, and without it grants nothing on the club's account.
"""

from kingas_server.policy import clubs, disputes, money, notices, players, server, sheets, tables

__all__ = ["clubs", "disputes", "money", "notices", "players", "server", "sheets", "tables"]
