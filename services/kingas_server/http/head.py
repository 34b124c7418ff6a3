"""HEAD on every route that takes GET. Litestar would need a second handler for each."""

from typing import Any

from litestar.types import ASGIApp


def allow_header(methods: list[str]) -> dict[str, str]:
    return {"allow": ", ".join(sorted({*methods, "HEAD"} if "GET" in methods else methods))}


class HeadAsGet:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] != "HEAD":
            await self._app(scope, receive, send)
            return

        async def head_only(message: Any) -> None:
            # Once the response is complete, `receive` reports a disconnect, which ends a stream's source.
            if message["type"] == "http.response.start":
                scope["path_template"] = as_get.get("path_template")
                await send(message)
                await send({"type": "http.response.body"})

        # A copy, since uvicorn reads the method in its own scope to know that no body is due.
        as_get = scope | {"method": "GET"}
        await self._app(as_get, receive, head_only)
