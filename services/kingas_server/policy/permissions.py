"""What a permission is, and the sets of roles that one can be open to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Concatenate, Generic, ParamSpec, TypeVar

from kingas_server.core.callers import NOBODY, Caller
from kingas_server.core.errors import Forbidden, Unauthenticated

P = ParamSpec("P")
R = TypeVar("R")

ADMINS = frozenset({"admin"})
ARBITERS = ADMINS | {"arbiter"}
AUDITORS = ADMINS | {"auditor"}
OFFICIALS = ARBITERS | AUDITORS
OWNERS = frozenset({"player", "frontend"})
OPENERS = OWNERS | ARBITERS
SIGNED_IN = OWNERS | OFFICIALS
ANYONE = SIGNED_IN | {"anonymous"}


@dataclass(frozen=True)
class Permission(Generic[P, R]):
    roles: frozenset[str]
    rule: Callable[Concatenate[Caller, P], R]
    # Whether the rule keeps a caller who is confined to one club inside it. If not, they are turned away.
    minds_confinement: bool = False

    def admit(self, caller: Caller) -> None:
        if caller.role not in self.roles:
            if caller is NOBODY:
                raise Unauthenticated("This needs a token. Send `Authorization: Bearer TOKEN`.")
            raise Forbidden(f"The role {caller.role} may not do this.")
        if caller.confined_to and not self.minds_confinement:
            raise confined(caller)

    def __call__(self, caller: Caller, /, *args: P.args, **kwargs: P.kwargs) -> R:
        self.admit(caller)
        return self.rule(caller, *args, **kwargs)


def open_to(roles: frozenset[str]) -> Callable[[Callable[Concatenate[Caller, P], R]], Permission[P, R]]:
    return lambda rule: Permission(roles, rule)


def also_confined(permission: Permission[P, R]) -> Permission[P, R]:
    return replace(permission, minds_confinement=True)


def confined(caller: Caller) -> Forbidden:
    return Forbidden(f"This token reaches only the club {caller.confined_to}: give that as `club`.")


def by_role_alone(roles: frozenset[str]) -> Permission[[], None]:
    return Permission(roles, lambda caller: None)
