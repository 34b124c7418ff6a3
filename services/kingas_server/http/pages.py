"""Serving the pages' files, from memory and under a strict Content-Security-Policy."""

import gzip
from hashlib import sha256
from pathlib import Path
from typing import Any

from litestar import Request, Response, get
from litestar.handlers import HTTPRouteHandler

import kingas_client
import kingas_pages
from kingas_store.errors import NotFound

_FOLDERS = {
    "/static": Path(kingas_pages.__file__).parent / "static",
    "/static/js/client": Path(kingas_client.__file__).parent / "js",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "font-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Not from `mimetypes`, whose answers depend on the machine.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
    ".json": "application/json",
    ".txt": "text/plain",
}


class StaticFile:
    def __init__(self, content: bytes, suffix: str) -> None:
        self._content = content
        self._gzipped = None if suffix in (".png", ".woff2") else gzip.compress(content, 6, mtime=0)
        self._media_type = _MEDIA_TYPES[suffix]
        self._headers = {
            "etag": f'W/"{sha256(content).hexdigest()[:24]}"',
            "cache-control": "no-cache",
            "content-security-policy": _POLICY,
            "x-content-type-options": "nosniff",
            "referrer-policy": "no-referrer",
            "vary": "accept-encoding",
        }

    def response(self, request: Request[Any, Any, Any]) -> Response[bytes]:
        if self._headers["etag"] in request.headers.get("if-none-match", ""):
            return Response(b"", status_code=304, headers=self._headers)
        if self._gzipped and "gzip" in request.headers.get("accept-encoding", ""):
            headers = self._headers | {"content-encoding": "gzip"}
            return Response(self._gzipped, media_type=self._media_type, headers=headers)
        return Response(self._content, media_type=self._media_type, headers=self._headers)


def page_handler() -> HTTPRouteHandler:
    """The files are read now, so that an upgrade on disk cannot mix two releases' pages in a running node."""
    files = {
        f"{address}/{path.relative_to(folder).as_posix()}": StaticFile(path.read_bytes(), path.suffix)
        for address, folder in _FOLDERS.items()
        for path in folder.rglob("*")
        if path.suffix in _MEDIA_TYPES and path.name != "package.json"
    }
    files["/"] = files["/static/index.html"]

    @get(["/", "/static/{file:path}"])
    async def page(request: Request[Any, Any, Any]) -> Response[bytes]:
        if (found := files.get(request.scope["path"])) is None:
            raise NotFound("file")
        return found.response(request)

    return page
