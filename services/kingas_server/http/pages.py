"""Serving the pages' files."""

from pathlib import PurePosixPath
from typing import Any

from litestar import Request, Response, get
from litestar.handlers import HTTPRouteHandler

from kingas_server.http.files import StaticFile
from kingas_server.http.release import Release
from kingas_store.errors import NotFound

_FOR_GOOD = "public, max-age=31536000, immutable"


def page_handler() -> HTTPRouteHandler:
    """The files are read now, so that an upgrade on disk cannot mix two releases' pages in a running node."""
    release = Release()
    files = {"/": StaticFile(release.page, ".html"), "/service-worker.js": StaticFile(release.worker, ".js")}
    for address, content in release.files.items():
        suffix = PurePosixPath(address).suffix
        # The plain address is for other people's pages, which import the client.
        files[address] = StaticFile(content, suffix)
        pinned = release.pinned(content) if suffix == ".js" else content
        files[address.replace("/static/", release.prefix, 1)] = StaticFile(pinned, suffix)

    @get(["/", "/service-worker.js", "/static/{file:path}"])
    async def page(request: Request[Any, Any, Any]) -> Response[bytes]:
        if (found := files.get(path := request.scope["path"])) is None:
            raise NotFound("file")
        return found.response(request, _FOR_GOOD if path.startswith(release.prefix) else "no-cache")

    return page
