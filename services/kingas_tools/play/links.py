"""Share links, in the form that the pages use too."""

import re
from typing import NamedTuple

from kingas_domain.errors import UserError

_LINK = re.compile(
    r"(?:(?P<server>https?://[^#?\s]+?)?/?#/table/)?(?P<partija>[\w-]+)(?:\?invite=(?P<invite>[\w-]+))?",
    re.ASCII,
)


class ShareLink(NamedTuple):
    server: str | None
    partija: str
    invite: str | None

    def __str__(self) -> str:
        invite = f"?invite={self.invite}" if self.invite else ""
        return f"{(self.server or '').rstrip('/')}/#/table/{self.partija}{invite}"


def read_link(text: str, invite: str | None) -> ShareLink:
    if not (found := _LINK.fullmatch(text.strip())):
        raise UserError(
            "TABLE must be a partija's id, or a link such as http://HOST/#/table/ID?invite=INVITE"
        )
    if invite and not re.fullmatch(r"[\w-]+", invite, re.ASCII):
        raise UserError("An invite has only letters, digits, _ and -")
    return ShareLink(found["server"], found["partija"], invite or found["invite"])
