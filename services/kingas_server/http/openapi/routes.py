"""The routes that describe the API."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from litestar import Request, Response, route
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from msgspec.json import encode

from kingas_server.http.files import StaticFile
from kingas_server.http.openapi.asyncapi import describe_socket
from kingas_server.http.openapi.document import describe

_VIEWER = Path(__file__).with_name("viewer")
_SWAGGER_UI = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
_FILES = {
    "/docs": _VIEWER / "index.html",
    "/docs/start.js": _VIEWER / "start.js",
    "/docs/swagger-ui.css": _SWAGGER_UI / "swagger-ui.css",
    "/docs/swagger-ui-bundle.js": _SWAGGER_UI / "swagger-ui-bundle.js",
}


def description_handler(
    api: Mapping[str, Sequence[HTTPRouteHandler]], dependencies: Callable[[], dict[str, Provide]]
) -> HTTPRouteHandler:
    documents = {"/openapi.json": lambda: describe(api, dependencies()), "/asyncapi.json": describe_socket}
    made: dict[str, StaticFile] = {}
    making = asyncio.Lock()

    def make(path: str) -> StaticFile:
        if path in documents:
            return StaticFile(encode(documents[path]()), ".json").compressed()
        return StaticFile(_FILES[path].read_bytes(), _FILES[path].suffix).compressed()

    @route([*documents, *_FILES], http_method=["GET", "HEAD"])
    async def description(request: Request[Any, Any, Any]) -> Response[bytes]:
        # Each is made when first asked for, and in a thread, so that neither a start nor a move waits for it.
        async with making:
            if (path := request.scope["path_template"]) not in made:
                made[path] = await asyncio.to_thread(make, path)
        return made[path].response(request)

    return description
