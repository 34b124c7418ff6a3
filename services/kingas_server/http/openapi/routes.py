"""The routes that describe the API."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from litestar import Request, Response, route
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from msgspec.json import encode

from kingas_server.http.openapi.asyncapi import describe_socket
from kingas_server.http.openapi.document import describe
from kingas_server.http.openapi.page import render
from kingas_server.http.pages import StaticFile
from kingas_store.shares import aside


def description_handler(
    api: Mapping[str, Sequence[HTTPRouteHandler]], dependencies: Callable[[], dict[str, Provide]]
) -> HTTPRouteHandler:
    making = asyncio.Lock()

    @cache
    def files() -> dict[str, StaticFile]:
        document = describe(api, dependencies())
        return {
            "/openapi.json": StaticFile(encode(document), "application/json"),
            "/asyncapi.json": StaticFile(encode(describe_socket()), "application/json"),
            "/docs": StaticFile(render(document).encode(), "text/html"),
            "/docs/style.css": StaticFile(Path(__file__).with_name("style.css").read_bytes(), "text/css"),
        }

    @route(["/openapi.json", "/asyncapi.json", "/docs", "/docs/style.css"], http_method=["GET", "HEAD"])
    async def description(request: Request[Any, Any, Any]) -> Response[bytes]:
        # They are made when first asked for, and in a thread, so that neither a start nor a move waits for them.
        async with making:
            made = files() if files.cache_info().currsize else await aside(files)
        return made[request.scope["path_template"]].response(request)

    return description
