"""Kingas in a chat. Write a `Chat` for your service in place of `Console`. docs/frontend.md says how to run it."""

import asyncio
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Protocol

from kingas_client import ApiError, AsyncClient, ClientError, View, Words
from kingas_client.wire.notices import Notice
from kingas_client.wire.sheets import SheetView

WORDS = Words("en")
HELP = "Say `new`, `bots`, `join TABLE INVITE`, `table`, `scores`, `back`, or a move such as KH."
ASKING = ("your_turn", "sheet_to_confirm")
LINK_FIRST = 'On your account\'s page, choose "Link a bot or an app". Then say `link CODE`.'


class Chat(Protocol):
    """Private messages, as plain text: they hold people's cards. A user is the service's own id for a person."""

    def messages(self) -> AsyncIterator[tuple[str, str]]: ...
    async def send(self, user: str, text: str) -> None: ...


@dataclass
class Person:
    client: AsyncClient
    # What they were last shown. Their answer is about that, and the server refuses it if things have changed.
    view: View | None = None
    sheet: SheetView | None = None


class ChatBot:
    def __init__(self, frontend: AsyncClient, chat: Chat) -> None:
        self.frontend, self.chat = frontend, chat
        self.users: dict[str, str] = {}
        self.people: dict[str, Person] = {}

    async def run(self) -> None:
        # The server remembers who is linked, so the bot needs no database.
        self.users = {it.id: it.external_id async for it in self.frontend.players() if it.external_id}
        async with asyncio.TaskGroup() as tasks:
            telling = tasks.create_task(self.tell_notices())
            async for user, text in self.chat.messages():
                try:
                    answer = await self.obey(user, text)
                except (ClientError, ValueError) as error:
                    answer = error.detail if isinstance(error, ApiError) else str(error)
                await self.chat.send(user, answer)
            telling.cancel()

    async def person(self, user: str) -> Person:
        if user not in self.people:
            if not (player := next((id for id, known in self.users.items() if known == user), None)):
                raise ValueError(LINK_FIRST)
            token = (await self.frontend.new_token(player)).token
            self.people.setdefault(user, Person(AsyncClient(self.frontend.url, token)))
        return self.people[user]

    async def obey(self, user: str, text: str) -> str:
        word, *rest = text.split() or [""]
        if word.lower() == "link" and rest:
            player = await self.frontend.sign_in(code="".join(rest), external_id=user)
            self.users[player.id] = user
            self.people[user] = Person(AsyncClient(self.frontend.url, player.token))
            return f"You are linked. {HELP}"
        person = await self.person(user)
        client, view = person.client, person.view
        match word.lower(), rest:
            case "new", []:
                # A club's key opens tables only in its club, whose usual stake nobody here has been shown.
                clubs = [it.id async for it in self.frontend.clubs()]
                table = await (client.open_table(club=clubs[0], stake=None) if clubs else client.open_table())
                person.view = await client.sit(table.id)
                return f"Say `bots`, or have friends say `join {table.id} {table.invite}`."
            case "join", [id, invite]:
                if (await client.view(id, invite=invite)).stake:
                    return "That table is for money. Read its terms and sit down on the pages."
                person.view = await client.sit(id, invite=invite)
                return "You are seated."
            case "confirm", [] if person.sheet:
                await client.confirm_sheet(person.sheet.id, version=person.sheet.version)
                person.sheet = None
                return "Confirmed."
            case _ if view is None:
                return HELP
            case "bots", []:
                while (await client.add_bot(view.id)).status == "open":
                    pass
                return "The bots are seated."
            case "back", []:
                await client.come_back(view.id)
                return "You are back."
            case "table", []:
                person.view = await client.view(view.id)
                return WORDS.table(person.view)
            case "scores", []:
                return WORDS.score_sheet(await client.view(view.id))
        move = WORDS.parse(text, view.legal_moves)
        await client.move(view, move)
        return f"Done: {WORDS.move(move)}."

    async def tell_notices(self) -> None:
        started = datetime.now(UTC)
        async for notice in self.frontend.follow_notices():
            # Of what came before the bot started, only what may still need an answer is told.
            if datetime.fromisoformat(notice.at) < started and notice.type not in ASKING:
                continue
            if user := self.users.get(notice.player):
                try:
                    if text := await self.about(notice, await self.person(user)):
                        await self.chat.send(user, text)
                except ClientError as error:
                    # One player's trouble, such as having unlinked the bot, must not stop the others' notices.
                    print(f"Notice {notice.id}: {error}", file=sys.stderr)

    async def about(self, notice: Notice, person: Person) -> str | None:
        told = WORDS.notice(notice)
        if notice.type == "your_turn" and notice.partija:
            view = await person.client.view(notice.partija)
            # The notice may be late, or about a seat that was not taken through this bot.
            if not view.legal_moves:
                return None
            person.view = view
            return f"{told}\n{WORDS.table(view)}"
        if notice.type == "partija_settled" and notice.partija:
            return f"{told}\n{WORDS.score_sheet(await person.client.view(notice.partija))}"
        if notice.type == "sheet_to_confirm" and notice.sheet:
            sheet = await person.client.sheet(notice.sheet)
            if notice.player not in sheet.awaited:
                return None
            person.sheet = None if sheet.proposal else sheet
            if sheet.proposal:
                return "A change to a sheet is proposed. See it, and answer, on the pages."
            return f"{told}\n{sheet.played_on}\n{WORDS.score_sheet(sheet)}\nSay `confirm` if it is right."
        return told


class Console:
    """A chat to try it with. Type lines such as `ona: link CODE`."""

    async def messages(self) -> AsyncIterator[tuple[str, str]]:
        while line := await asyncio.to_thread(sys.stdin.readline):
            user, _, text = line.partition(":")
            yield user.strip(), text

    async def send(self, user: str, text: str) -> None:
        print("\n".join(f"to {user}: {line}" for line in text.splitlines()), flush=True)


if __name__ == "__main__":
    try:
        asyncio.run(ChatBot(AsyncClient.from_environment(), Console()).run())
    except* ClientError as errors:
        print(errors.exceptions[0], file=sys.stderr)
        sys.exit(1)
