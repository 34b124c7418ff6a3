"""A file served from memory: compressed, with an ETag, and under a strict Content-Security-Policy."""

import gzip
from hashlib import sha256
from typing import Any, Self

from litestar import Request, Response

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "font-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Not from `mimetypes`, whose answers depend on the machine.
MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".txt": "text/plain",
}


class StaticFile:
    def __init__(self, content: bytes, suffix: str) -> None:
        self._content = content
        self._suffix = suffix
        self._etag = f'"{sha256(content).hexdigest()[:24]}"'
        self._gzipped = b""

    def compressed(self) -> Self:
        """A large file is compressed ahead, in a thread. The others are when first asked for."""
        if not self._gzipped and self._suffix not in (".png", ".woff2"):
            self._gzipped = gzip.compress(self._content, 6, mtime=0)
        return self

    def response(self, request: Request[Any, Any, Any], cache_control: str = "no-cache") -> Response[bytes]:
        headers = {
            # Weak, since it stands for the compressed form too.
            "etag": f"W/{self._etag}",
            "cache-control": cache_control,
            "vary": "accept-encoding",
            "content-security-policy": _POLICY,
            "x-content-type-options": "nosniff",
            "referrer-policy": "no-referrer",
        }
        if self._etag in request.headers.get("if-none-match", ""):
            return Response(b"", status_code=304, headers=headers)
        content = self._content
        if "gzip" in request.headers.get("accept-encoding", "") and self.compressed()._gzipped:
            content, headers["content-encoding"] = self._gzipped, "gzip"
        return Response(content, media_type=MEDIA_TYPES[self._suffix], headers=headers)
