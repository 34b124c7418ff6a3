"""The routes that describe the API."""

import asyncio
from functools import cache
from pathlib import Path
from typing import Any

from litestar import Request, route
from litestar.types import ASGIApp
from msgspec.json import encode

from kingas_server.http.replies import JSON
from kingas_server.http.routes import ENDPOINTS
from kingas_server.http.schema.document import describe
from kingas_server.http.schema.page import render
from kingas_server.pages.pages import StaticFile


# Made when first asked for, and in a thread, so that neither a node's start nor its tables wait for it.
@cache
def _files() -> dict[str, StaticFile]:
    document, style = describe(ENDPOINTS), Path(__file__).with_name("style.css")
    return {
        "/openapi.json": StaticFile(encode(document), JSON),
        "/docs": StaticFile(render(document).encode(), b"text/html; charset=utf-8"),
        "/docs/style.css": StaticFile(style.read_bytes(), b"text/css; charset=utf-8"),
    }


@route(["/openapi.json", "/docs", "/docs/style.css"], http_method=["GET", "HEAD"])
async def description(request: Request[Any, Any, Any]) -> ASGIApp:
    return (await asyncio.to_thread(_files))[request.scope["path_template"]].reply(request)
