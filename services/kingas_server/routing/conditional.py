"""`ETag`, and 304 for a reader who has the answer already."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from litestar import Request, Response

from kingas_server.core.tagged import Tagged

T = TypeVar("T")


async def unless_known(
    request: Request[Any, Any, Any], answer: Tagged[T], headers: Mapping[str, str] | None = None
) -> Response[T]:
    """The tag is weak, since a record's receipt is signed afresh each time. A cache must always ask first."""
    quoted = f'"{answer.tag}"'
    own = {"etag": f"W/{quoted}", "cache-control": "private, no-cache" if answer.keep else "no-store"}
    if quoted in request.headers.get("if-none-match", ""):
        return Response(cast(T, None), status_code=304, headers=own)
    return Response(await answer.make(), headers={**own, **(headers or {})})
