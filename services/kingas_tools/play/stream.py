"""A table's updates, read in the background so that the prompt can wait for them and for the keyboard."""

import threading
from queue import SimpleQueue

from kingas_client import ApiError, Client, Update, View
from kingas_domain.errors import UserError


def news_of(client: Client, view: View) -> SimpleQueue[Update | Exception | None]:
    """Gets each update, None when the connection is lost, and an exception when it cannot go on."""
    news: SimpleQueue[Update | Exception | None] = SimpleQueue()

    def read() -> None:
        try:
            for update in client.follow(view.id, after=view.seq, on_lost=lambda: news.put(None)):
                news.put(update)
        except Exception as error:
            gone = isinstance(error, ApiError) and error.status in (401, 404)
            message = "You can no longer follow this table: your token or your seat is gone"
            news.put(UserError(message) if gone else error)

    threading.Thread(target=read, daemon=True).start()
    return news
