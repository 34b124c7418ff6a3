"""Serving the pages' files, from memory and under a strict Content-Security-Policy."""

from hashlib import sha256
from pathlib import Path
from typing import Any

from litestar import Request, route
from litestar.handlers import HTTPRouteHandler
from litestar.types import ASGIApp

from kingas_server.errors import not_found
from kingas_server.http.replies import Reply

_STATIC = Path(__file__).parent / "static"
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    b"font-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Not from `mimetypes`, whose answers depend on the machine.
_MEDIA_TYPES = {
    ".html": b"text/html; charset=utf-8",
    ".js": b"text/javascript; charset=utf-8",
    ".css": b"text/css; charset=utf-8",
    ".svg": b"image/svg+xml",
    ".png": b"image/png",
    ".woff2": b"font/woff2",
    ".txt": b"text/plain; charset=utf-8",
}


class StaticFile:
    def __init__(self, content: bytes, media_type: bytes) -> None:
        self._etag = f'"{sha256(content).hexdigest()[:24]}"'
        headers = [
            (b"etag", self._etag.encode()),
            (b"cache-control", b"no-cache"),
            (b"content-security-policy", _POLICY),
            (b"x-content-type-options", b"nosniff"),
            (b"referrer-policy", b"no-referrer"),
        ]
        self._whole = Reply(content, media_type, headers=headers)
        self._unchanged = Reply(b"", status=304, headers=headers)

    def reply(self, request: Request[Any, Any, Any]) -> Reply:
        return self._unchanged if self._etag in request.headers.get("if-none-match", "") else self._whole


def page_handlers() -> list[HTTPRouteHandler]:
    files = {
        f"/static/{path.relative_to(_STATIC).as_posix()}": StaticFile(
            path.read_bytes(), _MEDIA_TYPES[path.suffix]
        )
        for path in _STATIC.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }
    files["/"] = files["/static/index.html"]

    @route(["/", "/static/{file:path}"], http_method=["GET", "HEAD"])
    async def page(request: Request[Any, Any, Any]) -> ASGIApp:
        if (found := files.get(request.scope["path"])) is None:
            raise not_found("file")
        return found.reply(request)

    return [page]
